//! # Mediator
//!
//! Colleagues talk to one object, which coordinates the others. The anchor is the mediator, by the
//! type that the colleagues know.
//!
//! ## What is looked for
//!
//! An object is given a mediator and calls it, and in that call the mediator acts on other objects
//! that also know it. Confidence rises when the mediator is abstract and small, when the sender
//! identifies itself, and when the mediator leaves the sender out.
//!
//! ## Variants
//!
//! - A list or map of like colleagues, as in a chat room.
//! - Colleagues of different classes in separate fields, as in a dialog.
//! - Colleagues that enrol with the mediator, and then only ask and tell it.
//! - Colleagues that only take orders, where one class implements the mediator's small interface.
//!
//! ## Limits
//!
//! An owner that its parts merely call back is a partial match. Colleagues that reach the mediator
//! through static methods or listeners are not seen.

use design::{ConditionKind, Effect, Field, Method, Type};
use itertools::Itertools;

use crate::Pattern::{Mediator, State};
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{
    MAX_COUNT, count_variants, find_receiver_field, has_field_of_type, is_event_listener, is_resource,
    meets_percentage,
};

pub(super) fn find(link: &Association) -> Vec<Candidate> {
    let (colleague, mediator) = (link.owner(), link.target);
    let is_enrolled = link
        .field
        .stores()
        .any(|store| store.value().is_this() && store.receiver().parameter_index().is_some());
    if (link.find_injection().is_none() && !is_enrolled)
        || is_resource(mediator)
        || !link.is_to_one()
        || !mediator.is_input()
        || mediator.is_container()
        || colleague.is_related_to(mediator)
    {
        return Vec::new();
    }
    let reports = link.calls().filter(|call| {
        !call.effect.is_getter_call() && !call.is_forward() && !call.caller().is_initializer()
    });
    let reports = reports
        .unique_by(|call| (call.callee, call.passes_this()))
        .filter(|call| call.callee.overriders().len() < MAX_COUNT)
        .collect_vec();
    let reactions = reports
        .iter()
        .flat_map(|&report| report.callee.implementations().map(move |reaction| (report, reaction)));
    let by_class = reactions.flat_map(|(report, reaction)| {
        orders(report, reaction, colleague, mediator).map(move |order| (report, order))
    });
    let by_class = by_class.into_group_map_by(|(_, (order, _))| order.declaring_type().id());
    let graded = by_class
        .into_iter()
        .sorted_by_key(|&(class, _)| class)
        .filter_map(|(_, orders)| grade(link, &orders));
    graded.chain(keeping_shared_state(link)).collect()
}

/// A mediator that keeps colleagues of several classes, which all go by what it tells them.
fn keeping_shared_state(link: &Association) -> Option<Candidate> {
    let mediator =
        Some(link.target).filter(|ty| ty.is_interface() && ty.all_operations().nth(6).is_none())?;
    let concrete = mediator.implementations().exactly_one().ok()?;
    let report = link.calls().find(|call| call.is_notification() && !call.caller().is_initializer())?;
    let enrolled = concrete.instance_fields().filter(|field| {
        field.stores().any(|store| store.method().is_override() && store.value().parameter_index().is_some())
    });
    let colleagues = enrolled
        .filter_map(Field::class)
        .filter(|&ty| has_field_of_type(ty, |held| held == mediator))
        .unique()
        .collect_vec();
    let candidate = Candidate::new(Mediator, mediator, 55)
        .add_role("concrete mediator", concrete)
        .add_roles("colleague", colleagues.iter().copied())
        .add_evidence(
            report.effect,
            "{} reports to {} by calling {}",
            &[&report.effect, &link.field, &report.callee],
        )
        .add_evidence(concrete, "colleagues of several classes enrol with {}", &[&concrete]);
    (colleagues.len() >= 2 && colleagues.contains(&link.owner())).then_some(candidate)
}

/// The calls by which a mediator's method makes colleagues do something, and the fields that hold them.
fn orders<'a>(
    report: Call<'a>,
    reaction: Method<'a>,
    sender: Type<'a>,
    mediator: Type<'a>,
) -> impl Iterator<Item = (Effect<'a>, Field<'a>)> {
    let knows_mediator = move |ty: Type| has_field_of_type(ty, |held| held == mediator);
    let is_like_sender = move |ty: Type| {
        sender.is_subtype_of(ty)
            && ty.is_input()
            && meets_percentage(count_variants(sender) + 1, count_variants(ty), 50)
    };
    // Behind an interface made for the purpose, some colleagues may only take orders.
    let is_purpose_built = mediator.is_interface()
        && count_variants(mediator) == 1
        && mediator.all_operations().nth(3).is_none()
        && reaction.owner().ancestors().eq([mediator])
        && (report.passes_this() || has_field_of_type(reaction.owner(), |ty| ty == sender));
    let is_colleague = move |ty: Type| {
        ty.is_collaborator()
            && !ty.is_related_to(mediator)
            && (is_like_sender(ty)
                || knows_mediator(ty)
                || (is_purpose_built && ty.is_input() && !ty.is_abstract()))
    };
    let messages = reaction
        .calls()
        .filter_map(Call::from_effect)
        .filter(|call| call.is_notification())
        .map(|call| call.effect);
    messages.filter_map(move |call| {
        Some((call, find_receiver_field(call).filter(|_| call.receiver_class().is_some_and(is_colleague))?))
    })
}

fn grade<'a>(link: &Association<'a>, orders: &[(Call<'a>, (Effect<'a>, Field<'a>))]) -> Option<Candidate> {
    let (colleague, mediator) = (link.owner(), link.target);
    let fields = orders.iter().map(|&(_, (_, field))| field).unique().collect_vec();
    let is_other = |order: Effect| order.receiver_class().is_some_and(|ty| !colleague.is_subtype_of(ty));
    let &(report, (order, field)) = orders
        .iter()
        .find(|(_, (order, field))| field.is_multi_valued() || fields.len() >= 2 || is_other(*order))?;
    let skips_sender = orders.iter().any(|(_, (order, _))| {
        order.branch_conditions().any(|test| {
            matches!(test.kind(), ConditionKind::Comparison | ConditionKind::IsTrue)
                && test.operand().depends_on_parameter()
                && test
                    .operand()
                    .depends_on(|source| source.root_field().is_some_and(|field| fields.contains(&field)))
        })
    });
    let relays = orders.iter().any(|(_, (order, field))| {
        field.is_multi_valued() && order.arguments().any(|value| value.depends_on_parameter())
    });
    let width = mediator.all_operations().take(MAX_COUNT).count();
    let candidate = Candidate::new(Mediator, mediator, 35)
        .add_points(15, mediator.is_abstract())
        .add_points(10, orders.iter().any(|(report, _)| report.passes_this()))
        .add_points(15, skips_sender)
        .add_points(20, relays)
        .add_points(10, fields.len() >= 2)
        .add_points(15, width <= 6)
        .subtract_points(25, width > 12)
        .require(
            fields.len() >= 2
                || field.is_multi_valued()
                || has_field_of_type(order.declaring_type(), |ty| ty.is_related_to(colleague)),
        )
        .require(
            count_variants(mediator) < MAX_COUNT
                && !is_event_listener(mediator)
                && (width <= 12 || skips_sender),
        )
        .add_roles("concrete mediator", Some(order.declaring_type()).filter(|&ty| ty != mediator))
        .add_role("colleague", colleague)
        .add_roles("colleague", orders.iter().filter_map(|(_, (order, _))| order.receiver_class()))
        .add_implementation_roles("concrete colleague", colleague)
        .add_evidence(
            report.effect,
            "{} reports to {} by calling {}",
            &[&report.effect, &link.field, &report.callee],
        )
        .add_evidence(order, "{} then acts on the colleagues in {}", &[&order, &field])
        .claim_fields(fields.into_iter().chain([link.field]))
        .add_competitors(&[State], colleague.ancestors().chain([colleague]));
    Some(candidate)
}
