//! The result types of an audit.

use learn::Metrics;
use serde::{Deserialize, Serialize};

use crate::{CorpusSummary, LabelledFile};

/// The sources of label leakage and the inconsistencies in a corpus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Audit {
    pub version: u32,
    pub corpus: CorpusSummary,
    /// The main findings, each a sentence.
    pub findings: Vec<String>,
    /// The number of directories that contain labelled files.
    #[serde(rename = "folders")]
    pub directory_count: usize,
    /// The number of rows with an empty label, which is read as `Unknown`.
    pub empty_labels: usize,
    pub files_with_comments: usize,
    pub labels: Vec<LabelAudit>,
    /// The sum over all labels but `Unknown`.
    pub label_words: LabelWords,
    #[serde(rename = "twins")]
    pub duplicates: Duplicates,
    /// Pairs of files that share most of their token sequences without being duplicates, in descending
    /// order of similarity. Each file contributes at most one pair, and a duplicate group is represented
    /// by its first file.
    #[serde(rename = "near_twins")]
    pub near_duplicates: Vec<NearDuplicates>,
    /// The number of files in `near_duplicates`, including their duplicates.
    #[serde(rename = "files_with_near_twin")]
    pub files_with_near_duplicate: usize,
    pub syntax_errors: Vec<UnparsedFile>,
    pub rows_without_files: Vec<RowWithoutFile>,
    /// The paths of the `.java` files in the corpus directory that the label table omits.
    pub files_without_rows: Vec<String>,
    /// The metrics of the `keywords` baseline on the `dedup` split, or `None` if the corpus is too small
    /// to split.
    pub keywords: Option<Metrics>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LabelAudit {
    pub label: String,
    pub words: LabelWords,
    #[serde(rename = "folders")]
    pub directory_count: usize,
    /// The largest fraction of the label's files that one directory contains.
    #[serde(rename = "largest_folder_share")]
    pub largest_directory_fraction: f64,
    /// Whether the label occurs in so few directories that a detector can learn their style instead.
    pub is_confined: bool,
}

/// The number of files that contain their label's name, by location. A word that several labels share,
/// such as `Factory`, counts as the name of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LabelWords {
    /// The number of files examined.
    pub files: usize,
    #[serde(rename = "in_folder_name")]
    pub in_directory_name: usize,
    pub in_file_name: usize,
    /// Matches anywhere in the source text.
    pub in_text: usize,
    /// Matches in the names of types and packages.
    pub in_types: usize,
    /// Matches in the names of methods, fields and variables.
    pub in_members: usize,
    pub in_comments: usize,
    pub in_strings: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Duplicates {
    /// Counts for files whose text is equal apart from whitespace.
    pub copies: DuplicateCounts,
    /// Counts for files whose tokens are equal up to consistent renaming. The splits use this definition.
    pub renamed: DuplicateCounts,
    /// The groups of two or more duplicates, in descending order of size.
    pub groups: Vec<DuplicateGroup>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DuplicateCounts {
    /// The number of files after deduplication.
    pub distinct: usize,
    #[serde(rename = "files_with_twin")]
    pub files_with_duplicate: usize,
    pub groups_with_conflicting_labels: usize,
    /// The fraction of test files that have a duplicate in the training set, under the `paper` split.
    #[serde(rename = "leaked_share")]
    pub leaked_fraction: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DuplicateGroup {
    pub files: Vec<LabelledFile>,
    pub has_conflicting_labels: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NearDuplicates {
    pub first: LabelledFile,
    pub second: LabelledFile,
    /// The Jaccard similarity of their sets of five-token sequences.
    pub similarity: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnparsedFile {
    pub file: LabelledFile,
    /// The line of the first syntax error.
    pub line: u32,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RowWithoutFile {
    pub line: usize,
    pub path: String,
}

impl Audit {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every map key is a string") + "\n"
    }
}
