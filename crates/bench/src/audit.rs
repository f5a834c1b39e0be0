//! Completes the audit of a corpus with the score of the `keywords` control.

use std::path::Path;

use anyhow::Result;
use corpus::{Audit, Corpus, audit_corpus};
use detectors::BuiltIn;
use learn::Metrics;
use support::{Cancelled, Encoding, Monitor};

use crate::Experiment;

/// Audits the corpus at `path`, or the built-in corpus if `path` is `None`. A row whose file does not
/// exist is reported as a finding, not as an error.
pub fn audit(path: Option<&Path>, seed: u64, monitor: &dyn Monitor) -> Result<Audit> {
    audit_with_encoding(path, Encoding::UTF_8, seed, monitor)
}

/// Like [`audit`], for Java files in `encoding`.
pub fn audit_with_encoding(
    path: Option<&Path>,
    encoding: Encoding,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Audit> {
    audit_corpus(path, encoding, |corpus| score_keywords(corpus, seed, monitor), monitor)
}

fn score_keywords(corpus: &Corpus, seed: u64, monitor: &dyn Monitor) -> Result<Option<Metrics>> {
    let detectors = vec![BuiltIn::Keywords.create_detector(None)?];
    let experiment =
        Experiment { corpus, test_set: None, detectors, levels: Vec::new(), splits: Vec::new(), seed };
    match experiment.run(monitor) {
        Ok(results) => Ok(results.scores.first().map(|score| score.pooled)),
        Err(error) if error.is::<Cancelled>() => Err(error),
        // The corpus has too few files or labels to split, which the other audit results show.
        Err(_) => Ok(None),
    }
}
