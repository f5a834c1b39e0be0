//! Ridge regression on sparse rows, with one indicator column for each class.

use anyhow::Result;
use support::Monitor;

use crate::logistic::DesignMatrix;
use crate::matrix::{add_scaled, compute_dot_product};
use crate::{Matrix, SparseMatrix};

const MAX_ITERATIONS: usize = 200;
/// The solver stops when the residual norm falls to this fraction of its initial value.
const TOLERANCE: f64 = 3e-3;

/// Returns the weights, with a row for each column and a column for each class.
///
/// Conjugate gradients solve the dual problem, whose unknowns are one per row and class. There are
/// far fewer of those than weights, and the Gram matrix of `rows` is never stored.
pub(crate) fn fit_weights(
    rows: &SparseMatrix,
    targets: &[usize],
    class_count: usize,
    penalty: f64,
    monitor: &dyn Monitor,
) -> Result<Vec<f64>> {
    let compute_weights = |dual: &Matrix| {
        let mut weights = vec![0.0; rows.column_count() * class_count];
        rows.write_gradient(dual, &mut weights);
        weights
    };
    let mut dual = Matrix::new_zeroed(rows.row_count(), class_count);
    let mut residual = dual.clone();
    for (row, &target) in residual.rows_mut().zip(targets) {
        row.fill(-1.0 / class_count as f64);
        row[target] += 1.0;
    }
    let mut direction = residual.clone();
    let mut squared_norm = compute_dot_product(residual.values(), residual.values());
    let target_squared_norm = squared_norm * TOLERANCE.powi(2);
    for _ in 0..MAX_ITERATIONS {
        monitor.check()?;
        if squared_norm <= target_squared_norm {
            break;
        }
        let mut product = rows.compute_scores(&compute_weights(&direction), class_count);
        add_scaled(product.values_mut(), penalty, direction.values());
        let step = squared_norm / compute_dot_product(direction.values(), product.values());
        add_scaled(dual.values_mut(), step, direction.values());
        add_scaled(residual.values_mut(), -step, product.values());
        let previous_squared_norm =
            std::mem::replace(&mut squared_norm, compute_dot_product(residual.values(), residual.values()));
        for (direction, residual) in direction.values_mut().iter_mut().zip(residual.values()) {
            *direction = residual + *direction * squared_norm / previous_squared_norm;
        }
    }
    Ok(compute_weights(&dual))
}
