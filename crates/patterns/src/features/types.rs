//! Features of whole types, and of the relations between them.

use design::{Design, Effect, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::keys::{build_count, build_literal, build_set, key};
use super::phrases::Phrase;
use super::terms::{
    Detail, TypeContext, describe_modifiers, describe_type_kind, iter_direct_supertypes, iter_element_classes,
};
use super::{behaviors, collect_sorted_unique, external, members};

/// The maximum number of distinct member descriptions for which pairwise features are generated.
const MAX_PAIRED_MEMBERS: usize = 14;

pub(super) fn describe_types(design: &Design) -> Vec<String> {
    let contexts: Vec<_> = design.input_types().map(TypeContext::new).collect();
    let behaviors: FxHashMap<_, _> =
        contexts.iter().map(|context| (context.ty, behaviors::collect_type_behaviors(context))).collect();
    let mut features = external::describe_external_types(design, &contexts);
    for context in &contexts {
        features.extend(context.members.iter().flat_map(|&member| members::describe_method(context, member)));
        features.extend(context.fields.iter().flat_map(|&field| members::describe_field(context, field)));
        features.extend(describe_type_declaration(context));
        features.extend(describe_behaviors(context, &behaviors[&context.ty]));
        features.extend(describe_relations(context, &behaviors));
    }
    features.push(key!(Phrase::FileSize, build_count(contexts.len(), Phrase::Types)));
    features
}

fn describe_type_declaration(context: &TypeContext) -> Vec<String> {
    let ty = context.ty;
    let subject = key!(Phrase::Declared, describe_type_kind(ty));
    let (operations, fields) = (
        build_count(ty.operations().count(), Phrase::Operations),
        build_count(context.fields.len(), Phrase::Fields),
    );
    let superclass = if ty.superclass().is_some() { Phrase::Superclass } else { Phrase::NoSuperclass };
    let modifiers_phrase =
        if ty.outer().is_some() { Phrase::NestedTypeModifiers } else { Phrase::TypeModifiers };
    let interfaces = build_count(ty.interfaces().len(), Phrase::Interfaces);
    let effects: usize = context.members.iter().map(|member| member.effect_count()).sum();
    let mut features = vec![
        key!(modifiers_phrase, subject, describe_modifiers(ty.modifiers())),
        key!(Phrase::TypeSize, subject, operations),
        key!(Phrase::TypeSize, subject, fields),
        key!(Phrase::TypeSize, subject, build_count(ty.descendants().len(), Phrase::Subtypes)),
        key!(Phrase::TypeSummary, subject, operations, fields, superclass, interfaces),
        key!(Phrase::TypeEffectLimit, subject, build_literal(effects.next_power_of_two().max(2))),
    ];
    let member_phrase = if iter_direct_supertypes(ty).next().is_some() {
        Phrase::SubtypeMember
    } else {
        Phrase::RootTypeMember
    };
    for detail in Detail::ALL {
        let inheritance = iter_direct_supertypes(ty).map(|parent| {
            let verb = if parent.is_interface() { Phrase::Implements } else { Phrase::Extends };
            key!(verb, subject, context.describe_class(parent, detail))
        });
        features.extend(inheritance);
        let signatures = collect_sorted_unique(
            context.members.iter().map(|&member| context.describe_member(member, detail)),
        );
        features.extend(signatures.iter().map(|signature| key!(member_phrase, subject, signature)));
        let fields =
            collect_sorted_unique(context.fields.iter().map(|&field| context.describe_field(field, detail)));
        if (1..=3).contains(&fields.len()) {
            features.push(key!(Phrase::AllFields, build_set(&fields)));
        }
        if signatures.len() <= MAX_PAIRED_MEMBERS {
            features.extend(describe_pairs(&signatures));
        }
        if signatures.len() + fields.len() <= MAX_PAIRED_MEMBERS {
            features.extend(describe_pairs(&fields));
            features.extend(
                signatures
                    .iter()
                    .cartesian_product(&fields)
                    .map(|(member, field)| key!(Phrase::MemberAndField, member, field)),
            );
        }
    }
    collect_sorted_unique(features)
}

fn describe_pairs(declarations: &[String]) -> impl Iterator<Item = String> {
    declarations.iter().array_combinations().map(|[a, b]| key!(Phrase::DeclarationPair, build_set(&[a, b])))
}

fn describe_behaviors(context: &TypeContext, behaviors: &[String]) -> Vec<String> {
    let subject = key!(Phrase::Declared, describe_type_kind(context.ty));
    let mut features: Vec<_> = behaviors.iter().map(|behavior| key!(Phrase::Behavior, behavior)).collect();
    features.extend(behaviors.iter().map(|behavior| key!(Phrase::KindBehavior, subject, behavior)));
    features.extend(
        behaviors.iter().array_combinations().map(|[a, b]| key!(Phrase::Behavior, build_set(&[a, b]))),
    );
    let operations = context.ty.operations().count();
    for (behavior, count) in context.ty.operations().flat_map(behaviors::collect_method_behaviors).counts() {
        features.extend((count > 1).then(|| key!(Phrase::RepeatedBehavior, behavior)));
        features.extend((2 * count > operations).then(|| key!(Phrase::MajorityBehavior, behavior)));
    }
    features
}

/// Combines each relation from the context type to another input type with each behavior of that type.
fn describe_relations<'a>(
    context: &TypeContext<'a>,
    behaviors: &FxHashMap<Type<'a>, Vec<String>>,
) -> Vec<String> {
    let members = || context.members.iter();
    let fields = || context.fields.iter();
    let products = members().flat_map(|member| member.return_values()).flat_map(|value| value.creations());
    let relations: [(Phrase, Vec<Type>); 6] = [
        (Phrase::SubtypeOf, iter_direct_supertypes(context.ty).collect()),
        (Phrase::HasField, fields().filter_map(|field| field.class()).collect()),
        (Phrase::HasElements, fields().flat_map(|&field| iter_element_classes(field)).collect()),
        (Phrase::HasParameter, members().flat_map(|member| member.parameter_classes()).collect()),
        (Phrase::HasResult, members().filter_map(|member| member.return_class()).collect()),
        (Phrase::Produces, products.filter_map(Effect::created_class).collect()),
    ];
    let mut features = Vec::new();
    for (relation, others) in relations {
        let others = others.into_iter().filter(|&other| other != context.ty);
        let related_behaviors =
            collect_sorted_unique(others.filter_map(|other| behaviors.get(&other)).flatten());
        features.extend(
            related_behaviors.into_iter().map(|behavior| key!(Phrase::RelatedBehavior, relation, behavior)),
        );
    }
    features
}
