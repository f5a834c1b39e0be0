//! The nodes of the flow graph.

use semantic::{ClassId, FileId};
use syntax::NodeId;

use super::content::Content;

/// A syntax node in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Location {
    pub file: FileId,
    pub node: NodeId,
}

/// An index into the graph. Until files are joined, the id of a file's own value has `LOCAL_BIT` set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ValueId(pub(super) u32);

impl ValueId {
    /// Any value that is produced outside the program.
    pub(crate) const UNKNOWN: Self = Self(0);
    /// The interfaces for which the program creates dynamic proxies.
    pub(super) const PROXY_INTERFACES: Self = Self(1);
    pub(super) const RESERVED_COUNT: u32 = 2;
    pub(super) const LOCAL_BIT: u32 = 1 << 31;

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueKind {
    Unknown,
    /// Any one of its sources.
    Union,
    /// A local variable. Like a field, a parameter or a result, it is unknown if it has no source.
    Variable,
    Field,
    /// A union that outlives a call, such as the elements stored through a parameter.
    SharedUnion,
    /// A parameter of the method whose result is `result`.
    Parameter {
        result: ValueId,
    },
    /// The return value of a method.
    Result,
    /// One call of the program's method. Its sources are the callee's result and the `Argument`s.
    Call,
    /// An argument, which is part of the call's value only if the callee can return `parameter`.
    Argument {
        parameter: ValueId,
    },
    /// An instance, or the `Class` object, of this class or of a subclass.
    Instance(ClassId),
    ClassLiteral(ClassId),
    /// The class whose name is the source.
    ClassByName,
    /// A string or character literal.
    Literal(Location),
    /// A string that is computed from the sources, in order.
    Text(TextOperation),
    /// The name that reflection returns for the `index`th `NameRead` of `file`.
    ReflectedName {
        file: FileId,
        index: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextOperation {
    Concatenate,
    /// The source with any text before and after it, as in a `StringBuilder`.
    Embed,
    Lowercase,
    Uppercase,
    Split,
    /// The first source with a `%` in it, filled with the sources after it.
    Format,
    /// The first source, or any other text.
    Replace,
    /// Any text.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub kind: ValueKind,
    pub content: Content,
}
