//! Obfuscates a labelled corpus into another corpus, each file independently.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use corpus::{Corpus, CorpusFile, CsvWriter, LABEL_TABLE, format_label_table, select_decoy_label};
use itertools::Itertools;
use obfuscate::{Level, Options, obfuscate_source};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use support::{Encoding, Monitor};

use super::Output;
use super::output::{MappingOutput, OutputDirectory};
use super::project::collect_in_order;

/// The table of original paths, in the directory of mappings.
const ORIGINALS_TABLE: &str = "originals.csv";

/// What [`obfuscate_corpus`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CorpusSummary {
    pub files: usize,
    /// The number of files whose text differs from the original.
    pub changed: usize,
    /// The directory with one mapping for each file, and the table of original paths.
    pub mappings: PathBuf,
    /// The new path of an earlier directory that was at `mappings` and belongs to another output.
    pub mappings_backup: Option<PathBuf>,
}

/// Writes an obfuscated copy of the corpus in the directory `corpus`, with neutral directory and file
/// names. On any error nothing is changed.
pub fn obfuscate_corpus(
    corpus: &Path,
    options: &Options,
    output: &Output,
    monitor: &dyn Monitor,
) -> Result<CorpusSummary> {
    obfuscate_corpus_with_encoding(corpus, Encoding::UTF_8, options, output, monitor)
}

/// Like [`obfuscate_corpus`], for Java files that are read and written in `encoding`.
pub fn obfuscate_corpus_with_encoding(
    corpus: &Path,
    encoding: Encoding,
    options: &Options,
    output: &Output,
    monitor: &dyn Monitor,
) -> Result<CorpusSummary> {
    let original = Corpus::read_with_encoding(corpus, encoding)?;
    original.report_blank_labels(monitor);
    let inputs = [corpus.to_owned()]
        .into_iter()
        .chain(original.files.iter().filter_map(|file| Some(file.path.parent()?.to_owned())));
    let inputs = inputs.filter(|path| !path.as_os_str().is_empty()).unique().collect_vec();
    let output_directory = OutputDirectory::new(&output.directory, &inputs)?;
    let mappings = output
        .mapping
        .clone()
        .unwrap_or_else(|| output_directory.get_sibling_path(&output.directory, ".mappings"));
    output_directory.ensure_excludes_mapping(&mappings)?;
    let mappings_tree = OutputDirectory::new(&mappings, &inputs)?.stage_tree()?;
    let tree = output_directory.stage_tree()?;

    let (labels, renamed) = (original.collect_labels(), assign_neutral_paths(&original.files, options.seed));
    monitor.stage("obfuscating", renamed.len() as u64);
    let changes = collect_in_order(original.files.par_iter().zip(&renamed).map(|(file, renamed_file)| {
        monitor.check()?;
        let decoy_label = (options.level == Level::Misleading)
            .then(|| select_decoy_label(&labels, file, options.seed))
            .flatten();
        let vocabulary = decoy_label
            .filter(|_| options.vocabulary.is_empty())
            .map_or(options.vocabulary, std::slice::from_ref);
        let obfuscated = obfuscate_source(&file.text, &Options { vocabulary, ..*options })
            .with_context(|| format!("cannot obfuscate {}", file.path.display()))?;
        let stem = Path::new(&renamed_file.directory).join(&renamed_file.file);
        tree.write_file(&stem.with_extension("java"), &encoding.encode(obfuscated.text.clone()))?;
        mappings_tree.write_file(&stem.with_extension("txt"), obfuscated.mapping.to_string().as_bytes())?;
        monitor.advance(1);
        Ok(obfuscated.text != *file.text)
    }))?;
    tree.write_file(Path::new(LABEL_TABLE), format_label_table(&renamed).as_bytes())?;
    mappings_tree.write_file(
        Path::new(ORIGINALS_TABLE),
        format_originals_table(&original.files, &renamed).as_bytes(),
    )?;
    let mappings_backup = tree.commit(&mappings, MappingOutput::Directory(mappings_tree))?;
    Ok(CorpusSummary {
        files: changes.len(),
        changed: changes.iter().filter(|&&changed| changed).count(),
        mappings,
        mappings_backup,
    })
}

/// Rows keep their order, on which the paper's folds depend, and files that shared a directory still do.
fn assign_neutral_paths(files: &[CorpusFile], seed: u64) -> Vec<CorpusFile> {
    let hash_row = |&row: &usize| {
        let CorpusFile { directory, file, text, .. } = &files[row];
        Sha256::digest([&seed.to_string(), directory, file, &**text].join("\n"))
    };
    let order = (0..files.len()).sorted_by_cached_key(hash_row).collect_vec();
    let directory_numbers: FxHashMap<_, usize> =
        order.iter().map(|&row| &files[row].directory).unique().zip(1..).collect();
    let count_digits = |count: usize| count.to_string().len();
    let mut renamed = files.to_vec();
    for (row, number) in order.into_iter().zip(1..) {
        renamed[row].directory = format!(
            "folder{:0width$}",
            directory_numbers[&files[row].directory],
            width = count_digits(directory_numbers.len())
        );
        renamed[row].file = format!("File{number:0width$}", width = count_digits(files.len()));
    }
    renamed
}

fn format_originals_table(originals: &[CorpusFile], renamed: &[CorpusFile]) -> String {
    let mut table = CsvWriter::new(["Directory", "File", "OriginalDirectory", "OriginalFile"]);
    for (old, new) in originals.iter().zip(renamed) {
        table.write_row([&new.directory, &new.file, &old.directory, &old.file]);
    }
    table.finish()
}
