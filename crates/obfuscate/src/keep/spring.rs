//! A dependency-injection container names each bean after its class or its factory method.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use semantic::{ClassId, ClassKind, Type};
use syntax::Kind;

use super::annotations::AnnotationSite;
use super::context::KeepRuleContext;
use super::exposure::ExposedClasses;
use super::mentions::Mentions;
use super::tokens::{normalize_word, split_words};
use crate::Reason;
use crate::flow::{Exposure, collect_type_classes};
use crate::syntax_queries::{get_declared_names, has_annotation};
use crate::text::get_string_value;

/// The methods through which a program receives the names of beans.
const BEAN_NAME_QUERIES: [&str; 6] = [
    "getBeansOfType",
    "getBeansWithAnnotation",
    "getBeanNamesForType",
    "getBeanDefinitionNames",
    "beansOfTypeIncludingAncestors",
    "setBeanName",
];

pub(super) fn keep_bean_names(
    context: &KeepRuleContext,
    sites: &[AnnotationSite],
    mentions: &Mentions,
    exposed: &mut ExposedClasses,
) {
    let program = context.program;
    // The annotations of tests and of known data-binding libraries do not declare beans.
    let container_sites = sites.iter().filter(|site| {
        site.behavior.to_exposure().is_some_and(|exposure| exposure.is_empty() || exposure.is_all())
            && !["org.junit.", "org.testng.", "org.springframework.test."]
                .iter()
                .any(|prefix| site.has_name_prefix(prefix))
    });
    let container_sites = container_sites.collect_vec();
    let uses_container =
        context.files().flat_map(|(_, inputs)| &inputs.annotations).flat_map(|used| &used.type_names).any(
            |name| {
                [
                    "org.springframework.",
                    "javax.inject.",
                    "jakarta.inject.",
                    "javax.enterprise.",
                    "jakarta.enterprise.",
                ]
                .iter()
                .any(|prefix| name.starts_with(prefix))
            },
        );
    if !uses_container {
        return;
    }
    let components = container_sites.iter().filter(|site| site.is_on_type()).filter_map(|site| site.class);
    let components = components
        .filter(|&class| program.get_class(class).kind != ClassKind::Annotation)
        .unique()
        .collect_vec();
    let mut explicit_names = FxHashSet::default();
    for site in &container_sites {
        if let Some(factory) = site.find_method(context).filter(|_| site.simple_name() == "Bean") {
            explicit_names.insert(program.get_method(factory).name.to_string());
            explicit_names.extend(site.read_literals());
            // The container infers these as destroy methods.
            let product = program
                .get_method(factory)
                .result
                .class()
                .filter(|&class| program.get_class(class).is_input());
            for (&class, name) in product
                .into_iter()
                .flat_map(|class| context.get_subtypes(class))
                .cartesian_product(["close", "shutdown"])
            {
                context.keep_members_named(class, name, Reason::Framework);
            }
            match product {
                Some(class) => exposed.add_annotated_class(class),
                None => exposed.expose_result(factory, Exposure::empty(), Reason::Framework.into()),
            }
        } else if site.is_on_type() {
            explicit_names.extend(site.read_literals());
        }
    }
    let injected_classes = container_sites.iter().filter_map(|site| site.class).unique().collect_vec();
    let variable_names =
        keep_selecting_variables(context, &injected_classes, &components, &explicit_names, mentions);
    let literal_words: FxHashSet<String> =
        (program.file_ids().flat_map(|file| program.get_tree(file).nodes()).filter_map(get_string_value))
            .filter(|text| !text.contains(' '))
            .flat_map(|text| split_words(&text).map(normalize_word).collect_vec())
            .collect();
    let collected_types = find_collected_types(context, &injected_classes);
    let are_names_queried = context.has_identifier(&BEAN_NAME_QUERIES);
    for &component in &components {
        let name = normalize_word(&program.get_class(component).simple_name);
        // A collection of beans is keyed or ordered by their names.
        if program.get_ancestors(component).iter().any(|ancestor| collected_types.contains(ancestor)) {
            context.keep_qualified_name(component, Reason::Framework);
        } else if are_names_queried
            || mentions.has_word(&name)
            || literal_words.contains(&name)
            || variable_names.contains(&name)
        {
            program
                .get_enclosing_classes(component)
                .for_each(|class| context.keep_simple_name(class, Reason::Framework));
        }
    }
}

/// Where several beans have the type of a field or a parameter, its name selects one. Keeps such
/// variables, and returns their normalized names.
fn keep_selecting_variables(
    context: &KeepRuleContext,
    injected_classes: &[ClassId],
    components: &[ClassId],
    explicit_names: &FxHashSet<String>,
    mentions: &Mentions,
) -> FxHashSet<String> {
    let program = context.program;
    let component_counts = components.iter().flat_map(|&class| program.get_ancestors(class)).counts();
    let has_competitor = |&&class: &&ClassId| {
        let mut types =
            program.get_ancestors(class).iter().filter(|&&ty| program.get_class(ty).simple_name != "Object");
        !program.get_missing_ancestors(class).is_empty() || types.any(|ty| component_counts[ty] > 1)
    };
    let competing_names: FxHashSet<_> = components
        .iter()
        .filter(has_competitor)
        .map(|&class| normalize_word(&program.get_class(class).simple_name))
        .collect();
    let mut variable_names = FxHashSet::default();
    for (file, class) in injected_classes.iter().filter_map(|&class| program.get_class(class).source()) {
        for variable in program
            .get_tree(file)
            .get_node(class)
            .descendants()
            .filter(|node| matches!(node.kind(), Kind::FieldDeclaration | Kind::FormalParameter))
        {
            let owner = if variable.kind() == Kind::FieldDeclaration {
                Some(variable)
            } else {
                variable.ancestors().nth(1)
            };
            let is_injected = owner.is_some_and(|owner| {
                ["Autowired", "Inject", "Bean"].iter().any(|name| has_annotation(owner, name))
            });
            for name in get_declared_names(variable) {
                let normalized = normalize_word(&name.word());
                if competing_names.contains(&normalized)
                    || explicit_names.contains(name.word().as_str())
                    || is_injected && mentions.has_word(&normalized)
                {
                    context.keep_identifier(file, name, Reason::Framework);
                    variable_names.extend(competing_names.get(&normalized).cloned());
                }
            }
        }
    }
    variable_names
}

/// The element types of the maps, collections and arrays that can be injected.
fn find_collected_types(context: &KeepRuleContext, injected_classes: &[ClassId]) -> FxHashSet<ClassId> {
    let program = context.program;
    let mut classes = Vec::new();
    for &class in injected_classes {
        let fields = program.get_fields(class).iter().map(|field| &field.ty);
        for ty in fields.chain(program.get_methods(class).iter().flat_map(|method| &method.parameters)) {
            if matches!(ty, Type::Array(_))
                || ty.class().is_some_and(|class| program.get_class(class).package == "java.util")
            {
                collect_type_classes(ty, &mut classes);
            }
        }
    }
    let is_bean_type = |&class: &ClassId| {
        !class.is_jdk()
            || program.get_class(class).is_interface() && program.get_class(class).package != "java.util"
    };
    classes.into_iter().filter(is_bean_type).collect()
}
