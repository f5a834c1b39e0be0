//! Self-attention with T5's relative position bias, computed in blocks of queries.

use std::cmp::Reverse;

use anyhow::Result;
use rayon::prelude::*;

use super::{SequenceSpan, ThreadBufferPool, ThreadBuffers};
use crate::MAX_TOKENS;
use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::math::{Kernel, LANE_COUNT, Matrix, PackedMatrix, TILE_ROWS, rows};

/// The number of queries whose scores are in memory at once.
const QUERY_BLOCK: usize = 4 * TILE_ROWS;

pub(super) struct Attention {
    kernel: Kernel,
    head_dimension: usize,
    /// For each head, the bias of a key `n` positions after its query is at index `MAX_TOKENS + n`. All
    /// layers share these biases.
    biases: Vec<Vec<f32>>,
}

impl Attention {
    pub(super) fn new(config: &Config, checkpoint: &Checkpoint, kernel: Kernel) -> Result<Self> {
        let table = checkpoint.take_tensor(
            "encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight",
            &[config.relative_attention_num_buckets, config.num_heads],
        )?;
        let max_distance = MAX_TOKENS as isize;
        let buckets: Vec<usize> = (-max_distance..max_distance + LANE_COUNT as isize)
            .map(|offset| compute_bucket(offset, config))
            .collect();
        let collect_head_biases =
            |head| buckets.iter().map(|index| table[index * config.num_heads + head]).collect();
        Ok(Self {
            kernel,
            head_dimension: config.d_kv,
            biases: (0..config.num_heads).map(collect_head_biases).collect(),
        })
    }

    /// Fills `contexts`, ordered by head and then by sequence.
    pub(super) fn compute_contexts(
        &self,
        projections: Matrix<'_>,
        spans: &[SequenceSpan],
        mut contexts: &mut [f32],
        buffer_pool: &ThreadBufferPool,
    ) {
        let mut tasks = Vec::new();
        for head in 0..self.biases.len() {
            for span in spans {
                tasks.extend(
                    contexts
                        .split_off_mut(..span.output_count * self.head_dimension)
                        .map(|out| (head, span, out)),
                );
            }
        }
        // Longest first, so that the threads finish together.
        tasks.sort_by_key(|(_, span, _)| Reverse(span.length));
        tasks.into_iter().par_bridge().for_each(|(head, span, out)| {
            let [queries, keys, values] = [0, 1, 2].map(|operand| {
                let column = (operand * self.biases.len() + head) * self.head_dimension;
                projections.slice_block((span.start, column), (span.length, self.head_dimension))
            });
            self.compute_head_context(
                [queries, keys, values],
                &self.biases[head],
                out,
                &mut buffer_pool.lock_for_current_thread(),
            );
        });
    }

    fn compute_head_context(
        &self,
        [queries, keys, values]: [Matrix<'_>; 3],
        bias: &[f32],
        out: &mut [f32],
        buffers: &mut ThreadBuffers,
    ) {
        let ThreadBuffers { hidden, words, keys_and_values, .. } = buffers;
        let [packed_keys, packed_values] =
            keys_and_values.get_or_insert_with(|| [self.kernel; 2].map(PackedMatrix::new));
        packed_keys.pack_transposed(keys, words);
        packed_values.pack_matrix(values);

        let (length, stride) = (keys.row_count, keys.row_count.next_multiple_of(LANE_COUNT));
        for (first_query, out) in
            (0..).step_by(QUERY_BLOCK).zip(out.chunks_mut(QUERY_BLOCK * self.head_dimension))
        {
            let query_count = out.len() / self.head_dimension;
            let scores = hidden.reserve_slice(query_count * stride);
            packed_keys.multiply_into(
                queries.slice_block((first_query, 0), (query_count, self.head_dimension)),
                scores,
                stride,
                words,
            );

            let mut totals = [0.0; QUERY_BLOCK];
            self.kernel.run_vectorized(
                #[inline(always)]
                || {
                    for (index, row) in scores.chunks_exact_mut(stride).enumerate() {
                        row[length..].fill(f32::NEG_INFINITY);
                        totals[index] = rows::compute_softmax_weights(
                            row,
                            &bias[MAX_TOKENS - first_query - index..][..stride],
                        );
                    }
                },
            );

            let weights = Matrix { values: scores, row_count: query_count, column_count: length, stride };
            packed_values.multiply_into(weights, out, self.head_dimension, words);
            for (context, total) in out.chunks_exact_mut(self.head_dimension).zip(totals) {
                rows::scale_row(context, total.recip());
            }
        }
    }
}

/// Each direction has half of the buckets. Half of those cover one distance each, and the others
/// grow logarithmically up to the maximum distance.
fn compute_bucket(key_minus_query: isize, config: &Config) -> usize {
    let per_direction = config.relative_attention_num_buckets / 2;
    let exact_bucket_count = per_direction / 2;
    let distance = key_minus_query.unsigned_abs();
    let within_direction = if distance < exact_bucket_count {
        distance
    } else {
        // The precision and order of operations match `transformers`, because some distances fall exactly
        // on a bucket boundary.
        let range = (config.relative_attention_max_distance as f64 / exact_bucket_count as f64).ln() as f32;
        let steps = ((distance as f32 / exact_bucket_count as f32) as f64).ln() as f32 / range
            * (per_direction - exact_bucket_count) as f32;
        (exact_bucket_count + steps as usize).min(per_direction - 1)
    };
    within_direction + if key_minus_query > 0 { per_direction } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_t5_bucket_boundaries() {
        let config = Config::default();
        let starts: Vec<isize> = (1..2400)
            .filter(|&distance| compute_bucket(-distance, &config) != compute_bucket(1 - distance, &config))
            .collect();
        assert_eq!(starts, [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91]);
        assert_eq!([0, 1, 2399].map(|offset| compute_bucket(offset, &config)), [0, 17, 31]);
    }
}
