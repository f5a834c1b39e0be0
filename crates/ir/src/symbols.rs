//! Interns dense ids for the declarations of `semantic`, and for the missing and synthetic ones that this
//! crate adds.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use semantic::{ClassId, ConstantValue, Type as Resolved};
use syntax::{Name, NodeId};

use crate::flow::Idiom;
use crate::{FieldId, Id, IdVec, MethodId, Primitive, Ty, TypeId};

/// Type arguments nested deeper than this are omitted.
const MAX_ARGUMENT_DEPTH: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TypeKey {
    Class(ClassId),
    Missing(Name),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum FieldKey {
    Declared(semantic::FieldId),
    Missing(TypeKey, Name),
    /// A captured variable, keyed by the identifier that declares it.
    Captured(ClassId, NodeId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MethodKey {
    Declared(semantic::MethodId),
    Missing(TypeKey, Name, usize),
    /// The static initializer of a source class.
    StaticInitializer(ClassId),
}

pub(crate) struct Interner<I, K> {
    pub keys: IdVec<I, K>,
    ids: FxHashMap<K, I>,
}

impl<I: Id, K: Copy + Eq + Hash> Interner<I, K> {
    fn new() -> Self {
        Self { keys: IdVec::default(), ids: FxHashMap::default() }
    }

    pub(crate) fn intern(&mut self, key: K) -> I {
        *self.ids.entry(key).or_insert_with(|| self.keys.push(key))
    }

    pub(crate) fn find_id(&self, key: K) -> Option<I> {
        self.ids.get(&key).copied()
    }
}

/// The ids of one file while it is lowered, or of the whole program once the files are linked.
pub(crate) struct Symbols<'p> {
    pub program: &'p semantic::Program,
    pub types: Interner<TypeId, TypeKey>,
    pub fields: Interner<FieldId, FieldKey>,
    pub methods: Interner<MethodId, MethodKey>,
}

impl<'p> Symbols<'p> {
    pub(crate) fn new(program: &'p semantic::Program) -> Self {
        Self { program, types: Interner::new(), fields: Interner::new(), methods: Interner::new() }
    }

    pub(crate) fn intern_class(&mut self, class: ClassId) -> TypeId {
        self.types.intern(TypeKey::Class(class))
    }

    pub(crate) fn intern_field(&mut self, field: semantic::FieldId) -> FieldId {
        self.fields.intern(FieldKey::Declared(field))
    }

    pub(crate) fn intern_method(&mut self, method: semantic::MethodId) -> MethodId {
        self.methods.intern(MethodKey::Declared(method))
    }

    /// Returns the key of the class or interface that `ty` erases to.
    pub(crate) fn get_type_key(&self, ty: &Resolved) -> Option<TypeKey> {
        match ty {
            Resolved::Class(class, _) => Some(TypeKey::Class(*class)),
            Resolved::Missing(name, _) => Some(TypeKey::Missing(*name)),
            Resolved::Variable(_) | Resolved::Wildcard(_) | Resolved::Intersection(_) => {
                self.get_type_key(&self.program.erase_type(ty))
            }
            _ => None,
        }
    }

    pub(crate) fn intern_erasure(&mut self, ty: &Resolved) -> Option<TypeId> {
        self.get_type_key(ty).map(|key| self.types.intern(key))
    }

    pub(crate) fn convert_type(&mut self, ty: &Resolved) -> Ty {
        self.convert_type_at_depth(ty, 0)
    }

    fn convert_type_at_depth(&mut self, ty: &Resolved, depth: u32) -> Ty {
        match ty {
            Resolved::Void => Ty::Void,
            Resolved::Primitive(primitive) => {
                Primitive::from_descriptor(primitive.descriptor()).map_or(Ty::Unknown, Ty::Primitive)
            }
            Resolved::Array(component) => Ty::Array(Box::new(self.convert_type_at_depth(component, depth))),
            Resolved::Class(_, arguments) | Resolved::Missing(_, arguments) => {
                let parameter_count = ty
                    .class()
                    .map_or(usize::MAX, |class| self.program.get_class(class).type_parameters.len());
                let retained =
                    arguments.iter().take(if depth < MAX_ARGUMENT_DEPTH { parameter_count } else { 0 });
                let arguments =
                    retained.map(|argument| self.convert_type_at_depth(argument, depth + 1)).collect();
                self.intern_erasure(ty).map_or(Ty::Unknown, |class| Ty::Class(class, arguments))
            }
            Resolved::Wildcard(bounds)
                if let Some(bound) = bounds.upper.as_ref().or(bounds.lower.as_ref()) =>
            {
                self.convert_type_at_depth(bound, depth)
            }
            Resolved::Variable(_) => self.intern_erasure(ty).map_or(Ty::Unknown, Ty::Variable),
            _ => self.intern_erasure(ty).map_or(Ty::Unknown, |class| Ty::Class(class, Box::default())),
        }
    }

    /// Returns the type that is assumed to declare a member which was not found in `receiver`.
    pub(crate) fn infer_declaring_type(&self, receiver: TypeKey) -> Option<TypeKey> {
        let TypeKey::Class(class) = receiver else { return Some(receiver) };
        let program = self.program;
        let mut superclasses =
            program.get_ancestors(class).iter().filter(|&&class| !program.get_class(class).is_interface());
        let is_missing = |ty: &&Resolved| ty.class().is_none();
        let superclass =
            superclasses.find_map(|&class| program.get_supertypes(class).first().filter(is_missing));
        match superclass.or(program.get_missing_ancestors(class).first()) {
            Some(missing) => self.get_type_key(missing),
            None => (!program.get_class(class).is_input()).then_some(receiver),
        }
    }

    pub(crate) fn intern_missing_field(&mut self, receiver: TypeKey, name: Name) -> Option<FieldId> {
        Some(self.fields.intern(FieldKey::Missing(self.infer_declaring_type(receiver)?, name)))
    }

    pub(crate) fn intern_missing_method(
        &mut self,
        receiver: TypeKey,
        name: Name,
        arity: usize,
    ) -> Option<MethodId> {
        let is_inherited = name != semantic::Method::CONSTRUCTOR;
        let owner = self.infer_declaring_type(receiver).filter(|&owner| is_inherited || owner == receiver)?;
        Some(self.methods.intern(MethodKey::Missing(owner, name, arity)))
    }

    pub(crate) fn find_idiom(&self, id: semantic::MethodId) -> Option<Idiom> {
        let method = self.program.get_method(id);
        let takes_primitive = matches!(method.parameters.first(), Some(Resolved::Primitive(_)));
        let classify = |id: semantic::MethodId| {
            let class = id.class.is_jdk().then(|| self.program.get_class(id.class))?;
            Idiom::classify_method(&class.binary_name, &method.name, method.parameters.len(), takes_primitive)
        };
        let may_inherit_idiom = matches!(method.name.as_str(), "iterator" | "hasNext" | "next");
        classify(id).or_else(|| {
            may_inherit_idiom
                .then(|| self.program.find_overridden_methods(id))?
                .into_iter()
                .find_map(classify)
        })
    }

    pub(crate) fn is_jdk_class(&self, class: ClassId, jdk_name: &str) -> bool {
        class.is_jdk() && self.program.get_class(class).binary_name == jdk_name
    }

    /// Returns the assumed value of a static final primitive or `String` field whose initializer is
    /// unavailable.
    pub(crate) fn infer_constant(&self, field: semantic::FieldId) -> Option<ConstantValue> {
        use semantic::Flags;
        let field = self.program.get_field(field);
        match field.ty {
            _ if !field.flags.has_any(Flags::STATIC) || !field.flags.has_any(Flags::FINAL) => None,
            Resolved::Primitive(_) => Some(ConstantValue::Number),
            Resolved::Class(class, _) if self.is_jdk_class(class, "java.lang.String") => {
                Some(ConstantValue::String)
            }
            _ => None,
        }
    }
}
