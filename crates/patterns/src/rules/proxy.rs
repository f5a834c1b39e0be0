//! # Proxy
//!
//! Stands in for an object and controls when it is created or called. The anchor is the proxy.
//!
//! ## What is looked for
//!
//! A class passes most of its operations on to one object with the same interface, and either
//! creates that object, knows its exact class, or lets calls through only under a condition.
//!
//! ## Variants
//!
//! - A virtual proxy, which creates its subject on first use.
//! - A proxy that creates its subject anew for each call, or keeps one for each key.
//! - A protection or caching proxy, whose calls are conditional or follow a check that may throw.
//! - A subclass of the real subject that guards the calls of `super`.
//! - A dynamic proxy: an `InvocationHandler`, or a lambda, that invokes the method on another object.
//!
//! ## Limits
//!
//! A wrapper that is given any object and always calls it is reported as a Decorator, whatever it
//! is for. A remote proxy, which holds no object of its interface, is not seen.

use design::{Condition, ConditionKind, Dispatch, Effect, Field, Method, Type, Value};
use itertools::Itertools;

use crate::Pattern::{self, Proxy};
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{
    BoundedIterator, CreationSummary, find_receiver_field, is_event_listener, is_general_purpose,
    is_reassigned, meets_percentage,
};
use crate::wrapper::Wrapper;

pub(super) fn find<'a>(link: &Association<'a>, wrapper: &Wrapper<'a>) -> Option<Candidate> {
    let (proxy, field) = (wrapper.class, link.field);
    let is_own =
        |effect: &Effect| effect.declaring_type() == proxy || effect.declaring_type().outer() == Some(proxy);
    let supplies = field.collect_assigned_values().into_iter().filter(|(effect, _)| is_own(effect));
    let made = supplies
        .map(|(effect, value)| (effect, CreationSummary::from_value(value)))
        .filter(|(_, output)| output.is_always_new());
    let made = made.collect_vec();
    let sibling = Some(link.target).filter(|ty| !ty.is_abstract() && !proxy.is_subtype_of(*ty));
    let real = made.iter().flat_map(|(_, output)| output.classes()).unique().at_most_one().ok()?.or(sibling);
    let on_first_use =
        |store: &Effect| store.conditions().any(|test| test.is_null_check_of(field) && test.is_true_branch());
    let late = made.iter().map(|(effect, _)| *effect).find(|effect| !effect.method().is_initializer());
    let is_awaited = wrapper.forwarding_calls().any(|call| link.is_null_guarded(call));
    let lazy = field
        .stores()
        .find(|store| on_first_use(store) && !store.method().is_initializer())
        .or(late.filter(|_| is_awaited));
    let guarded = wrapper.forwarding_calls().filter(|&call| is_guarded(call, link)).collect_vec();
    // Of a program's own interface, half may be free to all, as reading is where writing is not.
    let least = if wrapper.component.is_input() && wrapper.component.jdk_name().is_none() { 50 } else { 60 };
    let has_own_answer =
        proxy.superclass().is_some_and(|base| !base.is_abstract() && base != wrapper.component);
    let controls = meets_percentage(guarded.len(), wrapper.forwarding_calls.len(), least)
        && proxy.descendants().len() == 0
        && !has_own_answer;
    let is_self = proxy == link.target || real.is_some_and(|real| real.is_subtype_of(proxy));
    if is_self || (field.is_static() && lazy.is_none()) || (real.is_none() && lazy.is_none() && !controls) {
        return None;
    }
    let example = guarded.first().filter(|_| controls).unwrap_or(&wrapper.forwarding_calls[0]).effect;
    let template =
        if controls { "{} decides whether to pass the call on to {}" } else { "{} passes the call on to {}" };
    // An object that is dropped and made anew is one of a series, as in a sequence of streams.
    let is_reset = |store: Effect| !store.method().is_initializer() && store.value().is_constant();
    // Without a test or a delay, only the real thing behind the program's own interface shows the intent.
    let is_real_thing = |real: Type| {
        real.is_input() && !is_general_purpose(real) && !real.is_anonymous() && !real.is_abstract()
    };
    let is_unchanged = wrapper.forwarding_calls().all(passes_arguments_on);
    let stands_in = real.is_some_and(is_real_thing)
        && is_unchanged
        && !proxy.is_anonymous()
        && !is_general_purpose(wrapper.component)
        && (wrapper.component.is_input() || wrapper.component.is_missing());
    let candidate = Candidate::new(Proxy, proxy, 50)
        .add_points(10, real.is_some() && (made.is_empty() || link.find_injection().is_none()))
        .add_points(25, lazy.is_some() || controls)
        .add_points(5, lazy.is_some())
        .require(wrapper.is_substitute && wrapper.implements_only_component)
        .require(is_interface_of(wrapper) && proxy.instance_fields().count() <= 5)
        .require(lazy.is_none() || !field.stores().any(is_reset))
        // A collection that keeps its elements in another is only implemented by it.
        .require(!link.target.is_container() || lazy.is_some())
        .require(stands_in || lazy.is_some() || controls)
        .require(!proxy.is_abstract() && !is_event_listener(wrapper.component))
        .add_role("subject", wrapper.component)
        .add_roles("real subject", real)
        .add_optional_evidence(lazy, "{} fills {} on first use", &[&field])
        .add_optional_evidence(
            made.first().map(|(effect, _)| *effect).filter(|_| lazy.is_none()),
            "{} creates the object in {} itself",
            &[&field],
        )
        .add_evidence(example, template, &[&example, &field])
        .claim_fields([field])
        .add_competitors(&[Pattern::Iterator], [proxy])
        .add_competitors(&[Pattern::ChainOfResponsibility, Pattern::Interpreter], [wrapper.component]);
    Some(if real.is_some() {
        candidate
    } else {
        candidate.add_implementation_roles("real subject", wrapper.component)
    })
}

/// Whether the forwarded operations are an interface for clients, rather than the hooks of a common base class.
fn is_interface_of(wrapper: &Wrapper) -> bool {
    let is_small_class = wrapper.component.is_input()
        && !wrapper.component.is_abstract()
        && wrapper.component.descendants().len() == 1;
    is_small_class
        || wrapper.forwarding_calls().any(|call| {
            call.callee.root_declarations().any(|root| root.is_abstract() || root.owner().is_missing())
        })
}

fn passes_arguments_on(call: Call) -> bool {
    call.effect
        .arguments()
        .all(|argument| argument.sources().all(|source| source.parameter_index().is_some()))
}

/// Whether a call goes through unchanged, and only if a test allows it.
fn is_guarded<'a>(call: Call<'a>, link: &Association<'a>) -> bool {
    let is_about_subject =
        |test: Condition<'a>| test.operand().depends_on(|source| source.direct_field() == Some(link.field));
    let is_argument_check = |test: Condition<'a>| {
        test.throws_otherwise()
            && test
                .operand()
                .sources()
                .all(|source| source.direct_field().is_none() && source.as_call().is_none())
    };
    let is_control = |test: Condition<'a>| {
        test.kind() != ConditionKind::Catch && !is_about_subject(test) && !is_argument_check(test)
    };
    // A check of what the proxy was told, such as the user, and not of whether it has been closed.
    let is_setting = |source: design::Source| {
        source.root_field().is_some_and(|field| {
            field != link.field && field.find_injection().is_some() && !is_reassigned(field)
        })
    };
    let refuses = |effect: Effect<'a>| {
        effect.is_throw()
            && effect.conditions().all(is_control)
            && effect.conditions().any(|test| test.operand().depends_on(is_setting))
    };
    let caches = |effect: Effect| {
        effect.is_insertion_if_absent() && effect.value().calls().any(|made| made == call.effect)
    };
    passes_arguments_on(call)
        && !call.effect.is_in_loop()
        && (call.effect.conditions().any(is_control)
            || is_either_or(call.effect, is_control)
            || call.caller().effects().any(|effect| refuses(effect) || caches(effect)))
}

/// Whether a call is in `if (a() || b) call; else ...`, where only the `else` branch is under the conditions.
fn is_either_or<'a>(call: Effect<'a>, is_control: impl Fn(Condition<'a>) -> bool) -> bool {
    let own = call.method().effects().filter(|effect| !effect.is_inlined()).take_all_if_bounded();
    let before = own.clone().take_while(|&effect| effect != call);
    let is_asked_before = |test: Condition| {
        test.operand()
            .depends_on(|source| before.clone().any(|earlier| source.producing_effect() == Some(earlier)))
    };
    let mut after = own.skip_while(|&effect| effect != call).skip(1);
    after.find(|effect| !effect.is_return()).is_some_and(|refusal| {
        refusal.conditions().count() >= 2
            && refusal.conditions().all(is_control)
            && refusal.conditions().any(is_asked_before)
    })
}

pub(super) fn find_without_field(ty: Type) -> Option<Candidate> {
    dynamic(ty).or_else(|| guarding_subclass(ty)).or_else(|| creating_for_each_call(ty))
}

fn dynamic(proxy: Type) -> Option<Candidate> {
    let handler = "java.lang.reflect.InvocationHandler";
    let is_call_of = |call: &Effect, owner, name| {
        call.callee()
            .is_some_and(|callee| callee.owner().jdk_name() == Some(owner) && callee.jdk_name() == Some(name))
    };
    let invokes = |call: &Effect| is_call_of(call, "java.lang.reflect.Method", "invoke");
    let installs = |call: Effect| is_call_of(&call, "java.lang.reflect.Proxy", "newProxyInstance");
    let call = if proxy.find_jdk_supertype(handler).is_some() {
        proxy
            .methods()
            .flat_map(Method::calls)
            .find(|call| invokes(call) && call.receiver().parameter_index().is_some())?
    } else {
        let installers = proxy.members().filter(|method| method.calls().any(installs));
        installers.flat_map(Method::calls).find(|call| invokes(call) && call.is_deferred())?
    };
    let candidate = Candidate::new(Proxy, proxy, 85);
    Some(candidate.add_evidence(call, "{} invokes whichever method was called on the real object", &[&call]))
}

fn guarding_subclass(proxy: Type) -> Option<Candidate> {
    let real = proxy.superclass().filter(|ty| ty.is_input() && !ty.is_abstract())?;
    let guarded_super = |method: Method<'_>| {
        let is_guarded = |call: &Effect| {
            call.dispatch() == Some(Dispatch::Super)
                && call.is_call_to(method)
                && call.conditions().next().is_some()
        };
        method.calls().any(|call| is_guarded(&call))
    };
    let example = proxy.operations().next().filter(|_| proxy.operations().all(guarded_super))?;
    let candidate = Candidate::new(Proxy, proxy, 55)
        .require(real.operations().count() == proxy.operations().count() && real.superclass().is_none())
        .add_role("real subject", real)
        .add_evidence(example, "{} decides whether to call the method of {}", &[&example, &real]);
    Some(candidate)
}

/// A class whose every operation creates a sibling and calls the same operation on it.
fn creating_for_each_call(proxy: Type) -> Option<Candidate> {
    let calls = proxy.operations().filter(|method| method.is_override()).map(|method| {
        method.calls().filter(|call| call.is_call_to(method)).find_map(|call| {
            let is_cache = |field: &Field| field.class().is_some_and(Type::is_map) && !call.is_in_loop();
            let cached = find_receiver_field(call)
                .filter(is_cache)
                .into_iter()
                .flat_map(Field::insertions)
                .map(Effect::value);
            let real = cached
                .chain([call.receiver()])
                .flat_map(Value::creations)
                .filter_map(Effect::created_class)
                .all_equal_value()
                .ok()?;
            (real.is_input() && !real.is_related_to(proxy)).then_some((call, real))
        })
    });
    let calls: Vec<_> = calls.collect::<Option<_>>()?;
    let &(call, real) = calls.first().filter(|_| calls.iter().map(|(_, real)| real).all_equal())?;
    let candidate = Candidate::new(Proxy, proxy, 55)
        .require(proxy.superclass().is_none() && proxy.instance_fields().count() <= 2)
        .require(
            !proxy.is_anonymous()
                && proxy
                    .instance_fields()
                    .all(|field| field.calls().all(|call| !call.is_call_to(call.method()))),
        )
        .add_roles(
            "subject",
            calls.iter().flat_map(|(call, _)| call.method().root_declarations()).map(Method::owner),
        )
        .add_role("real subject", real)
        .add_evidence(call, "{} creates a {} and passes the call on to it", &[&call, &real]);
    Some(candidate)
}
