//! The program without its names: types, members and the effects of each method.
//!
//! A [`Design`] is derived once from an [`ir::Program`] and read through small `Copy` handles: [`Type`],
//! [`Field`], [`Method`], [`Effect`] and [`Value`]. Each value is traced to its [`Source`]s, through getters,
//! helper methods of the same object, and the JDK's collections and streams.
//!
//! A design contains no user-defined name. The order of ids depends on names, so no result may depend on it.

mod derive;
mod effect;
mod facts;
mod field;
mod hierarchy;
mod jdk;
mod method;
mod types;
mod uses;
mod value;

pub use effect::{Condition, Effect};
pub use facts::{ConditionKind, Projection, Root};
pub use field::Field;
use ir::IdVec;
pub use ir::{Dispatch, FieldId, MethodId, MethodKind, Modifiers, Origin, Primitive, Ty, TypeId, TypeKind};
pub use method::Method;
pub use types::Type;
pub use value::{Source, Value};

/// Types, members and the effects of each method.
pub struct Design {
    /// The declarations. The method bodies have been converted into `facts`.
    program: ir::Program,
    hierarchy: hierarchy::Hierarchy,
    jdk: jdk::JdkModel,
    getters: derive::AbstractGetters,
    facts: IdVec<MethodId, facts::Facts>,
    uses: uses::Uses,
}

impl Design {
    /// Derives the facts of every method of `program`, in parallel.
    pub fn new(mut program: ir::Program) -> Self {
        let hierarchy = hierarchy::Hierarchy::new(&program);
        let jdk = jdk::JdkModel::new(&program, &hierarchy);
        let getters = derive::AbstractGetters::declare_fields(&mut program);
        let facts = derive::derive_facts(&program, &hierarchy, &jdk, &getters);
        let uses = uses::Uses::new(&program, &facts);
        program.methods.iter_mut().for_each(|method| method.body = None);
        Self { program, hierarchy, jdk, getters, facts, uses }
    }

    /// The types under analysis.
    pub fn input_types(&self) -> impl Iterator<Item = Type<'_>> + Clone {
        self.types().filter(|ty| ty.is_input())
    }

    /// The input's types and all types that they reference.
    pub fn types(&self) -> impl Iterator<Item = Type<'_>> + Clone {
        self.program.types.ids().map(|id| self.ty(id))
    }

    /// Finds the JDK type with the binary name `name`, if the input references it.
    pub fn find_jdk_type(&self, name: &str) -> Option<Type<'_>> {
        self.jdk.types.get(name).map(|&id| self.ty(id))
    }

    pub fn ty(&self, id: TypeId) -> Type<'_> {
        Type { design: self, id }
    }

    pub fn field(&self, id: FieldId) -> Field<'_> {
        Field { design: self, id }
    }

    pub fn method(&self, id: MethodId) -> Method<'_> {
        Method { design: self, id }
    }
}

/// Implements `Eq`, `Hash` and `Debug` for a handle by delegating to its id.
macro_rules! impl_identity_traits {
    ($handle:ident) => {
        impl PartialEq for $handle<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl Eq for $handle<'_> {}

        impl std::hash::Hash for $handle<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }

        impl std::fmt::Debug for $handle<'_> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.id.fmt(formatter)
            }
        }
    };
}
use impl_identity_traits;
