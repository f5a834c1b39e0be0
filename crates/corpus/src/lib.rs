//! Labelled Java corpora: tables, files, duplicates, the audit, downloads and samples.

mod audit;
mod corpus;
mod digest;
mod duplicates;
mod fetch;
mod folds;
mod labels;
mod levels;
mod origins;
mod sample;
mod summary;
mod table;
mod words;

pub use audit::{
    Audit, DuplicateCounts, DuplicateGroup, Duplicates, LabelAudit, LabelWords, NearDuplicates,
    RowWithoutFile, UnparsedFile, audit_corpus,
};
pub use corpus::{Corpus, CorpusFile, LABEL_TABLE, format_label_table};
pub use digest::Digest;
pub use duplicates::{assign_group_indexes, find_duplicate_groups};
pub use fetch::{
    CORPUS_DIRECTORY, DPD_ATT_CREDITS, DPD_ATT_SERVER, Download, SAMPLE_EMBEDDINGS, SAMPLES_DIRECTORY,
    fetch_dpd_att,
};
pub use folds::{FOLD_COUNT, Fold, build_folds_from_assignment, build_paper_folds};
pub use labels::{LabelEncoding, MAX_LABELS, UNKNOWN, describe_blank_labels, normalize_name};
pub use levels::{Obfuscator, select_decoy_label};
pub use origins::{Origin, find_origins};
pub use sample::{SampleOptions, write_sample};
pub use summary::{CorpusSummary, LabelledFile};
pub use table::{CsvWriter, EmbeddingRow, EmbeddingTable, LABEL, decode_utf8};
pub use words::{is_keyword, split_sub_words};
