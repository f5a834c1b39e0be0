//! The storage format of a method's effects, guards and value traces.

use std::ops::Range;

use ir::{Dispatch, FieldId, MethodId, TypeId};

/// One method's effects, including those of the inlined helpers that it calls on `this`.
#[derive(Default)]
pub(crate) struct Facts {
    /// The method's direct effects come first, in code order.
    pub effects: Vec<Fact>,
    pub direct_effect_count: u32,
    pub guards: Vec<GuardFact>,
    /// The pool that [`Fact::operands`] indexes.
    pub operands: Vec<Operand>,
    /// The pool that each [`Operand`] indexes.
    pub traces: Vec<Trace>,
}

impl Facts {
    pub(crate) fn get_traces(&self, operand: Operand) -> &[Trace] {
        &self.traces[operand.range()]
    }
}

/// A contiguous range of one of the pools.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// The possible sources of one value, as a range of [`Facts::traces`].
pub(crate) type Operand = Span;

#[derive(Clone, Copy)]
pub(crate) struct Fact {
    pub kind: Kind,
    /// A call's receiver, a store's object, or the modified container.
    pub target: Operand,
    /// A call's arguments; otherwise the value, and then the key of a map entry.
    pub operands: Span,
    /// The method whose source code contains this effect.
    pub site: MethodId,
    pub line: u32,
    pub guard: Option<u32>,
    pub flags: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Occupies the index of an effect that has no meaning after value tracing.
    Placeholder,
    Call {
        method: Option<MethodId>,
        dispatch: Dispatch,
        receiver_type: Option<TypeId>,
    },
    Create {
        ty: TypeId,
        constructor: Option<MethodId>,
    },
    Store(FieldId),
    Insert,
    Remove,
    Return,
    Throw,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Flags: u8 {
        const IN_LOOP = 1;
        /// In a lambda that is not invoked immediately.
        const DEFERRED = 1 << 1;
        /// A call whose result the method returns unchanged.
        const RETURNED = 1 << 2;
        /// A call of a getter.
        const GETTER = 1 << 3;
        /// An insertion that executes only if the key is absent.
        const IF_ABSENT = 1 << 4;
        /// In an inlined helper method.
        const INLINED = 1 << 5;
        /// A call whose result is an operand of a test or of another effect.
        const USED = 1 << 6;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct GuardFact {
    pub kind: ConditionKind,
    pub operand: Operand,
    pub is_true_branch: bool,
    pub parent: Option<u32>,
    pub otherwise_throws: bool,
    pub is_loop_condition: bool,
}

/// The kind of test in a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ConditionKind {
    IsNull,
    IsTrue,
    /// An equality or ordering comparison.
    Comparison,
    InstanceOf,
    Case,
    Catch,
}

/// One possible source of a value: a root, an optional field of it, and a projection of that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Trace {
    pub root: Root,
    /// The last field read on the access path from `root`.
    pub member: Option<FieldId>,
    pub projection: Projection,
}

impl Trace {
    pub(crate) fn from_root(root: Root) -> Self {
        Self { root, member: None, projection: Projection::Identity }
    }

    /// The field whose value this trace is, or is a projection of.
    pub(crate) fn field(self) -> Option<FieldId> {
        match (self.member, self.root) {
            (Some(field), _) | (None, Root::Field(field)) => Some(field),
            _ => None,
        }
    }

    pub(crate) fn is_this_or_outer(self) -> bool {
        matches!(self.root, Root::This | Root::Outer(_))
            && self.member.is_none()
            && self.projection == Projection::Identity
    }

    pub(crate) fn with_field(self, field: FieldId) -> Self {
        if self.is_this_or_outer() {
            Self::from_root(Root::Field(field))
        } else {
            Self { root: self.root, member: Some(field), projection: Projection::Identity }
        }
    }

    pub(crate) fn with_projection(self, projection: Projection) -> Self {
        let projection = match (self.projection, projection) {
            (current, Projection::Identity)
            | (current @ (Projection::Packed | Projection::Element), Projection::View) => current,
            (Projection::Derived, _) => Projection::Derived,
            (Projection::Packed, Projection::Element) => Projection::Identity,
            (Projection::Element, Projection::Packed) => Projection::View,
            (_, projection) => projection,
        };
        Self { projection, ..self }
    }
}

/// The start of a value's access path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    This,
    /// An enclosing instance.
    Outer(TypeId),
    Parameter(u16),
    /// A field of this object or of an enclosing instance, or a static field.
    Field(FieldId),
    /// An object that the method creates.
    New(u32),
    /// The result of a call.
    Result(u32),
    /// A lambda or method reference, with its interface.
    Lambda(Option<TypeId>),
    /// A class literal.
    Class(TypeId),
    Constant,
    Null,
    Unknown,
}

/// How a value relates to the object that it was traced to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Projection {
    /// The value is that object.
    Identity,
    /// The value has the same elements: a copy, an iterator or a stream.
    View,
    /// The value is an element of that container, at any depth.
    Element,
    /// The value is a new array or list that contains the object.
    Packed,
    /// The value was computed from the object.
    Derived,
}
