//! The operations of a layer that process each token independently.

use anyhow::Result;

use super::{ThreadBuffers, pack_linear_weights};
use crate::checkpoint::Checkpoint;
use crate::config::{Config, FeedForward};
use crate::math::{AlignedBuffer, Kernel, Matrix, PackedMatrix, rows};

pub(super) struct Layer {
    config: Config,
    kernel: Kernel,
    attention_norm: Vec<f32>,
    /// The query, key and value weights, concatenated by column.
    attention_in: PackedMatrix,
    attention_out: PackedMatrix,
    feed_forward_norm: Vec<f32>,
    /// In a gated layer, the gate and value weights, concatenated by column.
    feed_forward_in: PackedMatrix,
    feed_forward_out: PackedMatrix,
}

impl Layer {
    pub(super) fn new(
        index: usize,
        config: &Config,
        checkpoint: &Checkpoint,
        kernel: Kernel,
    ) -> Result<Self> {
        let (dimension, attention_dimension) = (config.d_model, config.attention_dimension());
        let take_tensor = |name: &str, shape: &[usize]| {
            checkpoint.take_tensor(&format!("encoder.block.{index}.layer.{name}.weight"), shape)
        };
        let pack_concatenated =
            |module: &str, names: &[&str], output_count: usize, input_count: usize| -> Result<PackedMatrix> {
                let parts = names
                    .iter()
                    .map(|name| take_tensor(&format!("{module}.{name}"), &[output_count, input_count]));
                Ok(pack_linear_weights(kernel, &parts.collect::<Result<Vec<_>>>()?.concat(), input_count))
            };
        let feed_forward_in: &[&str] = match config.feed_forward_proj {
            FeedForward::Relu => &["wi"],
            FeedForward::GatedGelu => &["wi_0", "wi_1"],
        };
        Ok(Self {
            config: config.clone(),
            kernel,
            attention_norm: take_tensor("0.layer_norm", &[dimension])?,
            attention_in: pack_concatenated(
                "0.SelfAttention",
                &["q", "k", "v"],
                attention_dimension,
                dimension,
            )?,
            attention_out: pack_concatenated("0.SelfAttention", &["o"], dimension, attention_dimension)?,
            feed_forward_norm: take_tensor("1.layer_norm", &[dimension])?,
            feed_forward_in: pack_concatenated("1.DenseReluDense", feed_forward_in, config.d_ff, dimension)?,
            feed_forward_out: pack_concatenated("1.DenseReluDense", &["wo"], dimension, config.d_ff)?,
        })
    }

    /// Writes each token's queries, keys and values to `out`.
    pub(super) fn project_tokens(&self, states: &[f32], out: &mut [f32], buffers: &mut ThreadBuffers) {
        let normalized = self.normalize_states(states, &self.attention_norm, &mut buffers.input);
        self.attention_in.multiply_into(
            normalized,
            out,
            3 * self.config.attention_dimension(),
            &mut buffers.words,
        );
    }

    /// Adds attention and then the feed-forward network to `states`. Each of `heads` starts with
    /// that head's contexts for these tokens.
    pub(super) fn update_states<'a>(
        &self,
        states: &mut [f32],
        heads: impl Iterator<Item = &'a [f32]>,
        buffers: &mut ThreadBuffers,
    ) {
        let Config { d_model, d_kv, d_ff, feed_forward_proj, .. } = self.config;
        let (token_count, attention_dimension) = (states.len() / d_model, self.config.attention_dimension());

        let contexts = buffers.input.reserve_slice(token_count * attention_dimension);
        for (index, head) in heads.enumerate() {
            for (row, context) in contexts.chunks_exact_mut(attention_dimension).zip(head.chunks_exact(d_kv))
            {
                row[index * d_kv..][..d_kv].copy_from_slice(context);
            }
        }
        self.attention_out.multiply_add(
            Matrix::from_dense(contexts, attention_dimension),
            states,
            &mut buffers.words,
        );

        let stride = if feed_forward_proj == FeedForward::GatedGelu { 2 * d_ff } else { d_ff };
        let hidden = buffers.hidden.reserve_slice(token_count * stride);
        let normalized = self.normalize_states(states, &self.feed_forward_norm, &mut buffers.input);
        self.feed_forward_in.multiply_into(normalized, hidden, stride, &mut buffers.words);
        self.kernel.run_vectorized(
            #[inline(always)]
            || match feed_forward_proj {
                FeedForward::Relu => rows::apply_relu(hidden),
                FeedForward::GatedGelu => {
                    for row in hidden.chunks_exact_mut(stride) {
                        let (gates, values) = row.split_at_mut(d_ff);
                        rows::apply_gated_gelu(gates, values);
                    }
                }
            },
        );
        let activations = Matrix { values: hidden, row_count: token_count, column_count: d_ff, stride };
        self.feed_forward_out.multiply_add(activations, states, &mut buffers.words);
    }

    fn normalize_states<'a>(
        &self,
        states: &[f32],
        weights: &[f32],
        out: &'a mut AlignedBuffer,
    ) -> Matrix<'a> {
        let (dimension, out) = (weights.len(), out.reserve_slice(states.len()));
        self.kernel.run_vectorized(
            #[inline(always)]
            || {
                for (state, out) in states.chunks_exact(dimension).zip(out.chunks_exact_mut(dimension)) {
                    rows::apply_rms_norm(state, weights, self.config.layer_norm_epsilon, out);
                }
            },
        );
        Matrix::from_dense(out, dimension)
    }
}
