//! The three files of a model directory: configuration, tokenizer and weights.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::tokenizer::Tokenizer;

pub(crate) const CONFIG_FILE: &str = "config.json";
pub(crate) const TOKENIZER_FILE: &str = "tokenizer.json";
pub(crate) const SAFETENSORS_FILE: &str = "model.safetensors";
pub(crate) const PYTORCH_FILE: &str = "pytorch_model.bin";

/// The parsed files of a model directory.
pub(crate) struct ModelFiles {
    pub config: Config,
    pub tokenizer: Tokenizer,
    pub checkpoint: Checkpoint,
    /// A digest of `config`, `tokenizer` and `checkpoint`. Trained models and cached vectors store it.
    pub fingerprint: String,
    pub weights_path: PathBuf,
    /// The SHA-256 of the file at `weights_path`, if a manifest records it.
    pub weights_sha256: Option<String>,
}

impl ModelFiles {
    pub(crate) fn read(directory: &Path) -> Result<Self> {
        let describe_missing =
            |names: &str| format!("the encoder directory {} has no {names}", directory.display());
        for file_name in [CONFIG_FILE, TOKENIZER_FILE] {
            ensure!(directory.join(file_name).is_file(), describe_missing(file_name));
        }
        let weights_file = find_weights_file(directory)
            .with_context(|| describe_missing(&format!("{SAFETENSORS_FILE} or {PYTORCH_FILE}")))?;
        let weights_path = directory.join(weights_file);

        let config = Config::read(&directory.join(CONFIG_FILE))?;
        let tokenizer = Tokenizer::read(&directory.join(TOKENIZER_FILE))?;
        let checkpoint = Checkpoint::read(&weights_path)?;
        let hasher = Sha256::new()
            .chain_update(serde_json::to_vec(&config)?)
            .chain_update(tokenizer.digest())
            .chain_update(checkpoint.compute_digest());
        let fingerprint = hex::encode(hasher.finalize());
        Ok(Self { config, tokenizer, checkpoint, fingerprint, weights_path, weights_sha256: None })
    }
}

/// Returns the name of the weights file in `directory`. Safetensors takes precedence.
pub(crate) fn find_weights_file(directory: &Path) -> Option<&'static str> {
    [SAFETENSORS_FILE, PYTORCH_FILE].into_iter().find(|file_name| directory.join(file_name).is_file())
}

pub(crate) fn has_model_files(directory: &Path) -> bool {
    [CONFIG_FILE, TOKENIZER_FILE].iter().all(|file_name| directory.join(file_name).is_file())
        && find_weights_file(directory).is_some()
}

/// Parses the file at `path` in the format that its name implies, and discards the result.
pub(crate) fn validate_file(path: &Path) -> Result<()> {
    match path.file_name().and_then(|name| name.to_str()) {
        Some(CONFIG_FILE) => Config::read(path).map(drop),
        Some(TOKENIZER_FILE) => Tokenizer::read(path).map(drop),
        _ => Checkpoint::read(path).map(drop),
    }
}
