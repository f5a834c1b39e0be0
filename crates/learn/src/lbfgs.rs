//! Limited-memory BFGS with the settings that scikit-learn passes to SciPy's implementation.

use std::collections::VecDeque;

use anyhow::Result;
use support::Monitor;

use crate::matrix::{add_scaled, compute_dot_product};

const HISTORY_SIZE: usize = 10;
const MAX_ITERATIONS: usize = 100;
const MAX_TRIAL_STEPS: usize = 50;
const GRADIENT_TOLERANCE: f64 = 1e-4;
const SUFFICIENT_DECREASE: f64 = 1e-3;
const CURVATURE_CONDITION: f64 = 0.9;

struct Point {
    position: Vec<f64>,
    loss: f64,
    gradient: Vec<f64>,
}

struct Correction {
    position_change: Vec<f64>,
    gradient_change: Vec<f64>,
    curvature: f64,
}

/// Minimises a convex function of `parameter_count` parameters, starting from zeros. `objective` takes the
/// parameters and a zeroed gradient to fill, and returns the loss.
pub(crate) fn minimize_loss(
    parameter_count: usize,
    monitor: &dyn Monitor,
    mut objective: impl FnMut(&[f64], &mut [f64]) -> f64,
) -> Result<Vec<f64>> {
    let mut evaluate = |position: Vec<f64>| {
        let mut gradient = vec![0.0; parameter_count];
        Point { loss: objective(&position, &mut gradient), position, gradient }
    };
    let mut current = evaluate(vec![0.0; parameter_count]);
    let mut history = VecDeque::with_capacity(HISTORY_SIZE);
    for _ in 0..MAX_ITERATIONS {
        monitor.check()?;
        if current.gradient.iter().all(|derivative| derivative.abs() <= GRADIENT_TOLERANCE) {
            break;
        }
        let direction = compute_descent_direction(&current.gradient, &history);
        let Some(next) = run_line_search(&current, &direction, &mut evaluate) else { break };
        let subtract = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>();
        let position_change = subtract(&next.position, &current.position);
        let gradient_change = subtract(&next.gradient, &current.gradient);
        if history.len() == HISTORY_SIZE {
            history.pop_front();
        }
        history.push_back(Correction {
            curvature: compute_dot_product(&position_change, &gradient_change),
            position_change,
            gradient_change,
        });
        current = next;
    }
    Ok(current.position)
}

fn compute_descent_direction(gradient: &[f64], history: &VecDeque<Correction>) -> Vec<f64> {
    let mut direction: Vec<_> = gradient.iter().map(|derivative| -derivative).collect();
    let mut alphas = Vec::with_capacity(history.len());
    for correction in history.iter().rev() {
        let alpha = compute_dot_product(&correction.position_change, &direction) / correction.curvature;
        add_scaled(&mut direction, -alpha, &correction.gradient_change);
        alphas.push(alpha);
    }
    let scale = match history.back() {
        Some(last) => last.curvature / compute_dot_product(&last.gradient_change, &last.gradient_change),
        None => compute_dot_product(gradient, gradient).sqrt().recip(),
    };
    direction.iter_mut().for_each(|value| *value *= scale);
    for (correction, alpha) in history.iter().zip(alphas.into_iter().rev()) {
        let beta = compute_dot_product(&correction.gradient_change, &direction) / correction.curvature;
        add_scaled(&mut direction, alpha - beta, &correction.position_change);
    }
    direction
}

/// Finds a point that meets the strong Wolfe conditions, or `None` if none of `MAX_TRIAL_STEPS` does.
/// That happens when the decrease in loss is smaller than the rounding error.
fn run_line_search(
    start: &Point,
    direction: &[f64],
    evaluate: &mut impl FnMut(Vec<f64>) -> Point,
) -> Option<Point> {
    let initial_slope = compute_dot_product(&start.gradient, direction);
    let mut lower_bound = (0.0, initial_slope);
    let mut upper_bound = None;
    let mut step = 1.0;
    for _ in 0..MAX_TRIAL_STEPS {
        let mut position = start.position.clone();
        add_scaled(&mut position, step, direction);
        let trial = evaluate(position);
        let slope = compute_dot_product(&trial.gradient, direction);
        let has_decreased = trial.loss <= start.loss + SUFFICIENT_DECREASE * step * initial_slope;
        if has_decreased && slope.abs() <= CURVATURE_CONDITION * -initial_slope {
            return Some(trial);
        }
        if has_decreased && slope < 0.0 {
            lower_bound = (step, slope);
        } else {
            upper_bound = Some((step, slope));
        }
        step = match upper_bound {
            None => step + 4.0 * step,
            Some((upper_step, upper_slope)) => {
                let (lower_step, lower_slope) = lower_bound;
                let secant_root = lower_slope / (lower_slope - upper_slope);
                lower_step + (upper_step - lower_step) * secant_root.clamp(0.01, 0.9)
            }
        };
    }
    None
}
