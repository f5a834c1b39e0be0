//! The effects of a method, and the conditions that guard them.

use ir::Dispatch;

use crate::facts::{ConditionKind, Fact, Flags, GuardFact, Kind, Operand};
use crate::uses::EffectRef;
use crate::{Design, Field, Method, Type, Value};

/// The maximum number of guards read per effect, so that a long `else if` chain takes linear time.
const MAX_CONDITIONS: usize = 12;

/// A call, a creation, a store, an insertion into a container or a removal from one, a return or a throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effect<'a> {
    method: Method<'a>,
    index: u32,
}

impl<'a> Effect<'a> {
    pub(crate) fn new(method: Method<'a>, index: u32) -> Self {
        Self { method, index }
    }

    pub(crate) fn from_refs(
        design: &'a Design,
        refs: &'a [EffectRef],
    ) -> impl ExactSizeIterator<Item = Self> + Clone {
        refs.iter().map(move |&(method, index)| Self::new(design.method(method), index))
    }

    fn fact(self) -> &'a Fact {
        &self.method.facts().effects[self.index as usize]
    }

    fn operands(self) -> &'a [Operand] {
        &self.method.facts().operands[self.fact().operands.range()]
    }

    pub(crate) fn is_recorded(self) -> bool {
        self.fact().kind != Kind::Placeholder
    }

    /// The method that has this effect, directly or through an inlined helper. Parameter indexes refer to
    /// this method.
    pub fn method(self) -> Method<'a> {
        self.method
    }

    /// The type that declares [`method`](Self::method).
    pub fn declaring_type(self) -> Type<'a> {
        self.method.owner()
    }

    /// The method whose source code contains this effect.
    pub fn site(self) -> Method<'a> {
        self.method.design.method(self.fact().site)
    }

    pub fn line(self) -> Option<u32> {
        Some(self.fact().line).filter(|&line| line > 0)
    }

    /// Whether this effect is in an inlined helper method.
    pub fn is_inlined(self) -> bool {
        self.fact().flags.contains(Flags::INLINED)
    }

    /// Whether this is in a loop, or in a lambda that is applied to each element of a container.
    pub fn is_in_loop(self) -> bool {
        self.fact().flags.contains(Flags::IN_LOOP)
    }

    /// Whether this effect is in a lambda that is not invoked immediately.
    pub fn is_deferred(self) -> bool {
        self.fact().flags.contains(Flags::DEFERRED)
    }

    /// Whether this is a call whose result is returned unchanged.
    pub fn is_returned(self) -> bool {
        self.fact().flags.contains(Flags::RETURNED)
    }

    /// Whether this is a call whose result is an operand of a test or of another effect.
    pub fn is_used(self) -> bool {
        self.fact().flags.contains(Flags::USED)
    }

    /// Whether this is a call that only reads a field.
    pub fn is_getter_call(self) -> bool {
        self.fact().flags.contains(Flags::GETTER)
    }

    /// Whether this is an insertion by `putIfAbsent` or `computeIfAbsent`.
    pub fn is_insertion_if_absent(self) -> bool {
        self.fact().flags.contains(Flags::IF_ABSENT)
    }

    pub fn is_call(self) -> bool {
        self.dispatch().is_some()
    }

    pub fn is_insertion(self) -> bool {
        self.fact().kind == Kind::Insert
    }

    pub fn is_removal(self) -> bool {
        self.fact().kind == Kind::Remove
    }

    pub fn is_return(self) -> bool {
        self.fact().kind == Kind::Return
    }

    pub fn is_throw(self) -> bool {
        self.fact().kind == Kind::Throw
    }

    pub fn dispatch(self) -> Option<Dispatch> {
        match self.fact().kind {
            Kind::Call { dispatch, .. } => Some(dispatch),
            _ => None,
        }
    }

    /// The method that a call resolves to, or the constructor of a creation.
    pub fn callee(self) -> Option<Method<'a>> {
        match self.fact().kind {
            Kind::Call { method, .. } | Kind::Create { constructor: method, .. } => {
                method.map(|id| self.method.design.method(id))
            }
            _ => None,
        }
    }

    /// Whether this calls `method`, or another declaration of the same operation.
    pub fn is_call_to(self, method: Method) -> bool {
        self.callee().is_some_and(|callee| callee.is_same_operation(method))
    }

    /// The static type of a call's receiver.
    pub fn receiver_class(self) -> Option<Type<'a>> {
        match self.fact().kind {
            Kind::Call { receiver_type, .. } => receiver_type.map(|id| self.method.design.ty(id)),
            _ => None,
        }
    }

    pub fn created_class(self) -> Option<Type<'a>> {
        match self.fact().kind {
            Kind::Create { ty, .. } => Some(self.method.design.ty(ty)),
            _ => None,
        }
    }

    pub fn stored_field(self) -> Option<Field<'a>> {
        match self.fact().kind {
            Kind::Store(field) => Some(self.method.design.field(field)),
            _ => None,
        }
    }

    /// A call's receiver, a store's object, or the modified container. Has no sources for a static member.
    pub fn receiver(self) -> Value<'a> {
        Value::new(self.method, self.fact().target)
    }

    /// The arguments of a call or creation; otherwise the value, and the key if there is one.
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone {
        self.operands().iter().map(move |&operand| Value::new(self.method, operand))
    }

    /// Returns the argument at `index`, or a value without sources if `index` is out of range.
    pub fn get_argument(self, index: usize) -> Value<'a> {
        Value::new(self.method, self.operands().get(index).copied().unwrap_or_default())
    }

    /// The stored, inserted, removed, returned or thrown value.
    pub fn value(self) -> Value<'a> {
        self.get_argument(0)
    }

    /// The key of an insertion, or a value without sources if there is no key.
    pub fn key(self) -> Value<'a> {
        self.get_argument(1)
    }

    /// The conditions that guard this effect, innermost first, excluding loop conditions.
    pub fn conditions(self) -> impl Iterator<Item = Condition<'a>> + Clone {
        let guard = move |index: Option<u32>| index.map(|index| &self.method.facts().guards[index as usize]);
        let guards = std::iter::successors(guard(self.fact().guard), move |inner| guard(inner.parent));
        let guards = guards.take(MAX_CONDITIONS).filter(|guard| !guard.is_loop_condition);
        guards.map(move |guard| Condition { method: self.method, guard })
    }

    /// The conditions that guard this effect, excluding those whose opposite branch only throws.
    pub fn branch_conditions(self) -> impl Iterator<Item = Condition<'a>> + Clone {
        self.conditions().filter(|condition| !condition.throws_otherwise())
    }
}

/// A test, and the outcome under which an effect executes.
#[derive(Clone, Copy)]
pub struct Condition<'a> {
    pub(crate) method: Method<'a>,
    pub(crate) guard: &'a GuardFact,
}

impl<'a> Condition<'a> {
    pub fn kind(self) -> ConditionKind {
        self.guard.kind
    }

    /// The tested value, or the union of both operands of a comparison.
    pub fn operand(self) -> Value<'a> {
        Value::new(self.method, self.guard.operand)
    }

    pub fn is_true_branch(self) -> bool {
        self.guard.is_true_branch
    }

    /// Whether the opposite branch can only throw, as in argument validation.
    pub fn throws_otherwise(self) -> bool {
        self.guard.otherwise_throws
    }

    /// Whether this compares the object in `field` with `null`.
    pub fn is_null_check_of(self, field: Field) -> bool {
        self.kind() == ConditionKind::IsNull && self.operand().is_field(field)
    }
}
