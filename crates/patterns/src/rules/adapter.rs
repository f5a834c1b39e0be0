//! # Adapter
//!
//! Implements one interface by calling an object that has another. The anchor is the adapter.
//!
//! ## What is looked for
//!
//! Most of the methods that a class implements for its target are short, and call one object that
//! is not of the target's type. Confidence rises when that object is given to the class and is all
//! that the class works with.
//!
//! ## Variants
//!
//! - An object adapter, which is given its adaptee or creates it.
//! - A class adapter, which inherits from its adaptee.
//! - Targets and adaptees from the JDK, as from `Enumeration` to `Iterator`, or a `Logger` that it is given.
//!
//! ## Limits
//!
//! A concrete command, state, observer or visitor also calls another object, and is reported under
//! its own pattern. An anonymous class with one method is a partial match. Lambdas are not reported.

use design::{Effect, Field, Method, Modifiers, Type, TypeKind, Value};
use itertools::Itertools;

use crate::Pattern::{self, Adapter};
use crate::association::{Association, Call};
use crate::candidate::Candidate;
use crate::queries::{
    count_variants, is_accessor, is_general_purpose, is_logic_call, is_reassigned, iter_state_fields,
    meets_percentage,
};

/// Patterns whose concrete participants call another object as a matter of course.
const OWN_PURPOSE: &[Pattern] = &[
    Pattern::AbstractFactory,
    Pattern::Bridge,
    Pattern::Builder,
    Pattern::ChainOfResponsibility,
    Pattern::Command,
    Pattern::Interpreter,
    Pattern::Mediator,
    Pattern::Observer,
    Pattern::State,
    Pattern::Visitor,
];
/// A method with more effects than this does work of its own.
const LONGEST_TRANSLATION: usize = 10;

pub(super) fn find<'a>(adapter: Type<'a>, links: &[Association<'a>]) -> Vec<Candidate> {
    let used = links.iter().filter(|link| !link.field.is_static() && !link.calls.is_empty()).collect_vec();
    if used.len() > 4 {
        return Vec::new();
    }
    let implemented = implemented(adapter).collect_vec();
    let adaptees = used.iter().filter(|link| link.is_to_one() && link.field.getter().is_none());
    // One operation may choose among several adaptees of a kind.
    let are_alike = implemented.len() == 1
        && used
            .iter()
            .map(|link| link.target.interfaces().exactly_one().ok())
            .all_equal_value()
            .is_ok_and(|kind| kind.is_some());
    adaptees.filter_map(|link| object_adapter(link, &implemented, used.len() == 1 || are_alike)).collect()
}

fn object_adapter<'a>(
    link: &Association<'a>,
    implemented: &[Method<'a>],
    is_only_link: bool,
) -> Option<Candidate> {
    let (adapter, adaptee) = (link.owner(), link.target);
    if adapter.is_related_to(adaptee)
        || adaptee.kind() == TypeKind::Enum
        || (adaptee.is_container() && !(adaptee.is_cursor() && adapter.is_cursor()))
    {
        return None;
    }
    let is_translation = |call: &Call| {
        let method = call.caller();
        method.owner() == adapter
            && !method.is_top_type_method()
            && method.is_override()
            && !method.root_declarations().any(|root| adaptee.is_subtype_of(root.owner()))
    };
    let calls = link.calls().filter(is_translation).unique_by(|call| call.caller()).collect_vec();
    let example = *calls.first()?;
    let targets = targets(calls.iter().map(|call| call.caller()));
    let thin = calls.iter().filter(|call| only_translates(call.caller(), link)).count();
    let others = adapter.operations().filter(|method| !method.is_override() && !is_accessor(*method));
    // A service is built on a repository, but an adapter mirrors something that already works.
    let mirrors = is_only_link
        && count_variants(adaptee) > 0
        && adaptee.all_operations().take(implemented.len() + 1).count() == implemented.len();
    let is_layer = !mirrors
        && adaptee.is_interface()
        && adaptee.is_input()
        && targets.iter().all(|&ty| ty.is_input() && count_variants(ty) == 1);
    let changes = |field: Field| field != link.field && is_reassigned(field);
    let is_target = |ty: &Type| {
        ty.is_interface() || ty.is_missing() || ty.is_input() && ty.all_operations().nth(8).is_none()
    };
    let is_required = |call: &Call| {
        call.caller().overridden_methods().any(|above| above.is_abstract() || is_target(&above.owner()))
    };
    let is_target_base = |base: Type| {
        targets.iter().any(|&ty| base.is_subtype_of(ty))
            && (base.is_abstract() || !is_general_purpose(base))
            && base.superclass_chain().nth(3).is_none()
    };
    let required = targets
        .iter()
        .flat_map(|ty| ty.all_operations())
        .filter(|method| method.is_abstract())
        .unique()
        .count();
    let has_skeleton =
        adapter.superclass().is_some_and(|base| base.is_abstract() && !base.is_input()) && calls.len() >= 2;
    let bases = adapter
        .superclass_chain()
        .skip(1)
        .take(4)
        .filter(|&base| base.is_input() && !is_general_purpose(base));
    let inherited_work =
        bases.flat_map(Type::operations).filter(|method| !method.is_abstract() && !method.is_stub()).count();
    let inherited_state = iter_state_fields(adapter).count() - adapter.instance_fields().count();
    let candidate = Candidate::new(Adapter, adapter, 35)
        .add_points(10, link.find_injection().is_some())
        .add_points(10, is_only_link)
        .add_points(10, thin == implemented.len())
        .add_points(10, calls.len() >= 2)
        .subtract_points(20, adapter.instance_fields().any(changes))
        .subtract_points(30, is_layer)
        .subtract_points(20, iter_state_fields(adapter).count() > 3)
        .subtract_points(20, inherited_state > 1)
        .subtract_points(30, inherited_work > implemented.len() + 1)
        .subtract_points(15, adapter.descendants().len() > 0)
        .subtract_points(15, adapter.is_cursor() && adapter.instance_fields().count() > 1)
        .require(meets_percentage(thin, implemented.len(), 66) && others.count() <= calls.len())
        .require(
            calls.iter().all(is_required)
                && (has_skeleton || meets_percentage(adapter.operations().count(), required, 50)),
        )
        // A dialog that implements two hooks of its base class is not there to adapt anything.
        .require(adapter.superclass().is_none_or(is_target_base))
        .require(adapter.find_jdk_supertype("javax.swing.Action").is_none())
        .require(calls.len() < 2 || !calls.iter().all(|&call| link.is_null_guarded(call)))
        .require(!adapter.is_anonymous() || calls.len() >= 2)
        .add_roles("target", targets.iter().copied())
        .add_role("adaptee", adaptee)
        .add_evidence(
            example.effect,
            "{} is implemented by calling {} on {}",
            &[&example.caller(), &example.callee, &link.field],
        )
        .add_optional_evidence(link.find_injection(), "{} is given the {} to adapt", &[&adaptee])
        .claim_fields([link.field])
        .add_competitors(&[Pattern::Composite, Pattern::Decorator, Pattern::Proxy], [adapter])
        .add_competitors(OWN_PURPOSE, targets.into_iter().filter(|ty| ty.is_input()));
    Some(candidate)
}

/// Whether a method is short, and its work is done by the adaptee.
fn only_translates(method: Method, link: &Association) -> bool {
    let (on_adaptee, other): (Vec<_>, Vec<_>) =
        method.calls().partition(|call| call.receiver().is_field(link.field));
    let other_work =
        other.into_iter().filter(|&call| is_logic_call(call) && !call.receiver().is_this()).count();
    let is_text = |effect: Effect| effect.callee().is_some_and(|callee| callee.owner().is_value_type());
    let is_from_adaptee = |value: Value| value.depends_on(|source| source.root_field() == Some(link.field));
    let acts = on_adaptee
        .iter()
        .filter_map(|&call| Call::from_effect(call))
        .any(|call| call.is_notification() || call.effect.arguments().len() > 0);
    let converts = other_work == 0
        && method.return_class().is_some_and(|ty| ty.is_value_type() || ty.is_collection())
        && method.parameters().is_empty();
    let is_used = method.return_values().any(is_from_adaptee)
        || converts
        || ((acts || !method.is_void()) && method.return_values().all(Value::is_constant))
        || (method.effect_count() == 1);

    let extends = method.calls().any(|call| call.receiver().is_this() && call.is_call_to(method));
    is_used
        && !extends
        && other_work <= on_adaptee.len().min(2)
        && method.effects().filter(|&effect| !(converts && is_text(effect))).count() <= LONGEST_TRANSLATION
}

pub(super) fn find_class_adapter(adapter: Type) -> Option<Candidate> {
    let adaptee = adapter.superclass().filter(|ty| !ty.is_abstract() && adapter.interfaces().len() > 0)?;
    let is_new =
        |method: &Method| !method.root_declarations().any(|root| adaptee.is_subtype_of(root.owner()));
    let is_inherited = |call: Effect| {
        call.receiver().is_this()
            && !call.is_inlined()
            && Call::from_effect(call).is_some_and(|call| {
                adaptee.is_subtype_of(call.callee.owner())
                    && !call.callee.modifiers().contains(Modifiers::PROTECTED)
            })
    };
    let translates = |method: &Method| {
        method.effect_count() <= LONGEST_TRANSLATION / 2 && method.calls().any(is_inherited)
    };
    let translated = implemented(adapter).filter(is_new).filter(translates).collect_vec();
    let example = *translated.first()?;
    let targets = targets(translated.iter().copied());
    let candidate = Candidate::new(Adapter, adapter, 55)
        .add_points(15, translated.len() >= 2)
        .require(meets_percentage(translated.len(), adapter.operations().count(), 75))
        .require(adapter.instance_fields().next().is_none())
        // A base class that is only there to be extended has no interface to adapt.
        .require(adaptee.descendants().len() <= 1 + usize::from(adaptee.creations().len() > 0))
        .require(adaptee.is_input() || targets.iter().any(|ty| ty.is_input()))
        .add_roles("target", targets.iter().copied())
        .add_role("adaptee", adaptee)
        .add_evidence(
            example,
            "{} is implemented by calling a method inherited from {}",
            &[&example, &adaptee],
        )
        .add_competitors(&[Pattern::Composite], [adapter])
        .add_competitors(OWN_PURPOSE, targets);
    Some(candidate)
}

/// The methods that a class implements for its supertypes, without the empty ones.
fn implemented(class: Type) -> impl Iterator<Item = Method> {
    class.operations().filter(|method| method.is_override() && !method.is_abstract() && !method.is_stub())
}

/// The types that declare these methods' operations.
fn targets<'a>(methods: impl Iterator<Item = Method<'a>>) -> Vec<Type<'a>> {
    let owners = methods
        .flat_map(|method| method.root_declarations().filter(move |&root| root != method))
        .map(Method::owner);
    owners.unique().collect()
}
