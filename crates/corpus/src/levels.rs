//! Obfuscates corpus files at a level, and selects the decoy label for level `misleading`.

use anyhow::{Context, Result};
use obfuscate::{Level, Obfuscated, Options};

use crate::digest::Digest;
use crate::{Corpus, CorpusFile, UNKNOWN};

/// Obfuscates each file of a corpus independently of the others.
pub struct Obfuscator {
    labels: Vec<String>,
    seed: u64,
}

impl Obfuscator {
    pub fn new(corpus: &Corpus, seed: u64) -> Self {
        Self { labels: corpus.collect_labels(), seed }
    }

    pub fn obfuscate_text(&self, file: &CorpusFile, level: Level) -> Result<String> {
        obfuscate::obfuscate_text(&file.text, &self.build_options(file, level))
            .with_context(|| format_error_context(file, level))
    }

    pub fn obfuscate_with_mapping(&self, file: &CorpusFile, level: Level) -> Result<Obfuscated> {
        obfuscate::obfuscate_source(&file.text, &self.build_options(file, level))
            .with_context(|| format_error_context(file, level))
    }

    fn build_options(&self, file: &CorpusFile, level: Level) -> Options<'_> {
        let decoy_label = (level == Level::Misleading).then(|| self.select_decoy_label(file)).flatten();
        Options {
            seed: self.seed,
            vocabulary: decoy_label.map_or(&[], std::slice::from_ref),
            ..Options::new(level)
        }
    }

    pub fn select_decoy_label(&self, file: &CorpusFile) -> Option<&String> {
        select_decoy_label(&self.labels, file, self.seed)
    }
}

fn format_error_context(file: &CorpusFile, level: Level) -> String {
    format!("cannot obfuscate {} at level {level}", file.path.display())
}

/// Selects the label that level `misleading` suggests for `file`: one of `labels` other than the file's
/// label and `Unknown`, determined by `seed` and the file's text.
pub fn select_decoy_label<'a>(labels: &'a [String], file: &CorpusFile, seed: u64) -> Option<&'a String> {
    let candidates: Vec<_> =
        labels.iter().filter(|&label| *label != file.label && label != UNKNOWN).collect();
    let hash = Digest::from_parts([&seed.to_le_bytes(), file.text.as_bytes()]).to_u64();
    Some(candidates[hash.checked_rem(candidates.len() as u64)? as usize])
}
