//! The arithmetic of each instruction set.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// A SIMD register of words.
///
/// Every method requires that the processor supports the register's instruction set.
pub(super) trait Register: Copy {
    const WORD_COUNT: usize = size_of::<Self>() / size_of::<f32>();

    #[inline(always)]
    unsafe fn load_words(words: *const f32) -> Self {
        // SAFETY: the caller guarantees that `words` points to `WORD_COUNT` readable words.
        unsafe { words.cast::<Self>().read_unaligned() }
    }
    unsafe fn splat_word(word: f32) -> Self;
    unsafe fn add_sums(self, other: Self) -> Self;
    unsafe fn multiply_add(self, left: Self, right: Self) -> Self;
    /// Converts the sums of tile row `row`, starting at `column`, to f32.
    #[inline(always)]
    unsafe fn dequantize(self, _scales: (&[f32], &[f32]), _row: usize, _column: usize) -> Self {
        self
    }
}

impl Register for [f32; 4] {
    #[inline(always)]
    unsafe fn splat_word(word: f32) -> Self {
        [word; 4]
    }
    #[inline(always)]
    unsafe fn add_sums(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] + other[lane])
    }
    #[inline(always)]
    unsafe fn multiply_add(self, left: Self, right: Self) -> Self {
        // Without the instruction, `mul_add` is a slow library call.
        std::array::from_fn(|lane| match cfg!(target_arch = "aarch64") {
            true => left[lane].mul_add(right[lane], self[lane]),
            false => left[lane] * right[lane] + self[lane],
        })
    }
}

#[cfg(target_arch = "x86_64")]
impl Register for __m256 {
    #[inline(always)]
    unsafe fn splat_word(word: f32) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { _mm256_set1_ps(word) }
    }
    #[inline(always)]
    unsafe fn add_sums(self, other: Self) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { _mm256_add_ps(self, other) }
    }
    #[inline(always)]
    unsafe fn multiply_add(self, left: Self, right: Self) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { _mm256_fmadd_ps(left, right, self) }
    }
}

#[cfg(target_arch = "x86_64")]
impl Register for __m512 {
    #[inline(always)]
    unsafe fn splat_word(word: f32) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { _mm512_set1_ps(word) }
    }
    #[inline(always)]
    unsafe fn add_sums(self, other: Self) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { _mm512_add_ps(self, other) }
    }
    #[inline(always)]
    unsafe fn multiply_add(self, left: Self, right: Self) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { _mm512_fmadd_ps(left, right, self) }
    }
}

/// Multiplies words as pairs of bf16, and adds them as f32.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Bf16Pairs(__m512);

#[cfg(target_arch = "x86_64")]
impl Register for Bf16Pairs {
    #[inline(always)]
    unsafe fn splat_word(word: f32) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { Self(__m512::splat_word(word)) }
    }
    #[inline(always)]
    unsafe fn add_sums(self, other: Self) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { Self(self.0.add_sums(other.0)) }
    }
    #[inline(always)]
    unsafe fn multiply_add(self, left: Self, right: Self) -> Self {
        // SAFETY: the caller guarantees the instruction set. Both types of the `transmute` are plain bits.
        unsafe {
            let [left, right] = std::mem::transmute::<[Self; 2], [__m512bh; 2]>([left, right]);
            Self(_mm512_dpbf16_ps(self.0, left, right))
        }
    }
}

/// Multiplies words as pairs of i16, and sums them as i32.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct IntegerPairs(__m256);

#[cfg(target_arch = "x86_64")]
impl Register for IntegerPairs {
    #[inline(always)]
    unsafe fn splat_word(word: f32) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { Self(__m256::splat_word(word)) }
    }
    #[inline(always)]
    unsafe fn add_sums(self, other: Self) -> Self {
        // SAFETY: the caller guarantees the instruction set.
        unsafe { Self(self.0.add_sums(other.0)) }
    }
    #[inline(always)]
    unsafe fn multiply_add(self, left: Self, right: Self) -> Self {
        // SAFETY: the caller guarantees the instruction set. Both types of the `transmute` are plain bits.
        unsafe {
            let [sums, left, right] = std::mem::transmute::<[Self; 3], [__m256i; 3]>([self, left, right]);
            Self(_mm256_castsi256_ps(_mm256_add_epi32(sums, _mm256_madd_epi16(left, right))))
        }
    }
    #[inline(always)]
    unsafe fn dequantize(
        self,
        (row_scales, column_scales): (&[f32], &[f32]),
        row: usize,
        column: usize,
    ) -> Self {
        // SAFETY: the caller guarantees the instruction set. The load reads a bounds-checked slice.
        unsafe {
            let column_scales = __m256::load_words(column_scales[column..][..Self::WORD_COUNT].as_ptr());
            let scales = _mm256_mul_ps(__m256::splat_word(row_scales[row]), column_scales);
            Self(_mm256_mul_ps(_mm256_cvtepi32_ps(_mm256_castps_si256(self.0)), scales))
        }
    }
}
