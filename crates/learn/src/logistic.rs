//! Multinomial logistic regression with scikit-learn's objective, on dense or sparse rows.

use anyhow::Result;
use support::Monitor;

use crate::matrix::{MatrixView, add_scaled, compute_dot_product};
use crate::network::{Layer, compute_cross_entropy};
use crate::{Matrix, SparseMatrix, lbfgs};

/// The two matrix products that training needs from its input.
pub(crate) trait DesignMatrix {
    fn get_feature_count(&self) -> usize;

    /// `self × weights`, where `weights` has `class_count` columns.
    fn compute_scores(&self, weights: &[f64], class_count: usize) -> Matrix;

    /// Writes `selfᵀ × errors` to `gradient`, which must be zeroed.
    fn write_gradient(&self, errors: &Matrix, gradient: &mut [f64]);
}

/// `cost` is scikit-learn's `C`: the inverse of the L2 regularization strength.
pub(crate) fn fit_layer(
    inputs: &impl DesignMatrix,
    targets: &[usize],
    class_count: usize,
    cost: f64,
    monitor: &dyn Monitor,
) -> Result<Layer> {
    let weight_count = inputs.get_feature_count() * class_count;
    // For two classes scikit-learn fits one vector, the difference of the two that are fitted here.
    let penalty = if class_count == 2 { 2.0 } else { 1.0 } / cost;
    let row_count = targets.len() as f64;
    let mut weights = lbfgs::minimize_loss(weight_count + class_count, monitor, |parameters, gradient| {
        let (weights, biases) = parameters.split_at(weight_count);
        let mut errors = inputs.compute_scores(weights, class_count);
        errors.rows_mut().for_each(|row| add_scaled(row, 1.0, biases));
        let loss = compute_cross_entropy(&mut errors, targets.iter().copied());

        let (weight_gradient, bias_gradient) = gradient.split_at_mut(weight_count);
        inputs.write_gradient(&errors, weight_gradient);
        add_scaled(weight_gradient, penalty, weights);
        errors.rows().for_each(|row| add_scaled(bias_gradient, 1.0, row));
        gradient.iter_mut().for_each(|derivative| *derivative /= row_count);
        (loss + 0.5 * penalty * compute_dot_product(weights, weights)) / row_count
    })?;
    let biases = weights.split_off(weight_count);
    Ok(Layer { weights: Matrix::new(class_count, weights)?, biases })
}

impl DesignMatrix for Matrix {
    fn get_feature_count(&self) -> usize {
        self.column_count()
    }

    fn compute_scores(&self, weights: &[f64], class_count: usize) -> Matrix {
        self.as_view().multiply_by(MatrixView::new(weights, class_count))
    }

    fn write_gradient(&self, errors: &Matrix, gradient: &mut [f64]) {
        self.as_view().to_transposed().multiply_into(errors.as_view(), gradient);
    }
}

impl DesignMatrix for SparseMatrix {
    fn get_feature_count(&self) -> usize {
        self.column_count()
    }

    fn compute_scores(&self, weights: &[f64], class_count: usize) -> Matrix {
        let mut scores = Matrix::new_zeroed(self.row_count(), class_count);
        for (scores, row) in scores.rows_mut().zip(self.rows()) {
            for &(column, value) in row {
                add_scaled(scores, value.into(), &weights[column as usize * class_count..][..class_count]);
            }
        }
        scores
    }

    fn write_gradient(&self, errors: &Matrix, gradient: &mut [f64]) {
        let class_count = errors.column_count();
        for (errors, row) in errors.rows().zip(self.rows()) {
            for &(column, value) in row {
                add_scaled(
                    &mut gradient[column as usize * class_count..][..class_count],
                    value.into(),
                    errors,
                );
            }
        }
    }
}
