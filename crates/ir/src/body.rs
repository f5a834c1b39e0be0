//! Method bodies, represented as effects on values.

use semantic::ConstantValue;

use crate::{EffectId, FieldId, GuardId, IdVec, LambdaId, MethodId, TypeId, ValueId};

/// A method's effects, including those of its lambdas. Local variables and casts are resolved to the
/// underlying values.
///
/// Values can form a cycle, as for `n = n.next` in a loop, but every cycle passes through a `Merge`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    pub values: IdVec<ValueId, Value>,
    pub effects: IdVec<EffectId, Effect>,
    /// Both outcomes of every test in the body, whether or not an effect depends on them.
    pub guards: IdVec<GuardId, Guard>,
    pub lambdas: IdVec<LambdaId, Lambda>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub kind: ValueKind,
    /// The class that the body narrows this value to, by a cast or because generics imply one.
    pub cast: Option<TypeId>,
}

/// The origin of a value. Equal kinds are interned to one id, so two reads of `this.next` are one value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    This,
    /// The enclosing instance of that type.
    Outer(TypeId),
    Parameter(u16),
    LambdaParameter(LambdaId, u16),
    /// A field of `object`, or a static field.
    Field {
        object: Option<ValueId>,
        field: FieldId,
    },
    /// The result of an [`Action::Call`].
    Result(EffectId),
    /// The object or array from an [`Action::Create`] or [`Action::CreateArray`].
    New(EffectId),
    /// An element of an array, or one that a loop takes from an `Iterable`'s iterator.
    Element(ValueId),
    Lambda(LambdaId),
    /// One of several values, depending on the control-flow path. No operand is itself a `Merge`.
    Merge(Box<[ValueId]>),
    /// Arithmetic, concatenation or an array's length, with its operands other than constants.
    Computed(Box<[ValueId]>),
    Constant(Constant),
    Null,
    /// The exception in a `catch` block.
    Caught,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An integral value of any numeric type, a `char`, or a `boolean` as 0 or 1.
    Int(i32),
    /// Any other number.
    Number,
    String,
    /// A class literal; `None` for arrays and primitives.
    Class(Option<TypeId>),
}

impl From<ConstantValue> for Constant {
    fn from(value: ConstantValue) -> Self {
        match value {
            ConstantValue::Int(value) => Self::Int(value),
            ConstantValue::Number => Self::Number,
            ConstantValue::String => Self::String,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub action: Action,
    /// The line in the owner's file, or 0 if unknown.
    pub line: u32,
    /// The innermost condition that guards this effect. Early exits are included: after
    /// `if (x == null) return;` the remaining code is guarded by `x` not being null.
    pub guard: Option<GuardId>,
    /// The innermost enclosing lambda. If present, `guard` and `in_loop` are relative to that lambda.
    pub lambda: Option<LambdaId>,
    pub in_loop: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Call(Call),
    Create(Create),
    /// An array of `element`s (`None` for primitives). Initial elements follow as `StoreElement`s,
    /// also for the array of a variable-arity call.
    CreateArray {
        element: Option<TypeId>,
    },
    /// Sets a field of `object`, or a static field.
    Store {
        object: Option<ValueId>,
        field: FieldId,
        value: ValueId,
    },
    StoreElement {
        array: ValueId,
        value: ValueId,
    },
    /// Iterates over an `Iterable`, by for-each or by an iterator that has no other use. It replaces the
    /// calls of `iterator`, `hasNext` and `next`. A loop over an array has only `Element` values.
    Iterate {
        iterable: ValueId,
    },
    /// Returns a value from the method or the enclosing lambda. A `return` without a value is not an effect,
    /// and `return c ? a : b` returns a `Merge`.
    Return(ValueId),
    Throw(ValueId),
}

impl Action {
    pub(crate) fn for_each_value(&mut self, mut visit: impl FnMut(&mut ValueId)) {
        match self {
            Self::Call(call) => call.receiver.iter_mut().chain(&mut call.arguments).for_each(visit),
            Self::Create(Create { arguments, captures, .. }) => {
                arguments.iter_mut().chain(captures.iter_mut().map(|(_, value)| value)).for_each(visit);
            }
            Self::CreateArray { .. } => {}
            Self::Store { object, value, .. } => object.iter_mut().chain([value]).for_each(visit),
            Self::StoreElement { array, value } => [array, value].into_iter().for_each(visit),
            Self::Iterate { iterable: value } | Self::Return(value) | Self::Throw(value) => visit(value),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The declaration that the call resolves to. `None` if it is ambiguous or the receiver's type is unknown.
    pub method: Option<MethodId>,
    /// The possible targets of an ambiguous call.
    pub candidates: Box<[MethodId]>,
    pub dispatch: Dispatch,
    /// `None` for a static call.
    pub receiver: Option<ValueId>,
    /// The receiver's erased static type, which may be a subtype of the method's owner.
    pub receiver_type: Option<TypeId>,
    pub arguments: Box<[ValueId]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    Static,
    /// Any other instance call, including a call of a private method.
    Virtual,
    /// `super.method()`.
    Super,
    /// `this(…)` or `super(…)`. Calls of the constructors of `Object`, `Enum` and `Record` are omitted.
    Constructor,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Create {
    pub ty: TypeId,
    /// The constructor of an anonymous class forwards its arguments to the superclass constructor.
    pub constructor: Option<MethodId>,
    pub arguments: Box<[ValueId]>,
    /// The value of each `CAPTURED` field of a local or anonymous class.
    pub captures: Box<[(FieldId, ValueId)]>,
}

/// A test and its outcome.
#[derive(Clone, Debug, PartialEq)]
pub struct Guard {
    pub test: Test,
    pub is_true_branch: bool,
    /// The guard of the test itself. In `a && b`, `a` is the parent of `b`; the body of `if (a || b)` has
    /// neither guard.
    pub parent: Option<GuardId>,
    /// Whether the opposite branch can only throw, as in argument validation.
    pub otherwise_throws: bool,
    /// Whether the test is a loop condition. It does not guard the code after the loop.
    pub is_loop_condition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    IsNull(ValueId),
    /// The value is `true`, or a number other than 0.
    IsTrue(ValueId),
    Equal(ValueId, ValueId),
    /// `<`, `<=`, `>` or `>=`, normalized to "the first operand is less than the second".
    Less(ValueId, ValueId),
    InstanceOf(ValueId, Option<TypeId>),
    /// One case of a switch on the value. Each case has a separate guard.
    Case(ValueId),
    /// A `catch` block.
    Catch,
}

/// A lambda, or a method reference lowered to a lambda with one call.
#[derive(Clone, Debug, PartialEq)]
pub struct Lambda {
    pub interface: Option<TypeId>,
    /// The abstract method that it implements.
    pub method: Option<MethodId>,
    /// The enclosing lambda.
    pub parent: Option<LambdaId>,
    pub line: u32,
}
