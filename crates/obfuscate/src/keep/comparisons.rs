//! Keeps the reflected names on which the result of a comparison depends.

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use support::Monitor;
use syntax::Field;

use super::exposure::ExposedClasses;
use super::kept_names::Justification;
use super::reflection::{
    ReadFilter, ReflectionAnalysis, find_class_candidates, keep_spelled_parts, matches_class_name,
};
use super::tokens::{normalize_word, split_words};
use crate::Reason;
use crate::flow::{Comparison, ComparisonOperator, Location, NameKind, NameRead, StringPattern, ValueId};
use crate::syntax_queries::find_enclosing_function;

pub(super) fn keep_compared_names(
    analysis: &mut ReflectionAnalysis,
    exposed: &mut ExposedClasses,
    monitor: &dyn Monitor,
) -> Result<()> {
    let comparisons = analysis.graph.uses().flat_map(|uses| &uses.comparisons);
    let comparisons = comparisons.filter(|comparison| {
        analysis.may_be_reflected(comparison.left) || analysis.may_be_reflected(comparison.right)
    });
    let comparisons = comparisons
        .unique_by(|comparison| (comparison.left, comparison.operator, comparison.right))
        .collect_vec();
    let mut rule = ComparisonRule { analysis, exposed, searches: FxHashSet::default() };
    for comparison in comparisons {
        monitor.check()?;
        rule.keep_operand_names(comparison);
    }
    Ok(())
}

struct ComparisonRule<'r, 'a, 'e> {
    analysis: &'r mut ReflectionAnalysis<'a>,
    exposed: &'r mut ExposedClasses<'e>,
    /// The pairs of origins that have been compared.
    searches: FxHashSet<(ValueId, Option<ComparisonOperator>, ValueId)>,
}

impl ComparisonRule<'_, '_, '_> {
    fn keep_operand_names(&mut self, &Comparison { left, operator, right, location }: &Comparison) {
        let [Some(left_origins), Some(right_origins)] =
            [left, right].map(|operand| self.analysis.evaluator.get_origins(operand))
        else {
            // There are too many pairs of origins to examine, so any of them is assumed to matter.
            return [left, right].into_iter().for_each(|operand| {
                self.analysis.keep_names_in(operand, ReadFilter::Unmerged, location, self.exposed);
            });
        };
        // Keys that are computed in the same way on both sides are still equal after renaming.
        if operator == ComparisonOperator::Equals
            && left_origins.iter().sorted().eq(right_origins.iter().sorted())
        {
            for read in
                left_origins.iter().filter_map(|&origin| self.analysis.get_name_read(origin)).collect_vec()
            {
                self.analysis.pair_by_name(read.kind, [read.subject; 2]);
            }
            return;
        }
        // Only `Equals` is symmetric. A name that is searched for can occur anywhere in the other operand.
        let reverse_operator = (operator == ComparisonOperator::Equals).then_some(operator);
        for (origins, operator, others) in [
            (&left_origins, Some(operator), &right_origins),
            (&right_origins, reverse_operator, &left_origins),
        ] {
            for origin in
                origins.iter().copied().filter(|&origin| self.analysis.may_be_reflected(origin)).collect_vec()
            {
                let others = others
                    .iter()
                    .copied()
                    .filter(|&other| {
                        self.searches.insert((origin, operator, other)) && !self.is_unaffected(origin, other)
                    })
                    .collect_vec();
                match self.analysis.get_name_read(origin).zip(operator) {
                    Some((read, operator)) => others
                        .into_iter()
                        .for_each(|other| self.compare_name(read, operator, other, location)),
                    None => self.compare_derived_text(origin, operator, &others, location),
                }
            }
        }
    }

    /// A name that is joined with punctuation, as in `name + "@" + id`, equals no plain name, and
    /// equals another such text after renaming exactly if it did before.
    fn is_unaffected(&mut self, origin: ValueId, other: ValueId) -> bool {
        let is_punctuated = |pattern: &StringPattern| {
            pattern.literal_parts().any(|part| part.contains([' ', '@', '#', '(', ':']))
        };
        self.analysis.may_be_reflected(other)
            && [origin, other]
                .into_iter()
                .any(|operand| self.analysis.evaluator.evaluate(operand).iter().all(is_punctuated))
    }

    /// The patterns of `origin` as the right operand of `operator`, or `None` if it can be any text.
    fn evaluate_operand(
        &mut self,
        origin: ValueId,
        operator: Option<ComparisonOperator>,
    ) -> Option<Vec<StringPattern>> {
        let patterns = self.analysis.evaluator.evaluate(origin);
        patterns.iter().all(StringPattern::is_selective).then(|| match operator {
            Some(ComparisonOperator::Matches) => {
                patterns.iter().flat_map(StringPattern::find_regex_words).collect()
            }
            _ => patterns.to_vec(),
        })
    }

    fn compare_name(
        &mut self,
        read: &NameRead,
        operator: ComparisonOperator,
        other: ValueId,
        location: Location,
    ) {
        if let Some(other_read) = self.analysis.get_name_read(other)
            && other_read.kind == read.kind
            && operator == ComparisonOperator::Equals
        {
            return self.analysis.pair_by_name(read.kind, [read.subject, other_read.subject]);
        }
        let Some(operands) = self.evaluate_operand(other, Some(operator)) else {
            return self.keep_names_compared_with_input(read, location);
        };
        let reads = self.analysis.find_name_reads(other).unwrap_or_default();
        let has_class_name = reads.iter().any(|read| read.kind == NameKind::SimpleName);
        for operand in operands {
            let pattern = match operator {
                ComparisonOperator::Equals => operand,
                ComparisonOperator::StartsWith => operand.with_open_end(),
                ComparisonOperator::EndsWith => operand.with_open_start(),
                ComparisonOperator::Contains | ComparisonOperator::Matches => {
                    operand.with_open_start().with_open_end()
                }
            };
            if pattern.is_selective() {
                self.keep_matching_names(read, &pattern, has_class_name, location);
            }
        }
    }

    /// Handles a comparison with text that the program does not contain.
    fn keep_names_compared_with_input(&mut self, read: &NameRead, location: Location) {
        // An implementation of `equals` compares the same property of two objects.
        let function = find_enclosing_function(
            self.analysis.context.program.get_tree(location.file).get_node(location.node),
        );
        if function
            .and_then(|function| function.find_child(Field::Name))
            .is_some_and(|name| name.word().starts_with("equals"))
        {
            return;
        }
        // The qualified name of an arbitrary object's class is compared with one that reflection gave elsewhere.
        // A configuration file that lists one of them keeps it by mentioning it.
        if read.kind != NameKind::Class || !self.analysis.get_subjects(read.subject).has_instances {
            self.analysis.keep_read_names(read, location, self.exposed);
        }
    }

    /// Text that is derived from a name can equal a literal only if the literal contains the name or
    /// is contained in it, apart from case and word separators.
    fn compare_derived_text(
        &mut self,
        origin: ValueId,
        operator: Option<ComparisonOperator>,
        others: &[ValueId],
        location: Location,
    ) {
        if others.is_empty() {
            return;
        }
        let operands: Option<Vec<_>> =
            others.iter().map(|&other| self.evaluate_operand(other, operator)).collect();
        let Some(reads) = self.analysis.find_name_reads(origin) else {
            return self.analysis.keep_names_in(origin, ReadFilter::Unmerged, location, self.exposed);
        };
        let Some(operands) = operands else {
            return reads.into_iter().for_each(|read| self.keep_names_compared_with_input(read, location));
        };
        let literals = operands
            .iter()
            .flatten()
            .filter(|operand| operand.has_several_letters())
            .flat_map(StringPattern::literal_parts)
            .collect_vec();
        let fragments = literals
            .iter()
            .copied()
            .map(normalize_word)
            .filter(|fragment| fragment.len() > 1)
            .unique()
            .collect_vec();
        let words: FxHashSet<_> = literals.into_iter().flat_map(split_words).map(normalize_word).collect();
        let is_related = |name: &str| {
            let name = normalize_word(name);
            words.contains(&name) || fragments.iter().any(|fragment| name.contains(fragment))
        };
        for read in reads.into_iter().filter(|_| !fragments.is_empty()) {
            let subjects = self.analysis.get_subjects(read.subject);
            let justification =
                Justification::new(Reason::Reflection, self.analysis.context.format_location(location));
            self.analysis.keep_subject_names(&subjects, read.kind, read.filter, &is_related, justification);
        }
    }

    fn keep_matching_names(
        &mut self,
        read: &NameRead,
        pattern: &StringPattern,
        has_class_name: bool,
        location: Location,
    ) {
        let (context, program) = (self.analysis.context, self.analysis.context.program);
        let subjects = self.analysis.get_subjects(read.subject);
        let justify = || {
            Justification::new(
                Reason::Reflection,
                format!("{pattern} at {}", context.format_location(location)),
            )
        };
        match read.kind {
            NameKind::Parameter => self.analysis.keep_read_names(read, location, self.exposed),
            NameKind::Field | NameKind::Method | NameKind::Member => {
                // An invocation handler that tests for these means the methods of `Object`.
                if !matches!(pattern.as_exact(), Some("equals" | "hashCode" | "toString")) {
                    self.analysis.keep_matching_members(
                        &subjects,
                        read.kind,
                        read.filter,
                        pattern,
                        has_class_name,
                        justify(),
                    );
                }
            }
            NameKind::Package => {
                let packages = program.file_ids().map(|file| program.get_package(file)).dedup();
                packages
                    .filter(|package| pattern.matches(package))
                    .for_each(|package| context.keep_package(package, justify()));
            }
            NameKind::Class | NameKind::SimpleName => {
                for id in find_class_candidates(context, pattern)
                    .into_iter()
                    .filter(|&class| subjects.may_declare_members(class))
                {
                    let class = program.get_class(id);
                    if read.kind == NameKind::SimpleName {
                        if pattern.matches(&class.simple_name) {
                            context.keep_simple_name(id, justify());
                        }
                    } else if !class.package.is_empty()
                        && [class.package.as_str(), &format!("{}.", class.package)]
                            .iter()
                            .any(|prefix| pattern.matches(prefix))
                    {
                        context.keep_package(class.package, justify());
                    } else if matches_class_name(pattern, &class.binary_name) {
                        keep_spelled_parts(context, id, pattern, justify());
                    }
                }
            }
        }
    }
}
