//! # Bridge
//!
//! One hierarchy does its work through another, so that both can vary. The anchor is the abstraction.
//!
//! ## What is looked for
//!
//! A class with subclasses is given an object of an unrelated abstract type, which has several
//! implementations, and uses most of that type's methods. Confidence rises when the subclasses build
//! their own operations on it, which is what tells a bridge from a strategy.
//!
//! ## Variants
//!
//! - An abstract or concrete base class that holds the implementor.
//! - An implementor that a factory chooses.
//! - An interface as the abstraction, with the implementor in each of its implementations.
//!
//! ## Limits
//!
//! With one implementor in the input and no refined abstraction that uses it, the match is partial.

use design::{Effect, Field, Method, Type};
use itertools::Itertools;

use crate::Pattern::{Bridge, Command, Mediator, Observer, State, Visitor};
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, CreationSummary, MAX_COUNT, count_variants, has_field_of_type, is_event_listener,
    is_general_purpose, iter_state_fields, meets_percentage,
};

pub(super) fn find(link: &Association) -> Option<Candidate> {
    let (holder, implementor) = (link.owner(), link.target);
    let is_open = (implementor.is_abstract() && implementor.is_input()) || implementor.is_missing();
    let is_implementor = is_open && implementor.is_collaborator() && !is_general_purpose(implementor);
    if !link.is_to_one() || !is_implementor || holder.is_related_to(implementor) {
        return None;
    }
    let is_by_client = |store: &Effect| {
        !store.declaring_type().is_subtype_of(holder) && store.receiver().creations().next().is_some()
    };
    let is_from_factory = |store: &Effect| {
        store.value().calls().next().is_some()
            && !CreationSummary::from_value(store.value()).classes().all_equal()
    };
    let injection = link
        .find_injection()
        .or_else(|| link.field.stores().find(|store| is_by_client(store) || is_from_factory(store)))?;
    let call = link.calls().next()?;
    let (abstraction, users, fields) = if holder.descendants().len() > 0 || holder.is_abstract() {
        let actors = link.calls().map(|call| call.effect.declaring_type());
        (
            holder,
            actors.filter(|&actor| actor != holder && actor.is_subtype_of(holder)).unique().count(),
            vec![link.field],
        )
    } else {
        let (abstraction, fields) = shared_by_siblings(link)?;
        (abstraction, fields.len(), fields)
    };
    let callees = link.calls().map(|call| call.callee);
    let used = callees.filter(|callee| implementor.is_subtype_of(callee.owner())).unique().collect_vec();
    let width = implementor.all_operations().filter(|method| method.is_abstract()).count();
    let has_variants = count_variants(implementor) >= 2;
    let candidate = Candidate::new(Bridge, abstraction, 35)
        .add_points(15, has_variants)
        .add_points(15, users >= 1)
        .add_points(15, users >= 2)
        .add_points(5, used.len() >= 2 && abstraction.descendants().len() > 0)
        .add_points(5, abstraction.is_abstract() && users >= 1)
        .subtract_points(25, knows(implementor, abstraction))
        .require(has_variants || width <= 6)
        .require(meets_percentage(used.len(), width, 50) && are_mostly_for(&used, abstraction, implementor))
        .require(is_built_around(link, has_variants, width, users))
        .require(if users == 0 {
            used.len() >= 3
        } else {
            meets_percentage(users, abstraction.descendants().len(), 33)
        })
        // Several contexts with a setter for the same small type share a strategy.
        .require(abstraction == holder || width >= 2 || link.find_setter_store().is_none())
        .require(
            link.forwarding_calls().next().is_none()
                && !is_event_listener(implementor)
                && !implementor.is_missing(),
        )
        .add_role("implementor", implementor)
        .add_implementation_roles("refined abstraction", abstraction)
        .add_implementation_roles("concrete implementor", implementor)
        .add_evidence(injection, "{} is given the {} to work through", &[&injection, &implementor])
        .add_evidence(call.effect, "{} is built on {} of {}", &[&call.caller(), &call.callee, &link.field])
        .claim_fields(fields)
        .add_competitors(&[Command, State, Visitor], abstraction.superclass_chain().take(MAX_COUNT))
        .add_competitors(&[Mediator, Observer, State, Visitor], [implementor]);
    Some(candidate)
}

/// Whether implementors keep or create the abstraction, which makes them its owners.
fn knows(implementor: Type, abstraction: Type) -> bool {
    let is_made_there = |class: &Type| {
        class.creations().take_all_if_bounded().any(|made| made.declaring_type().is_subtype_of(implementor))
    };
    implementor
        .implementations()
        .take_all_if_bounded()
        .any(|class| has_field_of_type(class, |ty| abstraction.is_subtype_of(ty)))
        || abstraction.implementations().take_all_if_bounded().filter(is_made_there).count() >= 2
}

/// Whether the abstraction makes at least half of the outside calls of these operations.
fn are_mostly_for(operations: &[Method], abstraction: Type, implementor: Type) -> bool {
    let callers = operations.iter().flat_map(|method| method.callers()).map(|call| call.declaring_type());
    let outside = callers.filter(|actor| !actor.is_subtype_of(implementor)).take_all_if_bounded();
    let own = outside.clone().filter(|actor| actor.is_subtype_of(abstraction)).count();
    own > 0 && meets_percentage(own, outside.count(), 50)
}

/// Whether the holder has little besides the implementor, and does more than read from it.
fn is_built_around(link: &Association, has_variants: bool, width: usize, users: usize) -> bool {
    let others = iter_state_fields(link.owner()).filter(|&field| field != link.field).collect_vec();
    let collaborators =
        others.iter().filter(|field| field.class().is_some_and(Type::is_collaborator)).count();
    let is_fixed = link.field.stores().any(|store| store.method().is_constructor());
    let works = |call: Call| call.is_notification() || call.effect.arguments().len() > 0;
    others.is_empty()
        || ((is_fixed || (users >= 2 && collaborators == 0))
            && others.len() <= 4
            && collaborators <= usize::from(has_variants)
            && (width <= 2 || link.calls().any(works)))
}

/// The holder's one supertype whose implementations nearly all hold such an implementor, and their fields.
fn shared_by_siblings<'a>(link: &Association<'a>) -> Option<(Type<'a>, Vec<Field<'a>>)> {
    let served =
        link.calls().flat_map(|call| call.caller().overridden_methods()).map(|method| method.owner());
    let abstraction = served
        .filter(|ty| ty.is_input() && ty.descendants().len() <= MAX_COUNT)
        .unique()
        .exactly_one()
        .ok()?;
    let held = |class: Type<'a>| {
        class
            .instance_fields()
            .find(|field| field.class() == Some(link.target) && field.calls().next().is_some())
    };
    let fields = abstraction.implementations().filter_map(held).collect_vec();
    (fields.len() >= 2 && meets_percentage(fields.len(), count_variants(abstraction), 75))
        .then_some((abstraction, fields))
}
