//! scikit-learn's `MLPClassifier(max_iter=1000)`, with the same update steps and the same random sequence.

use anyhow::Result;
use support::Monitor;

use crate::matrix::{add_scaled, compute_dot_product};
use crate::network::{Layer, Network, apply_relu, compute_cross_entropy};
use crate::{Matrix, Random};

const HIDDEN_UNITS: usize = 100;
const BATCH_SIZE: usize = 200;
const MAX_EPOCHS: usize = 1000;
const L2_PENALTY: f64 = 1e-4;
const LEARNING_RATE: f64 = 1e-3;
const FIRST_MOMENT_DECAY: f64 = 0.9;
const SECOND_MOMENT_DECAY: f64 = 0.999;
/// Training stops after more than this many consecutive epochs that lower the loss by less
/// than `TOLERANCE`.
const MAX_EPOCHS_WITHOUT_IMPROVEMENT: usize = 10;
const TOLERANCE: f64 = 1e-4;

pub(crate) fn fit_network(
    inputs: &Matrix,
    targets: &[usize],
    class_count: usize,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Network> {
    let mut random = Random::new(seed);
    let mut hidden = TrainableLayer::new(inputs.column_count(), HIDDEN_UNITS, &mut random)?;
    let mut output = TrainableLayer::new(HIDDEN_UNITS, class_count, &mut random)?;
    let mut row_order: Vec<_> = (0..inputs.row_count()).collect();
    let mut best_loss = f64::INFINITY;
    let mut epochs_without_improvement = 0;
    for _ in 0..MAX_EPOCHS {
        monitor.check()?;
        random.shuffle(&mut row_order);
        let mut loss = 0.0;
        for rows in row_order.chunks(BATCH_SIZE) {
            let batch = inputs.select_rows(rows);
            let mut activations = hidden.layer.compute_outputs(&batch);
            apply_relu(&mut activations);
            let mut errors = output.layer.compute_outputs(&activations);
            loss += compute_cross_entropy(&mut errors, rows.iter().map(|&row| targets[row]));
            loss += hidden.compute_penalty() + output.compute_penalty();

            let mut hidden_errors =
                errors.as_view().multiply_by(output.layer.weights.as_view().to_transposed());
            for (error, &activation) in hidden_errors.values_mut().iter_mut().zip(activations.values()) {
                *error = if activation > 0.0 { *error } else { 0.0 };
            }
            output.update_parameters(&activations, &errors);
            hidden.update_parameters(&batch, &hidden_errors);
        }
        loss /= inputs.row_count() as f64;
        epochs_without_improvement =
            if loss > best_loss - TOLERANCE { epochs_without_improvement + 1 } else { 0 };
        best_loss = best_loss.min(loss);
        if epochs_without_improvement > MAX_EPOCHS_WITHOUT_IMPROVEMENT {
            break;
        }
    }
    Ok(Network { layers: vec![hidden.layer, output.layer] })
}

/// A layer with its optimizer state.
struct TrainableLayer {
    layer: Layer,
    weight_gradient: Vec<f64>,
    weight_moments: Adam,
    bias_moments: Adam,
}

impl TrainableLayer {
    fn new(input_count: usize, output_count: usize, random: &mut Random) -> Result<Self> {
        let bound = (6.0 / (input_count + output_count) as f64).sqrt();
        let mut draw = |count| (0..count).map(|_| -bound + 2.0 * bound * random.draw_uniform()).collect();
        Ok(Self {
            layer: Layer {
                weights: Matrix::new(output_count, draw(input_count * output_count))?,
                biases: draw(output_count),
            },
            weight_gradient: vec![0.0; input_count * output_count],
            weight_moments: Adam::new(input_count * output_count),
            bias_moments: Adam::new(output_count),
        })
    }

    fn compute_penalty(&self) -> f64 {
        0.5 * L2_PENALTY * compute_dot_product(self.layer.weights.values(), self.layer.weights.values())
    }

    fn update_parameters(&mut self, inputs: &Matrix, errors: &Matrix) {
        inputs.as_view().to_transposed().multiply_into(errors.as_view(), &mut self.weight_gradient);
        add_scaled(&mut self.weight_gradient, L2_PENALTY, self.layer.weights.values());
        self.weight_moments.apply_gradient(
            self.layer.weights.values_mut(),
            &self.weight_gradient,
            inputs.row_count(),
        );

        let mut bias_gradient = vec![0.0; errors.column_count()];
        errors.rows().for_each(|row| add_scaled(&mut bias_gradient, 1.0, row));
        self.bias_moments.apply_gradient(&mut self.layer.biases, &bias_gradient, inputs.row_count());
    }
}

struct Adam {
    first_moments: Vec<f64>,
    second_moments: Vec<f64>,
    step_count: i32,
}

impl Adam {
    fn new(parameter_count: usize) -> Self {
        Self {
            first_moments: vec![0.0; parameter_count],
            second_moments: vec![0.0; parameter_count],
            step_count: 0,
        }
    }

    /// `gradient` is a sum over `row_count` rows.
    fn apply_gradient(&mut self, parameters: &mut [f64], gradient: &[f64], row_count: usize) {
        self.step_count += 1;
        let rate = LEARNING_RATE * (1.0 - SECOND_MOMENT_DECAY.powi(self.step_count)).sqrt()
            / (1.0 - FIRST_MOMENT_DECAY.powi(self.step_count));
        let per_row = (row_count as f64).recip();
        let moments = self.first_moments.iter_mut().zip(&mut self.second_moments);
        for ((parameter, derivative), (first_moment, second_moment)) in
            parameters.iter_mut().zip(gradient).zip(moments)
        {
            let derivative = derivative * per_row;
            *first_moment =
                flush_to_zero(FIRST_MOMENT_DECAY * *first_moment + (1.0 - FIRST_MOMENT_DECAY) * derivative);
            *second_moment =
                SECOND_MOMENT_DECAY * *second_moment + (1.0 - SECOND_MOMENT_DECAY) * derivative * derivative;
            *parameter = flush_to_zero(*parameter - rate * *first_moment / (second_moment.sqrt() + 1e-8));
        }
    }
}

/// The weights of an inactive ReLU unit decay towards subnormal numbers, for which arithmetic is very slow.
fn flush_to_zero(value: f64) -> f64 {
    if value.abs() < 1e-100 { 0.0 } else { value }
}
