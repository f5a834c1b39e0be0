//! What a static type says about the values that it can hold.

use rustc_hash::{FxHashMap, FxHashSet};
use semantic::{ClassId, Program, Type};

bitflags::bitflags! {
    /// What must be traced through a value because its static type does not determine it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Content: u8 {
        /// Strings.
        const TEXT = 1;
        /// Instances of classes that the type does not name, or reflection objects for such classes.
        const OBJECTS = 2;
        /// The value is mutable, so what is stored through one reference is read through the others.
        const CONTAINER = 4;
        const UNTYPED = Self::TEXT.bits() | Self::OBJECTS.bits();
    }
}

#[rustfmt::skip]
const SPECIAL_CLASSES: [(Content, &[&str]); 5] = [
    (Content::TEXT, &["java/lang/String", "java/lang/CharSequence", "java/util/regex/Pattern", "java/util/regex/Matcher"]),
    (Content::TEXT.union(Content::CONTAINER), &[
        "java/lang/StringBuilder", "java/lang/StringBuffer", "java/lang/Appendable", "java/util/StringJoiner",
        "java/util/StringTokenizer",
    ]),
    (Content::UNTYPED, &["java/lang/Object", "java/io/Serializable", "java/lang/Comparable"]),
    (Content::all(), &["java/util/Properties"]),
    (Content::OBJECTS, &[
        "java/lang/Cloneable", "java/lang/Enum", "java/lang/Record", "java/lang/Package",
        "java/lang/annotation/Annotation", "java/lang/reflect/Type", "java/lang/reflect/ParameterizedType",
        "java/lang/reflect/GenericArrayType", "java/lang/reflect/WildcardType", "java/lang/reflect/Field",
        "java/lang/reflect/Method", "java/lang/reflect/Member", "java/lang/reflect/Executable",
        "java/lang/reflect/Parameter", "java/lang/reflect/RecordComponent", "java/lang/reflect/AccessibleObject",
        "java/lang/reflect/AnnotatedElement",
    ]),
];

pub(super) struct TypeClassifier {
    special_classes: FxHashMap<ClassId, Content>,
    /// `Class` and `Constructor`, whose type argument is described and not held.
    descriptor_classes: [Option<ClassId>; 2],
    /// The library classes that one of the program's classes extends or implements.
    extended_classes: FxHashSet<ClassId>,
}

impl TypeClassifier {
    pub(super) fn new(program: &Program) -> Self {
        let special_classes = SPECIAL_CLASSES.iter().flat_map(|&(content, names)| {
            names.iter().filter_map(move |name| Some((program.find_class(name)?, content)))
        });
        let ancestors = program.input_classes().iter().flat_map(|&class| program.get_ancestors(class));
        Self {
            special_classes: special_classes.collect(),
            descriptor_classes: ["java/lang/Class", "java/lang/reflect/Constructor"]
                .map(|name| program.find_class(name)),
            extended_classes: ancestors
                .copied()
                .filter(|&class| !program.get_class(class).is_input())
                .collect(),
        }
    }

    pub(super) fn get_content(&self, program: &Program, ty: &Type) -> Content {
        self.classify(program, ty, &mut |_| {})
    }

    /// Returns the content of `ty`, and passes `on_class` each class in `ty` that is the program's or
    /// has a subclass in the program.
    pub(super) fn classify(
        &self,
        program: &Program,
        ty: &Type,
        on_class: &mut dyn FnMut(ClassId),
    ) -> Content {
        let mut classify_all = |types: &[Type]| -> Content {
            types.iter().map(|ty| syntax::ensure_stack(|| self.classify(program, ty, on_class))).collect()
        };
        let as_container =
            |element: Content| if element.is_empty() { element } else { element | Content::CONTAINER };
        match ty {
            Type::Void | Type::Null | Type::Primitive(_) => Content::empty(),
            Type::Array(element) => as_container(classify_all(std::slice::from_ref(element))),
            Type::Intersection(parts) => classify_all(parts),
            Type::Wildcard(bounds) => match &bounds.upper {
                Some(upper) => classify_all(std::slice::from_ref(upper)),
                None => classify_all(bounds.lower.as_slice()) | Content::UNTYPED,
            },
            Type::Variable(_) => classify_all(&[program.erase_type(ty)]),
            Type::Class(class, arguments) => {
                if let Some(&content) = self.special_classes.get(class) {
                    return content;
                }
                let element = classify_all(arguments);
                let declaration = program.get_class(*class);
                if declaration.is_input() {
                    on_class(*class);
                    Content::empty()
                } else if self.descriptor_classes.contains(&Some(*class)) {
                    if arguments.is_empty() { Content::OBJECTS } else { element & Content::OBJECTS }
                } else if declaration.type_parameters.is_empty() {
                    if self.extended_classes.contains(class) {
                        on_class(*class);
                    }
                    Content::empty()
                } else if arguments.is_empty() {
                    Content::all()
                } else {
                    as_container(element)
                }
            }
            _ => classify_all(ty.arguments()) | Content::all(),
        }
    }
}

/// Appends the classes that `ty` and its type arguments name to `classes`.
pub(crate) fn collect_type_classes(ty: &Type, classes: &mut Vec<ClassId>) {
    classes.extend(ty.class());
    match ty {
        Type::Array(element) => collect_type_classes(element, classes),
        Type::Wildcard(bounds) => bounds.upper.iter().for_each(|bound| collect_type_classes(bound, classes)),
        _ => ty
            .arguments()
            .iter()
            .for_each(|argument| syntax::ensure_stack(|| collect_type_classes(argument, classes))),
    }
}
