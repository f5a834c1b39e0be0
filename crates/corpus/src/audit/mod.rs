//! Audits a corpus for label leakage, duplicates and inconsistencies between its table and its files.

mod findings;
mod label_words;
mod near_duplicates;
mod results;

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use learn::Metrics;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use support::{Encoding, Monitor, to_slash_path};

use self::label_words::LabelTerms;
pub use self::results::*;
use crate::corpus::CorpusScan;
use crate::corpus::locate::list_java_files;
use crate::digest::Digest;
use crate::duplicates::{assign_group_indexes, compute_duplicate_key};
use crate::folds::{Fold, build_paper_folds};
use crate::labels::LabelEncoding;
use crate::{Corpus, CorpusFile, UNKNOWN};

const VERSION: u32 = 1;

/// Equal to the number of folds. A label that occurs in fewer directories is reported as confined.
const MIN_DIRECTORY_COUNT: usize = 5;

/// The values that the audit derives from one parse of a file.
struct FileAnalysis {
    duplicate_key: Digest,
    shingles: Vec<u64>,
    words: LabelWords,
    has_comments: bool,
    error: Option<UnparsedFile>,
}

/// Audits the corpus at `path`, or the built-in corpus if `path` is `None`. `score_keywords` provides
/// [`Audit::keywords`].
pub fn audit_corpus(
    path: Option<&Path>,
    encoding: Encoding,
    score_keywords: impl FnOnce(&Corpus) -> Result<Option<Metrics>>,
    monitor: &dyn Monitor,
) -> Result<Audit> {
    let scan =
        path.map_or_else(|| Ok(CorpusScan::from_built_in()), |path| CorpusScan::read(path, encoding))?;
    let files = &scan.corpus.files;
    let labels = LabelEncoding::new(files.iter().map(|file| &*file.label))?;
    let terms = LabelTerms::from_labels(&labels.names);
    monitor.stage("Auditing", files.len() as u64);
    let analyze = |(file, &label): (&CorpusFile, &usize)| {
        monitor.check()?;
        monitor.advance(1);
        Ok(analyze_file(file, &terms[label]))
    };
    let analyses = files.par_iter().zip(&labels.indexes).map(analyze).collect::<Result<Vec<_>>>()?;

    let by_label = labels.indexes.iter().zip(files.iter().zip(&analyses)).into_group_map();
    let label_audits =
        labels.names.iter().enumerate().map(|(index, label)| audit_label(label, &by_label[&index]));
    let label_audits = label_audits.collect_vec();
    let duplicate_group = assign_group_indexes(analyses.iter().map(|analysis| analysis.duplicate_key));
    let (near_duplicates, files_with_near_duplicate) =
        find_near_duplicates(files, &analyses, &duplicate_group);
    let mut audit = Audit {
        version: VERSION,
        corpus: (&scan.corpus).into(),
        findings: Vec::new(),
        directory_count: files.iter().map(|file| &file.directory).unique().count(),
        empty_labels: scan.corpus.blank_label_count,
        files_with_comments: analyses.iter().filter(|analysis| analysis.has_comments).count(),
        label_words: label_audits
            .iter()
            .filter(|audit| audit.label != UNKNOWN)
            .map(|audit| audit.words)
            .sum(),
        labels: label_audits,
        duplicates: summarize_duplicates(files, &labels, &duplicate_group),
        near_duplicates,
        files_with_near_duplicate,
        syntax_errors: analyses.into_iter().filter_map(|analysis| analysis.error).collect(),
        rows_without_files: (scan.rows_without_files.iter())
            .map(|(line, path)| RowWithoutFile { line: *line, path: scan.to_relative_path(path) })
            .collect(),
        files_without_rows: scan.list_files_without_rows()?,
        keywords: score_keywords(&scan.corpus)?,
    };
    audit.findings = findings::describe_findings(&audit);
    Ok(audit)
}

fn analyze_file(file: &CorpusFile, terms: &LabelTerms) -> FileAnalysis {
    let tree = syntax::parse(&*file.text);
    let tokens = tree.collect_tokens();
    let describe = |error: &syntax::SyntaxError| UnparsedFile {
        file: file.into(),
        line: tree.get_line_number(error.offset),
        message: error.problem.to_string(),
    };
    FileAnalysis {
        duplicate_key: compute_duplicate_key(&tree, &tokens),
        shingles: near_duplicates::compute_shingles(&tree, &tokens),
        words: terms.count_matches(file, &tree),
        has_comments: !tree.comments().is_empty(),
        error: tree.errors().first().map(describe),
    }
}

fn audit_label(label: &str, files: &[(&CorpusFile, &FileAnalysis)]) -> LabelAudit {
    let counts_by_directory = files.iter().counts_by(|(file, _)| &file.directory);
    LabelAudit {
        label: label.to_owned(),
        words: files.iter().map(|(_, analysis)| analysis.words).sum(),
        directory_count: counts_by_directory.len(),
        largest_directory_fraction: counts_by_directory
            .values()
            .max()
            .map_or(0.0, |&max_count| max_count as f64 / files.len() as f64),
        is_confined: counts_by_directory.len() < MIN_DIRECTORY_COUNT,
    }
}

fn summarize_duplicates(
    files: &[CorpusFile],
    labels: &LabelEncoding,
    duplicate_group: &[usize],
) -> Duplicates {
    let copy_group = assign_group_indexes(
        files.iter().map(|file| Digest::from_bytes(file.text.split_whitespace().join(""))),
    );
    let folds = build_paper_folds(&labels.indexes, labels.find_unknown_index()).ok();
    let has_conflict = |group: &[usize]| !group.iter().map(|&file| labels.indexes[file]).all_equal();
    let count = |group_indexes: &[usize]| {
        let groups = collect_duplicate_groups(group_indexes);
        let leaked_fraction = |folds: &Vec<Fold>| {
            let leaked: usize = folds
                .iter()
                .map(|fold| fold.count_leaked_files(group_indexes, |file| [group_indexes[file]]))
                .sum();
            leaked as f64 / folds.iter().map(|fold| fold.test.len()).sum::<usize>() as f64
        };
        DuplicateCounts {
            distinct: group_indexes.iter().unique().count(),
            files_with_duplicate: groups.iter().map(Vec::len).sum(),
            groups_with_conflicting_labels: groups.iter().filter(|group| has_conflict(group)).count(),
            leaked_fraction: folds.as_ref().map(leaked_fraction),
        }
    };
    let describe = |group: Vec<usize>| DuplicateGroup {
        has_conflicting_labels: has_conflict(&group),
        files: group.into_iter().map(|file| (&files[file]).into()).collect(),
    };
    Duplicates {
        copies: count(&copy_group),
        renamed: count(duplicate_group),
        groups: collect_duplicate_groups(duplicate_group).into_iter().map(describe).collect(),
    }
}

/// Returns the file indexes of each group with two or more files, in descending order of size.
fn collect_duplicate_groups(group_indexes: &[usize]) -> Vec<Vec<usize>> {
    let groups = group_indexes.iter().zip(0..).into_group_map().into_values().filter(|files| files.len() > 1);
    groups.sorted_by_key(|files| (Reverse(files.len()), files[0])).collect()
}

/// Returns the near-duplicate pairs, and the number of files in their duplicate groups.
fn find_near_duplicates(
    files: &[CorpusFile],
    analyses: &[FileAnalysis],
    duplicate_group: &[usize],
) -> (Vec<NearDuplicates>, usize) {
    let representatives = (0..files.len()).unique_by(|&file| duplicate_group[file]).collect_vec();
    let pairs = near_duplicates::find_similar_pairs(
        &representatives.iter().map(|&file| &*analyses[file].shingles).collect_vec(),
    );
    // Groups are numbered in order of first occurrence, so an index into `representatives` is also a
    // group index.
    let paired: FxHashSet<_> = pairs.iter().flat_map(|&(first, second, _)| [first, second]).collect();
    let describe = |(first, second, similarity): (usize, usize, f64)| NearDuplicates {
        first: (&files[representatives[first]]).into(),
        second: (&files[representatives[second]]).into(),
        similarity,
    };
    (
        pairs.into_iter().map(describe).collect(),
        duplicate_group.iter().filter(|group| paired.contains(group)).count(),
    )
}

impl CorpusScan {
    fn from_built_in() -> Self {
        Self { corpus: Corpus::load_built_in(), rows_without_files: Vec::new(), base: None }
    }

    fn to_relative_path(&self, path: &Path) -> String {
        to_slash_path(self.base.as_ref().and_then(|base| path.strip_prefix(base).ok()).unwrap_or(path))
    }

    fn list_files_without_rows(&self) -> Result<Vec<String>> {
        let Some(base) = &self.base else { return Ok(Vec::new()) };
        let listed: FxHashSet<_> = self.corpus.files.iter().map(|file| &file.path).collect();
        let unlisted = list_java_files(base)?.into_iter().filter(|path| !listed.contains(path));
        Ok(unlisted.map(|path| self.to_relative_path(&path)).collect())
    }
}
