//! Computes the strings that a value can be, as patterns.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use semantic::{ClassId, Program};

use super::graph::FlowGraph;
use super::string_pattern::{StringPattern, concatenate_patterns};
use super::tracer::{TraceMode, Tracer};
use super::value::{Location, TextOperation, ValueId, ValueKind};
use crate::text::get_string_value;

pub(crate) struct StringEvaluator<'a> {
    program: &'a Program,
    graph: &'a FlowGraph,
    origins: FxHashMap<ValueId, Option<Rc<[ValueId]>>>,
    /// A text operation's entry is the unknown pattern while it is being evaluated, which ends cycles.
    patterns: FxHashMap<ValueId, Rc<[StringPattern]>>,
}

impl<'a> StringEvaluator<'a> {
    pub(crate) fn new(program: &'a Program, graph: &'a FlowGraph) -> Self {
        Self { program, graph, origins: FxHashMap::default(), patterns: FxHashMap::default() }
    }

    /// The origins of `value` in [`TraceMode::TextCopies`], or `None` as for [`Tracer::find_local_origins`].
    pub(crate) fn get_origins(&mut self, value: ValueId) -> Option<Rc<[ValueId]>> {
        let find_origins =
            || Tracer::find_local_origins(self.graph, TraceMode::TextCopies, value).map(Rc::from);
        self.origins.entry(value).or_insert_with(find_origins).clone()
    }

    /// Never empty. A reflected name is a wildcard.
    pub(crate) fn evaluate(&mut self, value: ValueId) -> Rc<[StringPattern]> {
        if let Some(patterns) = self.patterns.get(&value) {
            return Rc::clone(patterns);
        }
        let mut patterns = match self.graph.kind(value) {
            ValueKind::Unknown | ValueKind::ReflectedName { .. } => Vec::new(),
            ValueKind::Literal(location) => {
                self.read_literal(location).into_iter().map(StringPattern::from_literal).collect()
            }
            ValueKind::Text(operation) => {
                self.patterns.insert(value, [StringPattern::unknown()].into());
                syntax::ensure_stack(|| self.apply_operation(operation, self.graph.sources(value)))
            }
            _ => self
                .get_origins(value)
                .unwrap_or_default()
                .iter()
                .flat_map(|&origin| self.evaluate(origin).to_vec())
                .unique()
                .collect(),
        };
        if patterns.is_empty() {
            patterns.push(StringPattern::unknown());
        }
        let patterns = Rc::from(patterns);
        self.patterns.insert(value, Rc::clone(&patterns));
        patterns
    }

    pub(crate) fn read_literal(&self, location: Location) -> Option<String> {
        let literal = self.program.get_tree(location.file).get_node(location.node);
        match literal.kind() {
            syntax::Kind::CharacterLiteral => Some(literal.text().trim_matches('\'').to_owned()),
            _ => get_string_value(literal),
        }
    }

    /// The classes that a [`ValueKind::ClassByName`] value can load, and whether it can load others.
    pub(crate) fn find_loaded_classes(&mut self, value: ValueId) -> (Vec<ClassId>, bool) {
        let patterns = self.evaluate(self.graph.sources(value)[0]);
        let names = patterns.iter().filter_map(StringPattern::as_exact);
        let classes = names.filter_map(|name| self.program.find_class(&name.replace('.', "/")));
        (classes.collect(), patterns.iter().any(|pattern| pattern.as_exact().is_none()))
    }

    fn apply_operation(&mut self, operation: TextOperation, operands: &[ValueId]) -> Vec<StringPattern> {
        if operation == TextOperation::Other {
            return Vec::new();
        }
        let operands = operands.iter().map(|&operand| self.evaluate(operand)).collect_vec();
        let first = operands.first().into_iter().flat_map(|patterns| patterns.iter());
        match operation {
            TextOperation::Concatenate => concatenate_all(operands.iter().map(|patterns| patterns.to_vec())),
            TextOperation::Embed => {
                first.map(|pattern| pattern.with_open_start().with_open_end()).unique().collect()
            }
            TextOperation::Lowercase => first.map(|pattern| pattern.map_text(str::to_lowercase)).collect(),
            TextOperation::Uppercase => first.map(|pattern| pattern.map_text(str::to_uppercase)).collect(),
            TextOperation::Split => first.flat_map(StringPattern::split_list).unique().collect(),
            TextOperation::Format => fill_format_strings(&operands),
            TextOperation::Replace | TextOperation::Other => {
                first.cloned().chain([StringPattern::unknown()]).collect()
            }
        }
    }
}

fn concatenate_all(parts: impl Iterator<Item = Vec<StringPattern>>) -> Vec<StringPattern> {
    parts.reduce(|prefixes, suffixes| concatenate_patterns(&prefixes, &suffixes)).unwrap_or_default()
}

fn fill_format_strings(operands: &[Rc<[StringPattern]>]) -> Vec<StringPattern> {
    let has_conversion =
        |patterns: &Rc<[StringPattern]>| patterns.iter().any(|pattern| pattern.contains_text("%"));
    let Some(index) = operands.iter().position(has_conversion) else { return Vec::new() };
    let fill_format_string = |format: &StringPattern| {
        let arguments = operands[index + 1..].iter().map(|patterns| patterns.to_vec());
        let arguments = arguments.chain(std::iter::repeat_with(|| vec![StringPattern::unknown()]));
        let part_count = format.split_format().count() * 2 - 1;
        concatenate_all(format.split_format().map(|piece| vec![piece]).interleave(arguments).take(part_count))
    };
    operands[index].iter().flat_map(fill_format_string).unique().collect()
}
