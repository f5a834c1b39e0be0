//! Fixtures for both the integration tests and the unit tests.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use motifs_embed::{Encoder, EncoderOptions};
use safetensors::tensor::{Dtype, TensorView};
use serde_json::json;
use support::Monitor;

#[derive(Default)]
pub(crate) struct RecordingMonitor {
    pub notices: Mutex<Vec<String>>,
    pub step_count: AtomicU64,
    pub cancels_after_first_step: bool,
}

impl RecordingMonitor {
    pub(crate) fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.notices.lock().unwrap())
    }
}

impl Monitor for RecordingMonitor {
    fn advance(&self, steps: u64) {
        self.step_count.fetch_add(steps, Ordering::Relaxed);
    }

    fn notice(&self, message: &str) {
        self.notices.lock().unwrap().push(message.to_owned());
    }

    fn is_cancelled(&self) -> bool {
        self.cancels_after_first_step && self.step_count.load(Ordering::Relaxed) > 0
    }
}

#[track_caller]
pub(crate) fn assert_error_contains<T>(result: anyhow::Result<T>, expected: &[&str]) {
    let message = format!("{:#}", result.err().expect("an error"));
    assert!(expected.iter().all(|part| message.contains(part)), "{message}");
}

/// A small encoder with pseudo-random weights, in a temporary directory.
pub(crate) struct TinyModel {
    temp_directory: tempfile::TempDir,
}

impl TinyModel {
    /// `adjust` may change each tensor's values, given its name.
    pub(crate) fn with_weights(adjust: impl Fn(&str, &mut Vec<f32>)) -> Self {
        let model = Self { temp_directory: tempfile::tempdir().unwrap() };
        let config = json!({"model_type": "codet5p_embedding", "d_model": 20, "d_kv": 5, "num_heads": 3,
            "d_ff": 70, "num_layers": 2, "vocab_size": 8, "embed_dim": 9});
        fs::write(model.path("config.json"), config.to_string()).unwrap();
        let tokenizer = json!({"version": "1.0", "added_tokens": [],
            "post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 1],
                "trim_offsets": true, "add_prefix_space": false},
            "model": {"type": "BPE", "unk_token": "?", "merges": [],
                "vocab": {"<s>": 0, "</s>": 1, "?": 2, "a": 3, "b": 4, "c": 5, "\n": 6, "\r": 7, "z": 8}}});
        fs::write(model.path("tokenizer.json"), tokenizer.to_string()).unwrap();

        let mut state = 1u32;
        let mut next_random = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            state as f32 / u32::MAX as f32 - 0.5
        };
        let tensors = list_tensor_shapes().into_iter().map(|(name, shape)| {
            let mut values = (0..shape.iter().product()).map(|_: usize| next_random()).collect();
            adjust(&name, &mut values);
            (name, shape, values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())
        });
        let tensors: Vec<_> = tensors.collect();
        let views = tensors
            .iter()
            .map(|(name, shape, bytes)| (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap()));
        fs::write(model.path("model.safetensors"), safetensors::serialize(views, None).unwrap()).unwrap();
        model
    }

    pub(crate) fn new() -> Self {
        Self::with_weights(|_, _| ())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.temp_directory.path().join(name)
    }

    /// Returns options that disable the vector cache.
    pub(crate) fn create_options(&self) -> EncoderOptions {
        let name = self.temp_directory.path().to_str().unwrap();
        EncoderOptions { cache: Some(self.path("cache")), cache_vectors: false, ..EncoderOptions::new(name) }
    }

    pub(crate) fn open(&self) -> anyhow::Result<Encoder> {
        Encoder::open(&self.create_options(), &support::Silent)
    }
}

fn list_tensor_shapes() -> Vec<(String, Vec<usize>)> {
    let model_tensors: [(&str, &[usize]); 5] = [
        ("shared.weight", &[8, 20]),
        ("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight", &[32, 3]),
        ("encoder.final_layer_norm.weight", &[20]),
        ("proj.weight", &[9, 20]),
        ("proj.bias", &[9]),
    ];
    let layer_tensors: [(&str, &[usize]); 8] = [
        ("0.layer_norm", &[20]),
        ("0.SelfAttention.q", &[15, 20]),
        ("0.SelfAttention.k", &[15, 20]),
        ("0.SelfAttention.v", &[15, 20]),
        ("0.SelfAttention.o", &[20, 15]),
        ("1.layer_norm", &[20]),
        ("1.DenseReluDense.wi", &[70, 20]),
        ("1.DenseReluDense.wo", &[20, 70]),
    ];
    let layer = |index| {
        layer_tensors
            .map(|(name, shape)| (format!("encoder.block.{index}.layer.{name}.weight"), shape.to_vec()))
    };
    model_tensors
        .map(|(name, shape)| (name.to_owned(), shape.to_vec()))
        .into_iter()
        .chain((0..2).flat_map(layer))
        .collect()
}
