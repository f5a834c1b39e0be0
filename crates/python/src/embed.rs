use motifs::embed::{Encoder, EncoderOptions, Precision, Text};
use pyo3::prelude::*;

use crate::job::Runner;
use crate::parse_choice;

#[pyfunction]
pub(crate) fn embed(
    py: Python<'_>,
    texts: Vec<String>,
    encoder: String,
    precision: &str,
    cache_vectors: bool,
    runner: Runner<'_>,
) -> PyResult<Vec<Vec<f32>>> {
    let precision = parse_choice("precision", precision, &Precision::ALL)?;
    let options = EncoderOptions { precision, cache_vectors, ..EncoderOptions::new(encoder) };
    runner.run_job(py, move |caller| {
        let names: Vec<_> = (0..texts.len()).map(|index| format!("text {index}")).collect();
        let texts: Vec<_> = names.iter().zip(&texts).map(|(name, text)| Text { name, text }).collect();
        Encoder::open(&options, caller)?.embed(&texts, caller)
    })
}
