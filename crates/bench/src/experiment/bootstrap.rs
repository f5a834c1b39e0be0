//! Bootstrap confidence intervals and paired tests. Duplicates are not independent samples, so the
//! resampling unit is the duplicate group.

use corpus::assign_group_indexes;
use itertools::Itertools;
use learn::Random;
use rayon::prelude::*;

use crate::{Difference, Interval};

const RESAMPLE_COUNT: usize = 2000;

/// The scores of one run on each resample. All runs of a split use the same resamples, so their scores
/// are paired.
#[derive(Clone, Default)]
pub(super) struct BootstrapScores {
    pub accuracy: Vec<f64>,
    pub f1: Vec<f64>,
}

/// Scores each of `runs`, a list of predicted labels, on `RESAMPLE_COUNT` resamples. `actual` and
/// `groups` have the true label and the duplicate group of each file.
pub(super) fn resample_scores(
    actual: &[usize],
    groups: &[usize],
    runs: &[&[usize]],
    label_count: usize,
    seed: u64,
) -> Vec<BootstrapScores> {
    let groups = assign_group_indexes(groups);
    let group_count = groups.iter().max().map_or(0, |last| last + 1);
    let mut seeds = Random::new(seed);
    let seeds = (0..RESAMPLE_COUNT).map(|_| seeds.draw_index(u32::MAX as usize) as u64).collect_vec();
    let score_runs = |&seed: &u64| {
        let (mut random, mut draws) = (Random::new(seed), vec![0; group_count]);
        (0..group_count).for_each(|_| draws[random.draw_index(group_count)] += 1);
        let drawn = groups
            .iter()
            .map(|&group| draws[group])
            .enumerate()
            .filter(|&(_, weight)| weight > 0)
            .collect_vec();
        let mut support = vec![0; label_count];
        drawn.iter().for_each(|&(file, weight)| support[actual[file]] += weight);
        runs.iter()
            .map(|predicted| compute_weighted_scores(&drawn, &support, actual, predicted))
            .collect_vec()
    };
    let mut resampled = vec![BootstrapScores::default(); runs.len()];
    for scores in seeds.par_iter().map(score_runs).collect::<Vec<_>>() {
        for (run, (accuracy, f1)) in resampled.iter_mut().zip(scores) {
            run.accuracy.push(accuracy);
            run.f1.push(f1);
        }
    }
    resampled
}

/// Returns the accuracy and macro-F1 of the `(file index, weight)` pairs in `drawn`. It builds no
/// confusion matrix, since it is the inner loop.
fn compute_weighted_scores(
    drawn: &[(usize, u32)],
    support: &[u32],
    actual: &[usize],
    predicted: &[usize],
) -> (f64, f64) {
    let mut prediction_counts = vec![[0, 0]; support.len()];
    for &(file, weight) in drawn {
        prediction_counts[predicted[file]][usize::from(predicted[file] == actual[file])] += weight;
    }
    let (mut correct, mut f1_sum, mut label_count) = (0, 0.0, 0);
    for ([false_positives, true_positives], support) in prediction_counts.into_iter().zip(support) {
        if false_positives + support > 0 {
            correct += true_positives;
            f1_sum += f64::from(2 * true_positives) / f64::from(support + false_positives + true_positives);
            label_count += 1;
        }
    }
    (f64::from(correct) / f64::from(support.iter().sum::<u32>()), f1_sum / f64::from(label_count))
}

/// Returns the 2.5th and 97.5th percentiles of `values`.
pub(super) fn compute_interval(values: &[f64]) -> Interval {
    let sorted = values.iter().copied().sorted_by(f64::total_cmp).collect_vec();
    let tail = sorted.len() / 40;
    Interval { low: sorted[tail], high: sorted[sorted.len() - 1 - tail] }
}

/// Runs a two-sided test of `observed`, the F1 of `first` minus that of `second`.
pub(super) fn run_paired_test(
    observed: f64,
    first: &BootstrapScores,
    second: &BootstrapScores,
) -> Difference {
    let differences = first.f1.iter().zip(&second.f1).map(|(first, second)| first - second).collect_vec();
    let at_most_zero = differences.iter().filter(|&&difference| difference <= 0.0).count();
    let at_least_zero = differences.iter().filter(|&&difference| difference >= 0.0).count();
    let one_sided = (1 + at_most_zero.min(at_least_zero)) as f64 / (1 + differences.len()) as f64;
    Difference {
        difference: observed,
        interval: compute_interval(&differences),
        p_value: (2.0 * one_sided).min(1.0),
    }
}

#[cfg(test)]
mod tests {
    use learn::Confusion;

    use super::*;

    /// Returns alternating true labels, and predictions that are wrong for every fifth file.
    fn create_80_percent_accurate_run(file_count: usize) -> (Vec<usize>, Vec<usize>) {
        (0..file_count).map(|file| (file % 2, (file + usize::from(file % 5 == 0)) % 2)).unzip()
    }

    #[test]
    fn weights_files_like_repetitions() {
        let (actual, predicted) = ([0, 0, 1, 2], [0, 1, 1, 4]);
        let scores =
            compute_weighted_scores(&[(0, 2), (1, 1), (2, 3), (3, 1)], &[3, 3, 1, 0, 0], &actual, &predicted);
        let repeated = Confusion::new(5, [0, 0, 1, 2, 2, 2, 3].map(|file| (actual[file], predicted[file])));
        assert_eq!(scores, (repeated.compute_accuracy(), repeated.compute_macro_scores().f1));
    }

    #[test]
    fn matches_binomial_interval_regardless_of_duplicates() {
        let (actual, predicted) = create_80_percent_accurate_run(400);
        let groups = (0..400).collect_vec();
        let without_duplicates =
            compute_interval(&resample_scores(&actual, &groups, &[&predicted], 2, 0)[0].accuracy);
        // 0.8 ± 1.96 √(0.8 · 0.2 / 400)
        assert!(
            (without_duplicates.low - 0.761).abs() < 0.006 && (without_duplicates.high - 0.839).abs() < 0.006,
            "{without_duplicates:?}"
        );
        let copied = resample_scores(&actual.repeat(9), &groups.repeat(9), &[&predicted.repeat(9)], 2, 0);
        assert_eq!(compute_interval(&copied[0].accuracy), without_duplicates);
    }

    #[test]
    fn distinguishes_significant_from_chance_difference() {
        let (actual, predicted) = create_80_percent_accurate_run(200);
        let mut one_better = predicted.clone();
        one_better[0] = actual[0];
        let runs =
            resample_scores(&actual, &(0..200).collect_vec(), &[&actual, &predicted, &one_better], 2, 0);
        assert!(run_paired_test(0.2, &runs[0], &runs[1]).p_value < 0.002);
        assert!(run_paired_test(0.005, &runs[2], &runs[1]).p_value > 0.5);
        assert_eq!(run_paired_test(0.0, &runs[1], &runs[1]).p_value, 1.0);
    }
}
