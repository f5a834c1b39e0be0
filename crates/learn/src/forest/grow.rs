use super::{Links, Node, SplitCondition, Tree};
use crate::{Random, SparseMatrix};

/// A column with more distinct values than this is split only at its quantiles.
const MAX_SPLITS_PER_COLUMN: usize = 8;

/// Every candidate split condition, evaluated on each training row.
pub(super) struct SplitTable<'a> {
    conditions: Vec<SplitCondition>,
    /// For each condition, one bit per row, set if the row satisfies the condition.
    bits: Vec<u64>,
    words_per_condition: usize,
    /// For each row, the indexes of the conditions that it satisfies.
    satisfied: Vec<Vec<u32>>,
    targets: &'a [usize],
    class_count: usize,
}

impl<'a> SplitTable<'a> {
    pub(super) fn new(rows: &SparseMatrix, targets: &'a [usize], class_count: usize) -> Self {
        let mut columns = vec![Vec::new(); rows.column_count()];
        for (row, entries) in rows.rows().enumerate() {
            for &(column, value) in entries {
                columns[column as usize].push((value, row));
            }
        }
        let words_per_condition = rows.row_count().div_ceil(64);
        let (mut conditions, mut bits) = (Vec::new(), Vec::new());
        let mut satisfied = vec![Vec::new(); rows.row_count()];
        for (column, mut entries) in columns.into_iter().enumerate() {
            entries.sort_by(|a, b| a.0.total_cmp(&b.0));
            for start in find_split_indexes(&entries)
                .into_iter()
                .filter(|&start| entries.len() - start < rows.row_count())
            {
                let lower_value = start.checked_sub(1).map_or(0.0, |previous| entries[previous].0);
                let offset = bits.len();
                bits.resize(offset + words_per_condition, 0);
                for &(_, row) in &entries[start..] {
                    bits[offset + row / 64] |= 1 << (row % 64);
                    satisfied[row].push(conditions.len() as u32);
                }
                conditions.push(SplitCondition(
                    column as u32,
                    lower_value.midpoint(entries[start].0).max(lower_value.next_up()),
                ));
            }
        }
        Self { conditions, bits, words_per_condition, satisfied, targets, class_count }
    }

    pub(super) fn grow_tree(&self, candidate_count: Option<usize>, seed: u64) -> Tree {
        let candidate_count = candidate_count.unwrap_or(self.conditions.len().isqrt()).max(1);
        let mut random = Random::new(seed);
        // Every node's rows stay sorted by class, so the class counts are run lengths.
        let mut rows: Vec<_> = (0..self.targets.len()).collect();
        rows.sort_by_key(|&row| self.targets[row]);
        let mut tree = Tree { nodes: Vec::new(), counts: Vec::new() };
        let mut pending = vec![(rows, None::<usize>)];
        let mut run_lengths = Vec::with_capacity(self.class_count);
        while let Some((rows, false_branch_parent)) = pending.pop() {
            let index = tree.nodes.len();
            if let Some(parent) = false_branch_parent {
                tree.nodes[parent].1.0 = index as u32;
            }
            run_lengths.clear();
            run_lengths.extend(rows.chunk_by(|&a, &b| self.targets[a] == self.targets[b]).map(<[_]>::len));
            let start = tree.counts.len() as u32;
            match self.find_best_split(&rows, &run_lengths, candidate_count, &mut random) {
                Some(condition) => {
                    tree.nodes.push(Node(self.conditions[condition], Links(0, start, start)));
                    let bits = self.get_row_bits(condition);
                    let (true_rows, false_rows) = rows.iter().partition(|&&row| get_bit(bits, row) == 1);
                    pending.extend([(false_rows, Some(index)), (true_rows, None)]);
                }
                None => {
                    let by_class = rows.chunk_by(|&a, &b| self.targets[a] == self.targets[b]);
                    tree.counts.extend(by_class.map(|run| (self.targets[run[0]] as u32, run.len() as u32)));
                    tree.nodes
                        .push(Node(SplitCondition::default(), Links(0, start, tree.counts.len() as u32)));
                }
            }
        }
        for index in (0..tree.nodes.len()).rev() {
            if let Links(false_child @ 1.., ..) = tree.nodes[index].1 {
                tree.nodes[index].1.2 = tree.nodes[false_child as usize].1.2;
            }
        }
        tree
    }

    /// Of `candidate_count` random conditions, the one with the lowest Gini impurity. `None` if `rows`
    /// has one class, or if no condition splits `rows`.
    fn find_best_split(
        &self,
        rows: &[usize],
        run_lengths: &[usize],
        candidate_count: usize,
        random: &mut Random,
    ) -> Option<usize> {
        if run_lengths.len() == 1 {
            return None;
        }
        // Sampling from the conditions that a row satisfies skips the columns that are zero in all `rows`.
        let sampled = (0..candidate_count).filter_map(|_| {
            let satisfied = &self.satisfied[rows[random.draw_index(rows.len())]];
            (!satisfied.is_empty()).then(|| satisfied[random.draw_index(satisfied.len())] as usize)
        });
        let score_split = |condition| Some((condition, self.compute_purity(condition, rows, run_lengths)?));
        let best = sampled.filter_map(score_split).max_by(|a, b| a.1.total_cmp(&b.1));
        best.map(|(condition, _)| condition).or_else(|| self.find_any_split(rows, random))
    }

    fn find_any_split(&self, rows: &[usize], random: &mut Random) -> Option<usize> {
        let first = rows[random.draw_index(rows.len())];
        let other = *rows.iter().find(|&&row| self.satisfied[row] != self.satisfied[first])?;
        let satisfied_by_either =
            self.satisfied[first].iter().chain(&self.satisfied[other]).map(|&condition| condition as usize);
        let separating: Vec<_> = satisfied_by_either
            .filter(|&condition| {
                get_bit(self.get_row_bits(condition), first) != get_bit(self.get_row_bits(condition), other)
            })
            .collect();
        Some(separating[random.draw_index(separating.len())])
    }

    /// A score that increases as the Gini impurity of the split decreases. `None` if one side is empty.
    fn compute_purity(&self, condition: usize, mut rows: &[usize], run_lengths: &[usize]) -> Option<f64> {
        let bits = self.get_row_bits(condition);
        let (mut true_count, mut true_squares, mut false_count, mut false_squares) = (0, 0, 0, 0);
        for &length in run_lengths {
            let (run, rest) = rows.split_at(length);
            let count: usize = run.iter().map(|&row| get_bit(bits, row)).sum();
            true_count += count;
            true_squares += count * count;
            false_count += length - count;
            false_squares += (length - count) * (length - count);
            rows = rest;
        }
        (true_count > 0 && false_count > 0)
            .then(|| true_squares as f64 / true_count as f64 + false_squares as f64 / false_count as f64)
    }

    fn get_row_bits(&self, condition: usize) -> &[u64] {
        &self.bits[condition * self.words_per_condition..][..self.words_per_condition]
    }
}

fn get_bit(bits: &[u64], row: usize) -> usize {
    (bits[row / 64] >> (row % 64)) as usize & 1
}

/// For each split of a sorted column, the index of the first entry that satisfies its condition.
fn find_split_indexes(entries: &[(f32, usize)]) -> Vec<usize> {
    let mut split_indexes: Vec<_> =
        (0..entries.len()).filter(|&index| index == 0 || entries[index - 1].0 < entries[index].0).collect();
    if split_indexes.len() > MAX_SPLITS_PER_COLUMN {
        split_indexes.dedup_by_key(|index| (*index * (MAX_SPLITS_PER_COLUMN - 1)).div_ceil(entries.len()));
    }
    split_indexes
}
