//! Keeps the names in the objects, classes and strings that leave the program.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use semantic::Type;

use super::context::KeepRuleContext;
use super::exposure::ExposedClasses;
use super::kept_names::Justification;
use super::mentions::{Mentions, TextKind};
use super::reflection::{ReadFilter, ReflectionAnalysis};
use crate::Reason;
use crate::flow::{
    Behavior, ComparisonOperator, Exposure, Location, NameKind, Sink, SinkKind, TraceMode, Tracer, ValueKind,
};

pub(super) fn keep_names_passed_to_libraries(
    analysis: &mut ReflectionAnalysis,
    annotation_sinks: &[Sink],
    exposed: &mut ExposedClasses,
    mentions: &mut Mentions,
) {
    let (context, graph) = (analysis.context, analysis.graph);
    let mut text_tracers = FxHashMap::default();
    let mut used_literals = FxHashSet::default();
    let call_sinks = graph.uses().flat_map(|uses| &uses.sinks).map(|sink| (sink, TextKind::Argument));
    for (sink, text_kind) in
        annotation_sinks.iter().map(|sink| (sink, TextKind::Expression)).chain(call_sinks)
    {
        let justify = || Justification::new(Reason::DataBinding, context.format_location(sink.location));
        let exposure = match sink.kind {
            // The names of fields are the format of the output. Other names are only reported by it.
            SinkKind::Output => {
                analysis.keep_names_in(sink.value, ReadFilter::Fields, sink.location, exposed);
                continue;
            }
            SinkKind::Data => {
                analysis.keep_used_names(sink.value, sink.location, exposed);
                None
            }
            SinkKind::LibraryText(exposure) => Some(exposure),
            SinkKind::Library(exposure) => {
                exposed.expose_value(sink.value, exposure, justify);
                Some(exposure)
            }
        };
        let tracer = text_tracers.entry(exposure).or_insert_with(|| Tracer::new(graph, TraceMode::TextParts));
        for origin in tracer.find_origins(sink.value) {
            if let ValueKind::Literal(location) = graph.kind(origin) {
                used_literals.insert(location);
                read_literal(
                    analysis,
                    location,
                    if exposure.is_some() { text_kind } else { TextKind::Data },
                    mentions,
                );
            } else if let Some((read, exposure)) = analysis.get_name_read(origin).zip(exposure) {
                analysis.keep_read_names(read, sink.location, exposed);
                // The library can load the class by this name.
                if let (NameKind::Class, Some(subject)) = (read.kind, read.subject) {
                    exposed.expose_value(subject, exposure, justify);
                }
            }
        }
    }
    read_unused_literals(analysis, &used_literals, mentions);
}

fn read_literal(analysis: &ReflectionAnalysis, location: Location, kind: TextKind, mentions: &mut Mentions) {
    let context = analysis.context;
    if let Some(text) = analysis.evaluator.read_literal(location) {
        let justify = || Justification::new(Reason::Literal, context.format_location(location));
        let has_evaluated_part = text.contains(['(', '*']) || text.contains("#{") || text.contains("${");
        let kind = match kind {
            TextKind::Argument if has_evaluated_part => TextKind::Expression,
            // The segments of a URL name no declaration.
            _ if !has_evaluated_part
                && !text.contains(' ')
                && (text.starts_with('/') || text.contains("://")) =>
            {
                TextKind::Data
            }
            _ => kind,
        };
        mentions.read_text(&text, kind, &justify);
        mentions.read_relative_path(context.program.get_package(location.file), &text, &justify);
    }
}

/// A qualified name that reaches no library can still be a constant for the program's clients. It is
/// left alone only within a message, or where it filters other text, such as a stack trace.
fn read_unused_literals(
    analysis: &ReflectionAnalysis,
    used_literals: &FxHashSet<Location>,
    mentions: &mut Mentions,
) {
    let (context, graph) = (analysis.context, analysis.graph);
    let mut tracer = Tracer::new(graph, TraceMode::TextCopies);
    let searches = graph.uses().flat_map(|uses| &uses.comparisons).filter(|comparison| {
        matches!(comparison.operator, ComparisonOperator::StartsWith | ComparisonOperator::Contains)
    });
    let filters: FxHashSet<_> =
        searches
            .flat_map(|search| tracer.find_origins(search.right))
            .filter_map(|origin| {
                if let ValueKind::Literal(location) = graph.kind(origin) { Some(location) } else { None }
            })
            .collect();
    for (file, inputs) in context.files() {
        for &node in &inputs.qualified_literals {
            let location = Location { file, node };
            let is_message = context.program.get_tree(file).get_node(node).text().contains(' ');
            if !is_message && !filters.contains(&location) && !used_literals.contains(&location) {
                read_literal(analysis, location, TextKind::Data, mentions);
            }
        }
    }
}

/// A library has access to the subclasses of its types, and to their type arguments.
pub(super) fn expose_library_subclasses(context: &KeepRuleContext, exposed: &mut ExposedClasses) {
    let program = context.program;
    for id in context.classes() {
        let class = program.get_class(id);
        let Some((file, _)) = class.source() else { continue };
        let imports = &context.file_references[file.index()].keep_inputs.imports;
        let is_external = |ty: &&Type| !ty.class().is_some_and(|class| program.get_class(class).is_input());
        for (index, supertype) in
            program.get_supertypes(id).iter().enumerate().filter(|(_, ty)| is_external(ty)).collect_vec()
        {
            let behavior = imports.get_type_behavior(program, supertype);
            let Some(exposure) = behavior.to_exposure() else { continue };
            let justification =
                Justification::new(Reason::DataBinding, program.format_erased_name(supertype));
            for argument in supertype.arguments() {
                exposed.expose_type(argument, None, exposure, justification);
            }
            if class.is_interface() && behavior == Behavior::UNKNOWN_LIBRARY {
                exposed.expose_implemented_interface(id, justification);
            }
            // A superclass can reflect on `this`. An interface cannot.
            let is_superclass = index == 0 && !class.simple_name.is_empty();
            let own_exposure =
                if is_superclass { exposure & Exposure::PUBLIC_MEMBERS } else { Exposure::empty() };
            if own_exposure.is_empty() {
                exposed.add_annotated_class(id);
            } else {
                exposed.expose_class(id, own_exposure, justification);
            }
        }
    }
}
