//! # Facade
//!
//! Offers simple operations that drive several objects of a subsystem. The anchor is the facade.
//!
//! ## What is looked for
//!
//! Nearly all that a class does is to call objects of several other classes of the input, which do
//! not know it. It has next to no state of its own. Confidence rises when one operation drives
//! several of them, and when the class creates them itself.
//!
//! ## Variants
//!
//! - Subsystem objects in fields, created by the facade or given to it.
//! - Objects that each operation creates for itself, in static methods too.
//! - A list of workers of different classes.
//! - Static methods of several classes, behind one object.
//!
//! ## Limits
//!
//! Any well-layered class is a little like a facade, so the rule is strict: one with much logic or
//! state of its own is a partial match.

use design::{Effect, Field, Method, Modifiers, Projection, Type, Value};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Pattern::{Builder, ChainOfResponsibility, Command, Facade, Mediator, Visitor};
use crate::association::Association;
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, CreationSummary, MAX_COUNT, collect_assigned_classes, count_variants, has_field_of_type,
    is_accessor, is_general_purpose, is_logic_call, is_main_method, is_reassigned, meets_percentage,
};

/// The classes behind each field that holds part of the subsystem.
type Parts<'a> = FxHashMap<Field<'a>, Vec<Type<'a>>>;

pub(super) fn find<'a>(facade: Type<'a>, links: &[Association<'a>]) -> Option<Candidate> {
    if facade.is_abstract()
        || facade.is_anonymous()
        || facade.superclass().is_some()
        || links.len() > MAX_COUNT
    {
        return None;
    }
    let is_hidden = |field: Field| !field.modifiers().contains(Modifiers::PUBLIC);
    let used = links
        .iter()
        .filter(|link| is_part(link.target, facade) && !link.calls.is_empty() && is_hidden(link.field));
    let used = used.filter(|link| link.forwarding_calls().next().is_none()).collect_vec();
    let held: Parts = used.iter().map(|link| (link.field, classes_in(link))).collect();
    let operations = facade.methods().filter(|&method| is_offered(method)).collect_vec();
    let driven_by = |method: Method<'a>| {
        method.calls().flat_map(|call| parts_called(call, &held)).collect::<FxHashSet<_>>()
    };
    let driven =
        operations.iter().map(|&method| (method, driven_by(method))).filter(|(_, parts)| !parts.is_empty());
    let driven = driven.collect_vec();
    let parts: FxHashSet<_> = driven.iter().flat_map(|(_, parts)| parts).copied().collect();
    let (busiest, most) = driven.iter().max_by_key(|(_, parts)| parts.len()).filter(|_| parts.len() >= 2)?;

    let is_outside =
        |call: &Effect| is_logic_call(*call) && call.callee().is_some_and(|callee| callee.owner() != facade);
    let calls = operations.iter().flat_map(|method| method.calls()).filter(is_outside).collect_vec();
    let delegating = calls.iter().filter(|&&call| !parts_called(call, &held).is_empty()).count();
    let is_known = parts
        .iter()
        .any(|&part| has_field_of_type(part, |ty| facade.is_subtype_of(ty)) || part.outer() == Some(facade))
        || calls.iter().any(|call| call.arguments().any(|argument| argument.is_this()));
    let has_objects = calls.iter().any(|&call| {
        call.receiver_class().is_some()
            && call.receiver().sources().len() > 0
            && !parts_called(call, &held).is_empty()
    });
    let own_fields = facade.instance_fields().filter(|field| !held.contains_key(field));
    let own_state = own_fields.clone().count();
    let is_only_configured = own_state <= 3
        && own_fields.clone().all(|field| field.find_injection().is_some() && !is_reassigned(field));
    let only_notes_status = own_state == 2
        && most.len() >= 3
        && delegating == calls.len()
        && own_fields.clone().all(|field| field.class().is_none_or(Type::is_value_type));
    // An object that is only a front for static services, unlike a utility that uses other utilities.
    let fronts_services = most.len() >= 3
        && operations.len() <= 3
        && !operations.iter().any(|method| method.is_static())
        && facade.interfaces().all(|ty| ty.is_input() && count_variants(ty) == 1);
    let always_coordinates = driven.len() >= 2
        && driven.iter().all(|(_, parts)| parts.len() >= 2)
        && !parts.iter().any(|part| part.is_abstract() || part.is_missing());
    let is_worker = |ty: Type| is_part(ty, facade) && !ty.operations().all(is_accessor);
    let creates_all =
        held.keys().all(|field| field.stores().all(|store| store.value().creations().next().is_some()));
    let clients =
        operations.iter().flat_map(|method| method.callers()).filter(|call| call.declaring_type() != facade);
    let template = if most.len() >= 2 {
        "{} drives several classes of the subsystem"
    } else {
        "{} hands its work to the subsystem"
    };
    let candidate = Candidate::new(Facade, facade, 15)
        .add_points(15, parts.len() >= 3)
        .add_points(10, most.len() >= 2)
        .add_points(10, meets_percentage(delegating, calls.len(), 90))
        .add_points(5, own_state == 0)
        .add_points(5, always_coordinates && parts.len() == 2)
        .add_points(5, clients.clone().next().is_some())
        .add_points(5, creates_all && (parts.len() >= 3 || !held.is_empty()))
        .require(
            meets_percentage(driven.len(), operations.len(), 75)
                && meets_percentage(delegating, calls.len(), 66),
        )
        .require(
            !driven.iter().any(|&(method, _)| CreationSummary::from_method(method).classes().any(is_worker)),
        )
        .require(
            !is_known
                && (has_objects || fronts_services)
                && (own_state <= 1 || is_only_configured || only_notes_status)
                && !parts.iter().all(|ty| ty.is_missing()),
        )
        .add_roles("subsystem", parts.iter().copied())
        .add_roles("client", clients.clone().map(Effect::declaring_type))
        .add_evidence(*busiest, template, &[busiest])
        .add_optional_evidence(clients.clone().next(), "{} uses the subsystem through {}", &[&facade])
        .add_competitors(&[Builder, Mediator], [facade])
        .add_competitors(
            &[ChainOfResponsibility, Command],
            used.iter().filter(|link| link.to_many).map(|link| link.target),
        )
        .add_competitors(&[Builder, Command, Mediator, Visitor], facade.interfaces());
    Some(candidate)
}

fn is_part(ty: Type, facade: Type) -> bool {
    (ty.is_input() || ty.is_missing())
        && ty.is_collaborator()
        && !is_general_purpose(ty)
        && !ty.is_related_to(facade)
}

/// The classes of the subsystem that a call goes to: a field's, a helper object's or a static method's.
fn parts_called<'a>(call: Effect<'a>, held: &Parts<'a>) -> Vec<Type<'a>> {
    let source = call.receiver().sources().at_most_one().ok().filter(|_| !call.is_getter_call());
    let class = match source {
        Some(Some(source)) if source.projection() != Projection::Derived => match source.direct_field() {
            Some(field) => return held.get(&field).cloned().unwrap_or_default(),
            // What one part hands over, such as a parser's tree, belongs to the subsystem too.
            None if source.as_call().is_some_and(|maker| maker.receiver().creations().next().is_some()) => {
                call.receiver_class().filter(|ty| ty.is_input())
            }
            None => source.as_creation().filter(|&made| !is_handed_on(made)).and_then(Effect::created_class),
        },
        Some(None) if call.declaring_type().fields().len() == 0 => {
            call.callee().map(Method::owner).filter(|ty| ty.is_input())
        }
        _ => None,
    };
    class.filter(|&ty| is_part(ty, call.declaring_type())).into_iter().collect()
}

/// Whether a new object is a product rather than a worker: it is returned or stored, or all that it gets are data.
fn is_handed_on(creation: Effect) -> bool {
    let mut effects = creation.method().effects().take_all_if_bounded();
    let is_it = |value: Value| value.creations().any(|made| made == creation);
    let calls = effects.clone().filter(|effect| is_it(effect.receiver())).filter_map(Effect::callee);
    calls.clone().all(Method::is_setter)
        || effects
            .any(|effect| !effect.is_call() && effect.created_class().is_none() && is_it(effect.value()))
}

/// The classes that the holder itself puts in a field, or else the declared one.
fn classes_in<'a>(link: &Association<'a>) -> Vec<Type<'a>> {
    let own = if link.find_injection().is_none() { collect_assigned_classes(link.field) } else { Vec::new() };
    let own = own.into_iter().filter(|ty| ty.is_subtype_of(link.target)).unique().collect_vec();
    if link.to_many || own.len() == 1 { own } else { vec![link.target] }
}

/// Whether clients call a method to get something done: it is no accessor, callback, `main` or way to an instance.
fn is_offered(method: Method) -> bool {
    let is_callback = method.is_override() && method.jdk_name().is_some();
    let is_instance_access = method.is_static() && method.return_class() == Some(method.owner());
    !(is_instance_access
        || method.is_private()
        || is_accessor(method)
        || is_main_method(method)
        || is_callback)
}
