use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use support::Monitor;

use crate::classes::Classes;
use crate::matrix::add_scaled;
use crate::network::{Layer, apply_softmax};
use crate::{Matrix, SparseMatrix, SparseRow, logistic, ridge};

/// The factor that converts the output of a ridge regression to log-odds.
const LOG_ODDS_SCALE: f64 = 7.0;

/// A linear classifier of sparse rows, with one weight per column and class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct LinearClassifier {
    classes: Classes,
    layer: Layer,
}

validate_on_load!(LinearClassifier);

impl LinearClassifier {
    /// Multinomial logistic regression. `cost` is scikit-learn's `C`; 10 to 100 suits rows of unit length.
    pub fn fit_logistic(
        rows: &SparseMatrix,
        labels: &[usize],
        label_count: usize,
        cost: f64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        ensure!(cost > 0.0, "cost must be positive, found {cost}");
        let (classes, targets) = Classes::from_labels(labels, label_count, rows.row_count())?;
        Ok(Self {
            layer: logistic::fit_layer(rows, &targets, classes.class_count(), cost, monitor)?,
            classes,
        })
    }

    /// Ridge regression, which is faster when columns outnumber rows. `penalty` is scikit-learn's
    /// `alpha`; 0.1 to 1 suits rows of unit length. There is no intercept.
    pub fn fit_ridge(
        rows: &SparseMatrix,
        labels: &[usize],
        label_count: usize,
        penalty: f64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        ensure!(penalty > 0.0, "penalty must be positive, found {penalty}");
        let (classes, targets) = Classes::from_labels(labels, label_count, rows.row_count())?;
        let mut weights = ridge::fit_weights(rows, &targets, classes.class_count(), penalty, monitor)?;
        // Round to 3 decimals: further digits are noise and triple the size of a model file.
        weights.iter_mut().for_each(|weight| *weight = (*weight * LOG_ODDS_SCALE * 1e3).round() / 1e3);
        let layer = Layer {
            weights: Matrix::new(classes.class_count(), weights)?,
            biases: vec![0.0; classes.class_count()],
        };
        Ok(Self { classes, layer })
    }

    pub fn label_count(&self) -> usize {
        self.classes.label_count()
    }

    /// One probability per label. Columns beyond the training matrix are ignored.
    pub fn predict_probabilities(&self, row: &SparseRow) -> Vec<f64> {
        let mut scores = self.layer.biases.clone();
        for (_, value, weights) in self.iter_weighted_entries(row) {
            add_scaled(&mut scores, value, weights);
        }
        apply_softmax(&mut scores);
        self.classes.expand_to_labels(&scores)
    }

    /// The contribution of each column of `row` to the log-odds of `label`, by ascending column.
    pub fn compute_contributions(&self, row: &SparseRow, label: usize) -> Vec<(u32, f64)> {
        let Some(class) = self.classes.find_class(label) else { return Vec::new() };
        self.iter_weighted_entries(row)
            .map(|(column, value, weights)| (column, value * weights[class]))
            .collect()
    }

    fn iter_weighted_entries(&self, row: &SparseRow) -> impl Iterator<Item = (u32, f64, &[f64])> {
        let weights = &self.layer.weights;
        row.iter()
            .filter(|entry| (entry.0 as usize) < weights.row_count())
            .map(|&(column, value)| (column, value.into(), weights.get_row(column as usize)))
    }

    fn validate(&self) -> Result<()> {
        let (class_count, bias_count) = (self.classes.class_count(), self.layer.biases.len());
        ensure!(
            bias_count == class_count,
            "expected {class_count} biases, one per class, found {bias_count}"
        );
        self.layer.validate(self.layer.weights.row_count())
    }
}
