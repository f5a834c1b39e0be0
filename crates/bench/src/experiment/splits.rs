//! Partitions the files of a dataset into the training and test sets of a split.

use anyhow::{Context, Result, ensure};
use corpus::{FOLD_COUNT, Fold, assign_group_indexes, build_folds_from_assignment, build_paper_folds};
use detectors::Dataset;
use itertools::Itertools;
use learn::assign_grouped_folds;
use rustc_hash::FxHashSet;

use crate::{Split, SplitSummary};

pub(crate) struct SplitPlan {
    pub split: Split,
    pub folds: Vec<Fold>,
    pub notes: Vec<String>,
}

impl SplitPlan {
    pub(crate) fn new(split: Split, dataset: &Dataset<'_>) -> Result<Self> {
        let mut plan = Self { split, folds: Vec::new(), notes: Vec::new() };
        plan.build_folds(dataset).with_context(|| {
            format!("cannot make the {split} split of {}", dataset.corpus.format_source())
        })?;
        Ok(plan)
    }

    fn build_folds(&mut self, dataset: &Dataset<'_>) -> Result<()> {
        let corpus = dataset.get_corpus_indexes().collect_vec();
        let labels = &dataset.labels.indexes[dataset.get_corpus_indexes()];
        let create_test_set_fold = |train| Fold { train, test: dataset.get_sample_indexes().collect() };
        ensure!(
            !self.split.uses_test_set() || !dataset.get_sample_indexes().is_empty(),
            "the split needs a test set from the option `test_set`"
        );
        self.folds = match self.split {
            Split::Dedup => self.build_grouped_folds(
                dataset,
                &dataset.duplicate_group[dataset.get_corpus_indexes()],
                "distinct files",
            )?,
            Split::Paper => {
                self.add_rare_label_note(dataset, &corpus, "files");
                build_paper_folds(labels, dataset.labels.find_unknown_index())?
            }
            Split::Project => {
                let directory_groups =
                    assign_group_indexes(dataset.corpus.files.iter().map(|file| &file.directory));
                let folds = self.build_grouped_folds(dataset, &directory_groups, "directories")?;
                folds.into_iter().map(|fold| remove_duplicates_of_test_files(fold, dataset)).collect()
            }
            Split::Table => {
                ensure!(dataset.corpus.has_split_column(), "the table has no Split column");
                let (test, train) =
                    corpus.iter().partition(|&&file| dataset.files[file].is_held_out == Some(true));
                vec![Fold { train, test }]
            }
            Split::Test => vec![create_test_set_fold(corpus)],
            Split::TestPaper => {
                vec![create_test_set_fold(
                    build_paper_folds(labels, dataset.labels.find_unknown_index())?
                        .swap_remove(FOLD_COUNT - 1)
                        .train,
                )]
            }
            Split::TestHeldout => {
                let unmatched_count = dataset
                    .get_sample_indexes()
                    .filter(|&sample| dataset.get_original_groups(sample).is_empty())
                    .count();
                if unmatched_count > 0 {
                    self.notes.push(format!(
                        "For {unmatched_count} of the test set's files no original was found in the corpus, by name or by \
                         tokens, so {} takes them for new code.",
                        self.split
                    ));
                }
                vec![remove_duplicates_of_test_files(create_test_set_fold(corpus), dataset)]
            }
        };
        ensure!(self.folds.iter().all(|fold| !fold.test.is_empty()), "no row is marked test");
        if self.folds.iter().any(|fold| fold.train.is_empty()) {
            self.notes.push(format!("The {} split leaves no file to train on.", self.split));
        }
        Ok(())
    }

    fn build_grouped_folds(
        &mut self,
        dataset: &Dataset<'_>,
        groups: &[usize],
        unit: &str,
    ) -> Result<Vec<Fold>> {
        let count = groups.iter().unique().count();
        ensure!(
            count >= FOLD_COUNT,
            "{FOLD_COUNT} folds need at least {FOLD_COUNT} {unit}, and the corpus has {count}"
        );
        self.add_rare_label_note(dataset, groups, unit);
        let fold_indexes = assign_grouped_folds(
            &dataset.labels.indexes[dataset.get_corpus_indexes()],
            groups,
            FOLD_COUNT,
            dataset.seed,
        )?;
        Ok(build_folds_from_assignment(&dataset.get_corpus_indexes().collect_vec(), &fold_indexes))
    }

    fn add_rare_label_note(&mut self, dataset: &Dataset<'_>, groups: &[usize], unit: &str) {
        let counts = dataset.labels.indexes.iter().zip(groups).unique().counts_by(|(&label, _)| label);
        let rare_labels = counts.into_iter().filter(|&(_, count)| count < FOLD_COUNT).sorted();
        let rare_labels = rare_labels
            .map(|(label, count)| format!("{} has {count}", dataset.labels.names[label]))
            .join(", ");
        if !rare_labels.is_empty() {
            self.notes.push(format!(
                "Some labels have too few {unit} for the {FOLD_COUNT} folds of the {} split, so their scores say little: {rare_labels}.",
                self.split
            ));
        }
    }

    /// Returns the task name of the fold with index `fold`, such as `dedup-3`.
    pub(crate) fn format_task_name(&self, fold: usize) -> String {
        format!("{}-{fold}", self.split)
    }

    pub(crate) fn build_summary(&self, dataset: &Dataset<'_>) -> SplitSummary {
        let assignments = self
            .folds
            .iter()
            .zip(0..)
            .flat_map(|(fold, fold_index)| fold.test.iter().map(move |&file| (file, fold_index)));
        let (tested, fold_indexes) = assignments.sorted().unzip();
        let leaked = |fold: &Fold| {
            fold.count_leaked_files(&dataset.duplicate_group, |file| dataset.iter_related_groups(file))
        };
        SplitSummary {
            split: self.split,
            folds: self.folds.len(),
            tested,
            fold_indexes,
            leaked_file_count: self.folds.iter().map(leaked).sum(),
        }
    }
}

fn remove_duplicates_of_test_files(mut fold: Fold, dataset: &Dataset<'_>) -> Fold {
    let tested: FxHashSet<_> = fold.test.iter().flat_map(|&file| dataset.iter_related_groups(file)).collect();
    fold.train.retain(|&file| !tested.contains(&dataset.duplicate_group[file]));
    fold
}
