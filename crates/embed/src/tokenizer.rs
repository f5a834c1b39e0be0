use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use sha2::{Digest, Sha256};
use tokenizers::{EncodeOptions, TruncationParams};

/// The maximum length of an embedded sequence, special tokens included, as in the DPD_Att paper.
pub const MAX_TOKENS: usize = 2400;

/// A Hugging Face `tokenizer.json`.
pub struct Tokenizer {
    pipeline: tokenizers::Tokenizer,
    digest: [u8; 32],
}

/// The token IDs of a text, as passed to the encoder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tokens {
    /// At most [`MAX_TOKENS`] ids. A truncated text keeps its closing special token.
    pub ids: Vec<u32>,
    /// The number of tokens before truncation.
    pub full_length: usize,
}

impl Tokenizer {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let json = fs::read(path)?;
            let pipeline = tokenizers::from_bytes(&json).map_err(|error| anyhow!(error))?;
            Ok(Self { pipeline, digest: Sha256::digest(json).into() })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Normalizes line endings to LF, as Python's text mode does, and removes a leading byte-order mark.
    pub fn tokenize(&self, text: &str) -> Result<Tokens> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let unpadded = EncodeOptions::default().without_padding();
        let mut ids = self.encode_text(&text, &unpadded.clone().without_truncation())?;
        let full_length = ids.len();
        if full_length > MAX_TOKENS {
            ids = self.encode_text(&text, &unpadded.with_truncation(TruncationParams::new(MAX_TOKENS)))?;
        }
        Ok(Tokens { ids, full_length })
    }

    pub(crate) fn digest(&self) -> [u8; 32] {
        self.digest
    }

    fn encode_text(&self, text: &str, options: &EncodeOptions) -> Result<Vec<u32>> {
        let mut tokens = Vec::new();
        self.pipeline.encode_into(text, options, &mut tokens).map_err(|error| anyhow!(error))?;
        Ok(tokens.iter().map(|token| token.id()).collect())
    }
}
