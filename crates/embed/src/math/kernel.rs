//! The innermost loop of a matrix product, once for each instruction set.
//!
//! Operands are 32-bit words in a [`WordFormat`], stored as `f32`. Results are always f32.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::registers::Register;
#[cfg(target_arch = "x86_64")]
use super::registers::{Bf16Pairs, IntegerPairs};
use super::words::WordFormat;
use crate::Precision;

/// The number of result rows that one call of [`Kernel::multiply_tile`] keeps in registers.
pub(crate) const TILE_ROWS: usize = 6;
pub(super) const MAX_TILE_COLUMNS: usize = 64;

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel(InstructionSet);

#[derive(Clone, Copy, Debug)]
enum InstructionSet {
    /// The target's baseline instructions, which on 64-bit Arm include NEON.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx2Integers,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx512Bf16,
}

/// One block of a product: `out = left × panel`, or `out += left × panel`.
pub(super) struct Tile<'a> {
    pub left: [&'a [f32]; TILE_ROWS],
    /// For integer words, the quantization scale of each row of `left` and each column of `panel`.
    pub scales: (&'a [f32], &'a [f32]),
    /// [`Kernel::tile_column_count`] words for each word of a `left` row.
    pub panel: &'a [f32],
    pub out: &'a mut [f32],
    pub out_stride: usize,
    pub accumulate: bool,
    /// Memory that later tiles will read, which is prefetched during this tile.
    pub prefetch_range: &'a [f32],
}

impl Kernel {
    /// Returns every kernel that this processor supports, slowest first.
    pub(crate) fn list_available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
        let candidates = [
            (InstructionSet::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, has_avx2),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2Integers, has_avx2),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx512, is_x86_feature_detected!("avx512f")),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx512Bf16, is_x86_feature_detected!("avx512bf16")),
        ];
        candidates
            .into_iter()
            .filter_map(|(instructions, is_present)| is_present.then_some(Self(instructions)))
    }

    /// Returns the fastest kernel that is at least as precise as `precision`.
    pub(crate) fn select_fastest(precision: Precision) -> Self {
        let is_precise_enough = |kernel: &Self| [Precision::F32, precision].contains(&kernel.precision());
        Self::list_available().filter(is_precise_enough).last().unwrap_or(Self(InstructionSet::Portable))
    }

    pub(crate) fn precision(self) -> Precision {
        if self.word_format() == WordFormat::F32 { Precision::F32 } else { Precision::Reduced }
    }

    pub(super) fn word_format(self) -> WordFormat {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2Integers => WordFormat::IntegerPair,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512Bf16 => WordFormat::Bf16Pair,
            _ => WordFormat::F32,
        }
    }

    pub(super) fn tile_column_count(self) -> usize {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 | InstructionSet::Avx512Bf16 => 64,
            _ => 16,
        }
    }

    pub(super) fn multiply_tile(self, tile: Tile<'_>) {
        // SAFETY: a `Kernel` exists only for instructions that were detected.
        unsafe {
            match self.0 {
                InstructionSet::Portable => multiply_tile_with::<[f32; 4], 4>(tile),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx2 => run_with_avx2(
                    #[inline(always)]
                    || multiply_tile_with::<__m256, 2>(tile),
                ),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx2Integers => run_with_avx2(
                    #[inline(always)]
                    || multiply_tile_with::<IntegerPairs, 2>(tile),
                ),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx512 => run_with_avx512(
                    #[inline(always)]
                    || multiply_tile_with::<__m512, 4>(tile),
                ),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx512Bf16 => run_with_bf16(
                    #[inline(always)]
                    || multiply_tile_with::<Bf16Pairs, 4>(tile),
                ),
            }
        }
    }

    /// Runs `operation` compiled for this instruction set. It and its callees must be `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run_vectorized<T>(self, operation: impl FnOnce() -> T) -> T {
        match self.0 {
            InstructionSet::Portable => operation(),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this `Kernel` exists only if AVX2 and FMA were detected.
            InstructionSet::Avx2 | InstructionSet::Avx2Integers => unsafe { run_with_avx2(operation) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this `Kernel` exists only if AVX-512F was detected.
            InstructionSet::Avx512 => unsafe { run_with_avx512(operation) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this `Kernel` exists only if AVX-512 BF16 was detected.
            InstructionSet::Avx512Bf16 => unsafe { run_with_bf16(operation) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
fn run_with_avx2<T>(operation: impl FnOnce() -> T) -> T {
    operation()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f")]
fn run_with_avx512<T>(operation: impl FnOnce() -> T) -> T {
    operation()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bf16")]
fn run_with_bf16<T>(operation: impl FnOnce() -> T) -> T {
    operation()
}

/// # Safety
/// The processor must have the instructions of `R`.
#[inline(always)]
unsafe fn multiply_tile_with<R: Register, const REGISTERS_PER_ROW: usize>(tile: Tile<'_>) {
    let Tile { left, scales, panel, out, out_stride, accumulate, prefetch_range } = tile;
    let column_count = REGISTERS_PER_ROW * R::WORD_COUNT;
    let depth = panel.len() / column_count;
    assert!(left.iter().all(|row| row.len() >= depth));
    assert!(out.len() >= (TILE_ROWS - 1) * out_stride + column_count);
    let prefetch_step = prefetch_range.len() / depth.max(1);

    // SAFETY: the assertions cover every index, and the caller guarantees the instruction set.
    unsafe {
        let mut sums = [[R::splat_word(0.0); REGISTERS_PER_ROW]; TILE_ROWS];
        let (mut right_words, mut prefetch_range) = (panel.as_ptr(), prefetch_range.as_ptr());
        for step in 0..depth {
            let mut right = [R::splat_word(0.0); REGISTERS_PER_ROW];
            for register in &mut right {
                *register = R::load_words(right_words);
                right_words = right_words.add(R::WORD_COUNT);
            }
            prefetch_line(prefetch_range);
            prefetch_range = prefetch_range.wrapping_add(prefetch_step);
            for (row_sums, row) in sums.iter_mut().zip(left) {
                let factor = R::splat_word(row.as_ptr().add(step).read());
                for (sum, right) in row_sums.iter_mut().zip(right) {
                    *sum = sum.multiply_add(factor, right);
                }
            }
        }
        for (row, row_sums) in sums.into_iter().enumerate() {
            for (index, sum) in row_sums.into_iter().enumerate() {
                let target = out.as_mut_ptr().add(row * out_stride + index * R::WORD_COUNT);
                let sum = sum.dequantize(scales, row, index * R::WORD_COUNT);
                let total = if accumulate { sum.add_sums(R::load_words(target)) } else { sum };
                target.cast::<R>().write_unaligned(total);
            }
        }
    }
}

#[inline(always)]
fn prefetch_line(_address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, even for an invalid address.
    unsafe {
        _mm_prefetch::<_MM_HINT_T1>(_address.cast());
    }
}
