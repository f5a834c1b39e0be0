//! Operations on one row, written so that [`super::Kernel::run_vectorized`] compiles them to SIMD.

use std::f32::consts::{FRAC_2_PI, LN_2, LOG2_E};

use super::LANE_COUNT;

/// T5's layer norm: scaling by the root mean square, with no centring and no bias.
#[inline(always)]
pub(crate) fn apply_rms_norm(row: &[f32], weights: &[f32], epsilon: f32, out: &mut [f32]) {
    let scale = (sum_squares(row) / row.len() as f32 + epsilon).sqrt().recip();
    for ((out, value), weight) in out.iter_mut().zip(row).zip(weights) {
        *out = value * scale * weight;
    }
}

pub(crate) fn normalize_to_unit_length(row: &mut [f32]) {
    scale_row(row, sum_squares(row).sqrt().max(1e-12).recip());
}

#[inline(always)]
pub(crate) fn scale_row(row: &mut [f32], factor: f32) {
    for value in row {
        *value *= factor;
    }
}

#[inline(always)]
pub(crate) fn add_row(row: &mut [f32], other: &[f32]) {
    for (value, other) in row.iter_mut().zip(other) {
        *value += other;
    }
}

#[inline(always)]
pub(crate) fn apply_relu(row: &mut [f32]) {
    for value in row {
        *value = select_max(0.0, *value);
    }
}

/// `gates = gelu(gates) × values`, with the tanh form of GELU.
#[inline(always)]
pub(crate) fn apply_gated_gelu(gates: &mut [f32], values: &[f32]) {
    for (gate, value) in gates.iter_mut().zip(values) {
        let x = *gate;
        let sigmoid_argument = 2.0 * FRAC_2_PI.sqrt() * (x + 0.044715 * x * x * x);
        let exponential = approximate_exp(-sigmoid_argument.abs());
        let sigmoid = if sigmoid_argument >= 0.0 { 1.0 } else { exponential } / (1.0 + exponential);
        *gate = x * sigmoid * value;
    }
}

/// Turns `scores + bias` into softmax weights that are still to be divided by the returned sum.
/// The length of `scores` must be a multiple of `LANE_COUNT`.
#[inline(always)]
pub(crate) fn compute_softmax_weights(scores: &mut [f32], bias: &[f32]) -> f32 {
    let scores = scores.as_chunks_mut::<LANE_COUNT>().0;
    let mut maximum = [f32::NEG_INFINITY; LANE_COUNT];
    for (line, bias) in scores.iter_mut().zip(bias.as_chunks::<LANE_COUNT>().0) {
        let mut biased = *line;
        for lane in 0..LANE_COUNT {
            biased[lane] += bias[lane];
            maximum[lane] = select_max(maximum[lane], biased[lane]);
        }
        *line = biased;
    }
    let maximum = fold_lanes(maximum, select_max);
    for score in scores.as_flattened_mut() {
        *score = approximate_exp(*score - maximum);
    }
    let mut sums = [0.0; LANE_COUNT];
    for line in scores {
        add_row(&mut sums, line);
    }
    fold_lanes(sums, |a, b| a + b)
}

#[inline(always)]
pub(super) fn sum_squares(row: &[f32]) -> f32 {
    let (lines, remainder) = row.as_chunks::<LANE_COUNT>();
    let mut sums = [0.0; LANE_COUNT];
    for line in lines {
        for lane in 0..LANE_COUNT {
            sums[lane] += line[lane] * line[lane];
        }
    }
    remainder.iter().fold(fold_lanes(sums, |a, b| a + b), |sum, value| sum + value * value)
}

#[inline(always)]
fn fold_lanes(lanes: [f32; LANE_COUNT], combine: impl Fn(f32, f32) -> f32) -> f32 {
    // Without `black_box`, the compiler would scalarize the loop that computed `lanes`.
    let mut lanes = std::hint::black_box(lanes);
    for lane_offset in [8, 4, 2, 1] {
        for lane in 0..lane_offset {
            lanes[lane] = combine(lanes[lane], lanes[lane + lane_offset]);
        }
    }
    lanes[0]
}

/// Compiles to one instruction, whereas `f32::max` needs three to handle NaN.
#[inline(always)]
fn select_max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Returns `e^x` for `x <= 0`, clamped to at least 2^-80 to keep slow subnormals out of the products.
#[inline(always)]
fn approximate_exp(x: f32) -> f32 {
    // Adding 1.5 × 2^23 rounds to an integer, and leaves it in the low bits.
    const ROUNDING_OFFSET: f32 = 12_582_912.0;
    let power = select_max(-80.0, x * LOG2_E);
    let rounded = power + ROUNDING_OFFSET;
    let reduced = (power - (rounded - ROUNDING_OFFSET)) * LN_2;
    let mut taylor: f32 = 1.0 / 720.0;
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        taylor = taylor.mul_add(reduced, coefficient);
    }
    f32::from_bits(taylor.to_bits().wrapping_add(rounded.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn approximates_exp_within_tolerance() {
        for x in (0..5000).map(|step| step as f32 * -0.01) {
            assert!((approximate_exp(x) / x.exp() - 1.0).abs() < 5e-6, "{x}");
        }
        assert!((0.0..1e-24).contains(&approximate_exp(f32::NEG_INFINITY)));
    }

    #[test]
    fn computes_softmax_of_large_scores_and_ignores_padding() {
        let mut scores = [f32::NEG_INFINITY; LANE_COUNT];
        scores[..2].copy_from_slice(&[1000.0, 999.0]);
        let mut bias = [0.0; LANE_COUNT];
        bias[1] = 1.0;
        assert_eq!(compute_softmax_weights(&mut scores, &bias), 2.0);
        assert_eq!(scores[..2], [1.0, 1.0]);
    }
}
