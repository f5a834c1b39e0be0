use std::sync::{Arc, LazyLock};

use syntax::Name;

use crate::{ClassId, TypeVariable};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// A type that could not be determined, such as the result of an unresolved call.
    #[default]
    Unknown,
    Void,
    Null,
    Primitive(Primitive),
    Class(ClassId, Arguments),
    /// A class that is not in the input, the class path or the JDK. Its dotted name is qualified as far
    /// as the imports allow.
    Missing(Name, Arguments),
    Array(Arc<Type>),
    Variable(TypeVariable),
    /// A wildcard, or the capture of one.
    Wildcard(Arc<Bounds>),
    Intersection(Arguments),
    /// An inference variable. Never exposed outside this crate.
    #[doc(hidden)]
    Inferred(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub upper: Option<Type>,
    pub lower: Option<Type>,
}

/// The type arguments of a class, followed by those of its enclosing instance classes. Empty for a raw
/// type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Arguments(Option<Arc<[Type]>>);

impl std::ops::Deref for Arguments {
    type Target = [Type];

    fn deref(&self) -> &[Type] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl FromIterator<Type> for Arguments {
    fn from_iter<I: IntoIterator<Item = Type>>(types: I) -> Self {
        let types = types.into_iter();
        if types.size_hint().1 == Some(0) {
            return Arguments(None);
        }
        Arguments(Some(types.collect::<Arc<[Type]>>()).filter(|types| !types.is_empty()))
    }
}

/// Generic code can produce infinitely expanding types, so a type nested deeper than this becomes
/// `Type::Unknown`.
pub(crate) const MAX_TYPE_DEPTH: u32 = 12;

impl Type {
    pub(crate) const BOOLEAN: Type = Type::Primitive(Primitive::Boolean);
    pub(crate) const INT: Type = Type::Primitive(Primitive::Int);

    /// Creates the raw type of `class`.
    pub fn new_raw(class: ClassId) -> Type {
        Type::Class(class, Arguments::default())
    }

    pub fn class(&self) -> Option<ClassId> {
        match self {
            Type::Class(class, _) => Some(*class),
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Type] {
        match self {
            Type::Class(_, arguments) | Type::Missing(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub(crate) fn new_object() -> Type {
        Type::new_raw(CORE_CLASSES.object)
    }

    pub(crate) fn new_string() -> Type {
        Type::new_raw(CORE_CLASSES.string)
    }

    pub(crate) fn new_missing(name: impl Into<Name>) -> Type {
        Type::Missing(name.into(), Arguments::default())
    }

    pub(crate) fn new_generic(class: ClassId, argument: Type) -> Type {
        Type::Class(class, [argument].into_iter().collect())
    }

    pub(crate) fn new_wildcard(upper: Option<Type>, lower: Option<Type>) -> Type {
        Type::Wildcard(Arc::new(Bounds { upper, lower }))
    }

    pub(crate) fn into_array(self, dimensions: usize) -> Type {
        (0..dimensions).fold(self, |element, _| Type::Array(Arc::new(element)))
    }

    pub(crate) fn new_intersection(parts: impl IntoIterator<Item = Type>) -> Type {
        let parts: Arguments = parts.into_iter().collect();
        match &*parts {
            [] => Type::new_object(),
            [part] => part.clone(),
            _ => Type::Intersection(parts),
        }
    }

    pub(crate) fn is_object(&self) -> bool {
        self.class() == Some(CORE_CLASSES.object)
    }

    pub(crate) fn is_primitive(&self) -> bool {
        matches!(self, Type::Primitive(_))
    }

    /// Returns the upper bound of a wildcard, or any other type unchanged.
    pub(crate) fn get_upper_bound(&self) -> Type {
        match self {
            Type::Wildcard(bounds) => {
                bounds.upper.as_ref().map_or_else(Type::new_object, Type::get_upper_bound)
            }
            _ => self.clone(),
        }
    }

    pub(crate) fn to_boxed(&self) -> Type {
        match self {
            Type::Primitive(primitive) => Type::new_raw(CORE_CLASSES.wrappers[*primitive as usize]),
            _ => self.clone(),
        }
    }

    /// Replaces each type variable and inference variable for which `replace` returns a type.
    pub(crate) fn substitute_variables(&self, replace: &mut dyn FnMut(&Type) -> Option<Type>) -> Type {
        self.substitute_at_depth(0, replace)
    }

    fn substitute_at_depth(&self, depth: u32, replace: &mut dyn FnMut(&Type) -> Option<Type>) -> Type {
        let mut visit = |ty: &Type| ty.substitute_at_depth(depth + 1, replace);
        match self {
            Type::Array(element) => element.substitute_at_depth(depth, replace).into_array(1),
            _ if depth > MAX_TYPE_DEPTH => Type::Unknown,
            Type::Variable(_) | Type::Inferred(_) => replace(self).unwrap_or_else(|| self.clone()),
            Type::Class(class, arguments) if !arguments.is_empty() => {
                Type::Class(*class, arguments.iter().map(visit).collect())
            }
            Type::Missing(name, arguments) if !arguments.is_empty() => {
                Type::Missing(*name, arguments.iter().map(visit).collect())
            }
            Type::Intersection(parts) => Type::Intersection(parts.iter().map(visit).collect()),
            Type::Wildcard(bounds) => {
                Type::new_wildcard(bounds.upper.as_ref().map(&mut visit), bounds.lower.as_ref().map(visit))
            }
            _ => self.clone(),
        }
    }

    /// Whether `predicate` is true for this type or any type nested in it.
    pub(crate) fn contains_type(&self, predicate: &mut dyn FnMut(&Type) -> bool) -> bool {
        self.contains_type_at_depth(0, predicate)
    }

    fn contains_type_at_depth(&self, depth: u32, predicate: &mut dyn FnMut(&Type) -> bool) -> bool {
        if predicate(self) {
            return true;
        }
        let mut visit = |ty: &Type| ty.contains_type_at_depth(depth + 1, predicate);
        match self {
            _ if depth > MAX_TYPE_DEPTH => false,
            Type::Class(_, parts) | Type::Missing(_, parts) | Type::Intersection(parts) => {
                parts.iter().any(visit)
            }
            Type::Array(element) => visit(element),
            Type::Wildcard(bounds) => bounds.upper.iter().chain(&bounds.lower).any(visit),
            _ => false,
        }
    }

    pub(crate) fn has_unknown_part(&self) -> bool {
        self.contains_type(&mut |ty| *ty == Type::Unknown)
    }

    pub(crate) fn has_inference_variable(&self) -> bool {
        self.contains_type(&mut |ty| matches!(ty, Type::Inferred(_)))
    }
}

/// A primitive type. The numeric variants are in widening order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

/// Each primitive with its keyword, its descriptor and its wrapper class.
const PRIMITIVES: [(Primitive, &str, u8, &str); 8] = [
    (Primitive::Boolean, "boolean", b'Z', "Boolean"),
    (Primitive::Byte, "byte", b'B', "Byte"),
    (Primitive::Short, "short", b'S', "Short"),
    (Primitive::Char, "char", b'C', "Character"),
    (Primitive::Int, "int", b'I', "Integer"),
    (Primitive::Long, "long", b'J', "Long"),
    (Primitive::Float, "float", b'F', "Float"),
    (Primitive::Double, "double", b'D', "Double"),
];

impl Primitive {
    pub fn keyword(self) -> &'static str {
        PRIMITIVES[self as usize].1
    }

    pub fn descriptor(self) -> u8 {
        PRIMITIVES[self as usize].2
    }

    pub(crate) fn from_keyword(keyword: &str) -> Option<Self> {
        PRIMITIVES.iter().find(|row| row.1 == keyword).map(|row| row.0)
    }

    pub(crate) fn from_descriptor(descriptor: u8) -> Option<Self> {
        PRIMITIVES.iter().find(|row| row.2 == descriptor).map(|row| row.0)
    }

    pub(crate) fn from_wrapper_class(class: ClassId) -> Option<Self> {
        CORE_CLASSES.wrappers.iter().position(|&wrapper| wrapper == class).map(|index| PRIMITIVES[index].0)
    }

    pub(crate) fn can_represent(self, value: i32) -> bool {
        match self {
            Primitive::Byte => i8::try_from(value).is_ok(),
            Primitive::Short => i16::try_from(value).is_ok(),
            Primitive::Char => u16::try_from(value).is_ok(),
            other => other != Primitive::Boolean,
        }
    }

    pub(crate) fn can_widen_to(self, other: Self) -> bool {
        self == other || (self < other && self != Primitive::Boolean && other != Primitive::Char)
    }
}

/// The JDK classes that the language specification refers to.
pub(crate) struct CoreClasses {
    pub object: ClassId,
    pub string: ClassId,
    pub class: ClassId,
    pub void: ClassId,
    pub enumeration: ClassId,
    pub record: ClassId,
    pub annotation: ClassId,
    pub iterable: ClassId,
    pub cloneable: ClassId,
    pub serializable: ClassId,
    wrappers: [ClassId; 8],
}

pub(crate) static CORE_CLASSES: LazyLock<CoreClasses> = LazyLock::new(|| {
    let find = |name: &str| {
        crate::index::find_jdk_class(&format!("java/{name}")).expect("the JDK index has the core classes")
    };
    CoreClasses {
        object: find("lang/Object"),
        string: find("lang/String"),
        class: find("lang/Class"),
        void: find("lang/Void"),
        enumeration: find("lang/Enum"),
        record: find("lang/Record"),
        annotation: find("lang/annotation/Annotation"),
        iterable: find("lang/Iterable"),
        cloneable: find("lang/Cloneable"),
        serializable: find("io/Serializable"),
        wrappers: PRIMITIVES.map(|row| find(&format!("lang/{}", row.3))),
    }
});
