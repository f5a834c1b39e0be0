//! Identifies a corpus and its files in results.

use serde::{Deserialize, Serialize};

/// A file of a corpus or test set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LabelledFile {
    pub directory: String,
    /// The file's name without `.java`.
    pub file: String,
    pub label: String,
}

impl From<&crate::CorpusFile> for LabelledFile {
    fn from(file: &crate::CorpusFile) -> Self {
        Self { directory: file.directory.clone(), file: file.file.clone(), label: file.label.clone() }
    }
}

/// The name and size of a corpus or test set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CorpusSummary {
    pub name: String,
    pub files: usize,
    /// Whether this is the built-in corpus, a model-written, model-labelled demonstration that supports
    /// no accuracy claim.
    #[serde(rename = "is_starter")]
    pub is_built_in: bool,
}

impl From<&crate::Corpus> for CorpusSummary {
    fn from(corpus: &crate::Corpus) -> Self {
        Self { name: corpus.name.clone(), files: corpus.files.len(), is_built_in: corpus.is_built_in }
    }
}
