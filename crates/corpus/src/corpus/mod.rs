//! Reads a corpus: a label table and the Java files that it lists.

mod built_in;
pub(crate) mod locate;
pub(crate) mod rows;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use support::walk::is_java_file;
use support::{Encoding, Monitor, ensure_output_is_not_input, read_file_with_limit, to_slash_path};

use self::locate::CorpusDirectory;
use crate::labels;
use crate::table::{self, CsvWriter, DIRECTORY, FILE, LABEL, Table};

/// The name of the label table in the corpora that Motifs writes.
pub const LABEL_TABLE: &str = "labels.csv";

#[derive(Clone, Debug)]
pub struct Corpus {
    /// The name shown in reports.
    pub name: String,
    /// The label table, if it was read from disk.
    pub table: Option<PathBuf>,
    pub is_built_in: bool,
    /// The files, in the order of the table's rows.
    pub files: Vec<CorpusFile>,
    /// The encoding that the files were read in, and that derived corpora and samples are written in.
    pub encoding: Encoding,
    /// The number of rows whose label cell is blank. Their label is `Unknown`.
    pub blank_label_count: usize,
}

#[derive(Clone, Debug)]
pub struct CorpusFile {
    /// The directory, with forward slashes. For a test sample, that of its original.
    pub directory: String,
    /// The file's name without `.java`. For a test sample, that of its original.
    pub file: String,
    /// Empty only for a file that was read without a label table.
    pub label: String,
    /// Whether the `Split` column excludes the file from training, or `None` if the table has no such
    /// column.
    pub is_held_out: Option<bool>,
    /// The path from which `text` was read.
    pub path: PathBuf,
    /// The source text, with LF line endings and no byte-order mark.
    pub text: Arc<str>,
}

impl CorpusFile {
    /// Returns `directory/file`, or `file` if `directory` is empty.
    pub fn format_display_name(&self) -> String {
        format_display_name(&self.directory, &self.file)
    }
}

pub(crate) fn format_display_name(directory: &str, file: &str) -> String {
    if directory.is_empty() { file.to_owned() } else { format!("{directory}/{file}") }
}

/// A corpus, and the rows of its table whose files do not exist.
pub(crate) struct CorpusScan {
    pub corpus: Corpus,
    /// The line number and the expected path of each row whose file does not exist.
    pub rows_without_files: Vec<(usize, PathBuf)>,
    /// The base directory of the rows' paths, or `None` for the built-in corpus.
    pub base: Option<PathBuf>,
}

impl Corpus {
    /// Reads the corpus or test set at `path`, which is its directory or its label table.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with_encoding(path, Encoding::UTF_8)
    }

    /// Like [`Self::read`], for Java files in `encoding`.
    pub fn read_with_encoding(path: &Path, encoding: Encoding) -> Result<Self> {
        let CorpusScan { corpus, rows_without_files, .. } = CorpusScan::read(path, encoding)?;
        if let (Some((line, missing)), Some(table)) = (rows_without_files.first(), &corpus.table) {
            let others = match rows_without_files.len() - 1 {
                0 => String::new(),
                count => format!(", nor do the files of {count} more rows (`motifs audit` lists them)"),
            };
            bail!("{}, line {line}: {} does not exist{others}", table.display(), missing.display());
        }
        Ok(corpus)
    }

    /// Reads the Java files at or under `paths`, in that order and without labels.
    pub fn from_paths(paths: &[PathBuf]) -> Result<Self> {
        Self::from_paths_with_encoding(paths, Encoding::UTF_8)
    }

    /// Like [`Self::from_paths`], for Java files in `encoding`.
    pub fn from_paths_with_encoding(paths: &[PathBuf], encoding: Encoding) -> Result<Self> {
        let mut java_paths = Vec::new();
        for path in paths {
            let metadata = fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
            let files = if metadata.is_dir() { locate::list_java_files(path)? } else { vec![path.clone()] };
            ensure!(metadata.is_dir() || is_java_file(path), "{} is not a .java file", path.display());
            ensure!(!files.is_empty(), "{} contains no .java file", path.display());
            java_paths.extend(files);
        }
        let read = |path: PathBuf| {
            Ok(CorpusFile {
                directory: to_slash_path(path.parent().unwrap_or(Path::new(""))),
                file: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                label: String::new(),
                is_held_out: None,
                text: read_text(&path, encoding)?,
                path,
            })
        };
        let files: Vec<Result<_>> = java_paths.into_par_iter().map(read).collect();
        let files = files.into_iter().collect::<Result<_>>()?;
        Ok(Self {
            name: "files".to_owned(),
            table: None,
            is_built_in: false,
            files,
            encoding,
            blank_label_count: 0,
        })
    }

    /// Fails if `output_path` is the label table or one of the files of the corpus.
    pub fn ensure_not_replaced_by(&self, output_path: &Path) -> Result<()> {
        ensure_output_is_not_input(
            self.table.iter().chain(self.files.iter().map(|file| &file.path)),
            output_path,
        )
    }

    /// Sends `monitor` a notice if any label is blank.
    pub fn report_blank_labels(&self, monitor: &dyn Monitor) {
        if let Some(notice) = labels::describe_blank_labels(self.blank_label_count, self.format_source()) {
            monitor.notice(&notice);
        }
    }

    /// Returns the path of the label table, or else the name of the corpus, for error messages.
    pub fn format_source(&self) -> String {
        self.table.as_ref().map_or_else(|| self.name.clone(), |table| table.display().to_string())
    }

    pub fn has_split_column(&self) -> bool {
        self.files.iter().any(|file| file.is_held_out.is_some())
    }

    /// Whether any row is not marked `test` in a `Split` column.
    pub fn has_training_rows(&self) -> bool {
        self.files.iter().any(|file| file.is_held_out != Some(true))
    }

    /// Returns the distinct labels in sorted order.
    pub fn collect_labels(&self) -> Vec<String> {
        labels::collect_distinct(self.files.iter().map(|file| file.label.as_str()))
    }
}

impl CorpusScan {
    pub(crate) fn read(path: &Path, encoding: Encoding) -> Result<Self> {
        let table = if path.is_file() { Table::read(path)? } else { rows::find_label_table(path)? };
        let rows = rows::parse_rows(&table)?;
        let directory = CorpusDirectory::from_table(&table.path, &rows)?;
        let read = |row: &rows::LabelRow| -> Result<Result<CorpusFile, (usize, PathBuf)>> {
            let format_context = || format!("{}, line {}", table.path.display(), row.line);
            let path = directory.resolve_path(row).with_context(format_context)?;
            if !path.is_file() {
                return Ok(Err((row.line, path)));
            }
            directory.ensure_contains(&path).with_context(format_context)?;
            Ok(Ok(row.clone().into_file(read_text(&path, encoding)?, path)))
        };
        let (mut files, mut rows_without_files) = (Vec::new(), Vec::new());
        for result in rows.par_iter().map(read).collect::<Vec<_>>() {
            match result? {
                Ok(file) => files.push(file),
                Err(missing) => rows_without_files.push(missing),
            }
        }
        let blank_label_count = rows.iter().filter(|row| row.has_empty_label).count();
        let corpus = Corpus {
            name: directory.get_name(),
            table: Some(table.path),
            is_built_in: false,
            files,
            encoding,
            blank_label_count,
        };
        Ok(Self { corpus, rows_without_files, base: Some(directory.base) })
    }
}

/// Returns the label table of `files`, which are expected at `<directory>/<file>.java` relative to it.
pub fn format_label_table(files: &[CorpusFile]) -> String {
    let has_split = files.iter().any(|file| file.is_held_out.is_some());
    let mut csv =
        CsvWriter::new([DIRECTORY, FILE, LABEL].into_iter().chain(has_split.then_some(rows::SPLIT)));
    for file in files {
        let split = has_split.then_some(if file.is_held_out == Some(true) { "test" } else { "train" });
        csv.write_row([&*file.directory, &file.file, &file.label].into_iter().chain(split));
    }
    csv.finish()
}

fn read_text(path: &Path, encoding: Encoding) -> Result<Arc<str>> {
    let decode = || {
        anyhow::Ok(syntax::decode_source(
            &read_file_with_limit(path, syntax::MAX_FILE_BYTES as u64)?,
            encoding,
        )?)
    };
    let text = decode().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(table::normalize_line_endings(&text).into())
}
