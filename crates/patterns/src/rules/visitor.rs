//! # Visitor
//!
//! Each kind of element calls back its own method of an operation object. The anchor is the visitor.
//!
//! ## What is looked for
//!
//! Methods of different classes take a visitor and call it with `this`, and each class picks a
//! different method of it. Confidence rises when those methods implement one operation.
//!
//! ## Variants
//!
//! - Overloaded or separately named methods, with or without results and extra arguments.
//! - An interface, an abstract class or a concrete class as the visitor.
//! - One method for all elements, where each accepts the visitor or a tree hands it on to its children.
//! - A visitor that the elements take by an empty interface and cast, as in generated parsers.
//! - Acyclic visitors, which each element first casts to an interface of its own.
//!
//! ## Limits
//!
//! A visitor without its elements is a partial match. Dispatch by `instanceof`, by a `switch` on
//! types or by reflection is not reported.

use design::{Effect, Method, Type, Value};
use itertools::Itertools;

use crate::Pattern::Visitor;
use crate::candidate::Candidate;
use crate::queries::{BoundedIterator, count_variants, is_event_listener, meets_percentage};

pub(super) fn find(visitor: Type) -> Option<Candidate> {
    let is_marker = visitor.is_interface() && visitor.operations().next().is_none();
    let facets =
        visitor.descendants().filter(|ty| is_marker && ty.is_interface() && ty.operations().nth(1).is_none());
    let visits = facets
        .chain([visitor])
        .flat_map(Type::operations)
        .filter(|method| !method.is_override() && !method.parameters().is_empty());
    let dispatches =
        visits.clone().flat_map(Method::callers).filter_map(|call| Dispatch::of(call, visitor)).collect_vec();
    if dispatches.is_empty() {
        return without_elements(visitor);
    }
    let kinds = dispatches.iter().map(|dispatch| dispatch.kind).unique().count();
    let called = dispatches.iter().map(|dispatch| dispatch.visit).unique().count();
    let accepts = dispatches
        .iter()
        .flat_map(|dispatch| dispatch.call.method().root_declarations().map(|root| (root, dispatch.kind)));
    let shared = accepts.unique().map(|(root, _)| root).duplicates().collect_vec();
    let only_accepts = |dispatch: &Dispatch| {
        let accept = dispatch.call.method();
        let is_inherited = accept.owner().is_abstract()
            && count_variants(accept.owner()) >= 2
            && count_variants(visitor) >= 2;
        (accept.is_override() && accept.effect_count() <= 2) || (is_inherited && accept.effect_count() == 1)
    };
    let is_single_purpose =
        visitor.is_abstract() && count_variants(visitor) >= 1 && visitor.all_operations().nth(1).is_none();
    let hands_on = |dispatch: &Dispatch| {
        let accept = dispatch.call.method();
        let is_visitor = |value: Value| value.parameter_index() == dispatch.call.receiver().parameter_index();
        accept
            .calls()
            .any(|call| call.is_in_loop() && call.is_call_to(accept) && call.arguments().any(is_visitor))
    };
    let is_open = visitor.is_abstract() || visitor.descendants().len() > 0;
    let candidate = Candidate::new(Visitor, visitor, 35)
        .add_points(20, kinds >= 2)
        .add_points(30, !shared.is_empty())
        .add_points(15, is_single_purpose && dispatches.iter().all(only_accepts))
        .add_points(5, visitor.is_abstract())
        .add_points(15, kinds == 1 && visitor.is_abstract() && dispatches.iter().any(hands_on))
        .require(meets_percentage(
            called,
            visits.count(),
            if is_open && !shared.is_empty() { 20 } else { 75 },
        ))
        .require(!is_event_listener(visitor))
        .add_roles("element", shared.iter().map(|accept| accept.owner()))
        .add_roles("concrete element", dispatches.iter().map(|dispatch| dispatch.call.declaring_type()))
        .add_implementation_roles("concrete visitor", visitor);
    Some(dispatches.iter().take(3).fold(candidate, |candidate, &Dispatch { call, visit, .. }| {
        candidate.add_evidence(
            call,
            "{} of {} calls back {} with itself",
            &[&call, &call.declaring_type(), &visit],
        )
    }))
}

/// A call by which an element hands itself to the method for its own kind, of a visitor that it takes.
struct Dispatch<'a> {
    call: Effect<'a>,
    visit: Method<'a>,
    kind: Type<'a>,
}

impl<'a> Dispatch<'a> {
    fn of(call: Effect<'a>, visitor: Type<'a>) -> Option<Self> {
        let (element, visit) = (call.declaring_type(), call.callee()?);
        let taken = call.method().get_parameter_class(call.receiver().parameter_index()?)?;
        let kind = visit.get_parameter_class(call.arguments().position(|argument| argument.is_this())?)?;
        let is_all_it_does = call.method().effect_count() == 1
            && call.method().overridden_methods().any(|above| above.owner() == kind)
            && visitor.all_operations().nth(1).is_none();
        let is_own_kind =
            kind == element || (!kind.is_top_type() && (count_variants(kind) <= 2 || is_all_it_does));
        let is_cast = visitor.is_subtype_of(taken)
            && taken.operations().next().is_none()
            && visitor.operations().nth(1).is_some();
        let is_accept = (taken.is_subtype_of(visitor) || is_cast)
            && !element.is_related_to(visitor)
            && !call.method().is_initializer();
        let registers = visit.implementations().take_all_if_bounded().any(|method| method.is_setter());
        (is_accept && is_own_kind && !registers).then_some(Self { call, visit, kind })
    }
}

/// An abstract type with one method for each of several classes.
fn without_elements(visitor: Type) -> Option<Candidate> {
    let subjects = visitor.operations().map(|method| {
        method.get_parameter_class(0).filter(|ty| ty.is_collaborator() && ty.jdk_name().is_none())
    });
    let subjects: Vec<_> = subjects.take_while(|_| visitor.is_abstract()).collect::<Option<_>>()?;
    let candidate = Candidate::new(Visitor, visitor, 25).add_evidence(
        visitor,
        "each method of {} takes another class",
        &[&visitor],
    );
    (subjects.len() >= 2 && subjects.iter().all_unique()).then_some(candidate)
}
