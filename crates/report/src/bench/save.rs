//! Runs a benchmark and saves its reports, for the command line and for Python.

use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use motifs::Monitor;
use motifs::bench::{BenchOptions, Results};
use support::{FileExcerpt, OutputKind};

use crate::output::{OutputFile, prepare_directory, write_files};
use crate::page::is_page;
use crate::table::{is_latex_document, is_markdown_document};

/// `results.json` is last, so that its presence implies that of the others.
const OUTPUT_FILES: [OutputFile<Results>; 5] = [
    OutputFile {
        name: "predictions.csv",
        kind: OutputKind {
            description: "a table of predictions from `motifs bench`",
            matches: |file| file.head.starts_with("detector,split,level,fold,directory,file,label,predicted"),
        },
        render: Results::to_predictions_csv,
    },
    OutputFile {
        name: "tables.md",
        kind: OutputKind {
            description: "a Markdown report from `motifs bench`",
            matches: |file| is_markdown_document(file) && has_corpus_note(file),
        },
        render: super::render_markdown,
    },
    OutputFile {
        name: "tables.tex",
        kind: OutputKind {
            description: "a LaTeX report from `motifs bench`",
            matches: |file| is_latex_document(file) && has_corpus_note(file),
        },
        render: super::render_latex,
    },
    OutputFile {
        name: "report.html",
        kind: OutputKind {
            description: "an HTML report from `motifs bench`",
            matches: |file| is_page(file, "benchReport"),
        },
        render: super::render_html,
    },
    OutputFile {
        name: "results.json",
        kind: OutputKind {
            description: "a results file from `motifs bench`",
            matches: |file| file.is_versioned_json(r#""motifs_version":"#),
        },
        render: Results::to_json,
    },
];

/// Whether the file has the note that names the corpus and the seed, as a list item or a comment.
fn has_corpus_note(file: &FileExcerpt) -> bool {
    let mut lines = file.head.lines().chain(file.tail.lines());
    lines.any(|line| line.trim_start_matches(['-', '%']).starts_with(" Corpus ") && line.contains(", seed "))
}

/// A finished benchmark.
pub struct CompletedRun {
    pub results: Results,
    /// An error if the reports could not be saved or a detector failed. `results` is valid either way.
    pub status: Result<()>,
}

/// Runs the benchmark. With an `output_directory`, it also audits the corpus and writes
/// `predictions.csv`, `tables.md`, `tables.tex`, `report.html` and `results.json` there.
///
/// Fails before the run if one of those files is an input or is not an earlier output of its kind.
pub fn run_and_save(
    options: BenchOptions,
    output_directory: Option<&Path>,
    monitor: &dyn Monitor,
) -> Result<CompletedRun> {
    if let Some(directory) = output_directory {
        prepare_directory(directory, &OUTPUT_FILES, &options.collect_input_paths())?;
    }
    let results =
        motifs::bench::run(&BenchOptions { audit: output_directory.is_some(), ..options }, monitor)?;
    monitor.check()?;
    let saved = output_directory.map_or(Ok(()), |directory| write_files(directory, &OUTPUT_FILES, &results));
    Ok(CompletedRun { status: saved.and_then(|()| ensure_no_failures(&results)), results })
}

fn ensure_no_failures(results: &Results) -> Result<()> {
    let failures = results.failures.iter().unique_by(|failure| &failure.detector);
    let message =
        failures.map(|failure| format!("{} failed: {}", failure.detector, failure.message)).join("; ");
    ensure!(message.is_empty(), message);
    Ok(())
}
