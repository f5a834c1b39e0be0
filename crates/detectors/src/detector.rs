//! The traits of a detector, which is trained on labelled texts and predicts one label for each text.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};
use obfuscate::Level;
use rayon::prelude::*;
use support::Monitor;

/// An untrained file classifier.
pub trait Detector: Send + Sync {
    /// The detector's name in tables and model files.
    fn name(&self) -> &str;

    /// The levels at which [`Example::copies`] must provide the training files.
    fn training_levels(&self) -> &[Level] {
        &[]
    }

    /// Whether several folds may be fitted at once. Otherwise `fit` and `predict` finish for each fold
    /// before the next begins, on the thread that started the run.
    fn is_concurrent(&self) -> bool {
        true
    }

    /// Whether the detector is pretrained and ignores [`Training::examples`].
    fn is_already_trained(&self) -> bool {
        false
    }

    /// Receives every text of a run once, test texts included, to do per-text work in parallel before
    /// the folds begin. It must not compute anything from more than one text.
    fn prepare(&self, _texts: &[&Text], _monitor: &dyn Monitor) -> Result<()> {
        Ok(())
    }

    /// Trains a model on the examples of one fold.
    fn fit(&self, training: &Training<'_>, monitor: &dyn Monitor) -> Result<Box<dyn Model + '_>>;

    /// Parses the output of [`Model::save`]. `json` comes from a file, so validate it against `labels`.
    fn load(&self, _json: &str, _labels: &[String]) -> Result<Box<dyn Model + '_>> {
        bail!("the detector {} has no model file", self.name())
    }
}

/// A trained detector.
pub trait Model {
    /// Returns one answer for each of `texts`, in order.
    fn predict(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<Vec<Answer>>;

    /// Describes the main reasons for predicting `label` for `text`, in descending order of weight.
    fn explain_label(&self, _text: &Text, _label: usize) -> Vec<String> {
        Vec::new()
    }

    /// Serializes the model's parameters as JSON.
    fn save(&self) -> Result<String> {
        bail!("this detector has no model file")
    }
}

/// The training data of one fold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training<'a> {
    /// Names the split and the fold, such as `dedup-3`.
    pub task: String,
    /// Every label of the run. Some may have no example.
    pub labels: &'a [String],
    pub examples: Vec<Example<'a>>,
    pub seed: u64,
}

impl<'a> Training<'a> {
    /// Returns the text of each example.
    pub fn collect_texts(&self) -> Vec<&'a Text> {
        self.examples.iter().map(|example| example.text).collect()
    }

    /// Returns the label index of each example.
    pub fn collect_targets(&self) -> Vec<usize> {
        self.examples.iter().map(|example| example.label).collect()
    }
}

/// One training file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example<'a> {
    pub text: &'a Text,
    /// An index into [`Training::labels`].
    pub label: usize,
    /// Equal for duplicates, so that inner folds can keep them together.
    pub duplicate_group: usize,
    /// The file at each of [`Detector::training_levels`], in that order.
    pub copies: Vec<&'a Text>,
}

/// A model's prediction for one text.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// An index into [`Training::labels`].
    pub label: usize,
    /// One probability for each label, or empty if the model computes none.
    pub probabilities: Vec<f64>,
}

impl Answer {
    /// Creates an answer without probabilities.
    pub fn label(label: usize) -> Self {
        Self { label, probabilities: Vec::new() }
    }

    /// Selects the most probable label. In a tie, the lowest index wins.
    pub fn from_probabilities(probabilities: Vec<f64>) -> Self {
        Self { label: learn::find_most_probable(&probabilities), probabilities }
    }
}

/// A value computed from a single text, such as its words or its structural features.
pub trait Derived: Any + Send + Sync {
    fn derive(source: &str) -> Self;
}

/// A file's text, with a cache of [`Derived`] values. All folds and detectors of a run share it.
#[derive(Debug)]
pub struct Text {
    source: Arc<str>,
    /// The file that the text was read from. Only messages may use it.
    pub(crate) origin: String,
    derived: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

impl Text {
    pub fn new(source: impl Into<Arc<str>>) -> Self {
        Self { source: source.into(), origin: String::new(), derived: Mutex::default() }
    }

    pub(crate) fn from_origin(source: Arc<str>, origin: String) -> Self {
        Self { origin, ..Self::new(source) }
    }

    pub(crate) fn shared_source(&self) -> &Arc<str> {
        &self.source
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Computes `T` on first use, and caches it.
    pub fn get_derived<T: Derived>(&self) -> Arc<T> {
        let lock_cache = || self.derived.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = lock_cache().iter().find_map(|value| Arc::clone(value).downcast().ok()) {
            return value;
        }
        // No lock is held during the computation, so `derive` may use rayon.
        let value = Arc::new(T::derive(&self.source));
        lock_cache().push(value.clone());
        value
    }

    /// Derives `T` from all texts in parallel, as a stage called `title`. Most detectors call this
    /// in [`Detector::prepare`].
    pub fn derive_all<T: Derived>(texts: &[&Text], title: &str, monitor: &dyn Monitor) -> Result<()> {
        monitor.stage(title, texts.len() as u64);
        texts.par_iter().try_for_each(|text| {
            monitor.check()?;
            text.get_derived::<T>();
            monitor.advance(1);
            Ok(())
        })
    }
}
