use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::Matrix;
use crate::matrix::add_scaled;

/// Affine layers with ReLU between them and softmax after them. One layer is a logistic regression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Network {
    pub(crate) layers: Vec<Layer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layer {
    /// One row per input, one column per output.
    pub(crate) weights: Matrix,
    pub(crate) biases: Vec<f64>,
}

impl Network {
    pub(crate) fn get_input_dimension(&self) -> usize {
        self.layers[0].weights.row_count()
    }

    pub(crate) fn predict_probabilities(&self, inputs: &Matrix) -> Matrix {
        let mut outputs = self.layers[0].compute_outputs(inputs);
        for layer in &self.layers[1..] {
            apply_relu(&mut outputs);
            outputs = layer.compute_outputs(&outputs);
        }
        outputs.rows_mut().for_each(apply_softmax);
        outputs
    }

    pub(crate) fn validate(&self, class_count: usize) -> Result<()> {
        ensure!(!self.layers.is_empty(), "expected at least 1 layer, found 0");
        let mut dimension = self.get_input_dimension();
        for layer in &self.layers {
            layer.validate(dimension)?;
            dimension = layer.biases.len();
        }
        ensure!(
            dimension == class_count,
            "expected {class_count} network outputs, one per class, found {dimension}"
        );
        Ok(())
    }
}

impl Layer {
    pub(crate) fn compute_outputs(&self, inputs: &Matrix) -> Matrix {
        let mut outputs = inputs.as_view().multiply_by(self.weights.as_view());
        outputs.rows_mut().for_each(|row| add_scaled(row, 1.0, &self.biases));
        outputs
    }

    pub(crate) fn validate(&self, input_count: usize) -> Result<()> {
        self.weights.validate()?;
        ensure!(
            (self.weights.row_count(), self.weights.column_count()) == (input_count, self.biases.len()),
            "expected layer weights of shape ({input_count}, {}), found ({}, {})",
            self.biases.len(),
            self.weights.row_count(),
            self.weights.column_count()
        );
        for (index, bias) in self.biases.iter().enumerate() {
            ensure!(bias.is_finite(), "bias {index}: expected a finite value, found {bias}");
        }
        Ok(())
    }
}

pub(crate) fn apply_relu(values: &mut Matrix) {
    values.values_mut().iter_mut().for_each(|value| *value = value.max(0.0));
}

pub(crate) fn apply_softmax(scores: &mut [f64]) {
    let max_score = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    scores.iter_mut().for_each(|score| *score = (*score - max_score).exp());
    let total: f64 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
}

/// Returns the summed cross-entropy of the scores, and replaces them with its gradient.
pub(crate) fn compute_cross_entropy(scores: &mut Matrix, targets: impl IntoIterator<Item = usize>) -> f64 {
    let mut loss = 0.0;
    for (row, target) in scores.rows_mut().zip(targets) {
        apply_softmax(row);
        loss -= row[target].max(f64::MIN_POSITIVE).ln();
        row[target] -= 1.0;
    }
    loss
}
