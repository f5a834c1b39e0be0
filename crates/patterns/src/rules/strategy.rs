//! # Strategy
//!
//! An object delegates an algorithm to one that its client chooses. The anchor is the strategy.
//!
//! ## What is looked for
//!
//! A context is given an object of a small abstract type, not its own, and has it do some work.
//! The type has several implementations, or one and a setter for others.
//!
//! ## Variants
//!
//! - Classes, anonymous classes, enums and lambdas as strategies.
//! - Strategies that are passed to a constructor or a setter, or chosen by the context's subclasses.
//! - A strategy that is an argument of each call, where callers pass different named classes.
//! - A table of strategies, from which one is picked by key.
//! - Stateless strategies that are fetched from a factory or a registry for one call.
//! - `Comparator` and the functions and predicates of `java.util.function`.
//!
//! ## Limits
//!
//! A service with one implementation is a partial match, and so is a type that is wide or only
//! holds data. A type that is better explained as a state, command, observer, builder, factory or
//! visitor is reported as that.

use design::{Effect, Method, Modifiers, Origin, Primitive, Projection, Source, Ty, Type, TypeKind};
use itertools::Itertools;

use crate::Pattern::{self, Strategy};
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, CreationSummary, MAX_COUNT, Variant, collect_assigned_classes,
    collect_varying_operations, count_variants, depends_on_instance_state, has_field_of_type,
    is_event_listener, is_general_purpose, is_main_method, is_resource, iter_state_fields, meets_percentage,
};

/// Patterns in which an object also calls a replaceable other.
const MORE_SPECIFIC: &[Pattern] = &[
    Pattern::AbstractFactory,
    Pattern::Builder,
    Pattern::ChainOfResponsibility,
    Pattern::Command,
    Pattern::Interpreter,
    Pattern::Mediator,
    Pattern::Observer,
    Pattern::State,
    Pattern::Visitor,
];

pub(super) fn find(link: &Association) -> Option<Candidate> {
    let (context, strategy, field) = (link.owner(), link.target, link.field);
    let is_enum = strategy.kind() == TypeKind::Enum && strategy.operations().any(Method::is_abstract);
    let is_open = (strategy.is_abstract() || strategy.is_missing() || is_enum) && strategy.is_collaborator();
    let is_from_jdk = strategy.origin() == Origin::Jdk || is_general_purpose(strategy);
    if !is_open
        || context.is_related_to(strategy)
        || field.modifiers().intersects(Modifiers::ABSTRACT | Modifiers::CAPTURED)
        || (is_from_jdk && !is_function(strategy))
    {
        return None;
    }
    let is_picked =
        |call: &Call| !link.to_many || (!call.effect.is_in_loop() && field.class().is_some_and(Type::is_map));
    let varies = |call: &Call| {
        call.callee.is_abstract() || call.callee.overriders().len() > 0 || strategy.is_missing()
    };
    let work =
        link.calls().filter(|call| varies(call) && is_picked(call) && !call.is_forward()).collect_vec();
    let example = *work.iter().find(|call| call.effect.arguments().len() > 0).or(work.first())?;
    let injection = link.find_setter_store().or(link.find_injection());
    let supplied =
        if injection.is_none() || is_from_jdk { collect_assigned_classes(field) } else { Vec::new() };
    if injection.is_none() && supplied.iter().all_equal() {
        return None;
    }

    let width = width(strategy);
    let choices = if is_from_jdk { 2 } else { independent_variants(strategy) };
    let computes = work.iter().any(|call| !call.is_notification() && call.effect.arguments().len() > 0);
    let is_context = |ty: Type| ty == context || (context.is_subtype_of(ty) && count_variants(ty) <= 2);
    let owners = strategy
        .implementations()
        .take_all_if_bounded()
        .filter(|&class| has_field_of_type(class, is_context))
        .count();
    let used = work.iter().map(|call| call.callee).unique().count();
    let is_swappable = link.find_setter_store().is_some();
    let creates = work.iter().all(|call| {
        call.callee
            .implementations()
            .take_all_if_bounded()
            .all(|method| CreationSummary::from_method(method).is_always_new())
    });
    let candidate = Candidate::new(Strategy, strategy, 30)
        .add_points(20, choices >= 2)
        .add_points(5, choices == 1)
        .add_points(10, width == 1)
        .add_points(5, width <= 3)
        .add_points(5, is_swappable)
        .add_points(5, computes)
        .subtract_points(15, link.to_many || is_from_jdk)
        .subtract_points(15, !meets_percentage(used, width, 33))
        .subtract_points(15, owners > 0 && meets_percentage(owners, choices, 50))
        .require(width <= 6 && !is_event_listener(strategy) && !strategy.is_missing())
        .require(!work.iter().all(|&call| only_reads(call, is_swappable)))
        .require(choices >= 2 || (choices == 1 && computes && is_swappable && !field.is_static()))
        .require((width <= 3 || computes) && !is_document(strategy))
        .require(!is_resource(strategy))
        // What can be listened to is a model.
        .require(
            !strategy
                .all_operations()
                .take_all_if_bounded()
                .flat_map(Method::parameter_classes)
                .any(is_event_listener),
        )
        .require(computes || !field.is_static())
        .add_role("context", context)
        .add_roles("concrete strategy", supplied.into_iter().filter(|_| is_from_jdk))
        .add_implementation_roles("concrete strategy", strategy)
        .add_optional_evidence(injection, "{} lets its caller choose the {} in {}", &[&strategy, &field])
        .add_evidence(
            example.effect,
            "{} leaves part of its work to {} of {}",
            &[&example.effect, &example.callee, &field],
        )
        .claim_fields([field])
        .add_competitors(MORE_SPECIFIC, [strategy])
        .add_competitors(&[Pattern::FactoryMethod, Pattern::Prototype], creates.then_some(strategy));
    Some(candidate)
}

/// A method that takes the strategy as an argument, and is given different ones.
pub(super) fn find_in_arguments(strategy: Type) -> Vec<Candidate> {
    let Some(algorithm) = algorithm(strategy) else { return Vec::new() };
    let uses = algorithm
        .callers()
        .take_all_if_bounded()
        .filter(|call| !call.declaring_type().is_subtype_of(strategy) && !call.is_in_loop());
    let candidates = uses.filter_map(|call| {
        let index = call
            .receiver()
            .parameter_index()
            .filter(|_| call.arguments().len() > 0 || !call.method().is_static())?;
        let given =
            call.method().callers().take_all_if_bounded().map(|caller: Effect| caller.get_argument(index));
        let classes = given.flat_map(|value| {
            Variant::collect_from_value(value)
                .into_iter()
                .map(Variant::class)
                .chain(value.direct_field().into_iter().flat_map(collect_assigned_classes))
        });
        let chosen = classes.filter(|ty| !ty.is_anonymous() && ty.is_subtype_of(strategy)).unique();
        let candidate = Candidate::new(Strategy, strategy, 55)
            .add_role("context", call.declaring_type())
            .add_implementation_roles("concrete strategy", strategy)
            .add_evidence(
                call,
                "{} leaves part of its work to the {} that its caller chooses",
                &[&call, &strategy],
            );
        // Without callers in sight, the context must have its own data worked on.
        let is_offered = call.method().callers().len() == 0
            && call.arguments().any(|value| depends_on_instance_state(value) && !value.is_this())
            && are_plain_algorithms(strategy);
        (chosen.count() >= 2 || is_offered).then(|| candidate.add_competitors(MORE_SPECIFIC, [strategy]))
    });
    candidates.collect()
}

/// A method that gets the strategy from a factory or a table, uses it and does not keep it.
pub(super) fn find_looked_up(strategy: Type) -> Option<Candidate> {
    let algorithm = algorithm(strategy).filter(|_| are_plain_algorithms(strategy))?;
    let is_chosen = |call: &Effect| {
        let is_from_table = |source: Source| {
            source.projection() == Projection::Element
                && source.field().is_some_and(|table| {
                    table.owner() != call.declaring_type() && table.class().is_some_and(Type::is_map)
                })
        };
        let by_factory =
            call.receiver().calls().filter_map(Effect::callee).flat_map(|factory| factory.return_values());
        let choices = by_factory.chain([call.receiver()]).flat_map(Variant::collect_from_value);
        (call.is_used() && !choices.into_iter().all_equal())
            || (!call.is_in_loop() && call.receiver().has_source(is_from_table))
    };
    let mut uses = algorithm.callers().take_all_if_bounded().filter(|call| {
        !call.declaring_type().is_subtype_of(strategy)
            && !is_main_method(call.method())
            && call.arguments().any(|value| !value.is_constant())
    });
    let call = uses.find(is_chosen)?;
    let candidate = Candidate::new(Strategy, strategy, 55)
        .add_role("context", call.declaring_type())
        .add_implementation_roles("concrete strategy", strategy)
        .add_evidence(call, "{} looks up a {} and leaves part of its work to it", &[&call, &strategy])
        .add_competitors(MORE_SPECIFIC, [strategy])
        .add_competitors(&[Pattern::FactoryMethod], [strategy]);
    Some(candidate)
}

/// The work of a type with one or two abstract operations: the one with parameters, or its only action.
fn algorithm(strategy: Type) -> Option<Method> {
    let operations = strategy.all_operations().filter(|method| method.is_abstract()).take(3).collect_vec();
    let is_small = (strategy.is_interface()
        || (strategy.is_abstract() && iter_state_fields(strategy).next().is_none()))
        && operations.len() <= 2
        && !is_general_purpose(strategy)
        && !is_event_listener(strategy);
    let is_only_action =
        |method: &Method| operations.len() == 1 && method.is_void() && are_plain_algorithms(strategy);
    operations
        .iter()
        .copied()
        .filter(|method| is_small && (!method.parameters().is_empty() || is_only_action(method)))
        .exactly_one()
        .ok()
}

/// Whether a type has several named implementations, and most have no state.
fn are_plain_algorithms(strategy: Type) -> bool {
    let named = strategy.implementations().take_all_if_bounded().filter(|class| !class.is_anonymous());
    let plain = named.clone().filter(|&class| iter_state_fields(class).next().is_none()).count();
    plain >= 2 && meets_percentage(plain, named.count(), 66)
}

/// The number of operations that vary. What an interface inherits, such as a way to save it, counts half,
/// and a constant name or key beside the algorithm not at all.
fn width(strategy: Type) -> usize {
    let is_label = |method: &Method| {
        method.parameters().is_empty()
            && !method.is_void()
            && method.overriders().len() > 0
            && method.overriders().take_all_if_bounded().all(Method::is_stub)
    };
    let operations = collect_varying_operations(strategy);
    let all = operations
        .iter()
        .filter(|method| operations.len() > 3 || !is_label(method))
        .count()
        .max(operations.len().min(1));
    let own = strategy.operations().filter(|method| method.is_abstract()).count().min(all);
    if strategy.is_interface() && own > 0 && all < MAX_COUNT { own.max(all / 2) } else { all }
}

/// The implementations that do the work themselves, rather than wrap another.
fn independent_variants(strategy: Type) -> usize {
    let independent = strategy
        .implementations()
        .filter(|&class| !has_field_of_type(class, |ty| ty.is_subtype_of(strategy)));
    let objects = |class: Type| {
        if class.descendants().len() > 0 {
            1
        } else {
            class.fields().filter(|field| field.modifiers().contains(Modifiers::ENUM_CONSTANT)).count().max(1)
        }
    };
    independent.take(MAX_COUNT).map(objects).sum::<usize>() + strategy.lambda_sites().len()
}

/// Whether a type mostly answers questions about its contents: several properties, or items by number.
fn is_document(ty: Type) -> bool {
    let operations = collect_varying_operations(ty);
    let queries = operations.iter().filter(|method| !method.is_void());
    let properties = queries.clone().filter(|method| method.parameters().is_empty()).count();
    let items = queries
        .filter(|method| {
            method.parameters() == [Ty::Primitive(Primitive::Int)] && method.return_class().is_some()
        })
        .count();
    properties > 0 && properties + items >= 3 && meets_percentage(properties + items, operations.len(), 60)
}

/// Whether a call only asks for data that the object has.
fn only_reads(call: Call, is_swappable: bool) -> bool {
    let gives_data = call.callee.return_class().is_some_and(Type::is_container)
        || (!is_swappable && matches!(call.callee.return_type(), Ty::Primitive(_)))
        || call.callee.implementations().take_all_if_bounded().any(Method::is_getter);
    call.effect.arguments().len() == 0
        && !call.is_notification()
        && (collect_varying_operations(call.callee.owner()).len() > 1 || gives_data)
}

/// Whether a JDK type stands for a computation on arguments.
fn is_function(ty: Type) -> bool {
    let name = ty.jdk_name().unwrap_or_default();
    let is_functional =
        name.starts_with("java.util.function.") && !name.ends_with("Supplier") && !name.ends_with("Consumer");
    is_functional || name == "java.util.Comparator"
}
