//! Matrix products whose right operand is packed once for the kernel and reused.

use super::kernel::{MAX_TILE_COLUMNS, Tile};
use super::words::{WordFormat, compute_quantization_scale, pack_bf16_pair, pack_integer_pair};
use super::{AlignedBuffer, Kernel, TILE_ROWS, rows};

/// The number of words summed in one pass. Two panels of this depth fit the L2 cache.
const BLOCK_WORDS: usize = 768;

/// A row-major matrix view. Consecutive rows start `stride` elements apart.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a> {
    pub values: &'a [f32],
    pub row_count: usize,
    pub column_count: usize,
    pub stride: usize,
}

impl<'a> Matrix<'a> {
    pub(crate) fn from_dense(values: &'a [f32], column_count: usize) -> Self {
        Self { values, row_count: values.len() / column_count, column_count, stride: column_count }
    }

    /// Returns the block that starts at `(row, column)` and has the size `(row_count, column_count)`.
    pub(crate) fn slice_block(
        self,
        (row, column): (usize, usize),
        (row_count, column_count): (usize, usize),
    ) -> Self {
        Self {
            values: &self.values[row * self.stride + column..],
            row_count,
            column_count,
            stride: self.stride,
        }
    }

    #[inline(always)]
    pub(crate) fn get_row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.stride..][..self.column_count]
    }
}

/// The right operand of a product, split into panels with as many columns as the kernel's tile.
pub(crate) struct PackedMatrix {
    kernel: Kernel,
    words: AlignedBuffer,
    /// The quantization scale of each column of each panel. Only integer words use them.
    scales: Vec<f32>,
    depth: usize,
    column_count: usize,
}

impl PackedMatrix {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self { kernel, words: AlignedBuffer::default(), scales: Vec::new(), depth: 0, column_count: 0 }
    }

    /// Replaces the contents with `matrix`.
    pub(crate) fn pack_matrix(&mut self, matrix: Matrix<'_>) {
        let (kernel, panel_columns) = (self.kernel, self.kernel.tile_column_count());
        let panels = self.resize_panels(matrix.row_count, matrix.column_count);
        kernel.run_vectorized(
            #[inline(always)]
            || {
                for (start_column, (panel, scales)) in (0..).step_by(panel_columns).zip(panels) {
                    let column_count = panel_columns.min(matrix.column_count - start_column);
                    let block = matrix.slice_block((0, start_column), (matrix.row_count, column_count));
                    let row = |row| {
                        if row < block.row_count { block.get_row(row) } else { &[0.0; MAX_TILE_COLUMNS] }
                    };
                    let mut inverse_scales = [0.0; MAX_TILE_COLUMNS];
                    if kernel.word_format() == WordFormat::IntegerPair {
                        compute_column_scales(block, scales);
                        fill_words(&mut inverse_scales, scales.iter().map(|scale| scale.recip()));
                    }
                    for (step, words) in panel.chunks_exact_mut(panel_columns).enumerate() {
                        let pairs = || row(2 * step).iter().zip(row(2 * step + 1));
                        match kernel.word_format() {
                            WordFormat::F32 => fill_words(words, row(step).iter().copied()),
                            WordFormat::Bf16Pair => {
                                fill_words(words, pairs().map(|(&a, &b)| pack_bf16_pair(a, b)));
                            }
                            WordFormat::IntegerPair => fill_words(
                                words,
                                pairs()
                                    .zip(&inverse_scales)
                                    .map(|((a, b), scale)| pack_integer_pair(a * scale, b * scale)),
                            ),
                        }
                    }
                }
            },
        );
    }

    /// Replaces the contents with the transpose of `matrix`.
    pub(crate) fn pack_transposed(&mut self, matrix: Matrix<'_>, buffer: &mut AlignedBuffer) {
        let (kernel, panel_columns) = (self.kernel, self.kernel.tile_column_count());
        for (start_column, (panel, scales)) in
            (0..).step_by(panel_columns).zip(self.resize_panels(matrix.column_count, matrix.row_count))
        {
            let block = matrix.slice_block(
                (start_column, 0),
                (panel_columns.min(matrix.row_count - start_column), matrix.column_count),
            );
            let (block, row_scales) = convert_to_words(kernel, block, buffer);
            fill_words(scales, row_scales.iter().copied());
            for (step, words) in panel.chunks_exact_mut(panel_columns).enumerate() {
                fill_words(
                    words,
                    block.values[step..].iter().step_by(block.stride).take(block.row_count).copied(),
                );
            }
        }
    }

    /// `out = left × self`, where the rows of `out` are `out_stride` apart.
    pub(crate) fn multiply_into(
        &self,
        left: Matrix<'_>,
        out: &mut [f32],
        out_stride: usize,
        buffer: &mut AlignedBuffer,
    ) {
        self.compute_product(left, out, out_stride, false, buffer);
    }

    /// `out += left × self`, where `out` is dense.
    pub(crate) fn multiply_add(&self, left: Matrix<'_>, out: &mut [f32], buffer: &mut AlignedBuffer) {
        self.compute_product(left, out, self.column_count, true, buffer);
    }

    fn compute_product(
        &self,
        left: Matrix<'_>,
        out: &mut [f32],
        out_stride: usize,
        accumulate: bool,
        buffer: &mut AlignedBuffer,
    ) {
        assert_eq!(left.column_count, self.depth);
        let panel_columns = self.kernel.tile_column_count();
        let values_per_word = self.kernel.word_format().count_values();
        let panel_length = self.depth.div_ceil(values_per_word) * panel_columns;
        let tile_count = left.row_count.div_ceil(TILE_ROWS);
        for start in (0..self.depth).step_by(BLOCK_WORDS * values_per_word) {
            let block = left.slice_block(
                (0, start),
                (left.row_count, (self.depth - start).min(BLOCK_WORDS * values_per_word)),
            );
            let (block, row_scales) = convert_to_words(self.kernel, block, buffer);
            let get_panel = |column: usize| {
                &self.words.as_slice()
                    [column / panel_columns * panel_length + start / values_per_word * panel_columns..]
                    [..block.column_count * panel_columns]
            };
            for column in (0..self.column_count).step_by(panel_columns) {
                let panel = get_panel(column);
                let next_panel = if column + panel_columns < self.column_count {
                    get_panel(column + panel_columns)
                } else {
                    panel
                };
                let prefetch_length = next_panel.len() / tile_count;
                for (index, row) in (0..left.row_count).step_by(TILE_ROWS).enumerate() {
                    let tile = Tile {
                        left: std::array::from_fn(|offset| {
                            block.get_row((row + offset).min(left.row_count - 1))
                        }),
                        scales: (&row_scales[row..], &self.scales[column..]),
                        panel,
                        out: &mut out[row * out_stride + column..],
                        out_stride,
                        accumulate: accumulate || start > 0,
                        prefetch_range: &next_panel[index * prefetch_length..][..prefetch_length],
                    };
                    match (TILE_ROWS.min(left.row_count - row), panel_columns.min(self.column_count - column))
                    {
                        size if size == (TILE_ROWS, panel_columns) => self.kernel.multiply_tile(tile),
                        size => multiply_partial_tile(self.kernel, tile, size),
                    }
                }
            }
        }
    }

    /// Resizes the storage to `depth` by `column_count`, and returns each panel's words and scales.
    fn resize_panels(
        &mut self,
        depth: usize,
        column_count: usize,
    ) -> impl Iterator<Item = (&mut [f32], &mut [f32])> {
        (self.depth, self.column_count) = (depth, column_count);
        let panel_columns = self.kernel.tile_column_count();
        let panel_length = depth.div_ceil(self.kernel.word_format().count_values()) * panel_columns;
        self.scales.resize(column_count.next_multiple_of(panel_columns), 0.0);
        let panels = self
            .words
            .reserve_slice(panel_length * column_count.div_ceil(panel_columns))
            .chunks_exact_mut(panel_length);
        panels.zip(self.scales.chunks_exact_mut(panel_columns))
    }
}

/// Computes a full tile in a temporary array, and copies the part that lies within the result.
fn multiply_partial_tile(kernel: Kernel, tile: Tile<'_>, (row_count, column_count): (usize, usize)) {
    let mut full_tile = [[0.0; MAX_TILE_COLUMNS]; TILE_ROWS];
    kernel.multiply_tile(Tile {
        out: full_tile.as_flattened_mut(),
        out_stride: MAX_TILE_COLUMNS,
        accumulate: false,
        ..tile
    });
    for (sums, out) in full_tile[..row_count].iter().zip(tile.out.chunks_mut(tile.out_stride)) {
        for (sum, out) in sums.iter().zip(&mut out[..column_count]) {
            *out = if tile.accumulate { sum + *out } else { *sum };
        }
    }
}

/// Returns the rows of `matrix` in the kernel's word format, and their scales followed by `TILE_ROWS`
/// elements of padding.
fn convert_to_words<'a>(
    kernel: Kernel,
    matrix: Matrix<'a>,
    buffer: &'a mut AlignedBuffer,
) -> (Matrix<'a>, &'a [f32]) {
    let column_count =
        if kernel.word_format() == WordFormat::F32 { 0 } else { matrix.column_count.div_ceil(2) };
    let (words, scales) = buffer
        .reserve_slice(matrix.row_count * (column_count + 1) + TILE_ROWS)
        .split_at_mut(matrix.row_count * column_count);
    if kernel.word_format() == WordFormat::F32 {
        return (matrix, scales);
    }
    kernel.run_vectorized(
        #[inline(always)]
        || {
            for (index, words) in words.chunks_exact_mut(column_count).enumerate() {
                let row = matrix.get_row(index);
                if kernel.word_format() == WordFormat::Bf16Pair {
                    fill_with_pairs(words, row, pack_bf16_pair);
                } else {
                    scales[index] = compute_quantization_scale(rows::sum_squares(row));
                    let scale = scales[index].recip();
                    fill_with_pairs(words, row, |a, b| pack_integer_pair(a * scale, b * scale));
                }
            }
        },
    );
    (Matrix::from_dense(words, column_count), scales)
}

#[inline(always)]
fn compute_column_scales(matrix: Matrix<'_>, scales: &mut [f32]) {
    scales.fill(0.0);
    for row in 0..matrix.row_count {
        scales.iter_mut().zip(matrix.get_row(row)).for_each(|(sum, value)| *sum += value * value);
    }
    scales.iter_mut().for_each(|sum| *sum = compute_quantization_scale(*sum));
}

#[inline(always)]
fn fill_with_pairs(words: &mut [f32], values: &[f32], pack_pair: impl Fn(f32, f32) -> f32) {
    let (pairs, remainder) = values.as_chunks();
    fill_words(words, pairs.iter().map(|&[first, second]| pack_pair(first, second)));
    if let &[last] = remainder {
        words[pairs.len()] = pack_pair(last, 0.0);
    }
}

/// Words past the end of `values` keep stale contents, which only affect columns that are discarded.
#[inline(always)]
fn fill_words(words: &mut [f32], values: impl Iterator<Item = f32>) {
    for (slot, value) in words.iter_mut().zip(values) {
        *slot = value;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns small integers, whose products are summed exactly unless they are quantized.
    fn generate_values(count: usize, seed: usize) -> Vec<f32> {
        (0..count).map(|index| ((index * index + seed) % 23) as f32 - 11.0).collect()
    }

    #[test]
    fn multiplies_every_shape_with_every_kernel() {
        let shapes = [(13, 1601, 130), (1, 1, 1), (6, 64, 64), (7, 33, 65), (5, 768, 15), (24, 3, 200)];
        for kernel in Kernel::list_available() {
            let (mut packed, mut buffer) = (PackedMatrix::new(kernel), AlignedBuffer::default());
            for (row_count, depth, column_count) in shapes {
                let (left, right) =
                    (generate_values(row_count * depth, 1), generate_values(depth * column_count, 2));
                let transposed: Vec<f32> = (0..right.len())
                    .map(|index| right[index % depth * column_count + index / depth])
                    .collect();
                let compute_element = |index: usize| {
                    (0..depth)
                        .map(|step| {
                            left[index / column_count * depth + step]
                                * right[step * column_count + index % column_count]
                        })
                        .sum()
                };
                let expected: Vec<f32> = (0..row_count * column_count).map(compute_element).collect();

                // Each factor is at most 11, and its quantization error is at most half the scale.
                let rounding = compute_quantization_scale(121.0 * depth as f32) * 11.0 * depth as f32;
                let tolerance = if kernel.word_format() == WordFormat::IntegerPair { rounding } else { 0.0 };
                let assert_close = |out: &[f32], factor: f32| {
                    let is_close = |(actual, expected): (&f32, &f32)| {
                        (actual - factor * expected).abs() <= factor * tolerance
                    };
                    assert!(
                        out.iter().zip(&expected).all(is_close),
                        "{kernel:?} {row_count}×{depth}×{column_count}"
                    );
                };

                let mut out = vec![7.0; row_count * column_count];
                packed.pack_matrix(Matrix::from_dense(&right, column_count));
                packed.multiply_into(Matrix::from_dense(&left, depth), &mut out, column_count, &mut buffer);
                assert_close(&out, 1.0);

                packed.pack_transposed(Matrix::from_dense(&transposed, depth), &mut buffer);
                packed.multiply_add(Matrix::from_dense(&left, depth), &mut out, &mut buffer);
                assert_close(&out, 2.0);
            }
        }
    }
}
