//! The packing of values into the 32-bit words that the kernels multiply.

/// The contents of one word. The two values of a pair are adjacent along the summed dimension.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(super) enum WordFormat {
    F32,
    Bf16Pair,
    /// Two i16 values, quantized with one scale for each row of the left operand and each column of the
    /// right operand. See [`compute_quantization_scale`].
    IntegerPair,
}

/// The Euclidean norm of a quantized vector. Each element then fits an i16, and a dot product an i32.
const QUANTIZED_NORM: f32 = 32_000.0;

/// Returns the value that the integer 1 represents in a vector with the given `squared_norm`.
#[inline(always)]
pub(super) fn compute_quantization_scale(squared_norm: f32) -> f32 {
    (squared_norm.sqrt() / QUANTIZED_NORM).max(f32::MIN_POSITIVE)
}

/// Rounds `first` and `second` to bf16, and packs them into one word.
#[inline(always)]
pub(super) fn pack_bf16_pair(first: f32, second: f32) -> f32 {
    let round = |value: f32| value.to_bits().wrapping_add(0x8000);
    f32::from_bits(round(first) >> 16 | round(second) & 0xffff_0000)
}

/// Rounds `first` and `second` to i16, and packs them into one word.
#[inline(always)]
pub(super) fn pack_integer_pair(first: f32, second: f32) -> f32 {
    // The sum's ULP is 1, so its low bits are the rounded value. A cast would not be vectorized.
    let round = |value: f32| (value + (3 << 22) as f32).to_bits();
    f32::from_bits(round(first) & 0xffff | round(second) << 16)
}

impl WordFormat {
    pub(super) fn count_values(self) -> usize {
        if self == Self::F32 { 1 } else { 2 }
    }
}
