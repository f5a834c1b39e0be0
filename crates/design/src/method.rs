//! Methods and constructors, and their effects.

use ir::{MethodId, MethodKind, Modifiers, Primitive, Ty};

use crate::facts::Facts;
use crate::{Condition, Design, Effect, Type, Value};

/// A method, a constructor or a static initializer.
#[derive(Clone, Copy)]
pub struct Method<'a> {
    pub(crate) design: &'a Design,
    pub(crate) id: MethodId,
}

crate::impl_identity_traits!(Method);

impl<'a> Method<'a> {
    fn declaration(self) -> &'a ir::Method {
        &self.design.program.methods[self.id]
    }

    pub(crate) fn facts(self) -> &'a Facts {
        &self.design.facts[self.id]
    }

    fn resolve_ids(self, ids: &'a [MethodId]) -> impl ExactSizeIterator<Item = Method<'a>> + Clone {
        ids.iter().map(move |&id| self.design.method(id))
    }

    pub fn id(self) -> MethodId {
        self.id
    }

    pub fn owner(self) -> Type<'a> {
        self.design.ty(self.declaration().owner)
    }

    pub fn kind(self) -> MethodKind {
        self.declaration().kind
    }

    pub fn modifiers(self) -> Modifiers {
        self.declaration().modifiers
    }

    pub fn is_constructor(self) -> bool {
        self.kind() == MethodKind::Constructor
    }

    /// Whether this is a constructor or a static initializer.
    pub fn is_initializer(self) -> bool {
        self.kind() != MethodKind::Method
    }

    pub fn is_static(self) -> bool {
        self.modifiers().contains(Modifiers::STATIC)
    }

    pub fn is_abstract(self) -> bool {
        self.modifiers().contains(Modifiers::ABSTRACT)
    }

    pub fn is_public(self) -> bool {
        self.modifiers().contains(Modifiers::PUBLIC)
    }

    pub fn is_private(self) -> bool {
        self.modifiers().contains(Modifiers::PRIVATE)
    }

    /// The name of the JDK method that this is or overrides.
    pub fn jdk_name(self) -> Option<&'a str> {
        self.root_declarations().find_map(|method| method.declaration().jdk_name.as_deref())
    }

    /// Whether this is or overrides a method of `Object` or `Comparable`.
    pub fn is_top_type_method(self) -> bool {
        self.root_declarations().any(|root| root.owner().is_top_type())
    }

    pub fn parameters(self) -> &'a [Ty] {
        &self.declaration().parameters
    }

    /// Returns the class or interface of the parameter at `index`.
    pub fn get_parameter_class(self, index: usize) -> Option<Type<'a>> {
        self.parameters().get(index)?.class().map(|id| self.design.ty(id))
    }

    /// The classes and interfaces among the parameters' types.
    pub fn parameter_classes(self) -> impl Iterator<Item = Type<'a>> + Clone {
        self.parameters().iter().filter_map(Ty::class).map(move |id| self.design.ty(id))
    }

    pub fn return_type(self) -> &'a Ty {
        &self.declaration().return_type
    }

    pub fn return_class(self) -> Option<Type<'a>> {
        self.return_type().class().map(|id| self.design.ty(id))
    }

    pub fn is_void(self) -> bool {
        *self.return_type() == Ty::Void
    }

    pub fn returns_boolean(self) -> bool {
        *self.return_type() == Ty::Primitive(Primitive::Boolean)
    }

    /// Every method that this method overrides, transitively.
    pub fn overridden_methods(self) -> impl ExactSizeIterator<Item = Method<'a>> + Clone {
        self.resolve_ids(&self.declaration().overrides)
    }

    /// Every input method that overrides this method, transitively.
    pub fn overriders(self) -> impl ExactSizeIterator<Item = Method<'a>> + Clone {
        self.resolve_ids(&self.design.hierarchy.overriders[self.id])
    }

    /// This method and its overriders, without the abstract ones.
    pub fn implementations(self) -> impl Iterator<Item = Method<'a>> + Clone {
        [self].into_iter().chain(self.overriders()).filter(|method| !method.is_abstract())
    }

    /// The topmost declarations of this operation: the method itself, if it overrides nothing.
    pub fn root_declarations(self) -> impl ExactSizeIterator<Item = Method<'a>> + Clone {
        self.resolve_ids(&self.design.hierarchy.root_declarations[self.id])
    }

    pub fn is_override(self) -> bool {
        self.overridden_methods().len() > 0 || self.modifiers().contains(Modifiers::OVERRIDES_MISSING)
    }

    /// Whether this method and `other` are, or override, the same declaration.
    pub fn is_same_operation(self, other: Method) -> bool {
        self.root_declarations().any(|root| other.root_declarations().any(|other| other.id == root.id))
    }

    /// The calls and creations that resolve to exactly this declaration.
    pub fn callers(self) -> impl ExactSizeIterator<Item = Effect<'a>> + Clone {
        Effect::from_refs(self.design, &self.design.uses.callers[self.id])
    }

    /// All effects of the method, including those in its lambdas and in inlined helpers of the same object.
    pub fn effects(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        let effects = (0..self.facts().effects.len() as u32).map(move |index| Effect::new(self, index));
        effects.filter(|effect| effect.is_recorded())
    }

    pub fn calls(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.effects().filter(|effect| effect.is_call())
    }

    pub fn creations(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.effects().filter(|effect| effect.created_class().is_some())
    }

    pub fn stores(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.effects().filter(|effect| effect.stored_field().is_some())
    }

    pub fn returns(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.effects().filter(|effect| effect.is_return())
    }

    /// The value of each `return`.
    pub fn return_values(self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.returns().map(Effect::value)
    }

    /// Both outcomes of every test in the method, whether or not an effect depends on them.
    pub fn conditions(self) -> impl Iterator<Item = Condition<'a>> + Clone {
        self.facts().guards.iter().map(move |guard| Condition { method: self, guard })
    }

    /// The number of effects in the method's body, excluding inlined helpers.
    pub fn effect_count(self) -> usize {
        self.facts().direct_effect_count as usize
    }

    /// Whether the method only returns a constant, or throws unconditionally.
    pub fn is_stub(self) -> bool {
        let throws =
            || self.effects().any(|effect| effect.is_throw() && effect.conditions().next().is_none());
        self.effects().all(|effect| effect.is_return() && effect.value().is_constant()) || throws()
    }

    /// Whether the method only returns a field.
    pub fn is_getter(self) -> bool {
        self.effect_count() == 1
            && self.parameters().is_empty()
            && self.return_values().any(|value| value.direct_field().is_some())
    }

    /// Whether the method only stores its parameter in a field.
    pub fn is_setter(self) -> bool {
        self.effect_count() == 1
            && !self.is_initializer()
            && self.stores().any(|store| store.value().parameter_index().is_some())
    }
}
