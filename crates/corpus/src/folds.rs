//! Cross-validation folds, and the folds of the DPD_Att authors.

use anyhow::Result;
use itertools::Itertools;
use learn::{Random, assign_shuffled_folds};
use rustc_hash::FxHashSet;

pub const FOLD_COUNT: usize = 5;

/// The DPD_Att authors' `random_state`.
const PAPER_SEED: u64 = 42;
/// The number of `Unknown` rows that the authors sampled.
const PAPER_UNKNOWN_ROW_COUNT: usize = 130;

/// The file indexes of the training set and the test set of one fold.
#[derive(Clone, Debug)]
pub struct Fold {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

impl Fold {
    /// Counts the test files for which `get_related_groups` returns the group of a training file.
    /// `group_indexes` has the duplicate group of each file.
    pub fn count_leaked_files<G: IntoIterator<Item = usize>>(
        &self,
        group_indexes: &[usize],
        get_related_groups: impl Fn(usize) -> G,
    ) -> usize {
        let training_groups: FxHashSet<_> = self.train.iter().map(|&file| group_indexes[file]).collect();
        self.test
            .iter()
            .filter(|&&file| {
                get_related_groups(file).into_iter().any(|group| training_groups.contains(&group))
            })
            .count()
    }
}

/// Builds the DPD_Att authors' folds: pandas' `sample` of the `Unknown` rows, then the other rows in
/// order, split by scikit-learn's shuffled `KFold`.
pub fn build_paper_folds(labels: &[usize], unknown: Option<usize>) -> Result<Vec<Fold>> {
    let (unknowns, others): (Vec<_>, Vec<_>) =
        (0..labels.len()).partition(|&file| Some(labels[file]) == unknown);
    let sampled_indexes =
        Random::new(PAPER_SEED).draw_permutation(unknowns.len()).into_iter().take(PAPER_UNKNOWN_ROW_COUNT);
    let sample = sampled_indexes.map(|index| unknowns[index]).chain(others).collect_vec();
    Ok(build_folds_from_assignment(&sample, &assign_shuffled_folds(sample.len(), FOLD_COUNT, PAPER_SEED)?))
}

pub fn build_folds_from_assignment(files: &[usize], fold_indexes: &[usize]) -> Vec<Fold> {
    let select_files = |fold, is_tested| {
        files.iter().zip(fold_indexes).filter(move |&(_, &file_fold)| (file_fold == fold) == is_tested)
    };
    let files = |fold, is_tested| select_files(fold, is_tested).map(|(&file, _)| file).collect();
    (0..FOLD_COUNT).map(|fold| Fold { train: files(fold, false), test: files(fold, true) }).collect()
}
