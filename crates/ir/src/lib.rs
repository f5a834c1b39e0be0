//! A compact value-flow representation to which both source bodies and bytecode are lowered.
//!
//! A [`Program`] is self-contained and contains no user-defined name: those are in [`Names`].
//! Compiler-generated code (bridges, accessors, outer references, lambda methods, switch maps, boxing,
//! concatenation, assertions) is folded, and implicit members (default constructors, record members) are
//! added, so later crates cannot distinguish source from bytecode.

mod body;
mod bytecode;
mod declare;
mod flow;
mod ids;
mod link;
mod lower;
mod names;
mod print;
mod program;
mod renumber;
mod source;
mod symbols;

pub use body::{
    Action, Body, Call, Constant, Create, Dispatch, Effect, Guard, Lambda, Test, Value, ValueKind,
};
pub use ids::{EffectId, FieldId, GuardId, Id, IdVec, LambdaId, MethodId, TypeId, ValueId};
pub use lower::{
    CompiledClass, Input, Lowered, Options, Source, lower_class_files, lower_program, lower_sources,
};
pub use names::{FileId, MemberName, Names, TypeName};
pub use program::{
    Field, Method, MethodKind, Modifiers, Nesting, Origin, Primitive, Program, Ty, Type, TypeKind,
};
