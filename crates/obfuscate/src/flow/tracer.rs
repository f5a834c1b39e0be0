//! Walks the flow graph backwards from a value to its origins.

use rustc_hash::FxHashSet;

use super::content::Content;
use super::graph::{Callee, FlowGraph};
use super::value::{ValueId, ValueKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TraceMode {
    /// Finds instances, class literals and classes that are loaded by name.
    Objects,
    /// Finds the literals and reflected names from which a string is computed.
    TextParts,
    /// Finds the literals, reflected names and text operations of which a string is a copy.
    TextCopies,
}

/// A walk that visits more values than this has entered a region where the analysis has merged
/// unrelated flows, such as a general-purpose container class.
const MAX_LOCAL_VALUES: usize = 1000;

/// Reports each origin once over all calls of [`Tracer::find_origins`], so tracing many values takes
/// time linear in the size of the graph.
pub(crate) struct Tracer<'a> {
    graph: &'a FlowGraph,
    mode: TraceMode,
    visited: FxHashSet<(ValueId, Callee)>,
}

impl<'a> Tracer<'a> {
    pub(crate) fn new(graph: &'a FlowGraph, mode: TraceMode) -> Self {
        Self { graph, mode, visited: FxHashSet::default() }
    }

    /// The origins of `start` that no earlier call returned. They include [`ValueId::UNKNOWN`] if part
    /// of the value comes from outside the program.
    pub(crate) fn find_origins(&mut self, start: ValueId) -> Vec<ValueId> {
        self.walk(start, usize::MAX).expect("a walk without a limit completes")
    }

    /// The origins of `start`, or `None` if they are too many to examine for each use separately.
    pub(crate) fn find_local_origins(
        graph: &'a FlowGraph,
        mode: TraceMode,
        start: ValueId,
    ) -> Option<Vec<ValueId>> {
        Self::new(graph, mode).walk(start, MAX_LOCAL_VALUES)
    }

    fn walk(&mut self, start: ValueId, max_visited: usize) -> Option<Vec<ValueId>> {
        let graph = self.graph;
        let content = if self.mode == TraceMode::Objects { Content::OBJECTS } else { Content::TEXT };
        let (mut origins, mut pending) = (Vec::new(), vec![(start, None)]);
        while let Some((id, callee)) = pending.pop() {
            if !graph.content(id).contains(content) {
                continue;
            }
            let (is_origin, has_more_origins) = match graph.kind(id) {
                ValueKind::Unknown
                | ValueKind::Literal(_)
                | ValueKind::ReflectedName { .. }
                | ValueKind::ClassLiteral(_)
                | ValueKind::ClassByName => (true, false),
                ValueKind::Text(_) => (self.mode == TraceMode::TextCopies, self.mode == TraceMode::TextParts),
                ValueKind::Instance(_) => (self.mode == TraceMode::Objects, true),
                ValueKind::Parameter { result } => (false, callee != Some(result)),
                ValueKind::Argument { parameter } => (false, graph.is_returned(parameter)),
                _ => (false, true),
            };
            if !self.visited.insert((id, if is_origin { None } else { callee })) {
                continue;
            }
            if is_origin {
                origins.push(id);
            }
            if has_more_origins {
                let sources = graph.sources(id).iter();
                if self.visited.len() + sources.len() > max_visited {
                    return None;
                }
                pending.extend(sources.map(|&source| (source, graph.get_next_callee(id, source, callee))));
            }
        }
        Some(origins)
    }
}
