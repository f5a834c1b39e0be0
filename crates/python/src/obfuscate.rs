use anyhow::Context;
use motifs::Monitor;
use motifs::obfuscate::{Level, Naming, Options, obfuscate_text};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::job::Runner;
use crate::parse_choice;

#[pyfunction]
pub(crate) fn obfuscate(
    py: Python<'_>,
    texts: Vec<String>,
    level: &str,
    naming: &str,
    seed: u64,
    vocabulary: Vec<String>,
    runner: Runner<'_>,
) -> PyResult<Vec<String>> {
    let (level, naming) =
        (parse_choice("level", level, Level::ALL)?, parse_choice("naming style", naming, Naming::ALL)?);
    runner.run_job(py, move |caller| {
        let options = Options { naming, seed, vocabulary: &vocabulary, ..Options::new(level) };
        caller.stage("Obfuscating", texts.len() as u64);
        let obfuscate_indexed_text = |(index, text): (usize, &String)| {
            caller.check()?;
            let result =
                obfuscate_text(text, &options).with_context(|| format!("cannot obfuscate text {index}"));
            caller.advance(1);
            result
        };
        // Collected twice, so that the error with the lowest index is returned for any number of threads.
        texts.par_iter().enumerate().map(obfuscate_indexed_text).collect::<Vec<_>>().into_iter().collect()
    })
}
