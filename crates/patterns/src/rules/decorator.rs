//! # Decorator
//!
//! Wraps any object of its own interface and adds to what it does. The anchor is the topmost
//! decorator: the class that holds the wrapped object, or an abstract class above several that do.
//!
//! ## What is looked for
//!
//! A class is given one object of one of its own supertypes, and most of the operations that it
//! implements call the same operation on that object. Confidence rises with subclasses, and with
//! work that is done around the calls.
//!
//! ## Variants
//!
//! - A base class that only forwards, or only holds the object, with concrete decorators below it.
//! - A single class, named or anonymous.
//! - An abstract getter in place of the field.
//! - Components from the JDK, such as streams and collections.
//!
//! ## Limits
//!
//! A wrapper that creates its object, or decides whether to call it, is reported as a Proxy; one
//! that may have no object, as a Chain of Responsibility. Lambdas are not reported.

use design::{Type, TypeKind};

use crate::Pattern::{self, Decorator};
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{MAX_COUNT, has_field_of_type};
use crate::wrapper::Wrapper;

pub(super) fn find<'a>(link: &Association<'a>, wrapper: &Wrapper<'a>) -> Option<Candidate> {
    let (decorator, component) = (wrapper.class, wrapper.component);
    let (injection, is_extended) = (link.find_injection(), decorator.descendants().len() > 0);
    let is_own_component = decorator == link.target;
    if link.field.is_static()
        || (is_own_component && !is_extended)
        || (injection.is_none() && link.field.getter().is_none())
    {
        return None;
    }
    let addition = wrapper.forwarding_calls().find(|&call| adds_something(call));
    let example = addition.unwrap_or(wrapper.forwarding_calls[0]);
    let anchor = common_base(decorator, component).unwrap_or(decorator);
    let candidate = Candidate::new(Decorator, anchor, 50)
        .add_points(10, decorator.is_subtype_of(link.target))
        .add_points(10, is_extended || addition.is_some())
        .add_points(15, is_extended)
        .subtract_points(25, wrapper.forwarding_calls().all(|call| link.is_null_guarded(call)))
        .require(wrapper.is_substitute && (!is_own_component || wrapper.operation_count >= 4))
        .require(
            decorator.is_subtype_of(link.target)
                || (link.target.is_abstract()
                    && wrapper.implements_only_component
                    && wrapper.operation_count >= 3),
        )
        .require((!decorator.is_interface() || is_extended) && decorator.kind() != TypeKind::Enum)
        // A holder that adds nothing, and whose object is swapped, is the context of a state or strategy.
        .require(
            is_extended
                || addition.is_some()
                || link.find_setter_store().is_none()
                || wrapper.operation_count >= 3,
        )
        // One of several objects of a kind is a stage, and not the thing that is wrapped.
        .require(decorator.instance_fields().filter(|field| field.class() == Some(link.target)).count() <= 2)
        // Whatever holds a resource closes it.
        .require(
            wrapper.forwarding_calls().any(|call| !matches!(call.callee.jdk_name(), Some("close" | "flush"))),
        )
        .add_role("component", component)
        .add_roles("concrete decorator", anchor.descendants())
        .add_implementation_roles("concrete component", component)
        .add_optional_evidence(injection, "{} is given the {} to wrap", &[&link.target])
        .add_evidence(example.effect, "{} passes the call on to {}", &[&example.effect, &link.field])
        .claim_fields([link.field])
        .add_competitors(&[Decorator], anchor.superclass_chain().skip(1).take(MAX_COUNT))
        .add_competitors(&[Pattern::Iterator], [decorator])
        .add_competitors(&[Pattern::ChainOfResponsibility, Pattern::Interpreter], [component]);
    Some(candidate)
}

/// An abstract class without state between a decorator and its component, below which all are wrappers.
fn common_base<'a>(decorator: Type<'a>, component: Type<'a>) -> Option<Type<'a>> {
    decorator.superclass().filter(|&base| {
        let is_between =
            base.is_input() && base.is_abstract() && base != component && base.is_subtype_of(component);
        let wraps = |class: Type| has_field_of_type(class, |held| held == component);
        is_between
            && base.fields().len() == 0
            && (2..MAX_COUNT).contains(&base.descendants().len())
            && base.implementations().all(wraps)
    })
}

/// Whether the caller does more than pass the call on and return its result.
fn adds_something(call: Call) -> bool {
    let is_other =
        |effect: design::Effect| effect != call.effect && !effect.is_return() && !effect.is_getter_call();
    call.caller().effects().any(is_other) || !(call.is_notification() || call.effect.is_returned())
}
