//! Associations: fields through which an object calls other objects. About half of the rules start from one.

use design::{Effect, Field, Method, Modifiers, Type};
use itertools::Itertools;

pub(crate) struct Association<'a> {
    pub field: Field<'a>,
    /// The type of the object in the field, or of its elements.
    pub target: Type<'a>,
    /// Whether the targets are the elements of an array, a collection or a map.
    pub to_many: bool,
    /// The owner's calls on the targets, excluding calls of `Object`'s methods.
    pub calls: Vec<Call<'a>>,
}

/// A call whose callee is known.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub effect: Effect<'a>,
    pub callee: Method<'a>,
}

impl<'a> Call<'a> {
    pub(crate) fn from_effect(effect: Effect<'a>) -> Option<Self> {
        let callee =
            effect.callee().filter(|callee| !callee.is_top_type_method() && !callee.is_initializer())?;
        Some(Self { effect, callee })
    }

    pub(crate) fn caller(self) -> Method<'a> {
        self.effect.method()
    }

    /// Whether the callee is the same operation as the caller.
    pub(crate) fn is_forward(self) -> bool {
        self.callee.is_same_operation(self.caller())
    }

    /// Whether the call returns no value. For an unresolved callee, whether its result is unused.
    pub(crate) fn is_notification(self) -> bool {
        self.callee.is_void() || (self.callee.owner().is_missing() && !self.effect.is_used())
    }

    pub(crate) fn passes_this(self) -> bool {
        self.effect.arguments().any(|argument| argument.is_this())
    }

    pub(crate) fn passes_parameter(self) -> bool {
        self.effect.arguments().any(|argument| argument.depends_on_parameter())
    }
}

impl<'a> Association<'a> {
    /// Collects the associations of `field`: to its object, and to its elements.
    pub(crate) fn collect_from_field(field: Field<'a>) -> Vec<Self> {
        // A logger is a collaborator only if it is injected and is the owner's only instance field.
        let is_wrapped_logger = |ty: Type| {
            ty.jdk_name() == Some("java.util.logging.Logger")
                && field.find_injection().is_some()
                && field.owner().instance_fields().eq([field])
        };
        let class =
            field.class().filter(|&ty| !ty.is_top_type() && (!ty.is_value_type() || is_wrapped_logger(ty)));
        let is_on_field =
            |call: &Effect| call.receiver().has_source(|source| source.direct_field() == Some(field));
        let create_association = |target, to_many, calls| Self { field, target, to_many, calls };
        let mut associations = Vec::new();
        if is_initialized_by_library(field) {
            return associations;
        }
        // A container is a collaborator only if the owner is a container too.
        if let Some(target) = class.filter(|ty| !ty.is_container() || field.owner().is_container()) {
            associations.push(create_association(
                target,
                false,
                field.calls().filter(is_on_field).filter_map(Call::from_effect).collect(),
            ));
        }
        let to_many = field.is_multi_valued();
        if to_many || class.is_some_and(|ty| ty.is_container() && !ty.is_cursor()) {
            let calls = field.element_calls().filter_map(Call::from_effect);
            match field.element_class().filter(|ty| !ty.is_top_type() && !ty.is_container()) {
                Some(target) if target.is_value_type() => {}
                Some(target) => {
                    let is_on_target =
                        |call: &Call| call.effect.receiver_class().is_none_or(|ty| !ty.is_container());
                    associations.push(create_association(
                        target,
                        to_many,
                        calls.filter(is_on_target).collect(),
                    ));
                }
                // For a raw container, the element types are inferred from the receiver types of the calls.
                None => {
                    let typed = calls.filter_map(|call| Some((call.effect.receiver_class()?, call)));
                    let typed = typed.filter(|(ty, _)| ty.is_collaborator()).sorted_by_key(|(ty, _)| ty.id());
                    for (target, calls) in &typed.chunk_by(|&(ty, _)| ty) {
                        associations.push(create_association(
                            target,
                            to_many,
                            calls.map(|(_, call)| call).collect(),
                        ));
                    }
                }
            }
        }
        associations
    }

    pub(crate) fn owner(&self) -> Type<'a> {
        self.field.owner()
    }

    /// Whether each instance of the owner has one target.
    pub(crate) fn is_to_one(&self) -> bool {
        !self.to_many && !self.field.is_static()
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = Call<'a>> + Clone + '_ {
        self.calls.iter().copied()
    }

    pub(crate) fn forwarding_calls(&self) -> impl Iterator<Item = Call<'a>> + Clone + '_ {
        self.calls().filter(|call| call.is_forward())
    }

    /// Finds a store or insertion that injects a target from a parameter or a captured variable.
    pub(crate) fn find_injection(&self) -> Option<Effect<'a>> {
        self.field.find_injection().or_else(|| self.iter_registrations().next())
    }

    /// Finds a store or insertion of a parameter that replaces the target after construction.
    pub(crate) fn find_setter_store(&self) -> Option<Effect<'a>> {
        let is_captured = self.field.modifiers().contains(Modifiers::CAPTURED);
        let mut stores = self.field.mutations().filter(|mutation| !mutation.is_removal() && !is_captured);
        stores.find(|store| !store.method().is_initializer() && store.value().parameter_index().is_some())
    }

    /// The insertions of a parameter that may be a target.
    pub(crate) fn iter_registrations(&self) -> impl Iterator<Item = Effect<'a>> + '_ {
        self.field.insertions().filter(|insertion| {
            let entry = insertion.arguments().filter_map(|value| value.parameter_index());
            let mut classes = entry.map(|index| insertion.method().get_parameter_class(index));
            classes.any(|class| class.is_none_or(|ty| ty.is_subtype_of(self.target) || !ty.is_collaborator()))
        })
    }

    /// Whether `call` executes only if the target is present: not `null`, or in a non-empty `Optional`.
    pub(crate) fn is_null_guarded(&self, call: Call) -> bool {
        let is_boxed = !self.to_many && self.field.class() != Some(self.target);
        (is_boxed && call.effect.is_in_loop())
            || call
                .effect
                .branch_conditions()
                .any(|condition| condition.is_null_check_of(self.field) && !condition.is_true_branch())
    }
}

/// Whether `field` is only initialized with the result of a library method, as a logger is.
pub(crate) fn is_initialized_by_library(field: Field) -> bool {
    let is_library_result = |store: Effect| {
        let mut callees = store.value().calls().filter_map(Effect::callee);
        callees.any(|callee| store.method().is_initializer() && !callee.owner().is_input())
    };
    let is_external = field.class().is_some_and(|ty| !ty.is_input() && !ty.is_container());
    is_external && field.stores().next().is_some() && field.stores().all(is_library_result)
}
