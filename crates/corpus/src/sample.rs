//! Samples a corpus as the paper does: a few files of each label, with their obfuscated texts and
//! mappings.

use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use learn::Random;
use obfuscate::{Level, Obfuscated};
use rayon::prelude::*;
use support::Monitor;

use crate::corpus::locate::OBFUSCATED_DIRECTORY;
use crate::corpus::rows::{SAMPLE_DIRECTORY, SOURCE_FILE};
use crate::duplicates::find_duplicate_groups;
use crate::levels::Obfuscator;
use crate::table::{CsvWriter, DIRECTORY, LABEL};
use crate::{Corpus, CorpusFile, LABEL_TABLE};

#[derive(Clone, Copy, Debug)]
pub struct SampleOptions {
    pub files_per_label: usize,
    pub level: Level,
    pub seed: u64,
}

/// Writes a test set in the paper's layout to `output_directory`, which must be new or empty, and returns
/// its file count. No two of its files are duplicates, and they are in the corpus's encoding.
pub fn write_sample(
    corpus: &Corpus,
    options: &SampleOptions,
    output_directory: &Path,
    monitor: &dyn Monitor,
) -> Result<usize> {
    ensure!(options.files_per_label > 0, "the number of files for each label is 0; expected at least 1");
    let staged_output = support::StagedOutput::for_new_directory(output_directory)?;
    corpus.report_blank_labels(monitor);
    let selected = select_files(corpus, options, monitor)?;
    let obfuscator = Obfuscator::new(corpus, options.seed);
    monitor.stage("Obfuscating", selected.len() as u64);
    let obfuscate = |file: &&CorpusFile| {
        monitor.check()?;
        monitor.advance(1);
        obfuscator.obfuscate_with_mapping(file, options.level)
    };
    let obfuscated: Vec<_> = selected.par_iter().map(obfuscate).collect();
    let mut table = CsvWriter::new([DIRECTORY, SOURCE_FILE, SAMPLE_DIRECTORY, LABEL]);
    for (number, file, obfuscated) in itertools::izip!(1.., &selected, obfuscated) {
        let Obfuscated { text, mapping } = obfuscated?;
        let directory = format!("sample{number}");
        staged_output.write(
            format!("{directory}/original/{}.java", file.file),
            corpus.encoding.encode(file.text.to_string()),
        )?;
        staged_output.write(
            format!("{directory}/{OBFUSCATED_DIRECTORY}/{directory}.java"),
            corpus.encoding.encode(text),
        )?;
        staged_output.write(format!("{directory}/out.map"), mapping.to_string())?;
        table.write_row([&file.directory, &file.file, &directory, &file.label]);
    }
    staged_output.write(LABEL_TABLE, table.finish())?;
    staged_output.commit()?;
    Ok(selected.len())
}

/// Selects up to `options.files_per_label` distinct files of each label. They are shuffled, so that a
/// sample's number is independent of its label.
fn select_files<'a>(
    corpus: &'a Corpus,
    options: &SampleOptions,
    monitor: &dyn Monitor,
) -> Result<Vec<&'a CorpusFile>> {
    let files = corpus.files.iter().collect_vec();
    let duplicate_group = find_duplicate_groups(&files, monitor)?;
    let mut random = Random::new(options.seed);
    let distinct = random.draw_permutation(files.len()).into_iter().unique_by(|&file| duplicate_group[file]);
    let by_label = distinct.map(|file| files[file]).into_group_map_by(|file| &file.label);
    let mut selected = Vec::new();
    for label in corpus.collect_labels() {
        let candidates = by_label.get(&label).map_or(&[][..], Vec::as_slice);
        if candidates.len() < options.files_per_label {
            monitor
                .notice(&format!("{label} has too few distinct files, and gives only {}", candidates.len()));
        }
        selected.extend(candidates.iter().take(options.files_per_label));
    }
    random.shuffle(&mut selected);
    Ok(selected)
}
