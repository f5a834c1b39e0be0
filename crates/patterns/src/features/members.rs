//! Features of one method or field.

use design::{Effect, Field, Method, MethodKind, Value};

use super::collect_sorted_unique;
use super::keys::{build_count, build_literal, build_set, key};
use super::phrases::Phrase;
use super::terms::{Detail, TypeContext, describe_modifiers, iter_element_classes};

/// The maximum number of distinct effect descriptions in a whole-body summary feature.
const MAX_SUMMARY_EFFECTS: usize = 3;

pub(super) fn describe_method<'a>(context: &TypeContext<'a>, method: Method<'a>) -> Vec<String> {
    let mut features = describe_declaration(context, method);
    if !method.is_abstract() {
        features.extend(describe_body(context, method));
    }
    collect_sorted_unique(features)
}

fn describe_declaration<'a>(context: &TypeContext<'a>, method: Method<'a>) -> Vec<String> {
    let subject = describe_method_kind(method);
    let arity = method.parameters().len();
    let mut features = Vec::new();
    for detail in Detail::ALL {
        let signature = context.describe_signature(method, detail);
        features.push(key!(Phrase::MethodSignature, subject, signature));
        features.extend((0..arity).map(|index| {
            key!(Phrase::MethodParameter, subject, context.describe_parameter(method, index, detail))
        }));
        if method.kind() == MethodKind::Method {
            let result = context.describe_declared_type(method.return_type(), method.return_class(), detail);
            features.push(key!(Phrase::AnySignature, signature));
            features.push(key!(Phrase::ReturnType, subject, result));
        }
    }
    let modifiers = describe_modifiers(method.modifiers());
    let summary = if method.is_void() { Phrase::VoidMethodSummary } else { Phrase::MethodSummary };
    features.push(key!(
        Phrase::SignatureModifiers,
        subject,
        context.describe_signature(method, Detail::Exact),
        modifiers
    ));
    features.push(key!(summary, subject, modifiers, build_count(arity, Phrase::Parameters)));
    if method.is_override() {
        features.push(key!(Phrase::Override, subject));
        features.push(key!(
            Phrase::SignatureOverride,
            subject,
            context.describe_signature(method, Detail::Relative)
        ));
    }
    features.extend(method.jdk_name().map(|name| key!(Phrase::JdkOverride, build_literal(name))));
    for ty in method.parameters().iter().chain([method.return_type()]) {
        let arguments = ty.element_types().len();
        if arguments > 0 && ty.class().is_some() {
            features.push(key!(Phrase::GenericType, subject, build_count(arguments, Phrase::Arguments)));
        }
    }
    features
}

fn describe_body<'a>(context: &TypeContext<'a>, method: Method<'a>) -> Vec<String> {
    let subject = describe_method_kind(method);
    let mut features =
        vec![key!(Phrase::BodySize, subject, build_count(method.effect_count(), Phrase::Effects))];
    for detail in [Detail::Coarse, Detail::Relative] {
        let mut body = Vec::new();
        for effect in method.effects() {
            let qualifiers = describe_effect_context(context, effect, detail);
            for action in context.describe_effect(effect, detail) {
                features.extend(
                    qualifiers
                        .iter()
                        .map(|qualifier| key!(Phrase::QualifiedEffect, subject, action, qualifier)),
                );
                body.push(action);
            }
        }
        let body = collect_sorted_unique(body);
        let signature = context.describe_signature(method, detail);
        features.extend(body.iter().map(|action| key!(Phrase::SignatureEffect, subject, signature, action)));
        if body.is_empty() {
            features.push(key!(Phrase::EmptyBody, subject, signature));
        } else if body.len() <= MAX_SUMMARY_EFFECTS {
            features.push(key!(Phrase::AllEffects, subject, signature, build_set(&body)));
        }
    }
    let callees = collect_sorted_unique(method.calls().filter_map(|call| call.callee()?.jdk_name()));
    features.extend(callees.iter().map(|name| key!(Phrase::JdkCall, build_literal(name))));
    features
}

fn describe_method_kind(method: Method) -> Phrase {
    match method.kind() {
        MethodKind::Constructor => Phrase::Constructor,
        MethodKind::StaticInitializer => Phrase::StaticInitializer,
        MethodKind::Method if method.is_abstract() => Phrase::AbstractMethod,
        MethodKind::Method if method.is_static() => Phrase::StaticMethod,
        MethodKind::Method => Phrase::Method,
    }
}

fn describe_effect_context<'a>(context: &TypeContext<'a>, effect: Effect<'a>, detail: Detail) -> Vec<String> {
    let mut qualifiers = Vec::new();
    if effect.is_call() || effect.created_class().is_some() || effect.is_insertion() || effect.is_removal() {
        let arguments =
            effect.arguments().flat_map(|argument| context.describe_value(effect.method(), argument, detail));
        qualifiers.extend(
            collect_sorted_unique(arguments).into_iter().map(|argument| key!(Phrase::Argument, argument)),
        );
    }
    if detail == Detail::Relative && effect.is_call() {
        let phrase = if effect.is_returned() { Phrase::ReturnedCall } else { Phrase::ArgumentList };
        let arguments = if passes_every_parameter(effect) {
            Phrase::AllParameters.into()
        } else {
            build_count(effect.arguments().len(), Phrase::Arguments)
        };
        qualifiers.push(key!(phrase, arguments));
    }
    if detail == Detail::Coarse {
        let innermost = effect.conditions().next();
        qualifiers.extend(
            innermost.map(|test| key!(Phrase::Condition, context.describe_condition(effect.method(), test))),
        );
        qualifiers.extend(effect.is_in_loop().then(|| Phrase::InLoop.into()));
    }
    qualifiers
}

fn passes_every_parameter(call: Effect) -> bool {
    let passed = call.arguments().map(Value::parameter_index);
    passed.len() > 0 && passed.eq((0..call.method().parameters().len()).map(Some))
}

pub(super) fn describe_field<'a>(context: &TypeContext<'a>, field: Field<'a>) -> Vec<String> {
    let modifiers = describe_modifiers(field.modifiers());
    let usages = describe_field_usage(field);
    let mut features = vec![key!(Phrase::AnyFieldModifiers, modifiers)];
    for detail in Detail::ALL {
        let subject = context.describe_field(field, detail);
        features.push(key!(Phrase::FieldDeclaration, subject));
        features.push(key!(Phrase::FieldModifiers, subject, modifiers));
        for element in iter_element_classes(field) {
            features.push(key!(Phrase::FieldElements, subject, context.describe_class(element, detail)));
        }
        if detail != Detail::Exact && !usages.is_empty() {
            features.extend(usages.iter().map(|usage| key!(Phrase::FieldUsage, subject, usage)));
            features.push(key!(Phrase::AllFieldUsages, subject, build_set(&usages)));
        }
    }
    collect_sorted_unique(features)
}

/// Describes how `field` is assigned and how it is used.
pub(super) fn describe_field_usage(field: Field) -> Vec<Phrase> {
    let origin = |store: Effect| {
        let (value, is_initial) = (store.value(), store.method().is_initializer());
        match (value.parameter_index().is_some(), value.creations().next().is_some(), is_initial) {
            (true, _, true) => Phrase::ConstructorInjected,
            (true, _, false) => Phrase::SetterInjected,
            (_, true, true) => Phrase::EagerlyCreated,
            (_, true, false) => Phrase::LazilyCreated,
            _ if value.depends_on_parameter() => Phrase::DerivedFromParameter,
            _ => Phrase::Computed,
        }
    };
    let purpose = |call: Effect| match call.callee() {
        Some(callee) if callee.is_same_operation(call.method()) => Phrase::ForwardedTo,
        _ => Phrase::Called,
    };
    let uses = [
        (field.insertions().next().is_some(), Phrase::InsertedInto),
        (field.removals().next().is_some(), Phrase::RemovedFrom),
        (field.element_calls().next().is_some(), Phrase::ElementsCalled),
        (field.returns().len() > 0, Phrase::Returned),
    ];
    let uses = uses.into_iter().filter_map(|(is_present, usage)| is_present.then_some(usage));
    collect_sorted_unique(field.stores().map(origin).chain(field.calls().map(purpose)).chain(uses))
}
