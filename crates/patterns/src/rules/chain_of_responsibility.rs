//! # Chain of Responsibility
//!
//! Each handler deals with a request or passes it to the next. The anchor is the handler.
//!
//! ## What is looked for
//!
//! A handler is given a successor of its own type, and calls the same operation on it if there is
//! one, or if it cannot deal with the request itself. There are several kinds of handler.
//!
//! ## Variants
//!
//! - A base class that keeps the successor and forwards, directly or through a helper.
//! - An interface whose implementations each keep their own successor.
//! - A base class that walks along the successors in a loop.
//! - A list of handlers that are asked in turn until one takes the request or has an answer.
//! - Filters that go on by calling back the object which holds the list.
//!
//! ## Limits
//!
//! A chain of objects of a single class cannot be told from a linked list, and is a partial match.
//! Wrappers that always pass the call on to an object that wraps nothing are decorators.

use design::{Condition, Dispatch, Effect, Method, Type};
use itertools::Itertools;

use crate::Pattern::{ChainOfResponsibility, Interpreter};
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, MAX_COUNT, collect_varying_operations, count_variants, is_event_listener,
    is_general_purpose, meets_percentage,
};
use crate::wrapper::Wrapper;

pub(super) fn find<'a>(link: &Association<'a>, wrapper: &Wrapper<'a>) -> Option<Candidate> {
    let (class, handler) = (wrapper.class, link.target);
    let is_conditional =
        |call: &Call| link.is_null_guarded(*call) || call.effect.branch_conditions().next().is_some();
    let forward = wrapper
        .forwarding_calls()
        .find(is_conditional)
        .filter(|_| class.is_subtype_of(handler) && link.is_to_one())?;
    let is_optional = wrapper.forwarding_calls().any(|call| link.is_null_guarded(call));
    let has_successor = |ty: &Type| ty.instance_fields().any(|field| field.class() == Some(handler));
    let is_base = class == handler
        || class.is_abstract()
        || (count_variants(class) >= 2
            && meets_percentage(count_variants(class) + 1, count_variants(handler), 75));
    let linked = handler
        .implementations()
        .take_all_if_bounded()
        .filter(|ty| ty.superclass_chain().take(MAX_COUNT).any(|ty| has_successor(&ty)))
        .count();
    let is_shared = (is_base && count_variants(class) >= 1)
        || (linked >= 2 && meets_percentage(linked, count_variants(handler), 50));
    let has_ends = class != handler && linked < count_variants(handler);
    let has_request = wrapper.forwarding_calls().any(Call::passes_parameter);
    let candidate = Candidate::new(ChainOfResponsibility, handler, 45)
        .add_points(15, is_optional)
        .add_points(15, is_shared)
        .add_points(10, has_request)
        .add_points(10, link.find_setter_store().is_some() || is_base)
        .subtract_points(25, !wrapper.forwarding_calls().all(|call| is_conditional(&call)))
        .require(wrapper.operation_count <= 3 && !is_event_listener(handler))
        .require(is_shared && (link.find_injection().is_some() || link.field.getter().is_some()))
        .require(
            has_request
                || wrapper.forwarding_calls().any(Call::is_notification)
                || collect_varying_operations(handler).len() == 1,
        )
        .require(is_base || collect_varying_operations(handler).len() <= 4)
        .require(!has_ends || wrapper.forwarding_calls().any(|call| may_stop(call, link)))
        .require(handler.is_input() && !is_general_purpose(handler))
        .add_implementation_roles("concrete handler", handler)
        .add_optional_evidence(link.find_injection(), "{} sets the successor in {}", &[&link.field])
        .add_evidence(forward.effect, "{} may pass the request on to {}", &[&forward.effect, &link.field])
        .claim_fields([link.field])
        .add_competitors(&[Interpreter], [handler]);
    Some(candidate)
}

/// Whether more than the lack of a successor can keep a request from going on, here or in a subclass.
fn may_stop(forward: Call, link: &Association) -> bool {
    let decides = |call: Effect| call.branch_conditions().any(|test| !test.is_null_check_of(link.field));
    let stops = |method: Method| {
        let mut calls = method.calls().filter(|call| call.dispatch() == Some(Dispatch::Super));
        calls.find(|call| call.is_call_to(method)).is_none_or(decides)
    };
    decides(forward.effect) || forward.caller().overriders().take_all_if_bounded().any(stops)
}

/// A loop that starts at this handler, and offers the request to each successor.
pub(super) fn find_in_loop(link: &Association) -> Option<Candidate> {
    let handler = link.target;
    let is_offer = |call: &Call| {
        call.effect.is_in_loop()
            && call.effect.receiver().is_this()
            && call.callee.is_abstract()
            && call.passes_parameter()
    };
    let call = link
        .field
        .calls()
        .filter_map(Call::from_effect)
        .find(is_offer)
        .filter(|_| link.is_to_one() && link.owner() == handler)?;
    let candidate = Candidate::new(ChainOfResponsibility, handler, 70)
        .require(
            link.find_injection().is_some()
                && count_variants(handler) >= 2
                && collect_varying_operations(handler).len() <= 4,
        )
        .add_implementation_roles("concrete handler", handler)
        .add_evidence(
            call.effect,
            "{} offers the request to each successor in {}",
            &[&call.effect, &link.field],
        )
        .claim_fields([link.field]);
    Some(candidate)
}

/// Whether most implementations of a call go on by calling its caller, on an object that they are given.
fn is_called_back(call: &Call) -> bool {
    let goes_on = |filter: &Method| {
        filter
            .calls()
            .any(|back| back.receiver().parameter_index().is_some() && back.is_call_to(call.caller()))
    };
    let filters = call.callee.implementations().take_all_if_bounded();
    let continuing = filters.clone().filter(goes_on).count();
    let is_one_at_a_time = !call.effect.is_in_loop() && !call.is_forward();
    is_one_at_a_time && continuing > 0 && meets_percentage(continuing, filters.count(), 50)
}

pub(super) fn find_in_list(link: &Association) -> Option<Candidate> {
    let handler = link.target;
    if !link.to_many || !handler.is_abstract() || !handler.is_input() || link.owner().is_subtype_of(handler) {
        return None;
    }
    let offers = link.calls().filter(|call| call.effect.is_in_loop() && call.passes_parameter());
    let offers = offers.take_all_if_bounded().filter(|call| call.callee.overriders().len() > 0).collect_vec();
    let (questions, actions): (Vec<&Call>, Vec<&Call>) =
        offers.iter().partition(|call| call.callee.returns_boolean());
    let is_asked_first =
        |action: &&Call| questions.iter().any(|question| question.caller() == action.caller());
    let is_tested = |call: &Call| {
        let is_answer = |test: Condition| {
            test.operand().depends_on(|source| source.producing_effect() == Some(call.effect))
        };
        call.caller().conditions().any(is_answer)
    };
    let is_first_answer = |call: &&Call| {
        let is_passed_back = |result: Effect| {
            result.branch_conditions().next().is_some()
                && result.value().depends_on(|source| source.producing_effect() == Some(call.effect))
        };
        let is_optional =
            |method: Method| method.return_class().and_then(Type::jdk_name) == Some("java.util.Optional");
        let takes_first = || {
            call.caller()
                .calls()
                .filter_map(Effect::callee)
                .any(|callee| callee.jdk_name() == Some("findFirst"))
        };
        (is_optional(call.callee) && takes_first())
            || (call.callee.return_class().is_some()
                && is_tested(call)
                && call.caller().returns().any(is_passed_back))
    };
    let is_verdict = |call: &&Call| {
        let acts = |method: Method| method.calls().filter_map(Call::from_effect).any(Call::is_notification);
        let handlers = call.callee.implementations().take_all_if_bounded();
        let acting = handlers.clone().filter(|&method| acts(method)).count();
        acting > 0 && meets_percentage(acting, handlers.count(), 50) && is_tested(call)
    };
    let taken = actions.iter().copied().find(is_asked_first).copied().or(link.calls().find(is_called_back));
    let answered =
        questions.iter().copied().find(is_verdict).or(actions.iter().copied().find(is_first_answer));
    let call = taken.or(answered.copied())?;
    let candidate = Candidate::new(ChainOfResponsibility, handler, 55)
        .add_points(20, taken.is_some())
        .subtract_points(15, link.field.removals().next().is_some())
        .require(count_variants(handler) >= 2 && collect_varying_operations(handler).len() <= 4)
        .add_role("client", link.owner())
        .add_implementation_roles("concrete handler", handler)
        .add_evidence(
            call.effect,
            "{} offers the request to the elements of {} in turn",
            &[&call.effect, &link.field],
        )
        .claim_fields([link.field]);
    Some(candidate)
}
