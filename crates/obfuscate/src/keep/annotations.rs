//! Keeps the names that a library can read from the declarations that carry its annotations.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use semantic::{ClassId, ClassKind, FieldId, FileId, MethodId};
use syntax::{Field, Kind, Name, Node};

use super::context::KeepRuleContext;
use super::exposure::ExposedClasses;
use super::kept_names::Justification;
use super::tokens::{split_words, strip_accessor_prefix};
use crate::Reason;
use crate::flow::{
    Behavior, Exposure, FlowGraph, Location, Sink, SinkKind, TraceMode, Tracer, ValueKind,
    collect_type_classes,
};
use crate::references::AnnotationOrigin;
use crate::symbols::{Entity, get_last_segment};
use crate::syntax_queries::{find_enclosing_class, get_declared_names, get_parameter_names};
use crate::text::get_string_value;

/// One use of an annotation.
pub(super) struct AnnotationSite<'a> {
    pub file: FileId,
    pub annotation: Node<'a>,
    /// The qualified names that the annotation's type can have.
    pub type_names: &'a [Name],
    /// For the program's own annotation, the strongest behavior of its meta-annotations.
    pub behavior: Behavior,
    is_declared_in_program: bool,
    /// `None` for an annotation on a type use or inside another annotation.
    pub declaration: Option<Node<'a>>,
    /// The class that is annotated, or that contains the annotation.
    pub class: Option<ClassId>,
}

impl<'a> AnnotationSite<'a> {
    pub(super) fn simple_name(&self) -> &'static str {
        get_last_segment(self.type_names[0].as_str())
    }

    pub(super) fn has_name_prefix(&self, prefix: &str) -> bool {
        self.type_names.iter().any(|name| name.starts_with(prefix))
    }

    pub(super) fn is_on_type(&self) -> bool {
        self.declaration.is_some_and(|declaration| declaration.kind().is_type_declaration())
    }

    pub(super) fn find_method(&self, context: &KeepRuleContext) -> Option<MethodId> {
        let node = self.declaration?.id();
        context
            .program
            .get_method_ids(self.class?)
            .find(|&id| context.program.get_method(id).node == Some(node))
    }

    pub(super) fn find_fields(&self, context: &KeepRuleContext) -> Vec<FieldId> {
        let names = self.declaration.into_iter().flat_map(get_declared_names);
        names
            .filter_map(|name| {
                if let Entity::Field(field) = context.get_entity_at(self.file, name)? {
                    Some(field)
                } else {
                    None
                }
            })
            .collect()
    }

    /// The values of the string literals that are written in the annotation.
    pub(super) fn read_literals(&self) -> impl Iterator<Item = String> + use<'a> {
        self.annotation.descendants().filter_map(get_string_value)
    }
}

pub(super) fn collect_annotation_sites<'a>(context: &KeepRuleContext<'a>) -> Vec<AnnotationSite<'a>> {
    let program = context.program;
    let mut sites = Vec::new();
    let mut composed_sites = Vec::new();
    for (file, inputs) in context.files() {
        for used in &inputs.annotations {
            let annotation = program.get_tree(file).get_node(used.node);
            let behavior = match used.origin {
                AnnotationOrigin::Library(behavior) => behavior,
                AnnotationOrigin::Program(annotation_type) => {
                    composed_sites.push((sites.len(), annotation_type));
                    Behavior::Diagnostic
                }
            };
            let declaration = match annotation.parent() {
                Some(parent) if parent.kind() == Kind::Modifiers => parent.parent(),
                parent => parent.filter(|parent| parent.kind() == Kind::PackageDeclaration),
            };
            let class = find_enclosing_class(program, file, annotation);
            sites.push(AnnotationSite {
                file,
                annotation,
                type_names: &used.type_names,
                behavior,
                is_declared_in_program: matches!(used.origin, AnnotationOrigin::Program(_)),
                declaration,
                class,
            });
        }
    }
    let meta_annotations = sites
        .iter()
        .enumerate()
        .filter(|(_, site)| site.is_on_type())
        .filter_map(|(index, site)| Some((site.class?, index)));
    let meta_annotations: FxHashMap<_, _> = meta_annotations.into_group_map().into_iter().collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(index, annotation_type) in &composed_sites {
            let behaviors = meta_annotations
                .get(&annotation_type)
                .into_iter()
                .flatten()
                .map(|&meta| sites[meta].behavior);
            let behavior = behaviors.fold(sites[index].behavior, Behavior::max);
            has_changed |= std::mem::replace(&mut sites[index].behavior, behavior) != behavior;
        }
    }
    sites
}

/// Returns the annotations' arguments, which reach a library like those of a call.
pub(super) fn keep_annotated_names(
    context: &KeepRuleContext,
    graph: &FlowGraph,
    sites: &[AnnotationSite],
    exposed: &mut ExposedClasses,
) -> Vec<Sink> {
    let mut sinks = Vec::new();
    for site in sites {
        let exposure = site.behavior.to_exposure();
        if exposure.is_none() && !site.is_declared_in_program {
            continue;
        }
        if let Some(&value) = graph.file_uses(site.file).annotation_arguments.get(&site.annotation.id()) {
            let location = Location { file: site.file, node: site.annotation.id() };
            // An endpoint's strings are URL templates, which name at most its parameters.
            let kind = match exposure {
                _ if site.behavior == Behavior::Endpoint => SinkKind::Data,
                Some(exposure) => SinkKind::Library(exposure),
                // The program can hand its own annotation to a library, as a map of attributes.
                None => SinkKind::LibraryText(Exposure::empty()),
            };
            sinks.push(Sink { value, kind, location });
            // As in `@Cacheable(key = "#order.id")` or `@Before("args(order)")`.
            if let Some(method) = site.find_method(context) {
                let mut signature_classes = Vec::new();
                let declaration = context.program.get_method(method);
                declaration
                    .parameters
                    .iter()
                    .chain([&declaration.result])
                    .for_each(|ty| collect_type_classes(ty, &mut signature_classes));
                signature_classes
                    .into_iter()
                    .filter(|&class| context.program.get_class(class).is_input())
                    .for_each(|class| exposed.add_annotated_class(class));
                for origin in Tracer::new(graph, TraceMode::TextParts).find_origins(value) {
                    if let ValueKind::Literal(literal) = graph.kind(origin) {
                        let text = context.program.get_tree(literal.file).get_node(literal.node).text();
                        context.keep_parameters(method, Reason::Framework, |name| {
                            split_words(text).contains(&name.as_str())
                        });
                    }
                }
            }
        }
        if let Some(exposure) = exposure {
            keep_annotated_declaration(context, site, exposure, exposed);
        }
    }
    sinks
}

fn keep_annotated_declaration(
    context: &KeepRuleContext,
    site: &AnnotationSite,
    exposure: Exposure,
    exposed: &mut ExposedClasses,
) {
    let program = context.program;
    let Some(declaration) = site.declaration else { return };
    let justification = Justification::new(Reason::DataBinding, format!("@{}", site.simple_name()));
    let Some(class) = site.class.filter(|_| declaration.kind() != Kind::PackageDeclaration) else {
        if !exposure.is_empty() {
            context.keep_package(program.get_package(site.file), justification);
        }
        return;
    };
    exposed.add_annotated_class(class);
    if site.behavior == Behavior::ByType && program.get_class(class).kind != ClassKind::Annotation {
        return;
    }
    if site.is_on_type() {
        if !exposure.is_empty() || program.get_class(class).kind == ClassKind::Annotation {
            exposed.expose_class(class, exposure, justification);
        }
        let is_abstract = program.get_class(class).flags.has_any(semantic::Flags::ABSTRACT)
            || program.get_class(class).is_interface();
        if is_abstract && (site.behavior == Behavior::UNKNOWN_LIBRARY || site.behavior == Behavior::Endpoint)
        {
            exposed.expose_implemented_interface(class, justification);
        }
        return;
    }
    let property_exposure = if site.behavior == Behavior::Endpoint {
        Exposure::PROPERTIES
    } else {
        exposure & Exposure::PROPERTIES
    };
    // An endpoint is found by its annotation. Any other declaration can be bound by its name.
    if site.behavior > Behavior::ByType
        && (site.behavior != Behavior::Endpoint || declaration.kind() != Kind::MethodDeclaration)
    {
        let names =
            get_declared_names(declaration).filter(|_| declaration.kind() != Kind::ConstructorDeclaration);
        names.for_each(|name| context.keep_identifier(site.file, name, Reason::Framework));
    }
    let fields = site.find_fields(context);
    let method = site.find_method(context).or_else(|| find_parameter_owner(context, class, declaration));
    for &field in &fields {
        exposed.expose_field_value(field, property_exposure, justification);
    }
    if let Some(method) = method {
        exposed.expose_signature(method, property_exposure, justification);
    }
    if site.behavior >= Behavior::Endpoint {
        get_parameter_names(declaration)
            .for_each(|name| context.keep_identifier(site.file, name, Reason::Framework));
    }
    // An annotation on one property suggests that the others are bound by default.
    let is_property = !fields.is_empty()
        || method.map(|method| program.get_method(method)).is_some_and(|method| {
            method.is_constructor()
                || method.parameters.len() <= 1 && strip_accessor_prefix(&method.name).is_some()
        });
    if is_property && !exposure.is_empty() && program.get_class(class).kind != ClassKind::Annotation {
        exposed.expose_class(class, exposure & Exposure::PROPERTIES, justification);
    }
}

/// The method or constructor of `class` of which `parameter` is a parameter.
fn find_parameter_owner(context: &KeepRuleContext, class: ClassId, parameter: Node) -> Option<MethodId> {
    let owner = parameter.parent().filter(|list| list.field() == Some(Field::Parameters))?.parent()?.id();
    context.program.get_method_ids(class).find(|&id| context.program.get_method(id).node == Some(owner))
}
