use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

/// The encoder's fields of `config.json`. Absent fields have the defaults of `transformers`.
///
/// The serialized form is part of the fingerprint, so the fields keep their names and order.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Config {
    pub model_type: String,
    pub d_model: usize,
    pub d_kv: usize,
    pub d_ff: usize,
    pub num_heads: usize,
    pub num_layers: usize,
    pub vocab_size: usize,
    /// The output dimension of CodeT5+'s projection.
    pub embed_dim: usize,
    pub feed_forward_proj: FeedForward,
    pub layer_norm_epsilon: f32,
    pub relative_attention_num_buckets: usize,
    pub relative_attention_max_distance: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FeedForward {
    Relu,
    GatedGelu,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            model_type: String::new(),
            d_model: 512,
            d_kv: 64,
            d_ff: 2048,
            num_heads: 8,
            num_layers: 6,
            vocab_size: 32128,
            embed_dim: 256,
            feed_forward_proj: FeedForward::Relu,
            layer_norm_epsilon: 1e-6,
            relative_attention_num_buckets: 32,
            relative_attention_max_distance: 128,
        }
    }
}

const CODET5P: &str = "codet5p_embedding";

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(&fs::read_to_string(path)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn parse(json: &str) -> Result<Self> {
        let config: Self = serde_json::from_str(json.trim_start_matches('\u{feff}'))?;
        let model_type = config.model_type.as_str();
        ensure!(
            ["t5", CODET5P].contains(&model_type),
            "model_type is {model_type:?}, and only \"t5\" and {CODET5P:?} encoders are supported"
        );
        let bucket_count = config.relative_attention_num_buckets;
        for (field, size, allowed_range) in [
            ("d_model", config.d_model, 1..=1 << 16),
            ("d_kv", config.d_kv, 1..=1 << 10),
            ("d_ff", config.d_ff, 1..=1 << 18),
            ("num_heads", config.num_heads, 1..=1 << 10),
            ("num_layers", config.num_layers, 1..=1 << 10),
            ("vocab_size", config.vocab_size, 1..=1 << 24),
            ("embed_dim", config.embed_dim, 1..=1 << 16),
            ("relative_attention_num_buckets", bucket_count, 4..=1 << 10),
            (
                "relative_attention_max_distance",
                config.relative_attention_max_distance,
                bucket_count / 4 + 1..=1 << 24,
            ),
        ] {
            ensure!(
                allowed_range.contains(&size),
                "{field} is {size}, outside {} to {}",
                allowed_range.start(),
                allowed_range.end()
            );
        }
        Ok(config)
    }

    /// CodeT5+ projects the state of its first token. Plain T5 has no such token, and is mean-pooled.
    pub(crate) fn is_codet5p(&self) -> bool {
        self.model_type == CODET5P
    }

    /// The sum of the dimensions of all attention heads.
    pub(crate) fn attention_dimension(&self) -> usize {
        self.num_heads * self.d_kv
    }
}
