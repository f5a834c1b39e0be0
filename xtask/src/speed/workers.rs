//! Components that are benchmarked in isolation. Each runs in a subprocess, so its peak RSS is measurable.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use learn::{Classifier, ClassifierKind, Matrix};
use rayon::prelude::*;

use crate::tools::find_files;

#[derive(clap::Subcommand)]
pub(crate) enum Worker {
    /// Read and parse every Java file, and discard the trees
    Parse { directory: PathBuf },
    /// Print the seconds that fitting five folds takes
    Fit { table: PathBuf, classifier: String },
}

pub(crate) fn run_worker(worker: Worker) -> Result<()> {
    match worker {
        Worker::Parse { directory } => find_files(&directory, "java")?.par_iter().try_for_each(|file| {
            ensure!(
                syntax::parse_and_discard(&fs::read_to_string(file)?),
                "{} does not parse",
                file.display()
            );
            Ok(())
        }),
        Worker::Fit { table, classifier } => time_fitting(&table, &classifier),
    }
}

fn time_fitting(table: &Path, classifier: &str) -> Result<()> {
    const FOLD_COUNT: usize = 5;
    let kind = ClassifierKind::ALL
        .into_iter()
        .find(|kind| kind.name() == classifier)
        .with_context(|| format!("unknown classifier {classifier:?}"))?;
    let records: Vec<_> = csv::Reader::from_path(table)?.records().collect::<Result<_, _>>()?;
    let label_names: Vec<_> =
        records.iter().map(|record| &record[2]).collect::<BTreeSet<_>>().into_iter().collect();
    let parse_vector =
        |record: &csv::StringRecord| record.iter().skip(3).map(str::parse).collect::<Result<Vec<f64>, _>>();
    let vectors = Matrix::from_rows(records.iter().map(parse_vector).collect::<Result<Vec<_>, _>>()?)?;
    let folds = learn::assign_shuffled_folds(records.len(), FOLD_COUNT, 42)?;

    let start = Instant::now();
    (0..FOLD_COUNT).into_par_iter().try_for_each(|fold| {
        let rows: Vec<_> = (0..records.len()).filter(|&row| folds[row] != fold).collect();
        let labels: Vec<_> =
            rows.iter().map(|&row| label_names.partition_point(|name| *name < &records[row][2])).collect();
        Classifier::fit(kind, &vectors.select_rows(&rows), &labels, label_names.len(), 0, &support::Silent)
            .map(drop)
    })?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
