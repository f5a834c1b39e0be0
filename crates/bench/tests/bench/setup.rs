use std::sync::Arc;

use corpus::Corpus;
use detectors::Detector;
use motifs_bench::Experiment;

/// Returns an experiment at level `original` with the default split.
pub(crate) fn create_experiment(corpus: &Corpus, detectors: Vec<Arc<dyn Detector>>) -> Experiment<'_> {
    Experiment { corpus, test_set: None, detectors, levels: Vec::new(), splits: Vec::new(), seed: 0 }
}
