//! # Composite
//!
//! A group is used like one of its parts, and passes each call on to them. The anchor is the composite.
//!
//! ## What is looked for
//!
//! A class holds any number of objects of one of its own supertypes, and implements an operation of
//! that type by calling the same operation on each of them.
//!
//! ## Variants
//!
//! - Arrays, collections and maps, raw or generic, walked by a loop, an iterator, `forEach` or a stream.
//! - Children that the component class itself keeps, or that an abstract getter supplies.
//! - One class for leaves and groups alike.
//! - A pair of children in two fields.
//! - Children in a list class, in linked nodes, or in a collection that the composite extends.
//!
//! ## Limits
//!
//! A class that holds children but passes no operation on to them is a partial match, unless they
//! can be added and removed and there are leaves. Operators with operands are reported as an Interpreter.

use design::{Method, Projection, Root, Source, Type, Value};
use itertools::Itertools;

use crate::Pattern::{ChainOfResponsibility, Composite, Interpreter};
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{count_variants, get_root_instance_field, is_drained_by, is_general_purpose};

pub(super) fn find<'a>(composite: Type<'a>, links: &[Association<'a>]) -> Vec<Candidate> {
    let children =
        links.iter().filter(|link| !link.field.is_static() && composite.is_subtype_of(link.target));
    let (groups, singles): (Vec<_>, Vec<_>) = children.partition(|link| link.to_many);
    let is_plain = groups.iter().any(|link| link.forwarding_calls().next().is_some());
    let walked = if is_plain { None } else { walk(composite) };
    groups.into_iter().filter_map(group).chain(pair(&singles)).chain(walked).collect()
}

fn group(link: &Association) -> Option<Candidate> {
    let (composite, component) = (link.owner(), link.target);
    let mut forwards = link
        .forwarding_calls()
        .filter(|call| call.effect.is_in_loop() && call.effect.declaring_type().is_subtype_of(composite));
    let forward = forwards.next();
    let addition = link.find_injection();
    if forward.is_none() && addition.is_none() {
        return None;
    }
    let has_leaves = component.implementations().any(|ty| !ty.is_subtype_of(composite))
        || component.lambda_sites().len() > 0;
    // Children that come and go, beside leaves, make a tree even where only clients walk it.
    let is_managed = has_leaves
        && link.calls.is_empty()
        && component.is_abstract()
        && component.is_input()
        && composite != component
        && link.iter_registrations().any(|entry| !entry.method().is_initializer())
        && link.field.removals().any(|removal| removal.value().parameter_index().is_some());
    let candidate = Candidate::new(Composite, composite, 30)
        .add_points(30, forward.is_some())
        .add_points(15, has_leaves || (composite == component && count_variants(component) >= 2))
        .add_points(10, addition.is_some())
        .add_points(5, component.is_abstract() && forward.is_some())
        .subtract_points(15, composite == component && count_variants(component) == 0)
        .cap_score(50, forward.is_none())
        .require(
            (forward.is_some() || is_managed)
                && !link.forwarding_calls().any(|call| is_drained_by(call.caller(), link.field)),
        )
        .add_role("component", component)
        .add_roles("composite", composite.descendants().filter(|_| composite != component))
        .add_implementation_roles("leaf", component)
        .add_optional_evidence(
            forward.map(|call| call.effect),
            "{} calls itself on each element of {}",
            &[&link.field],
        )
        .add_optional_evidence(
            addition,
            "{} adds to {}, which holds other {} objects",
            &[&link.field, &component],
        )
        .claim_fields([link.field])
        .add_competitors(&[Interpreter], [component]);
    Some(candidate)
}

/// A loop over children that are in no plain container: in a list class, in linked nodes, or in the object itself.
fn walk(composite: Type) -> Option<Candidate> {
    let is_child = |child: Source| {
        let is_of_own =
            |holder: Value| holder.is_this() || holder.direct_field().is_some_and(|field| !field.is_static());
        match child.as_call() {
            Some(call) => is_of_own(call.receiver()) && call.is_in_loop(),
            None if child.root() == Root::This => child.projection() == Projection::Element,
            None => {
                get_root_instance_field(child).is_some()
                    && child.member().is_some()
                    && child.projection() == Projection::Element
            }
        }
    };
    let is_sibling = |child: Value| {
        let first = child.direct_field().filter(|first| first.owner() == composite);
        let mut links = child.sources().filter_map(Source::member);
        first.is_some_and(|first| {
            links.any(|next| {
                next != first && next.class() == Some(next.owner()) && next.class() == first.class()
            })
        })
    };
    let calls = composite.operations().filter(|method| method.is_override()).flat_map(Method::calls);
    let (call, component) = calls.filter_map(Call::from_effect).find_map(|call| {
        let is_walk = call.effect.is_in_loop()
            && call.is_forward()
            && call.effect.site().owner() == composite
            && (call.effect.receiver().has_source(is_child) || is_sibling(call.effect.receiver()));
        let component = call
            .effect
            .receiver_class()
            .filter(|&ty| is_walk && ty.is_input() && composite.is_subtype_of(ty))?;
        Some((call.effect, component))
    })?;
    let candidate = Candidate::new(Composite, composite, 65)
        .require(
            component.implementations().any(|ty| !ty.is_subtype_of(composite))
                && !is_general_purpose(component)
                && !component.is_container(),
        )
        .add_role("component", component)
        .add_implementation_roles("leaf", component)
        .add_evidence(call, "{} calls itself on each of its children", &[&call])
        .add_competitors(&[ChainOfResponsibility, Interpreter], [component]);
    Some(candidate)
}

/// Two fields that both get the same message, whichever way the conditions go.
fn pair(links: &[&Association]) -> Option<Candidate> {
    let forwards = links.iter().flat_map(|link| {
        let sure = link
            .forwarding_calls()
            .filter(|call| call.callee.is_void() && call.effect.branch_conditions().next().is_none());
        sure.unique_by(|call| call.caller()).map(move |call| (link, call))
    });
    let (link, call) = forwards.duplicates_by(|(_, call)| call.caller()).next()?;
    let candidate = Candidate::new(Composite, link.owner(), 55)
        .require(link.target.is_abstract() && links.iter().all(|link| link.find_injection().is_some()))
        .add_role("component", link.target)
        .add_implementation_roles("leaf", link.target)
        .add_evidence(call.effect, "{} calls itself on both of its children", &[&call.effect])
        .add_competitors(&[Interpreter], [link.target]);
    Some(candidate)
}
