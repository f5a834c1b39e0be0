//! scikit-learn's `SVC()`: an RBF kernel with `gamma="scale"`, `C=1`, and one binary classifier per
//! pair of classes. The solver is LIBSVM's (Fan, Chen and Lin, 2005). Kernel evaluation dominates the
//! running time, so it uses matrix products.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use support::Monitor;

use crate::Matrix;
use crate::matrix::{MatrixView, compute_dot_product};

const COST: f64 = 1.0;
const TOLERANCE: f64 = 1e-3;
/// The maximum number of kernel values in memory for one binary classifier or one prediction batch.
const MAX_KERNEL_VALUES: usize = 1 << 23;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Svm {
    gamma: f64,
    support_vectors: Matrix,
    #[serde(rename = "machines")]
    classifiers: Vec<BinaryClassifier>,
}

/// Votes for the first of its classes when its weighted kernel sum is above its threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct BinaryClassifier {
    classes: [usize; 2],
    threshold: f64,
    /// Row indexes into the support vectors, each with its weight.
    weights: Vec<(usize, f64)>,
}

impl Svm {
    pub(crate) fn fit(
        inputs: &Matrix,
        targets: &[usize],
        class_count: usize,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let gamma = compute_scaled_gamma(inputs);
        let mut rows_by_class = vec![Vec::new(); class_count];
        for (row, &class) in targets.iter().enumerate() {
            rows_by_class[class].push(row);
        }
        let pairs: Vec<_> =
            (0..class_count).flat_map(|a| (a + 1..class_count).map(move |b| [a, b])).collect();
        let train = |classes: [usize; 2]| {
            let rows = classes.map(|class| &rows_by_class[class][..]).concat();
            let kernel = KernelCache::new(inputs.select_rows(&rows), gamma, MAX_KERNEL_VALUES);
            let (weights, threshold) = solve_dual(kernel, rows_by_class[classes[0]].len(), monitor)?;
            let weights = rows.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0).collect();
            Ok(BinaryClassifier { classes, threshold, weights })
        };
        let mut classifiers: Vec<_> = pairs.into_par_iter().map(train).collect::<Result<_>>()?;

        let mut support_rows: Vec<_> =
            classifiers.iter().flat_map(|classifier| &classifier.weights).map(|&(row, _)| row).collect();
        support_rows.sort_unstable();
        support_rows.dedup();
        for (row, _) in classifiers.iter_mut().flat_map(|classifier| &mut classifier.weights) {
            *row = support_rows.partition_point(|other| other < row);
        }
        Ok(Self { gamma, support_vectors: inputs.select_rows(&support_rows), classifiers })
    }

    pub(crate) fn get_input_dimension(&self) -> usize {
        self.support_vectors.column_count()
    }

    /// For each row and class, the number of binary classifiers that vote for the class, plus 1 so
    /// that a class always outscores a label that was absent from training.
    pub(crate) fn count_votes(&self, inputs: &Matrix, class_count: usize) -> Matrix {
        let mut votes = Matrix::new_zeroed(inputs.row_count(), class_count);
        votes.values_mut().fill(1.0);
        if self.support_vectors.row_count() == 0 {
            return votes;
        }
        let squared_norms = compute_squared_norms(&self.support_vectors);
        let batch_size = (MAX_KERNEL_VALUES / squared_norms.len()).clamp(1, 128);
        let batches = inputs.values().par_chunks(batch_size * inputs.column_count());
        batches.zip(votes.values_mut().par_chunks_mut(batch_size * class_count)).for_each(|(rows, votes)| {
            let kernel = compute_rbf_kernel(rows, &self.support_vectors, &squared_norms, self.gamma);
            for (kernel, votes) in kernel.rows().zip(votes.chunks_exact_mut(class_count)) {
                for classifier in &self.classifiers {
                    let sum: f64 = classifier.weights.iter().map(|&(row, weight)| weight * kernel[row]).sum();
                    votes[classifier.classes[usize::from(sum <= classifier.threshold)]] += 1.0;
                }
            }
        });
        votes
    }

    pub(crate) fn validate(&self, class_count: usize) -> Result<()> {
        ensure!(
            self.gamma.is_finite() && self.gamma > 0.0,
            "gamma must be positive and finite, found {}",
            self.gamma
        );
        let pair_count = class_count * (class_count - 1) / 2;
        ensure!(
            self.classifiers.len() == pair_count,
            "expected {pair_count} binary classifiers, found {}",
            self.classifiers.len()
        );
        for (index, classifier) in self.classifiers.iter().enumerate() {
            let is_valid =
                |&(row, weight): &(usize, f64)| row < self.support_vectors.row_count() && weight.is_finite();
            ensure!(
                classifier.classes.iter().all(|&class| class < class_count),
                "binary classifier {index}: classes {:?} are out of range for {class_count} classes",
                classifier.classes
            );
            ensure!(
                classifier.threshold.is_finite() && classifier.weights.iter().all(is_valid),
                "binary classifier {index} has a non-finite weight or threshold, or a support vector index out of range"
            );
        }
        Ok(())
    }
}

fn compute_scaled_gamma(inputs: &Matrix) -> f64 {
    let values = inputs.values();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64;
    if variance > 0.0 { (inputs.column_count() as f64 * variance).recip() } else { 1.0 }
}

fn compute_squared_norms(vectors: &Matrix) -> Vec<f64> {
    vectors.rows().map(|row| compute_dot_product(row, row)).collect()
}

/// The kernel between each of the concatenated `rows` and each of the `vectors`.
fn compute_rbf_kernel(rows: &[f64], vectors: &Matrix, squared_norms: &[f64], gamma: f64) -> Matrix {
    let mut kernel =
        MatrixView::new(rows, vectors.column_count()).multiply_by(vectors.as_view().to_transposed());
    for (products, row) in kernel.rows_mut().zip(rows.chunks_exact(vectors.column_count())) {
        let row_norm = compute_dot_product(row, row);
        for (product, vector_norm) in products.iter_mut().zip(squared_norms) {
            *product = (-gamma * (row_norm + vector_norm - 2.0 * *product).max(0.0)).exp();
        }
    }
    kernel
}

/// The kernel matrix of one binary classifier. It is precomputed if it has at most `max_values` entries;
/// otherwise rows are computed on demand and kept in a direct-mapped cache.
struct KernelCache {
    vectors: Matrix,
    squared_norms: Vec<f64>,
    gamma: f64,
    /// Kernel row `r` is cached in slot `r % row_in_slot.len()`.
    slots: Matrix,
    row_in_slot: Vec<usize>,
}

impl KernelCache {
    fn new(vectors: Matrix, gamma: f64, max_values: usize) -> Self {
        let squared_norms = compute_squared_norms(&vectors);
        let slot_count = (max_values / vectors.row_count()).clamp(1, vectors.row_count());
        let slots = compute_rbf_kernel(
            &vectors.values()[..slot_count * vectors.column_count()],
            &vectors,
            &squared_norms,
            gamma,
        );
        Self { vectors, squared_norms, gamma, slots, row_in_slot: (0..slot_count).collect() }
    }

    fn get_row(&mut self, row: usize) -> &[f64] {
        let slot = row % self.row_in_slot.len();
        if self.row_in_slot[slot] != row {
            let values =
                compute_rbf_kernel(self.vectors.get_row(row), &self.vectors, &self.squared_norms, self.gamma);
            let row_length = values.column_count();
            self.slots.values_mut()[slot * row_length..][..row_length].copy_from_slice(values.values());
            self.row_in_slot[slot] = row;
        }
        self.slots.get_row(slot)
    }
}

/// Separates the first `positive_count` rows from the rest by sequential minimal optimization. Returns
/// each row's signed weight, and the threshold.
fn solve_dual(
    mut kernel: KernelCache,
    positive_count: usize,
    monitor: &dyn Monitor,
) -> Result<(Vec<f64>, f64)> {
    let row_count = kernel.vectors.row_count();
    let lower_bound = |row| if row < positive_count { 0.0 } else { -COST };
    let upper_bound = |row| if row < positive_count { COST } else { 0.0 };
    let mut weights = vec![0.0; row_count];
    // A row's target, 1 or -1, minus its weighted kernel sum.
    let mut residuals: Vec<f64> =
        (0..row_count).map(|row| if row < positive_count { 1.0 } else { -1.0 }).collect();
    let mut increased_row_kernel = vec![0.0; row_count];
    for _ in 0..(100 * row_count).max(10_000_000) {
        monitor.check()?;
        let increasable_rows = (0..row_count).filter(|&row| weights[row] < upper_bound(row));
        let Some(increased_row) = increasable_rows.max_by(|&a, &b| residuals[a].total_cmp(&residuals[b]))
        else {
            break;
        };
        increased_row_kernel.copy_from_slice(kernel.get_row(increased_row));

        let mut max_gap = 0.0;
        let (mut decreased_row, mut best_gain, mut step) = (increased_row, 0.0, 0.0);
        for row in (0..row_count).filter(|&row| weights[row] > lower_bound(row)) {
            let gap = residuals[increased_row] - residuals[row];
            let unclipped_step = gap / (2.0 - 2.0 * increased_row_kernel[row]).max(1e-12);
            if gap > 0.0 && gap * unclipped_step >= best_gain {
                (decreased_row, best_gain, step) = (row, gap * unclipped_step, unclipped_step);
            }
            max_gap = gap.max(max_gap);
        }
        if max_gap < TOLERANCE {
            break;
        }

        let (max_increase, max_decrease) = (
            upper_bound(increased_row) - weights[increased_row],
            weights[decreased_row] - lower_bound(decreased_row),
        );
        let step = step.min(max_increase).min(max_decrease);
        weights[increased_row] =
            if step == max_increase { upper_bound(increased_row) } else { weights[increased_row] + step };
        weights[decreased_row] =
            if step == max_decrease { lower_bound(decreased_row) } else { weights[decreased_row] - step };
        for ((residual, increase), decrease) in
            residuals.iter_mut().zip(&increased_row_kernel).zip(kernel.get_row(decreased_row))
        {
            *residual -= step * (increase - decrease);
        }
    }

    let filter_residuals = |predicate: &dyn Fn(usize) -> bool| -> Vec<f64> {
        (0..row_count).filter(|&row| predicate(row)).map(|row| residuals[row]).collect()
    };
    let on_margin =
        filter_residuals(&|row| lower_bound(row) < weights[row] && weights[row] < upper_bound(row));
    let bias = if on_margin.is_empty() {
        let min_bias =
            filter_residuals(&|row| weights[row] == lower_bound(row)).into_iter().fold(f64::MIN, f64::max);
        let max_bias =
            filter_residuals(&|row| weights[row] == upper_bound(row)).into_iter().fold(f64::MAX, f64::min);
        f64::midpoint(min_bias, max_bias)
    } else {
        on_margin.iter().sum::<f64>() / on_margin.len() as f64
    };
    Ok((weights, -bias))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn finds_same_solution_when_kernel_exceeds_cache() {
        let mut random = Random::new(1);
        let vectors = Matrix::new(4, (0..240).map(|_| random.draw_uniform()).collect()).unwrap();
        let [(precomputed, precomputed_threshold), (cached, cached_threshold)] = [MAX_KERNEL_VALUES, 200]
            .map(|max_values| {
                solve_dual(KernelCache::new(vectors.clone(), 3.0, max_values), 25, &support::Silent).unwrap()
            });
        assert!(precomputed.iter().zip(cached).all(|(a, b)| (a - b).abs() < 0.02));
        assert!((precomputed_threshold - cached_threshold).abs() < 0.002);
    }
}
