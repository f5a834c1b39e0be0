use std::path::PathBuf;

use motifs::detect::{Options, Pattern, detect_sources};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::job::Runner;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct DetectArguments {
    paths: Vec<PathBuf>,
    /// File names and texts, searched instead of `paths`.
    sources: Option<Vec<(String, String)>>,
    patterns: Vec<String>,
    min_confidence: f64,
    include: Vec<String>,
    exclude: Vec<String>,
    tests: bool,
    dependencies: bool,
    classpath: Vec<PathBuf>,
    mapping: Option<PathBuf>,
    encoding: String,
}

/// Returns the findings as JSON and as text.
#[pyfunction]
pub(crate) fn detect(
    py: Python<'_>,
    arguments: DetectArguments,
    runner: Runner<'_>,
) -> PyResult<(String, String)> {
    let DetectArguments { paths, sources, patterns, min_confidence, .. } = arguments;
    if !(0.0..=1.0).contains(&min_confidence) {
        return Err(PyValueError::new_err(format!("min_confidence is {min_confidence}, not from 0 to 1")));
    }
    let patterns = patterns.iter().map(|name| name.parse::<Pattern>()).collect::<Result<_, _>>();
    let patterns = patterns.map_err(|error| PyValueError::new_err(error.to_string()))?;
    let options = Options {
        patterns,
        min_confidence,
        include: arguments.include,
        exclude: arguments.exclude,
        tests: arguments.tests,
        dependencies: arguments.dependencies,
        classpath: arguments.classpath,
        mapping: arguments.mapping,
        encoding: crate::parse_encoding(&arguments.encoding)?,
    };
    runner.run_job(py, move |caller| {
        let findings = match sources {
            Some(sources) => detect_sources(sources, &options, caller)?,
            None => motifs::detect::detect(&paths, &options, caller)?,
        };
        Ok((serde_json::to_string(&findings)?, report::detect::render_text(&findings, report::Colour::Off)))
    })
}
