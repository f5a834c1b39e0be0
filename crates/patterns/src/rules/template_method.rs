//! # Template Method
//!
//! A method fixes the steps of an algorithm, and subclasses fill them in. The anchor is the abstract class.
//!
//! ## What is looked for
//!
//! A method calls, on its own object, steps that its class declares for subclasses: abstract
//! methods, or hooks that they override. Confidence rises with the number of steps, when they are
//! hidden from clients, and when the method is final.
//!
//! ## Variants
//!
//! - Abstract steps, and empty or protected hooks.
//! - Public steps with a default, if no client calls them.
//! - Steps that are called from private helpers.
//! - Default methods of an interface.
//! - An abstract class that runs the steps which its interface declares.
//!
//! ## Limits
//!
//! An overload that only calls another, and a method that only reads one abstract getter, are
//! partial matches. Other steps that a supertype declares count for that supertype.

use design::{Dispatch, Method, Modifiers, Type, Value};
use itertools::Itertools;

use crate::Pattern::TemplateMethod;
use crate::association::Call;
use crate::candidate::Candidate;
use crate::queries::{BoundedIterator, CreationSummary};

pub(super) fn find(class: Type) -> impl Iterator<Item = Candidate> {
    let is_extensible = class.is_abstract() || class.descendants().len() > 0;
    class.operations().filter(move |method| is_extensible && !method.is_abstract()).filter_map(with_template)
}

fn with_template(template: Method) -> Option<Candidate> {
    let class = template.owner();
    let own_calls = template
        .calls()
        .filter(|call| call.receiver().is_this() && call.dispatch() == Some(Dispatch::Virtual));
    let steps = own_calls
        .filter_map(Call::from_effect)
        .filter(|call| call.callee != template && is_step(call.callee, class));
    // Default methods that reach the abstract ones through each other are overloads.
    let steps = steps
        .filter(|call| !class.is_interface() || !call.effect.is_inlined())
        .unique_by(|call| call.callee)
        .collect_vec();
    let creates = |step: &Call| {
        step.callee.overriders().len() > 0
            && step
                .callee
                .overriders()
                .take_all_if_bounded()
                .all(|method| CreationSummary::from_method(method).is_always_new())
    };
    let acts =
        |step: &Call| step.callee.is_void() || (!step.callee.parameters().is_empty() && !creates(step));
    let example = steps.iter().find(|step| acts(step)).or(steps.first())?;
    let weight: usize = steps.iter().map(|step| 1 + usize::from(acts(step))).sum();
    let subclasses =
        steps.iter().flat_map(|step| step.callee.overriders()).map(Method::owner).unique().collect_vec();
    let has_abstract_step = steps.iter().any(|step| step.callee.is_abstract());
    let is_overload = steps.len() == 1
        && template.effects().filter(|effect| !effect.is_return()).all(|effect| {
            effect == example.effect
                || effect.is_getter_call()
                || effect.is_inlined() && template.effect_count() <= 2
        });
    let is_replaced = template
        .overriders()
        .take_all_if_bounded()
        .filter(|method| !method.calls().any(|call| call.is_call_to(template)))
        .count()
        >= subclasses.len().max(1);
    let is_step_result = |value: Value| {
        value
            .calls()
            .any(|call| steps.iter().take_all_if_bounded().any(|step| step.effect == call && acts(step)))
    };
    let is_pipeline =
        !class.is_interface() && steps.iter().any(|step| step.effect.arguments().any(is_step_result));
    let is_among_fixed_steps = !class.is_interface()
        && example.callee.is_void()
        && example.callee.parameters().is_empty()
        && template.effect_count() >= 3;
    let candidate = Candidate::new(TemplateMethod, class, 30 + 5 * weight.min(6) as i32)
        .add_points(10, steps.iter().any(|step| !step.callee.is_public()))
        .add_points(10, template.modifiers().contains(Modifiers::FINAL))
        .add_points(10, subclasses.len() >= 2)
        .subtract_points(10, !has_abstract_step)
        .subtract_points(15, is_replaced)
        .subtract_points(10, class.is_interface())
        .require(weight >= 2 && !is_overload)
        .require(has_abstract_step || steps.len() >= 2)
        .require(
            steps.iter().any(|step| !step.callee.is_public() || step.callee.is_void())
                || template.is_void()
                || is_pipeline
                || (!class.is_interface()
                    && steps.len() >= 2
                    && steps.iter().all(|step| is_only_a_step(step.callee))
                    && steps.iter().any(acts))
                || template.modifiers().contains(Modifiers::FINAL),
        )
        // A method that is only built on one public operation is a convenience.
        .require(
            steps.len() >= 2
                || !example.callee.is_public()
                || is_among_fixed_steps
                || template.modifiers().contains(Modifiers::FINAL)
                    && !class.is_interface()
                    && steps[0].callee.parameters().is_empty(),
        )
        .add_roles("concrete class", subclasses)
        .add_evidence(example.effect, "{} calls {}, which subclasses fill in", &[&template, &example.callee]);
    Some(candidate)
}

/// Whether a method, though it may be public, is called by nothing but its own object.
fn is_only_a_step(method: Method) -> bool {
    method.overriders().chain([method]).flat_map(Method::callers).all(|call| call.receiver().is_this())
}

/// Whether `class` declares a method for its subclasses to fill in.
fn is_step(method: Method, class: Type) -> bool {
    let is_hook = || {
        method.overriders().len() > 0
            && (method.is_stub()
                || method.modifiers().contains(Modifiers::PROTECTED)
                || (method.is_void() && method.parameters().is_empty() && is_only_a_step(method)))
    };
    let is_promised = !class.is_interface()
        && method.is_abstract()
        && method.is_void()
        && method.parameters().is_empty()
        && method.jdk_name().is_none()
        && class.interfaces().any(|ty| ty == method.owner());
    is_promised || (method.owner() == class && !method.is_override() && (method.is_abstract() || is_hook()))
}
