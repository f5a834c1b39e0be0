//! Computes the scores and detector comparisons of one split from its predictions.

use std::cmp::Reverse;

use detectors::Dataset;
use itertools::{Itertools, izip};
use learn::{Confusion, Metrics};
use obfuscate::Level;

use super::bootstrap::{BootstrapScores, compute_interval, resample_scores, run_paired_test};
use crate::results::to_confusion_matrix;
use crate::{Change, DetectorComparison, Drift, GIVEN_LEVEL, LabelScore, Score, SplitSummary};

/// One detector's predictions at one level, in the order of [`SplitSummary::tested`].
pub(super) struct Run<'a> {
    pub detector: &'a str,
    pub level: Level,
    pub predicted: Vec<usize>,
}

struct ScoredRun<'a> {
    run: &'a Run<'a>,
    confusion: Confusion,
    pooled: Metrics,
    resampled: BootstrapScores,
}

struct Scorer<'a> {
    dataset: &'a Dataset<'a>,
    split: &'a SplitSummary,
    actual: Vec<usize>,
}

pub(super) fn score_split(
    dataset: &Dataset<'_>,
    split: &SplitSummary,
    runs: &[Run<'_>],
) -> (Vec<Score>, Vec<DetectorComparison>) {
    let label_count = dataset.labels.names.len();
    let actual = split.tested.iter().map(|&file| dataset.labels.indexes[file]).collect_vec();
    let groups = split
        .tested
        .iter()
        .map(|&file| dataset.duplicate_group[dataset.get_original_index(file).unwrap_or(file)]);
    let predictions = runs.iter().map(|run| &*run.predicted).collect_vec();
    let resampled = resample_scores(&actual, &groups.collect_vec(), &predictions, label_count, dataset.seed);
    let scored = runs.iter().zip(resampled).map(|(run, resampled)| {
        let confusion =
            Confusion::new(label_count, actual.iter().copied().zip(run.predicted.iter().copied()));
        ScoredRun { run, pooled: Metrics::from_confusion(&confusion), confusion, resampled }
    });
    let scored = scored.collect_vec();
    let scorer = Scorer { dataset, split, actual };
    let comparisons =
        scored.iter().array_combinations().filter(|[first, second]| first.run.level == second.run.level);
    let comparisons = comparisons.map(|[first, second]| DetectorComparison {
        split: split.split,
        level: scorer.format_level_name(first.run.level),
        first: first.run.detector.to_owned(),
        second: second.run.detector.to_owned(),
        f1: run_paired_test(first.pooled.f1 - second.pooled.f1, &first.resampled, &second.resampled),
    });
    let find_original = |current: &ScoredRun<'_>| {
        let is_original = |other: &&ScoredRun<'_>| {
            other.run.detector == current.run.detector && other.run.level == Level::Original
        };
        scored.iter().find(is_original).filter(|_| current.run.level != Level::Original)
    };
    (
        scored.iter().map(|current| scorer.build_score(current, find_original(current))).collect(),
        comparisons.collect(),
    )
}

impl Scorer<'_> {
    fn format_level_name(&self, level: Level) -> String {
        if self.split.split.uses_test_set() { GIVEN_LEVEL.to_owned() } else { level.to_string() }
    }

    fn build_score(&self, current: &ScoredRun<'_>, original: Option<&ScoredRun<'_>>) -> Score {
        let labels = &self.dataset.labels.names;
        let score_fold = |fold| {
            let rows = izip!(&self.split.fold_indexes, &self.actual, &current.run.predicted)
                .filter(|row| *row.0 == fold);
            Metrics::from_confusion(&Confusion::new(
                labels.len(),
                rows.map(|(_, &actual, &predicted)| (actual, predicted)),
            ))
        };
        let score_label = |(index, label): (usize, &String)| {
            let learn::Scores { precision, recall, f1 } = current.confusion.compute_label_scores(index);
            LabelScore {
                label: label.clone(),
                files: current.confusion.count_actual(index) as u32,
                precision,
                recall,
                f1,
            }
        };
        Score {
            detector: current.run.detector.to_owned(),
            split: self.split.split,
            level: self.format_level_name(current.run.level),
            pooled: current.pooled,
            fold_mean: Metrics::compute_mean(&(0..self.split.folds).map(score_fold).collect_vec()),
            accuracy_interval: compute_interval(&current.resampled.accuracy),
            f1_interval: compute_interval(&current.resampled.f1),
            versus_original: original.map(|original| self.compute_change(current, original)),
            per_label: labels.iter().enumerate().map(score_label).collect(),
            confusion: to_confusion_matrix(&current.confusion),
            predicted: current.run.predicted.clone(),
        }
    }

    fn compute_change(&self, current: &ScoredRun<'_>, original: &ScoredRun<'_>) -> Change {
        let (labels, predicted) = (&self.dataset.labels, &current.run.predicted);
        let to_fraction = |count: usize| count as f64 / predicted.len() as f64;
        let flipped = predicted
            .iter()
            .zip(&original.run.predicted)
            .filter(|(new_label, old_label)| new_label != old_label);
        let counts_by_new_label = flipped.counts_by(|(&new_label, _)| new_label);
        let flip_count: usize = counts_by_new_label.values().sum();
        let drift = counts_by_new_label.into_iter().sorted_by_key(|&(label, files)| (Reverse(files), label));
        let unknown = labels.find_unknown_index();
        let wrong = predicted
            .iter()
            .zip(&self.actual)
            .filter(|&(&new_label, &actual)| new_label != actual && Some(new_label) != unknown);
        let predicted_decoy = (current.run.level == Level::Misleading).then(|| {
            let obfuscator = self.dataset.create_obfuscator();
            let decoy_label =
                self.split.tested.iter().map(|&file| obfuscator.select_decoy_label(self.dataset.files[file]));
            to_fraction(
                decoy_label
                    .zip(predicted)
                    .filter(|&(decoy_label, &new_label)| decoy_label == Some(&labels.names[new_label]))
                    .count(),
            )
        });
        Change {
            retained: (original.pooled.f1 > 0.0).then(|| current.pooled.f1 / original.pooled.f1),
            f1: run_paired_test(
                current.pooled.f1 - original.pooled.f1,
                &current.resampled,
                &original.resampled,
            ),
            flipped: to_fraction(flip_count),
            drift: drift
                .map(|(label, files)| Drift {
                    label: labels.names[label].clone(),
                    files,
                    fraction: files as f64 / flip_count as f64,
                })
                .collect(),
            wrong_pattern: to_fraction(wrong.count()),
            predicted_decoy,
        }
    }
}
