//! Lombok derives the names of members from those of fields and classes.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use semantic::{ClassId, FileId, Flags, Generated, Origin};
use syntax::{Kind, Node};

use super::annotations::AnnotationSite;
use super::context::KeepRuleContext;
use super::tokens::spell_property;
use crate::names::set_initial_case;
use crate::references::NameBinding;
use crate::symbols::Entity;
use crate::syntax_queries::{get_declared_names, get_parameter_names};
use crate::{Document, Reason};

/// The annotations that derive members from the names of fields.
const DERIVING_ANNOTATIONS: [&str; 9] =
    ["Getter", "Setter", "Data", "Value", "Builder", "SuperBuilder", "With", "Wither", "FieldNameConstants"];

#[rustfmt::skip]
const OTHER_TYPES: [&str; 13] = [
    "AccessLevel", "AllArgsConstructor", "Cleanup", "EqualsAndHashCode", "Generated", "Locked", "NoArgsConstructor",
    "NonNull", "RequiredArgsConstructor", "Singular", "SneakyThrows", "Synchronized", "ToString",
];

pub(super) fn is_lombok_type(package: &str, name: &str) -> bool {
    package == "lombok" && (DERIVING_ANNOTATIONS.contains(&name) || OTHER_TYPES.contains(&name))
}

/// The settings that change derived names, from every `lombok.config` and annotation. A setting is
/// applied to the whole program, which can only keep more names.
#[derive(Default)]
struct NamingSettings {
    field_prefixes: Vec<String>,
    /// The names of nested classes that Lombok completes, with `*` for the outer class's name.
    nested_class_names: Vec<String>,
}

impl NamingSettings {
    fn read(sites: &[&AnnotationSite], documents: &[Document]) -> Self {
        let mut settings = Self {
            nested_class_names: vec!["*Builder".into(), "*BuilderImpl".into(), "Fields".into()],
            ..Self::default()
        };
        let configurations =
            documents.iter().filter(|document| document.path.rsplit('/').next() == Some("lombok.config"));
        for (key, value) in
            configurations.flat_map(|document| document.text.lines()).filter_map(|line| line.split_once('='))
        {
            let values = match key
                .trim_end_matches('+')
                .trim_start_matches('\u{feff}')
                .trim()
                .to_ascii_lowercase()
                .as_str()
            {
                "lombok.accessors.prefix" => &mut settings.field_prefixes,
                "lombok.builder.classname" | "lombok.fieldnameconstants.innertypename" => {
                    &mut settings.nested_class_names
                }
                _ => continue,
            };
            values.push(value.trim().to_owned());
        }
        for site in sites {
            match site.simple_name() {
                "Accessors" => settings.field_prefixes.extend(site.read_literals()),
                "Builder" | "FieldNameConstants" => settings.nested_class_names.extend(site.read_literals()),
                _ => {}
            }
        }
        for values in [&mut settings.field_prefixes, &mut settings.nested_class_names] {
            values.sort_unstable();
            values.dedup();
        }
        settings
    }

    /// The names of the accessors that Lombok can derive from `field`.
    fn derive_accessor_names(&self, field: &str) -> Vec<String> {
        let unprefixed = self.field_prefixes.iter().filter_map(|prefix| field.strip_prefix(prefix.as_str()));
        let names = unprefixed.map(|name| set_initial_case(name, false)).chain([field.to_owned()]);
        let properties = names.flat_map(|name| {
            let flag = name
                .strip_prefix("is")
                .filter(|rest| rest.starts_with(char::is_uppercase))
                .map(str::to_owned);
            flag.into_iter().chain([name])
        });
        properties
            .flat_map(|property| {
                // With `lombok.accessors.capitalization = beanspec`, `xIndex` has the getter `getxIndex`.
                let others = [
                    format!("with{}", set_initial_case(&property, true)),
                    format!("get{property}"),
                    format!("set{property}"),
                ];
                spell_property(&property).into_iter().chain(others)
            })
            .collect()
    }
}

pub(super) fn keep_lombok_names(context: &KeepRuleContext, sites: &[AnnotationSite], documents: &[Document]) {
    let sites = sites.iter().filter(|site| site.has_name_prefix("lombok.")).collect_vec();
    let settings = NamingSettings::read(&sites, documents);
    for site in sites {
        if let Some((class, declaration)) = site.class.zip(site.declaration) {
            keep_names_read_by_annotation(context, site, class, declaration);
            keep_derivation_sources(context, &settings, site, class, declaration);
        }
    }
    keep_generated_members(context);
}

fn keep_names_read_by_annotation(
    context: &KeepRuleContext,
    site: &AnnotationSite,
    class: ClassId,
    declaration: Node,
) {
    let program = context.program;
    // As in `@ToString(exclude = "secret")` or `@Synchronized("lock")`.
    for name in site.read_literals() {
        context
            .get_subtypes(class)
            .iter()
            .for_each(|&subtype| context.keep_members_named(subtype, &name, Reason::Lombok));
    }
    match site.simple_name() {
        "Cleanup" => {
            for name in site.read_literals().chain(["close".to_owned()]) {
                context.find_named(&name).for_each(|(symbol, _)| context.keep(symbol, Reason::Lombok));
            }
        }
        "Data" | "Value" | "EqualsAndHashCode" => {
            context.keep_members_named(class, "canEqual", Reason::Lombok);
        }
        "Delegate" => keep_delegated_methods(context, site.file, class, declaration),
        _ => {}
    }
    // Lombok skips fields whose names start with `$`.
    for field in program.get_field_ids(class).filter(|&field| program.get_field(field).name.starts_with('$'))
    {
        context.keep_field(field, Reason::Lombok);
    }
}

/// Keeps the fields from which Lombok derives names, and the written members that have those names.
fn keep_derivation_sources(
    context: &KeepRuleContext,
    settings: &NamingSettings,
    site: &AnnotationSite,
    class: ClassId,
    declaration: Node,
) {
    let (program, annotation) = (context.program, site.simple_name());
    let calls_getters = matches!(annotation, "EqualsAndHashCode" | "ToString");
    if !calls_getters && !DERIVING_ANNOTATIONS.contains(&annotation) {
        return;
    }
    let class_fields = program
        .get_fields(class)
        .iter()
        .filter(|field| site.is_on_type() && !field.flags.has_any(Flags::STATIC));
    let annotated_names =
        get_declared_names(declaration).filter(|_| declaration.kind() == Kind::FieldDeclaration);
    let written_names = annotated_names.chain(get_parameter_names(declaration)).map(Node::word);
    for field in class_fields.map(|field| field.name).chain(written_names) {
        let accessors = settings.derive_accessor_names(&field);
        // These read a field through its getter if one is written, and directly otherwise.
        if calls_getters
            && !program
                .get_methods(class)
                .iter()
                .any(|method| accessors.iter().contains(&method.name.to_string()))
        {
            continue;
        }
        for (&subtype, name) in context.get_subtypes(class).iter().cartesian_product(&accessors) {
            context.keep_members_named(subtype, name, Reason::Lombok);
        }
    }
    if annotation.ends_with("Builder") {
        get_parameter_names(declaration)
            .for_each(|name| context.keep_identifier(site.file, name, Reason::Lombok));
        ["builder", "toBuilder"]
            .iter()
            .for_each(|name| context.keep_members_named(class, name, Reason::Lombok));
    }
    if annotation.ends_with("Builder") || annotation == "FieldNameConstants" {
        keep_completed_classes(context, settings, site.file, class);
    }
}

/// Lombok completes a nested class that is partly written, if it has the expected name.
fn keep_completed_classes(
    context: &KeepRuleContext,
    settings: &NamingSettings,
    file: FileId,
    outer: ClassId,
) {
    let program = context.program;
    for &id in program.get_file_classes(file) {
        let class = program.get_class(id);
        if class.outer != Some(outer) || class.source().is_none() {
            continue;
        }
        for pattern in settings
            .nested_class_names
            .iter()
            .filter(|pattern| crate::flow::StringPattern::from_glob(pattern).matches(&class.simple_name))
        {
            if pattern.contains('*') {
                context.keep_simple_name(outer, Reason::Lombok);
            }
            context.keep_simple_name(id, Reason::Lombok);
            program.get_field_ids(id).for_each(|field| context.keep_field(field, Reason::Lombok));
            program.get_method_ids(id).for_each(|method| context.keep_method(method, Reason::Lombok));
        }
    }
}

/// The generated forwarding methods can implement an interface that the delegate does not.
fn keep_delegated_methods(context: &KeepRuleContext, file: FileId, class: ClassId, declaration: Node) {
    let program = context.program;
    let delegates = declaration.descendants().filter_map(|node| match context.get_entity_at(file, node)? {
        Entity::Class(delegate) => Some(delegate),
        _ => None,
    });
    for owner in delegates.chain([class]).flat_map(|class| context.get_input_ancestors(class)) {
        for method in program
            .get_method_ids(owner)
            .filter(|&method| program.get_method(method).flags.has_any(Flags::PUBLIC))
        {
            context.keep_method(method, Reason::Lombok);
        }
    }
}

/// Generated members have no declaration to rename, and a builder class is named after its outer class.
fn keep_generated_members(context: &KeepRuleContext) {
    let program = context.program;
    let mut builders = FxHashSet::default();
    for id in context.classes() {
        if matches!(program.get_class(id).origin, Origin::LombokBuilder { .. }) {
            context.keep_simple_name(id, Reason::Lombok);
            builders.extend(context.symbols.get_class(id));
        }
        for field in program.get_field_ids(id).filter(|&field| program.get_field(field).node.is_none()) {
            context.keep_field(field, Reason::Lombok);
        }
        for method in program.get_method_ids(id) {
            if !matches!(program.get_method(method).generated, None | Some(Generated::Accessor(_))) {
                context.keep_method(method, Reason::Lombok);
            }
        }
    }
    if builders.is_empty() {
        return;
    }
    for &(_, reference) in context.file_references.iter().flat_map(|references| &references.bindings) {
        if let NameBinding::Symbol(symbol) = reference
            && builders.contains(&symbol)
            && let Entity::Class(builder) = context.symbols.get_entity(symbol)
        {
            let built = program.get_class(builder).simple_name.as_str().trim_end_matches("Builder");
            context
                .find_classes_named(built)
                .for_each(|class| context.keep_simple_name(class, Reason::Lombok));
        }
    }
}
