//! `motifs._native`, the extension module of the Python package. The defaults, the documentation and the
//! result types are in `python/motifs`.

mod bench;
mod detect;
mod embed;
mod job;
mod obfuscate;

use std::fmt::Display;

use itertools::Itertools;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        bench::bench,
        detect::detect,
        embed::embed,
        job::{MotifsError, MotifsWarning},
        obfuscate::obfuscate,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_ENCODER: &str = motifs::embed::DEFAULT_ENCODER;
    #[pymodule_export]
    const DEFAULT_MIN_CONFIDENCE: f64 = motifs::detect::DEFAULT_MIN_CONFIDENCE;

    /// Runs the `motifs` command and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        cli::install_signal_handlers();
        py.detach(|| cli::run(arguments))
    }
}

/// Returns the element of `choices` whose display name is `name`, ignoring case. `kind` names the parameter
/// in the error.
fn parse_choice<T: Display + Copy>(kind: &str, name: &str, choices: &[T]) -> PyResult<T> {
    let chosen = choices.iter().copied().find(|choice| choice.to_string().eq_ignore_ascii_case(name));
    chosen.ok_or_else(|| {
        PyValueError::new_err(format!("{name:?} is not a {kind}; choose from {}", choices.iter().join(", ")))
    })
}

fn parse_encoding(name: &str) -> PyResult<motifs::Encoding> {
    name.parse().map_err(|error: anyhow::Error| PyValueError::new_err(error.to_string()))
}

fn parse_choices<T: Display + Copy>(kind: &str, names: &[String], choices: &[T]) -> PyResult<Vec<T>> {
    names.iter().map(|name| parse_choice(kind, name, choices)).collect()
}
