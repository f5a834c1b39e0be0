//! Behavior features: a small set of predicates that describe pattern participants across their
//! implementation variants.

use design::{ConditionKind, Dispatch, Effect, Method, Projection, Root, Source, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::collect_sorted_unique;
use super::keys::key;
use super::members::describe_field_usage;
use super::phrases::Phrase;
use super::terms::{Detail, TypeContext, iter_direct_supertypes};
use crate::queries::{get_root_instance_field, is_main_method};

/// Collects the behaviors of a type and its members, each a predicate such as `returns_this`.
pub(super) fn collect_type_behaviors(context: &TypeContext) -> Vec<String> {
    let method_behaviors = context.members.iter().flat_map(|&member| collect_method_behaviors(member));
    let mut behaviors: Vec<String> =
        method_behaviors.chain(collect_aggregate_behaviors(context)).map(String::from).collect();
    for &field in context.fields.iter().filter(|field| field.class().is_some_and(Type::is_collaborator)) {
        let subject = context.describe_field(field, Detail::Coarse);
        behaviors.extend(
            describe_field_usage(field)
                .into_iter()
                .map(|usage| key!(Phrase::HasFieldWithUsage, subject, usage)),
        );
    }
    collect_sorted_unique(behaviors)
}

fn filter_true_features<const N: usize>(features: [(bool, Phrase); N]) -> impl Iterator<Item = Phrase> {
    features.into_iter().filter_map(|(is_true, feature)| is_true.then_some(feature))
}

pub(super) fn collect_method_behaviors(method: Method) -> Vec<Phrase> {
    if method.is_abstract() {
        return vec![classify_abstract_method(method)];
    }
    if is_main_method(method) {
        return vec![Phrase::HasMain];
    }
    let mut behaviors: Vec<_> = method.effects().flat_map(collect_effect_behaviors).collect();
    let collaborators =
        method.calls().filter(|call| is_on_collaborator(*call)).filter_map(Effect::receiver_class);
    let products = method.return_values().flat_map(Value::creations).filter_map(Effect::created_class);
    let is_ordinary = !method.is_initializer();
    behaviors.extend(filter_true_features([
        (collaborators.collect::<FxHashSet<_>>().len() > 1, Phrase::CallsSeveralCollaborators),
        (products.collect::<FxHashSet<_>>().len() > 1, Phrase::ReturnsSeveralProducts),
        (method.is_getter(), Phrase::HasGetter),
        (method.is_setter(), Phrase::HasSetter),
        (is_ordinary && method.effect_count() == 0, Phrase::HasEmptyMethod),
        (method.is_constructor() && method.is_private(), Phrase::HasPrivateConstructor),
        (method.jdk_name() == Some("clone"), Phrase::OverridesClone),
    ]));
    if is_ordinary && behaviors.is_empty() {
        behaviors.push(if method.is_void() { Phrase::HasPlainAction } else { Phrase::HasPlainQuery });
    }
    collect_sorted_unique(behaviors)
}

fn classify_abstract_method(method: Method) -> Phrase {
    let takes_object = method.parameter_classes().any(Type::is_collaborator);
    match method.return_class() {
        Some(class) if method.owner().is_subtype_of(class) && !class.is_top_type() => {
            if method.parameters().is_empty() {
                Phrase::DeclaresSelfFactory
            } else {
                Phrase::DeclaresFluentMethod
            }
        }
        Some(class) if class.is_collaborator() => Phrase::DeclaresFactory,
        _ if takes_object => Phrase::DeclaresObjectOperation,
        _ if !method.parameters().is_empty() => Phrase::DeclaresDataOperation,
        _ if method.is_void() => Phrase::DeclaresAction,
        _ => Phrase::DeclaresQuery,
    }
}

fn is_on_collaborator(call: Effect) -> bool {
    let is_user_defined = call.receiver_class().is_some_and(|class| class.jdk_name().is_none());
    is_user_defined && call.dispatch() == Some(Dispatch::Virtual) && !call.receiver().is_this()
}

fn collect_effect_behaviors(effect: Effect) -> Vec<Phrase> {
    let (method, owner) = (effect.method(), effect.declaring_type());
    let (receiver, value) = (effect.receiver(), effect.value());
    let is_owner_or_supertype = |class: Type| !class.is_top_type() && owner.is_subtype_of(class);
    let on_element = receiver
        .has_source(|source| source.projection() == Projection::Element && source.root_field().is_some());
    if effect.is_call() {
        let callee = effect.callee();
        let is_same =
            callee.is_some_and(|callee| callee.is_same_operation(method)) && !method.is_initializer();
        let on_field = receiver.direct_field().is_some_and(|field| {
            field.class().is_some_and(Type::is_collaborator) && field.owner().jdk_name().is_none()
        });
        let on_parameter = receiver.parameter_index().is_some() && is_on_collaborator(effect);
        let passes_this = effect.arguments().any(Value::is_this);
        let passes_parameter = effect.arguments().any(|argument| argument.parameter_index().is_some());
        let is_conditional = effect.conditions().next().is_some();
        let to_super = effect.dispatch() == Some(Dispatch::Super);
        let to_constructor = effect.dispatch() == Some(Dispatch::Constructor);
        let passes_object = effect.arguments().any(|argument| {
            argument.has_source(|source| {
                source.parameter_index().is_some() && source.class().is_some_and(Type::is_collaborator)
            })
        });
        filter_true_features([
            (is_same && on_field, Phrase::ForwardsToField),
            (is_same && on_field && is_conditional, Phrase::ForwardsConditionally),
            (is_same && (on_field || to_super) && method.effect_count() > 2, Phrase::ForwardsWithEffects),
            (is_same && to_super, Phrase::ForwardsToSuper),
            (!is_same && on_field, Phrase::DelegatesToField),
            (!is_same && on_field && passes_parameter, Phrase::PassesParameterToField),
            (!is_same && on_field && method.is_override(), Phrase::DelegatesOverride),
            (on_element && effect.is_in_loop() && !is_same, Phrase::CallsElements),
            (on_element && is_same, Phrase::ForwardsToElements),
            (on_parameter && passes_this && !method.is_initializer(), Phrase::PassesThisToParameter),
            (passes_this && method.is_constructor(), Phrase::PassesThisInConstructor),
            (on_parameter && !passes_this, Phrase::CallsParameter),
            (receiver.creations().next().is_some() && is_on_collaborator(effect), Phrase::CallsNewObject),
            (receiver.is_this() && callee.is_some_and(Method::is_abstract), Phrase::CallsAbstractMethod),
            (to_constructor && passes_object, Phrase::PassesObjectToSuper),
            (callee.and_then(Method::jdk_name) == Some("clone"), Phrase::CallsClone),
        ])
        .collect()
    } else if effect.is_return() {
        let creations =
            || value.creations().filter(|new| new.created_class().is_some_and(Type::is_collaborator));
        let takes_state = |new: Effect| {
            new.arguments().any(|argument| {
                argument.is_this() || argument.depends_on(|source| get_root_instance_field(source).is_some())
            })
        };
        let field = value.direct_field().filter(|field| field.class().is_some_and(Type::is_collaborator));
        filter_true_features([
            (value.is_this(), Phrase::ReturnsThis),
            (
                creations().filter_map(Effect::created_class).any(is_owner_or_supertype),
                Phrase::ReturnsNewSelf,
            ),
            (
                creations().filter_map(Effect::created_class).any(|class| !is_owner_or_supertype(class)),
                Phrase::ReturnsNewObject,
            ),
            (creations().any(takes_state), Phrase::ReturnsStateCopy),
            (field.is_some_and(|field| field.is_static()), Phrase::ReturnsStaticField),
            (field.is_some_and(|field| !field.is_static()), Phrase::ReturnsInstanceField),
            (value.has_source(|source| source.projection() == Projection::Element), Phrase::ReturnsElement),
        ])
        .collect()
    } else if effect.stored_field().is_some() {
        let is_parameter = |source: Source| matches!(source.root(), Root::Parameter(_));
        let is_unpacked = value.has_source(|source| {
            (is_parameter(source) && source.member().is_some())
                || source
                    .as_call()
                    .is_some_and(|call| is_on_collaborator(call) && call.receiver().has_source(is_parameter))
        });
        let is_lazy = effect.conditions().any(|condition| condition.kind() == ConditionKind::IsNull);
        filter_true_features([
            (is_unpacked && method.is_constructor(), Phrase::CopiesStateInConstructor),
            (is_unpacked && !method.is_constructor(), Phrase::CopiesStateInMethod),
            (is_lazy && value.creations().next().is_some(), Phrase::InitializesLazily),
        ])
        .collect()
    } else {
        let on_field = receiver.has_source(|source| source.root_field().is_some());
        filter_true_features([
            (
                on_field && effect.is_insertion() && value.parameter_index().is_some(),
                Phrase::InsertsParameter,
            ),
            (on_field && effect.is_insertion() && value.parameter_index().is_none(), Phrase::InsertsValue),
            (on_field && effect.is_removal() && value.parameter_index().is_some(), Phrase::RemovesParameter),
            (on_field && effect.is_removal() && value.parameter_index().is_none(), Phrase::RemovesValue),
        ])
        .collect()
    }
}

/// Returns the behaviors that aggregate over several members of the type.
fn collect_aggregate_behaviors(context: &TypeContext) -> impl Iterator<Item = Phrase> {
    let ty = context.ty;
    let operations: Vec<_> = ty.operations().collect();
    let is_other = |class: &Type| class.is_collaborator() && !ty.is_subtype_of(*class);
    let mut counts_by_parameter = FxHashMap::<Type, usize>::default();
    for method in &operations {
        if let Some(class) = method.get_parameter_class(0).filter(is_other) {
            *counts_by_parameter.entry(class).or_default() += 1;
        }
    }
    let results: FxHashSet<_> =
        operations.iter().filter_map(|method| method.return_class()).filter(is_other).collect();
    let instance_fields = || context.fields.iter().filter(|field| !field.is_static());
    let collaborator_count = instance_fields().filter_map(|field| field.class()).filter(is_other).count();
    let has_parent = iter_direct_supertypes(ty).any(|parent| !parent.is_top_type());
    filter_true_features([
        (counts_by_parameter.len() > 1, Phrase::TakesSeveralTypes),
        (
            counts_by_parameter.len() > 1 && counts_by_parameter.len() == operations.len(),
            Phrase::HasOperationPerType,
        ),
        (counts_by_parameter.values().any(|&count| count > 1), Phrase::TakesTypeRepeatedly),
        (results.len() > 1, Phrase::ReturnsSeveralTypes),
        (results.len() == 1, Phrase::ReturnsOneType),
        (results.iter().any(|class| counts_by_parameter.contains_key(class)), Phrase::TakesReturnedType),
        (operations.len() == 1, Phrase::HasOneOperation),
        (collaborator_count == 1, Phrase::HasOneCollaborator),
        (collaborator_count > 1, Phrase::HasSeveralCollaborators),
        (instance_fields().next().is_none() && !ty.is_interface(), Phrase::IsStateless),
        (has_parent, Phrase::HasSupertype),
        (!has_parent, Phrase::HasNoSupertype),
        (ty.find_jdk_supertype("java.lang.Cloneable").is_some(), Phrase::IsCloneable),
    ])
}
