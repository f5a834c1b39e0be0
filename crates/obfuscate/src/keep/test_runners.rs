//! Test runners find some classes and methods by name, and pass values from one method to another.

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use semantic::{ClassId, ClassKind, Flags, Nesting};
use syntax::{Field, Kind};

use super::annotations::AnnotationSite;
use super::context::KeepRuleContext;
use super::mentions::Mentions;
use crate::flow::{StringPattern, ValueId, ValueLayout};
use crate::symbols::{Symbol, get_last_segment};
use crate::{Reason, Role};

/// The default patterns of Maven's Surefire and Failsafe.
const TEST_CLASS_GLOBS: [&str; 7] = ["Test*", "IT*", "*Test", "*Tests", "*TestCase", "*IT", "*ITCase"];

fn is_test_annotation(site: &AnnotationSite) -> bool {
    ["org.junit.", "org.testng.", "net.jqwik."].iter().any(|prefix| site.has_name_prefix(prefix))
}

pub(super) fn keep_test_names(context: &KeepRuleContext, sites: &[AnnotationSite], mentions: &Mentions) {
    let program = context.program;
    let mut annotated_classes = FxHashSet::default();
    for site in sites.iter().filter(|site| is_test_annotation(site)) {
        if let Some(class) =
            site.class.filter(|&class| program.get_class(class).kind != ClassKind::Annotation)
        {
            annotated_classes.extend(program.get_enclosing_classes(class));
            keep_names_read_by_annotation(context, site, class);
        }
    }
    let globs = TEST_CLASS_GLOBS.map(StringPattern::from_glob);
    let keep_affixes = |symbol: Option<Symbol>, glob: &StringPattern| {
        symbol.into_iter().for_each(|symbol| context.keep_matching(symbol, glob, Reason::Test));
    };
    for id in context.classes() {
        let class = program.get_class(id);
        let Some((file, _)) = class.source() else { continue };
        let class_globs = globs
            .iter()
            .filter(|glob| class.nesting == Nesting::TopLevel && glob.matches(&class.simple_name))
            .collect_vec();
        let is_annotated =
            || context.get_input_ancestors(id).any(|ancestor| annotated_classes.contains(&ancestor));
        let is_test_case = context.has_ancestor(id, |name| get_last_segment(name) == "TestCase");
        let is_in_tests =
            !class_globs.is_empty() && is_in_test_directory(&program.files()[file.index()].path);
        let suites = program.find_declared_methods(id, "suite".into()).filter(|&suite| {
            let suite = program.get_method(suite);
            suite.flags.has_any(Flags::STATIC)
                && get_last_segment(&program.format_erased_name(&suite.result)).starts_with("Test")
        });
        let suites = suites.collect_vec();
        suites.iter().for_each(|&suite| context.keep_method(suite, Reason::Test));
        if !class_globs.is_empty() && (is_test_case || !suites.is_empty() || is_in_tests || is_annotated()) {
            class_globs.iter().for_each(|glob| keep_affixes(context.symbols.get_class(id), glob));
        }
        // Surefire runs a class without any framework by JUnit 3's conventions.
        if is_test_case || is_in_tests && !is_annotated() {
            for method in context.get_input_ancestors(id).flat_map(|owner| program.get_method_ids(owner)) {
                let semantic::Method { name, parameters, .. } = program.get_method(method);
                // A suite can name a test, as in `new CartTest("testTotal")`.
                if parameters.is_empty() && name.starts_with("test") && !mentions.has_word(name) {
                    keep_affixes(context.symbols.get_method(method), &StringPattern::from_glob("test*"));
                } else if parameters.is_empty()
                    && (is_test_case && mentions.has_word(name)
                        || name.starts_with("test")
                        || !is_test_case && matches!(name.as_str(), "setUp" | "tearDown"))
                {
                    context.keep_method(method, Reason::Test);
                }
            }
        }
    }
    // AssertJ then compares objects of different classes field by field.
    if context.has_identifier(&["usingRecursiveComparison", "isEqualToComparingFieldByField"]) {
        context.kept_names_mut().roles_paired_by_name.push(Role::Field);
    }
}

fn keep_names_read_by_annotation(context: &KeepRuleContext, site: &AnnotationSite, class: ClassId) {
    let has_argument = || {
        site.annotation.find_child(Field::Arguments).is_some_and(|arguments| {
            arguments
                .children()
                .any(|argument| argument.kind() != Kind::StringLiteral || argument.text() != "\"\"")
        })
    };
    let sorts_by_name = || {
        ["NAME_ASCENDING", "MethodName", "DisplayName", "Alphanumeric"]
            .iter()
            .any(|order| site.annotation.text().contains(order))
    };
    match (site.simple_name(), site.declaration.and_then(|declaration| declaration.find_child(Field::Name))) {
        // Without an argument, these refer to the member that is named like the test.
        ("MethodSource" | "FieldSource", Some(name)) if !has_argument() => {
            context.keep_members_named(class, &name.word(), Reason::Test);
        }
        ("FixMethodOrder" | "TestMethodOrder", _) if sorts_by_name() => {
            for owner in
                context.get_subtypes(class).iter().flat_map(|&subtype| context.get_input_ancestors(subtype))
            {
                context
                    .program
                    .get_method_ids(owner)
                    .for_each(|method| context.keep_method(method, Reason::Test));
            }
        }
        _ => {}
    }
}

/// The flow edges from the providers of a parameterized test to the parameters and fields that receive their values.
pub(super) fn link_test_arguments(
    context: &KeepRuleContext,
    layout: &ValueLayout,
    sites: &[AnnotationSite],
) -> Vec<(ValueId, ValueId)> {
    let program = context.program;
    let is_parameterized = |site: &&AnnotationSite| {
        is_test_annotation(site)
            && matches!(site.simple_name(), "MethodSource" | "Parameters" | "DataProvider" | "DataPoints")
    };
    let mut edges = Vec::new();
    for class in sites.iter().filter(is_parameterized).filter_map(|site| site.class).unique() {
        let class_sites =
            sites.iter().filter(|site| site.class == Some(class) && is_test_annotation(site)).collect_vec();
        let annotated_methods = class_sites.iter().filter_map(|site| site.find_method(context)).collect_vec();
        let is_called_by_runner = |&id: &semantic::MethodId| {
            annotated_methods.contains(&id) || program.get_method(id).is_constructor()
        };
        let providers = program.get_method_ids(class).filter(|id| {
            let method = program.get_method(*id);
            method.parameters.is_empty()
                && (method.flags.has_any(Flags::STATIC) || annotated_methods.contains(id))
        });
        let parameters = program
            .get_method_ids(class)
            .filter(is_called_by_runner)
            .flat_map(|method| layout.get_parameters(method));
        let fields = class_sites
            .iter()
            .flat_map(|site| site.find_fields(context))
            .filter_map(|field| layout.get_field(field));
        edges.extend(
            parameters
                .chain(fields)
                .cartesian_product(providers.filter_map(|method| layout.get_result(method)).collect_vec()),
        );
    }
    edges
}

fn is_in_test_directory(path: &Path) -> bool {
    path.iter().tuple_windows().any(|(source_set, language)| source_set == "test" && language == "java")
}
