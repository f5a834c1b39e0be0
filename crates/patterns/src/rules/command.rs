//! # Command
//!
//! A request is an object, to be kept and run later. The anchor is the command.
//!
//! ## What is looked for
//!
//! A small abstract type has an operation that takes and returns nothing of substance. Its
//! implementations carry the receiver that they act on, and an invoker that knows only the abstract
//! type runs them. A queue, a history or a table of commands adds confidence.
//!
//! ## Variants
//!
//! - Classes, anonymous classes and lambdas, with or without an operation that undoes them.
//! - Commands that take an argument, where they are queued, or carry a receiver and are looked up by key.
//! - Commands that return a result, where the invoker queues them or keeps a record of them.
//! - `Runnable` or `Callable` objects that an invoker keeps in a container.
//! - A family of Swing actions, or of action listeners, with a common base class.
//! - Commands whose receiver is a singleton.
//!
//! ## Limits
//!
//! With one implementation, and neither a queue nor an invoker with just a slot for it, a command cannot
//! be told from an adapter, and is a partial match. Tasks that are only handed to an executor are not reported.

use design::{Dispatch, Effect, Field, Method, Projection, Root, Source, Type};
use itertools::Itertools;

use crate::Pattern::{self, Command};
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, MAX_COUNT, collect_assigned_classes, collect_varying_operations, count_variants,
    get_root_instance_field, is_drained_by, is_event_listener, is_logic_call, is_resource, meets_percentage,
};

pub(super) fn find(command: Type) -> Vec<Candidate> {
    if !command.is_abstract() || command.is_container() {
        return Vec::new();
    }
    let operations = collect_varying_operations(command);
    let is_action = |method: &Method| {
        method.is_void()
            || (method.parameters().is_empty() && (method.returns_boolean() || operations.len() == 1))
    };
    let is_small = operations.len() <= 5 && !is_event_listener(command) && !is_resource(command);
    let actions =
        command.operations().filter(|method| is_small && is_action(method) && operations.contains(method));
    actions.filter_map(|action| with_action(action, &operations)).chain(swing_action(command)).collect()
}

fn with_action<'a>(action: Method<'a>, operations: &[Method<'a>]) -> Option<Candidate> {
    let command = action.owner();
    let is_outside =
        |call: &Effect| !call.receiver().is_this() && !call.declaring_type().is_subtype_of(command);
    let runs = action.callers().filter(is_outside).collect_vec();
    let held = runs.iter().filter_map(|&run| Some((run, holding_field(run)?))).collect_vec();
    // What is run at once may still be kept, to be undone.
    let later = command
        .operations()
        .take_all_if_bounded()
        .filter(|method| method.is_void())
        .flat_map(Method::callers)
        .filter(is_outside);
    let takes_nothing = action.parameters().is_empty();
    let drained = |run: Effect<'a>| {
        holding_field(run).filter(|&field| is_drained_by(run.method(), field) && is_queued(run, field))
    };
    let histories =
        runs.iter().filter(|_| takes_nothing).filter_map(|&run| history(run).or_else(|| drained(run)));
    let queues = later
        .filter_map(|run| holding_field(run).filter(|&field| is_queued(run, field)))
        .chain(histories)
        .unique()
        .collect_vec();
    let is_kept = !queues.is_empty();
    let work = action.implementations().filter_map(|method| work_on_receiver(method, command)).collect_vec();
    let is_back_reference = |call: &&Effect| {
        receiver_of(**call).is_some_and(|ty| {
            held.iter().take_all_if_bounded().any(|(_, field)| field.owner().is_subtype_of(ty))
        })
    };
    let lambdas = if takes_nothing && action.is_void() {
        command.lambda_sites().take(MAX_COUNT).filter(|&host| defers_work(host, command)).count()
    } else {
        0
    };
    let bound = lambdas + work.iter().filter(|call| is_kept || !is_back_reference(call)).count();
    let are_bound = takes_nothing
        && bound >= 2
        && meets_percentage(bound, action.implementations().count() + lambdas, 50);
    if bound == 0 && !(is_kept && action.is_void()) {
        return None;
    }
    let acts = operations.iter().filter(|method| method.is_void()).count();
    // A client that keeps its commands in a local list is its own invoker.
    let is_batch = takes_nothing
        && bound == count_variants(command)
        && runs.iter().any(|run| run.is_in_loop() && holding_field(*run).is_none());
    let named = work.iter().filter(|call| !call.declaring_type().is_anonymous()).count();
    let is_family = operations.len() <= 2 && (named >= 3 || (named == 2 && count_variants(command) == 2));
    let is_slot = |field: Field| {
        field.stores().any(|store| store.method().is_setter())
            && field.owner().fields().len() == 1
            && field.owner().ancestors().next().is_none()
    };
    let has_invoker = named == 1
        && bound == 1
        && action.is_void()
        && operations.len() <= 2
        && held.iter().any(|&(_, field)| is_slot(field));
    let is_only_looked_up = !takes_nothing
        && bound == 0
        && !queues.iter().any(|queue| queue.removals().any(|removal| removal.value().is_constant()));
    let takes_only_orders = operations.iter().all(|method| method.parameters().is_empty());
    let candidate = Candidate::new(Command, command, 25)
        .add_points(20, are_bound || is_batch || has_invoker)
        .add_points(10, takes_nothing && bound > 0)
        .add_points(30, is_kept)
        .add_points(25, are_bound && !held.is_empty())
        .subtract_points(25, acts > 3 || (acts > 2 && !is_kept))
        .require(
            !runs.is_empty()
                && (count_variants(command) >= 2 || (is_kept || is_batch || has_invoker) && bound > 0),
        )
        .require(!is_only_looked_up && (is_kept || action.is_void() || action.returns_boolean()))
        .require(is_kept || (takes_only_orders && (!held.is_empty() || is_family || is_batch)))
        .require(
            are_bound
                || (action.is_void()
                    && operations.len() <= 3
                    && meets_percentage(acts, operations.len(), 66)),
        )
        .add_implementation_roles("concrete command", command)
        .add_roles("invoker", runs.iter().map(|run| run.declaring_type()))
        .add_roles("receiver", work.iter().copied().filter_map(receiver_of))
        .add_optional_evidence(
            held.first().map(|&(run, _)| run).or(runs.first().copied()),
            "{} runs a command by calling {}",
            &[&action],
        )
        .add_optional_evidence(queues.first().copied(), "{} keeps commands for later", &[])
        .add_optional_evidence(work.first().copied(), "{} acts on a receiver that the command carries", &[])
        .claim_fields(held.iter().map(|&(_, field)| field).chain(queues).filter(|_| are_bound || is_kept))
        .add_competitors(&[Pattern::State, Pattern::Visitor, Pattern::Builder], [command]);
    Some(candidate)
}

/// The container in which a method records the command that it is given and runs.
fn history(run: Effect) -> Option<Field> {
    let given = run.receiver().parameter_index().filter(|_| !run.is_in_loop())?;
    let mut insertions = run.method().effects().filter(|effect| effect.is_insertion());
    let insertion = insertions.find(|insertion| insertion.value().parameter_index() == Some(given))?;
    // A listener may be told the current state as it registers.
    holding_field(insertion)
        .filter(|field| field.is_multi_valued() && !field.element_calls().any(|call| call.is_in_loop()))
}

fn holding_field(run: Effect) -> Option<Field> {
    run.receiver().sources().find_map(|source| source.field())
}

/// Whether a command is taken out of a container, or picked from it, rather than told along with the rest.
fn is_queued(run: Effect, field: Field) -> bool {
    let is_element = field.is_multi_valued()
        && run.receiver().has_source(|source| source.projection() == Projection::Element);
    let is_popped =
        || field.returns().take_all_if_bounded().any(|result| is_drained_by(result.method(), field));
    is_element && (!run.is_in_loop() || is_drained_by(run.method(), field) || is_popped())
}

/// The call or store by which an implementation makes another object, which it was given, do something.
fn work_on_receiver<'a>(method: Method<'a>, command: Type<'a>) -> Option<Effect<'a>> {
    let is_carried = |source: Source| {
        matches!(source.root(), Root::Outer(_))
            || get_root_instance_field(source).is_some_and(|field| field.find_injection().is_some())
            || source
                .direct_field()
                .is_some_and(|field| field.is_static() && field.class() == Some(field.owner()))
    };
    let is_receiver = |ty: Type| ty.is_collaborator() && !ty.is_subtype_of(command);
    let acts = |call: &Call| {
        call.is_notification()
            || (method.is_void() && call.callee.returns_boolean())
            || (method.return_class().is_some() && call.effect.is_returned() && !call.effect.is_getter_call())
    };
    let actions = method.calls().filter_map(Call::from_effect).filter(acts).map(|call| call.effect);
    let changes = method.stores().filter(|store| !store.receiver().is_this());
    actions
        .chain(changes)
        .filter(|effect| effect.receiver().has_source(is_carried))
        .find(|&effect| receiver_of(effect).is_some_and(is_receiver))
}

/// Whether a lambda in `host` acts on an object, rather than only print or compute.
fn defers_work(host: Method, command: Type) -> bool {
    let is_on_receiver = |call: Effect| {
        call.dispatch() == Some(Dispatch::Virtual)
            && call.receiver_class().is_some_and(|ty| !ty.is_missing() && !ty.is_subtype_of(command))
    };
    host.calls().any(|call| call.is_deferred() && is_logic_call(call) && is_on_receiver(call))
}

fn receiver_of(work: Effect) -> Option<Type> {
    work.receiver_class().or(work.stored_field().map(Field::owner))
}

fn swing_action(command: Type) -> Option<Candidate> {
    let is_family = command.superclass().is_none() && !command.is_interface() && count_variants(command) >= 3;
    let listener = command.find_jdk_supertype("java.awt.event.ActionListener").filter(|_| is_family);
    let action =
        command.find_jdk_supertype("javax.swing.Action").or(listener).filter(|&action| action != command)?;
    let is_topmost =
        !command.ancestors().any(|ty| ty.is_input() && ty.is_subtype_of(action) && ty.jdk_name().is_none());
    let example = command.implementations().next().filter(|_| is_topmost)?;
    let candidate =
        Candidate::new(Command, command, 55).add_implementation_roles("concrete command", command);
    Some(candidate.add_evidence(
        example,
        "{} is a kind of {}, which menus and buttons run as an {}",
        &[&example, &command, &action],
    ))
}

pub(super) fn find_queue(link: &Association) -> Option<Candidate> {
    let is_task =
        matches!(link.target.jdk_name(), Some("java.lang.Runnable" | "java.util.concurrent.Callable"));
    let run = link.calls().find(|call| is_task && is_queued(call.effect, link.field))?.effect;
    let registration = link.iter_registrations().next()?;
    let candidate = Candidate::new(Command, link.target, 65)
        .add_role("invoker", link.owner())
        .add_roles("concrete command", collect_assigned_classes(link.field))
        .add_evidence(registration, "{} keeps a command in {} for later", &[&registration, &link.field])
        .add_evidence(run, "{} takes commands from {} and runs them", &[&run, &link.field])
        .claim_fields([link.field]);
    Some(candidate)
}
