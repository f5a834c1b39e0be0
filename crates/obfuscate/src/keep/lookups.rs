//! Keeps the declarations that reflection looks up by name.

use anyhow::Result;
use rustc_hash::FxHashSet;
use support::Monitor;

use super::context::KeepRuleContext;
use super::exposure::ExposedClasses;
use super::kept_names::Justification;
use super::reflection::{
    ReflectionAnalysis, find_class_candidates, keep_class_in_wildcard, keep_spelled_parts, matches_class_name,
};
use crate::Reason;
use crate::flow::{NameKind, StringPattern, TraceMode, Tracer, ValueKind};

pub(super) fn keep_looked_up_names(
    analysis: &mut ReflectionAnalysis,
    exposed: &mut ExposedClasses,
    monitor: &dyn Monitor,
) -> Result<()> {
    let (context, graph) = (analysis.context, analysis.graph);
    let mut searches = FxHashSet::default();
    let mut unknown_lookups = Vec::new();
    for lookup in graph.uses().flat_map(|uses| &uses.lookups) {
        monitor.check()?;
        let subjects = analysis.get_subjects(lookup.subject);
        if subjects.classes.is_empty() && !subjects.is_open {
            continue;
        }
        let location = context.format_location(lookup.location);
        let local_origins = analysis.evaluator.get_origins(lookup.name);
        let mut has_unknown_name = local_origins.is_none();
        // Among origins that are too many to be related, only a literal that spells a whole name counts.
        let origins = local_origins.unwrap_or_else(|| {
            let origins = Tracer::new(graph, TraceMode::TextCopies).find_origins(lookup.name);
            origins.into_iter().filter(|&origin| !matches!(graph.kind(origin), ValueKind::Text(_))).collect()
        });
        let mut is_paired = false;
        for &origin in origins.iter() {
            // A name that reflection returned finds the same declaration after renaming.
            if let Some(read) = analysis.get_name_read(origin).filter(|read| read.kind == lookup.kind) {
                analysis.pair_by_name(read.kind, [read.subject, lookup.subject]);
                is_paired = true;
                continue;
            }
            let reads = analysis.find_name_reads(origin).unwrap_or_default();
            let has_class_name = reads.iter().any(|read| read.kind == NameKind::SimpleName);
            let patterns = analysis.evaluator.evaluate(origin);
            // A class name within a longer literal is kept with the declaration that it selects.
            let is_selective = patterns.iter().all(StringPattern::is_selective);
            for read in reads.iter().filter(|_| lookup.kind != NameKind::Class) {
                if !(is_selective && read.kind == NameKind::SimpleName) {
                    analysis.keep_read_names(read, lookup.location, exposed);
                }
            }
            for pattern in patterns.iter() {
                if !pattern.is_selective() {
                    has_unknown_name |= lookup.kind != NameKind::Class || reads.is_empty();
                } else if searches.insert((
                    lookup.kind,
                    lookup.subject,
                    lookup.filter,
                    pattern.clone(),
                    has_class_name,
                )) {
                    let justification =
                        Justification::new(Reason::Reflection, format!("{pattern} at {location}"));
                    match lookup.kind {
                        NameKind::Class => keep_matching_classes(context, pattern, justification),
                        _ => analysis.keep_matching_members(
                            &subjects,
                            lookup.kind,
                            lookup.filter,
                            pattern,
                            has_class_name,
                            justification,
                        ),
                    }
                }
            }
        }
        if has_unknown_name {
            // A program that enumerates the names itself takes others only through an interface for the same purpose.
            if !is_paired {
                analysis.keep_all_names(
                    &subjects,
                    lookup.kind,
                    lookup.filter,
                    Justification::new(Reason::Reflection, &location),
                    exposed,
                );
            }
            unknown_lookups.extend(subjects.is_open.then_some(location));
        }
    }
    if let Some((first, others)) = unknown_lookups.split_first() {
        let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        monitor.notice(&format!(
            "reflection uses names that are known only at run time ({first}{others}): if they are this program's, add them to the names to keep"
        ));
    }
    Ok(())
}

fn keep_matching_classes(context: &KeepRuleContext, pattern: &StringPattern, justification: Justification) {
    // Class names are concatenated from whole words.
    if pattern.starts_inside_word() {
        return;
    }
    for id in find_class_candidates(context, pattern) {
        let class = context.program.get_class(id);
        if matches_class_name(pattern, &class.binary_name) {
            keep_spelled_parts(context, id, pattern, justification);
            if !pattern.contains_text(&class.simple_name) {
                keep_class_in_wildcard(context, pattern.get_computed_part(&class.binary_name), justification);
            }
        }
    }
}
