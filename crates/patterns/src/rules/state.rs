//! # State
//!
//! An object delegates to its current state, which is replaced as it runs. The anchor is the state.
//!
//! ## What is looked for
//!
//! A context calls an object of a type with several implementations, and that object is replaced
//! from within: by the states themselves, or by the context in the course of its work. That is what
//! tells a state from a strategy, which a client chooses.
//!
//! ## Variants
//!
//! - States that call a setter of the context, with new objects, constants or the context's own fields.
//! - States that return their successor, to a field or to a local variable.
//! - A context that switches between classes of state itself.
//! - Enums with constant bodies.
//! - States that a client sets, if all that they are given is the context, or the context has their type.
//!
//! ## Limits
//!
//! A state machine that switches on an enum or a number is not this pattern, and is not reported.

use design::{Effect, Field, Method, Type, Value};
use itertools::Itertools;

use crate::Pattern::State;
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, MAX_COUNT, Variant, collect_varying_operations, count_variants, is_event_listener,
    is_general_purpose, meets_percentage,
};

/// A place where the field gets particular states.
struct Change<'a> {
    effect: Effect<'a>,
    kinds: Vec<Variant<'a>>,
    is_to_itself: bool,
    /// The new state is always made from an argument.
    is_from_argument: bool,
}

pub(super) fn find(link: &Association) -> Option<Candidate> {
    let (context, state, field) = (link.owner(), link.target, link.field);
    let is_polymorphic =
        state.is_missing() || (state.is_input() && count_variants(state) >= 2 && !is_general_purpose(state));
    let is_replaced = field.mutations().any(|change| !change.method().is_initializer());
    if !link.is_to_one() || !is_polymorphic || !is_replaced || state.is_container() || context == state {
        return None;
    }
    let calls = if field.class() == Some(state) {
        field.calls().filter_map(Call::from_effect).collect()
    } else {
        link.calls.clone()
    };
    let requests =
        calls.iter().filter(|call| call.callee.overriders().len() > 0 || state.is_missing()).collect_vec();
    let changes = changes(field, state);
    let by_states = moved_by_states(&changes, link, &requests);
    let by_context = moved_by_context(&changes, link);
    let answers = field.stores().take_all_if_bounded().flat_map(|store| {
        store
            .value()
            .calls()
            .filter(|call| call.receiver().is_field(field))
            .filter_map(Effect::callee)
            .map(move |step| (store, step))
    });
    let next =
        answers.flat_map(|(store, step)| successors(step).map(move |(_, kind)| (store, kind))).collect_vec();
    let succession =
        next.first().map(|&(store, _)| store).filter(|_| !next.iter().map(|(_, kind)| kind).all_equal());
    let takes_only_context =
        |call: &Call| call.is_notification() && call.passes_this() && call.effect.arguments().len() == 1;
    // A context that is used as whichever state it is in.
    let is_front = context.is_subtype_of(state)
        && link.find_setter_store().is_some()
        && context.instance_fields().count() == 1
        && calls.iter().all(|call| call.is_forward() && call.caller().effect_count() == 1)
        && !changes.iter().flat_map(|change| &change.kinds).all_equal();
    let is_for_context = !requests.is_empty()
        && (is_front || calls.iter().all(|call| takes_only_context(call) && !link.is_null_guarded(*call)));
    if by_states.or(by_context).or(succession).is_none() && !is_for_context {
        return None;
    }
    let width = collect_varying_operations(state).len();
    let is_narrow = width <= if by_states.is_some() { 12 } else { 4 };
    let messages = requests.iter().filter(|call| call.is_notification()).count();
    let candidate = Candidate::new(State, state, 78)
        .add_points(12, by_states.or(succession).is_some())
        .subtract_points(30, requests.is_empty())
        .require(width < MAX_COUNT && !state.is_missing() && !is_event_listener(state))
        .require(
            is_narrow
                || succession.is_some()
                || (messages > 0 && meets_percentage(messages, calls.len(), 60)),
        )
        .add_role("context", context)
        .add_implementation_roles("concrete state", state)
        .add_optional_evidence(
            requests.first().map(|call| call.effect),
            "{} leaves the work to the state in {}",
            &[&field],
        )
        .add_optional_evidence(succession, "{} replaces {} by the state that it returns", &[&field])
        .add_optional_evidence(by_states.or(by_context), "{} moves {} to another state", &[&field])
        .add_optional_evidence(
            link.find_setter_store().filter(|_| is_for_context),
            "{} replaces the state in {}",
            &[&field],
        )
        .claim_fields([field]);
    Some(candidate)
}

fn changes<'a>(field: Field<'a>, state: Type<'a>) -> Vec<Change<'a>> {
    let is_lazy = |effect: Effect| {
        effect
            .branch_conditions()
            .next()
            .is_some_and(|test| test.is_null_check_of(field) && test.is_true_branch())
    };
    let replacements = field.collect_reassigned_values().into_iter().filter(|&(effect, _)| !is_lazy(effect));
    let changes = replacements.map(|(effect, value)| Change {
        effect,
        kinds: kinds(value, state),
        is_to_itself: value.is_this(),
        is_from_argument: value.depends_on_parameter() && effect.branch_conditions().next().is_none(),
    });
    changes.filter(|change| !change.kinds.is_empty()).collect()
}

/// A change that a state makes, if between them the states reach at least half of their kinds.
fn moved_by_states<'a>(
    changes: &[Change<'a>],
    link: &Association<'a>,
    requests: &[&Call],
) -> Option<Effect<'a>> {
    let state = link.target;
    // An object that merely registers itself somewhere is not a state.
    let is_request = |method: Method| {
        let is_of_state = method.overridden_methods().any(|above| above.owner() == state)
            && state.all_operations().nth(2).is_none();
        is_of_state
            && (requests.is_empty()
                || requests
                    .iter()
                    .take_all_if_bounded()
                    .any(|request| request.callee.is_same_operation(method)))
    };
    let moves = changes.iter().filter(|change| {
        let (actor, method) = (change.effect.declaring_type(), change.effect.method());
        actor.is_subtype_of(state)
            && !actor.is_subtype_of(link.owner())
            && !method.is_static()
            && (!change.is_to_itself || is_request(method))
    });
    let reached = moves.clone().flat_map(|change| &change.kinds).unique().count();
    let is_machine = meets_percentage(reached, count_variants(state), 50)
        && (reached >= 2 || count_variants(state) == 2 && !requests.is_empty());
    moves.map(|change| change.effect).next().filter(|_| is_machine)
}

/// A change that the context makes, if it has several kinds of state and changes them as things happen.
fn moved_by_context<'a>(changes: &[Change<'a>], link: &Association<'a>) -> Option<Effect<'a>> {
    let (field, state) = (link.field, link.target);
    // A setter that wraps its argument, or a getter that fills the field, is no event.
    let is_setting = |change: &Change| {
        change.is_from_argument || change.effect.method().return_values().any(|value| value.is_field(field))
    };
    // Subclasses that each install their own kind are choosing a strategy.
    let is_context =
        |ty: Type| ty == link.owner() || ty.outer() == Some(link.owner()) && !ty.is_subtype_of(link.owner());
    let moves = changes.iter().filter(|change| {
        is_context(change.effect.declaring_type()) && !change.is_to_itself && !is_setting(change)
    });
    let initial = field
        .stores()
        .filter(|store| store.method().is_initializer())
        .flat_map(|store| kinds(store.value(), state));
    let reached =
        moves.clone().flat_map(|change| change.kinds.iter().copied()).chain(initial).unique().count();
    let has_several = reached >= 3 || (reached == 2 && meets_percentage(reached, count_variants(state), 33));
    let by_method = moves.clone().map(|change| (change.effect.method(), &change.kinds));
    let is_on_events = !by_method.clone().map(|(method, _)| method).all_equal()
        && !by_method.map(|(_, kinds)| kinds).all_equal();
    let looks_first = |change: &Change| {
        change
            .effect
            .branch_conditions()
            .any(|test| test.operand().depends_on(|source| source.field() == Some(field)))
    };
    let toggles = |change: &Change| {
        let method = change.effect.method();
        let is_tested = |flag: Field| {
            method
                .conditions()
                .any(|test| test.operand().depends_on(|source| source.direct_field() == Some(flag)))
        };
        let mut flags = method
            .stores()
            .take_all_if_bounded()
            .filter_map(Effect::stored_field)
            .filter(|&flag| flag != field);
        method.parameters().is_empty() && change.kinds.len() >= 2 && flags.any(is_tested)
    };
    let is_outsider =
        |actor: Type| !is_context(actor) && !actor.is_subtype_of(state) && !actor.is_subtype_of(link.owner());
    let by_clients = field
        .collect_reassigned_values()
        .iter()
        .filter(|(effect, _)| is_outsider(effect.declaring_type()))
        .count();
    let is_switched = by_clients <= 2 * moves.clone().count()
        && has_several
        && (is_on_events || moves.clone().any(|change| looks_first(change) || toggles(change)));
    moves.map(|change| change.effect).next().filter(|_| is_switched)
}

/// States that name their successors, whoever keeps the current one: often a local variable.
pub(super) fn find_without_context(state: Type) -> impl Iterator<Item = Candidate> {
    let steps =
        state.operations().filter(move |method| method.is_abstract() && method.return_class() == Some(state));
    steps.filter_map(move |step| {
        let moving = successors(step).map(|(method, _)| method).unique().collect_vec();
        let (example, next) = successors(step).next().filter(|_| moving.len() >= 3)?;
        // Expressions and other trees also make each other, but from parts.
        let is_tree = state.descendants().take_all_if_bounded().any(|class| {
            class.instance_fields().any(|field| field.class().is_some_and(|ty| ty.is_subtype_of(state)))
        });
        let candidate = Candidate::new(State, state, 65)
            .require(
                meets_percentage(moving.len(), step.implementations().count(), 75)
                    && !is_tree
                    && !step.is_override(),
            )
            .add_roles(
                "context",
                step.callers().map(Effect::declaring_type).filter(|ty| !ty.is_subtype_of(state)),
            )
            .add_implementation_roles("concrete state", state)
            .add_evidence(
                example,
                "{} of {} can lead on to {}",
                &[&example, &example.owner(), &next.class()],
            );
        Some(candidate)
    })
}

/// The particular states that a value may be.
fn kinds<'a>(value: Value<'a>, state: Type<'a>) -> Vec<Variant<'a>> {
    let mut kinds = Variant::collect_from_value(value);
    kinds.retain(|kind| kind.class().is_subtype_of(state) && *kind != Variant::Class(state));
    kinds
}

/// The other states that each implementation of `step` returns, or leaves the answer to.
fn successors(step: Method) -> impl Iterator<Item = (Method, Variant)> {
    step.overriders().take_all_if_bounded().flat_map(move |method| {
        let continued = method
            .calls()
            .filter(move |call| call.is_returned() && call.is_call_to(step))
            .map(Effect::receiver);
        let others =
            method.return_values().chain(continued).flat_map(move |value| kinds(value, step.owner()));
        others.filter(move |&kind| kind != Variant::Class(method.owner())).map(move |kind| (method, kind))
    })
}
