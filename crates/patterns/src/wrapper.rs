//! The structure that decorators, proxies and handlers share: they forward their operations to one object.

use design::{Origin, Projection, Type};
use itertools::Itertools;

use crate::association::{Association, Call};
use crate::queries::{BoundedIterator, collect_varying_operations, is_accessor, meets_percentage};

pub(crate) struct Wrapper<'a> {
    /// The class that forwards the calls.
    pub class: Type<'a>,
    /// The type that `class` and the wrapped object both implement.
    pub component: Type<'a>,
    /// The forwarding calls. Never empty.
    pub forwarding_calls: Vec<Call<'a>>,
    /// The number of distinct forwarded operations.
    pub operation_count: usize,
    /// Whether `class` forwards enough operations to be a substitute for the wrapped object, not just its
    /// client.
    pub is_substitute: bool,
    /// Whether nearly all overrides of `class` implement `component`, and `class` has no unrelated
    /// superclass.
    pub implements_only_component: bool,
}

impl<'a> Wrapper<'a> {
    /// `siblings` are all associations of the owner. Returns `None` if the owner forwards as many operations
    /// to a second field, since it then wraps neither object.
    pub(crate) fn from_association(
        association: &Association<'a>,
        siblings: &[Association<'a>],
    ) -> Option<Self> {
        let (class, target) = (association.owner(), association.target);
        // A call that passes elements of a parameter, as a list comparator does to its element comparator, is
        // not a forward: the two objects have different type arguments.
        let is_for_elements = |call: &Call| {
            call.effect.arguments().any(|value| {
                value.sources().len() > 0
                    && value.sources().all(|source| {
                        source.projection() == Projection::Element && source.parameter_index().is_some()
                    })
            })
        };
        let forwarding_calls = association
            .forwarding_calls()
            .filter(|call| call.effect.declaring_type().is_subtype_of(class) && !is_for_elements(call))
            .collect_vec();
        let first = forwarding_calls.first().filter(|_| !association.to_many)?;
        let shared =
            forwarding_calls.iter().flat_map(|call| call.callee.root_declarations()).map(|root| root.owner());
        let shared = shared.filter(|&ty| class.is_subtype_of(ty)).unique().collect_vec();
        let most_specific =
            shared.iter().filter(|ty| shared.iter().all(|&other| ty.is_subtype_of(other))).exactly_one().ok();
        let component = if class.is_subtype_of(target) {
            target
        } else {
            *most_specific.or(shared.first().and(Some(&target)))?
        };

        let operation_count = forwarding_calls.iter().map(|call| call.callee).unique().count();
        let is_competing = |other: &Association| {
            let is_similar = other.field != association.field
                && other.target.is_related_to(target)
                && !other.field.is_static();
            is_similar && other.forwarding_calls().map(|call| call.callee).unique().count() >= operation_count
        };
        if first.caller().is_static() || siblings.iter().take_all_if_bounded().any(is_competing) {
            return None;
        }
        let shares_operation = |method: &design::Method| {
            method.root_declarations().any(|root| target.is_subtype_of(root.owner()))
        };
        let implemented = class.operations().filter(|method| !method.is_abstract() && !method.is_stub());
        let override_count = implemented.clone().filter(|method| method.is_override()).count();
        let non_accessor_count = implemented.clone().filter(|method| !is_accessor(*method)).count();
        let getter_count =
            implemented.clone().filter(|method| shares_operation(method) && method.is_getter()).count();
        let implemented = implemented.filter(shares_operation).count();
        // Getters of the wrapper's state, such as the name of a file that is not loaded yet, need not be
        // forwarded.
        let caller_count = association.calls().map(Call::caller).filter(shares_operation).unique().count();
        let is_opaque = component.origin() != Origin::Input && !component.is_abstract();
        let varying_count = collect_varying_operations(component).len().max(usize::from(is_opaque) * 8);
        let is_substitute = meets_percentage(caller_count, implemented - getter_count.min(caller_count), 60)
            && (operation_count >= 4 || meets_percentage(operation_count, varying_count, 33))
            && meets_percentage(implemented, override_count, 50);
        let has_other_base = class.superclass().is_some_and(|base| !base.is_related_to(component));
        let implements_only_component = meets_percentage(implemented, override_count, 80)
            && meets_percentage(implemented, non_accessor_count, 33)
            && !has_other_base;
        Some(Self {
            class,
            component,
            forwarding_calls,
            operation_count,
            is_substitute,
            implements_only_component,
        })
    }

    pub(crate) fn forwarding_calls(&self) -> impl Iterator<Item = Call<'a>> + Clone + '_ {
        self.forwarding_calls.iter().copied()
    }
}
