//! Finds the label table in a directory and parses its rows.

use std::collections::hash_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{CorpusFile, LABEL_TABLE, format_display_name};
use crate::labels::{LabelNormalizer, normalize_name};
use crate::table::{DIRECTORY, FILE, LABEL, Row, Table};

pub(crate) const SPLIT: &str = "Split";
/// In a table of obfuscated samples, the column with the file name of the original.
pub(crate) const SOURCE_FILE: &str = "SourceFile";
/// In a table of obfuscated samples, the column with the directory of the sample.
pub(crate) const SAMPLE_DIRECTORY: &str = "ObfDirectory";

#[derive(Clone, Debug)]
pub(crate) struct LabelRow {
    pub line: usize,
    pub directory: String,
    pub file: String,
    pub sample_directory: Option<String>,
    pub label: String,
    pub has_empty_label: bool,
    pub is_held_out: Option<bool>,
}

impl LabelRow {
    pub(super) fn into_file(self, text: Arc<str>, path: PathBuf) -> CorpusFile {
        let Self { directory, file, label, is_held_out, .. } = self;
        CorpusFile { directory, file, label, is_held_out, path, text }
    }

    fn to_comparison_key(&self) -> impl PartialEq {
        (&self.directory, &self.file, &self.sample_directory, &self.label, self.is_held_out)
    }
}

pub(super) fn parse_rows(table: &Table) -> Result<Vec<LabelRow>> {
    let sample_directory = table.find_column(SAMPLE_DIRECTORY);
    let file = table.require_column(if sample_directory.is_some() { SOURCE_FILE } else { FILE })?;
    let (directory, label, split) =
        (table.require_column(DIRECTORY)?, table.require_column(LABEL)?, table.find_column(SPLIT));
    let mut normalizer = LabelNormalizer::new();
    let mut rows: Vec<LabelRow> = Vec::new();
    let mut row_indexes = FxHashMap::default();
    for cells in table.iter_rows() {
        let cells = cells?;
        let row = LabelRow {
            line: cells.get_line_number(),
            directory: cells.get_directory(directory)?,
            file: cells.get_file_stem(file)?,
            sample_directory: sample_directory.map(|column| cells.get_directory(column)).transpose()?,
            label: normalizer.normalize_label(cells.get_text(label)?),
            has_empty_label: cells.get_text(label)?.is_empty(),
            is_held_out: split.map(|column| is_held_out(&cells, column)).transpose()?,
        };
        let file_key =
            row.sample_directory.clone().unwrap_or_else(|| format_display_name(&row.directory, &row.file));
        match row_indexes.entry(file_key) {
            Entry::Vacant(entry) => {
                entry.insert(rows.len());
                rows.push(row);
            }
            Entry::Occupied(entry) => {
                let first = &rows[*entry.get()];
                ensure!(
                    first.to_comparison_key() == row.to_comparison_key(),
                    cells.create_error(format!(
                        "line {} has conflicting values for {}",
                        first.line,
                        entry.key()
                    ))
                );
            }
        }
    }
    ensure!(!rows.is_empty(), "{} has no rows below its header", table.path.display());
    Ok(rows)
}

fn is_held_out(row: &Row<'_>, column: usize) -> Result<bool> {
    let cell = row.get_text(column)?;
    match normalize_name(cell).as_str() {
        "test" | "testing" | "unseen" | "heldout" | "holdout" => Ok(true),
        // Validation files influence model selection, so they do not count as held out.
        "train" | "training" | "seen" | "val" | "valid" | "validation" | "dev" => Ok(false),
        _ => Err(row.create_error(format!("the {SPLIT} cell is {cell:?}; use train, validation or test"))),
    }
}

/// Returns the label table in `directory`: `labels.csv`, or else the only label table, or the first of
/// several with equal rows. Embedding tables and other CSV files are ignored.
pub(super) fn find_label_table(directory: &Path) -> Result<Table> {
    let list = || fs::read_dir(directory)?.map_ok(|entry| entry.path()).collect::<std::io::Result<Vec<_>>>();
    let mut paths = list().with_context(|| format!("cannot read the directory {}", directory.display()))?;
    paths.retain(|path| is_table_file(path));
    paths.sort();
    if let Some(default_table) = paths.iter().find(|path| path.ends_with(LABEL_TABLE)) {
        return Table::read(default_table);
    }
    let (tables, unreadable): (Vec<_>, Vec<_>) =
        paths.iter().map(|path| Table::read(path)).partition_result();
    let (mut labelled, others): (Vec<_>, Vec<_>) = tables
        .into_iter()
        .filter(|table| !table.has_features())
        .partition(|table| table.find_column(LABEL).is_some());
    if labelled.is_empty() {
        let mut causes =
            others.iter().filter_map(|table| table.require_column(LABEL).err()).chain(unreadable);
        return Err(causes.next().unwrap_or_else(|| {
            anyhow::anyhow!(
                "{} contains no label table: a CSV file with the columns {DIRECTORY}, {FILE} and {LABEL}",
                directory.display()
            )
        }));
    }
    let first = labelled.remove(0);
    for other in &labelled {
        if !parse_rows(&first)?
            .iter()
            .map(LabelRow::to_comparison_key)
            .eq(parse_rows(other)?.iter().map(LabelRow::to_comparison_key))
        {
            bail!(
                "the label tables {} and {} differ; give the path of the one to use instead of the directory",
                first.path.display(),
                other.path.display()
            );
        }
    }
    Ok(first)
}

fn is_table_file(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let extension = path.extension().unwrap_or_default();
    !is_hidden
        && ["csv", "tsv"].iter().any(|expected| extension.eq_ignore_ascii_case(expected))
        && path.is_file()
}
