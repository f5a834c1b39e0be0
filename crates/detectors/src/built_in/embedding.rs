//! The paper's detectors: an encoder's embedding, then one of three classifiers.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use learn::{Classifier, ClassifierKind, Matrix};
use rustc_hash::FxHashMap;
use support::Monitor;

use super::{BuiltIn, ensure_label_count};
use crate::{Answer, Detector, EncoderRecord, Model, Text, Training};

/// Converts texts to vectors of a fixed dimension.
pub trait Embedder: Send + Sync {
    /// Returns the identity of the encoder, which a model file stores.
    fn record(&self) -> EncoderRecord;

    /// Returns one vector for each `(name, text)`, in order. `name` is used in notices.
    fn embed(&self, texts: &[(&str, &str)], monitor: &dyn Monitor) -> Result<Vec<Vec<f32>>>;
}

/// An encoder with a cache of its vectors, shared by the detectors that use it.
pub struct Embeddings {
    embedder: Box<dyn Embedder>,
    vectors: Mutex<FxHashMap<Arc<str>, Vec<f32>>>,
}

impl Embeddings {
    pub fn new(embedder: impl Embedder + 'static) -> Arc<Self> {
        Arc::new(Self { embedder: Box::new(embedder), vectors: Mutex::default() })
    }

    pub fn record(&self) -> EncoderRecord {
        self.embedder.record()
    }

    fn lock_vectors(&self) -> std::sync::MutexGuard<'_, FxHashMap<Arc<str>, Vec<f32>>> {
        self.vectors.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn compute_missing_vectors(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<()> {
        let missing: Vec<_> =
            texts.iter().filter(|text| !self.lock_vectors().contains_key(text.source())).collect();
        if !missing.is_empty() {
            let named_texts: Vec<_> =
                missing.iter().map(|text| (text.origin.as_str(), text.source())).collect();
            let vectors = self.embedder.embed(&named_texts, monitor)?;
            ensure!(
                vectors.len() == named_texts.len(),
                "the encoder returned {} vectors for {} texts",
                vectors.len(),
                named_texts.len()
            );
            self.lock_vectors()
                .extend(missing.iter().map(|text| Arc::clone(text.shared_source())).zip(vectors));
        }
        Ok(())
    }

    pub fn build_matrix(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<Matrix> {
        self.compute_missing_vectors(texts, monitor)?;
        let vectors = self.lock_vectors();
        Matrix::from_rows(texts.iter().map(|text| &vectors[text.source()]))
    }
}

pub(super) struct EmbeddingDetector {
    pub(super) kind: ClassifierKind,
    pub(super) embeddings: Arc<Embeddings>,
}

impl Detector for EmbeddingDetector {
    fn name(&self) -> &str {
        BuiltIn::from_classifier_kind(self.kind).into()
    }

    fn prepare(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<()> {
        self.embeddings.compute_missing_vectors(texts, monitor)
    }

    fn fit(&self, training: &Training<'_>, monitor: &dyn Monitor) -> Result<Box<dyn Model + '_>> {
        let rows = self.embeddings.build_matrix(&training.collect_texts(), monitor)?;
        let classifier = Classifier::fit(
            self.kind,
            &rows,
            &training.collect_targets(),
            training.labels.len(),
            training.seed,
            monitor,
        )?;
        Ok(Box::new(EmbeddingModel { classifier, embeddings: &self.embeddings }))
    }

    fn load(&self, json: &str, labels: &[String]) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(EmbeddingModel {
            classifier: load_classifier(json, labels)?,
            embeddings: &self.embeddings,
        }))
    }
}

struct EmbeddingModel<'a> {
    classifier: Classifier,
    embeddings: &'a Embeddings,
}

impl Model for EmbeddingModel<'_> {
    fn predict(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<Vec<Answer>> {
        classify_rows(
            &self.classifier,
            &self.embeddings.build_matrix(texts, monitor)?,
            &self.embeddings.record().name,
        )
    }

    fn save(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.classifier)?)
    }
}

pub(crate) fn load_classifier(json: &str, labels: &[String]) -> Result<Classifier> {
    let classifier: Classifier = serde_json::from_str(json)?;
    ensure_label_count(classifier.label_count(), labels)?;
    Ok(classifier)
}

/// Predicts the label of each of `rows`. For error messages, `source` names the table or encoder that the rows came from.
pub fn classify_rows(classifier: &Classifier, rows: &Matrix, source: &str) -> Result<Vec<Answer>> {
    ensure!(
        rows.column_count() == classifier.get_input_dimension(),
        "{source} has vectors of dimension {}, and the model needs dimension {}",
        rows.column_count(),
        classifier.get_input_dimension()
    );
    Ok(match classifier.predict_probabilities(rows)? {
        Some(probabilities) => probabilities.into_iter().map(Answer::from_probabilities).collect(),
        None => classifier.predict_labels(rows)?.into_iter().map(Answer::label).collect(),
    })
}
