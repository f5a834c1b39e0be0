//! Fields, and their uses across the program.

use ir::{FieldId, Modifiers, Ty};

use crate::facts::Projection;
use crate::{Design, Effect, Method, Type, Value};

/// A field, a captured variable, or the synthetic field of an abstract getter.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub(crate) design: &'a Design,
    pub(crate) id: FieldId,
}

crate::impl_identity_traits!(Field);

impl<'a> Field<'a> {
    fn declaration(self) -> &'a ir::Field {
        &self.design.program.fields[self.id]
    }

    /// The field's id. The id of a synthetic field has no entry in `ir::Names`: use its
    /// [`getter`](Self::getter).
    pub fn id(self) -> FieldId {
        self.id
    }

    /// The abstract getter that this synthetic field represents.
    pub fn getter(self) -> Option<Method<'a>> {
        let is_synthetic = self.modifiers().contains(Modifiers::ABSTRACT);
        is_synthetic.then(|| self.design.getters.find_getter(self.id))?.map(|id| self.design.method(id))
    }

    pub fn owner(self) -> Type<'a> {
        self.design.ty(self.declaration().owner)
    }

    pub fn modifiers(self) -> Modifiers {
        self.declaration().modifiers
    }

    pub fn is_static(self) -> bool {
        self.modifiers().contains(Modifiers::STATIC)
    }

    pub fn is_final(self) -> bool {
        self.modifiers().contains(Modifiers::FINAL)
    }

    pub fn is_private(self) -> bool {
        self.modifiers().contains(Modifiers::PRIVATE)
    }

    pub fn ty(self) -> &'a Ty {
        &self.declaration().ty
    }

    /// The declared class or interface, unless the field is an array or a primitive.
    pub fn class(self) -> Option<Type<'a>> {
        self.ty().class().map(|id| self.design.ty(id))
    }

    /// Whether this is an array, a collection, a map or an `Iterable`.
    pub fn is_multi_valued(self) -> bool {
        matches!(self.ty(), Ty::Array(_))
            || self
                .class()
                .is_some_and(|ty| ty.is_collection() || ty.jdk_name() == Some("java.lang.Iterable"))
    }

    /// The declared type of a container's elements, or of a map's values, at any depth.
    pub fn element_class(self) -> Option<Type<'a>> {
        let is_container = |ty: &Ty| ty.class().is_none_or(|id| self.design.ty(id).is_container());
        let nested = std::iter::successors(Some(self.ty()), |ty| {
            ty.element_types().last().filter(|_| is_container(ty))
        });
        nested.skip(1).last()?.class().map(|id| self.design.ty(id))
    }

    fn filter_calls(self, projection: Projection) -> impl Iterator<Item = Effect<'a>> + Clone {
        let calls = Effect::from_refs(self.design, &self.design.uses.field_calls[self.id]);
        calls.filter(move |call| {
            call.receiver()
                .has_source(|source| source.field() == Some(self) && source.projection() == projection)
        })
    }

    /// The calls on the object in this field.
    pub fn calls(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.filter_calls(Projection::Identity)
    }

    /// The calls on elements of the container in this field.
    pub fn element_calls(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.filter_calls(Projection::Element)
    }

    /// The stores, insertions and removals.
    pub fn mutations(self) -> impl ExactSizeIterator<Item = Effect<'a>> + Clone {
        Effect::from_refs(self.design, &self.design.uses.mutations[self.id])
    }

    pub fn stores(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.mutations().filter(|mutation| mutation.stored_field().is_some())
    }

    pub fn insertions(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.mutations().filter(|mutation| mutation.is_insertion())
    }

    pub fn removals(self) -> impl Iterator<Item = Effect<'a>> + Clone {
        self.mutations().filter(|mutation| mutation.is_removal())
    }

    /// The returns of this field's object, of a view of it, or of one of its elements.
    pub fn returns(self) -> impl ExactSizeIterator<Item = Effect<'a>> + Clone {
        Effect::from_refs(self.design, &self.design.uses.returns[self.id])
    }

    /// Finds a store that injects the field's value from a parameter or a captured variable.
    pub fn find_injection(self) -> Option<Effect<'a>> {
        let is_captured = self.modifiers().contains(Modifiers::CAPTURED);
        self.stores().find(|store| is_captured || store.value().parameter_index().is_some())
    }

    /// Collects each stored or inserted value, with the effect that provides it. A setter or constructor
    /// parameter is traced to the arguments of its callers, up to three calls deep.
    pub fn collect_assigned_values(self) -> Vec<(Effect<'a>, Value<'a>)> {
        self.collect_values_matching(|_| true)
    }

    /// Like [`collect_assigned_values`](Self::collect_assigned_values), excluding the values that pass
    /// through a constructor or static initializer.
    pub fn collect_reassigned_values(self) -> Vec<(Effect<'a>, Value<'a>)> {
        self.collect_values_matching(|effect| !effect.method().is_initializer())
    }

    fn collect_values_matching(self, predicate: fn(&Effect) -> bool) -> Vec<(Effect<'a>, Value<'a>)> {
        let direct = self
            .mutations()
            .filter(|mutation| !mutation.is_removal() && !mutation.is_inlined())
            .filter(predicate);
        let mut assignments: Vec<_> = direct.map(|mutation| (mutation, mutation.value())).collect();
        let mut visited = rustc_hash::FxHashSet::default();
        let mut start = 0;
        for _ in 0..3 {
            let level = std::mem::replace(&mut start, assignments.len())..assignments.len();
            for index in level {
                let (effect, value) = assignments[index];
                let Some(parameter) = value.parameter_index() else { continue };
                let declarations =
                    effect.method().overridden_methods().filter(|method| method.owner().is_input());
                for method in declarations.chain([effect.method()]) {
                    if visited.insert((method, parameter)) {
                        assignments.extend(
                            method
                                .callers()
                                .filter(predicate)
                                .map(|call| (call, call.get_argument(parameter))),
                        );
                    }
                }
            }
        }
        assignments
    }
}
