//! Features of the types that a file references but does not declare.

use design::{Design, Dispatch, Method, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::collect_sorted_unique;
use super::keys::{build_literal, build_set, key};
use super::phrases::Phrase;
use super::terms::{TypeContext, iter_direct_supertypes, iter_element_classes};

pub(super) fn describe_external_types(design: &Design, contexts: &[TypeContext]) -> Vec<String> {
    let jdk_names = design.types().filter_map(Type::jdk_name);
    let mut features: Vec<_> =
        jdk_names.map(|name| key!(Phrase::FileDependency, build_literal(name))).collect();
    let mut uses = FxHashMap::<Type, Vec<Phrase>>::default();
    for (ty, usage) in contexts.iter().flat_map(collect_type_references).filter(|(ty, _)| !ty.is_input()) {
        uses.entry(ty).or_default().push(usage);
    }
    for (ty, uses) in uses {
        let uses = collect_sorted_unique(uses);
        if let Some(name) = ty.jdk_name() {
            features.extend(
                name.rsplit_once('.').map(|(package, _)| key!(Phrase::FilePackage, build_literal(package))),
            );
            features.extend(uses.iter().map(|usage| key!(Phrase::JdkTypeUsage, build_literal(name), usage)));
        } else {
            features.push(key!(Phrase::AbsentTypeUsages, build_set(&uses)));
            features.extend(
                uses.iter()
                    .array_combinations()
                    .map(|[a, b]| key!(Phrase::AbsentTypeUsagePair, build_set(&[a, b]))),
            );
        }
    }
    features
}

fn collect_type_references<'a>(context: &TypeContext<'a>) -> Vec<(Type<'a>, Phrase)> {
    let mut references: Vec<_> =
        iter_direct_supertypes(context.ty).map(|parent| (parent, Phrase::Inherited)).collect();
    for &field in &context.fields {
        references.extend(
            field.class().map(|class| {
                (class, if field.is_static() { Phrase::InStaticField } else { Phrase::InField })
            }),
        );
        references.extend(iter_element_classes(field).map(|class| (class, Phrase::InCollection)));
    }
    for &member in &context.members {
        let usage = if member.is_constructor() { Phrase::ConstructorInjected } else { Phrase::InParameter };
        references.extend(member.parameter_classes().map(|class| (class, usage)));
        references.extend(member.return_class().map(|class| (class, Phrase::Returned)));
        for effect in member.effects() {
            references.extend(effect.created_class().map(|class| (class, Phrase::Instantiated)));
            references.extend(match effect.dispatch() {
                Some(Dispatch::Static) => {
                    effect.callee().map(Method::owner).map(|class| (class, Phrase::CalledStatically))
                }
                Some(Dispatch::Virtual) => effect.receiver_class().map(|class| (class, Phrase::Called)),
                _ => None,
            });
        }
    }
    references
}
