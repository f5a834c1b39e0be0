//! Name and type resolution for Java.
//!
//! A [`Program`] holds the declarations of source files, compiled classes, a class path and the JDK.
//! [`Program::resolve_file`] resolves one file's bodies into a [`Resolution`], and may run on several
//! threads concurrently. A reference that cannot be resolved to one declaration is
//! [`Target::Unresolved`], [`Target::Missing`] or [`Target::Multiple`]. Resolution depends only on the
//! equality of names, not on their spelling.

mod anonymous;
mod compiled;
mod hierarchy;
mod index;
mod lookup;
mod model;
mod overrides;
mod program;
mod resolution;
mod resolve;
mod source;
mod types;

pub use model::{
    Class, ClassId, ClassKind, Field, FieldId, FileId, Flags, Generated, Method, MethodId, Nesting, Origin,
    TypeParameter, TypeVariable,
};
pub use program::{Inputs, Program, SourceFile};
pub use resolution::{MemberKind, Resolution, Target, Unresolved};
pub use resolve::constants::ConstantValue;
pub use types::{Arguments, Bounds, Primitive, Type};
