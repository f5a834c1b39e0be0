//! The names and source locations that a [`Program`](crate::Program) omits.

use crate::ids::ids;
use crate::{FieldId, IdVec, MethodId, TypeId};

ids! {
    /// The index of a source file, or of a class file, in its list of inputs.
    pub FileId;
}

/// The names of all types and members, used only to display findings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    pub types: IdVec<TypeId, TypeName>,
    pub fields: IdVec<FieldId, MemberName>,
    pub methods: IdVec<MethodId, MemberName>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TypeName {
    /// The binary name, such as `a.b.Outer$Inner`.
    pub binary_name: &'static str,
    /// The source file that declares the type.
    pub source: Option<FileId>,
    /// The class file that declares the type.
    pub class_file: Option<FileId>,
    /// The line of the declaration, or 0 if unknown.
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemberName {
    pub name: &'static str,
    /// The line of the declaration, or 0 if unknown.
    pub line: u32,
}
