//! `tfidf`: logistic regression on the TF-IDF weights of sub-words. It uses no structural feature.

use anyhow::Result;
use itertools::Itertools;
use learn::{LinearClassifier, SparseMatrix};
use serde::{Deserialize, Serialize};
use support::Monitor;

use super::vocabulary::Vocabulary;
use super::words::Words;
use super::{BuiltIn, ensure_label_count, select_top_columns};
use crate::{Answer, Detector, Model, Text, Training};

/// scikit-learn's `C`. Rows of unit length need far more than its default of 1.
const COST: f64 = 30.0;

pub(super) struct Tfidf;

impl Detector for Tfidf {
    fn name(&self) -> &str {
        BuiltIn::Tfidf.into()
    }

    fn prepare(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<()> {
        Text::derive_all::<Words>(texts, "Reading words", monitor)
    }

    fn fit(&self, training: &Training<'_>, monitor: &dyn Monitor) -> Result<Box<dyn Model + '_>> {
        let texts = training.collect_texts().into_iter().map(Text::get_derived::<Words>).collect_vec();
        let vocabulary = Vocabulary::fit(texts.iter().map(|text| &*text.0), str::to_owned);
        let rows = SparseMatrix::from_rows(
            vocabulary.len(),
            texts.iter().map(|text| vocabulary.build_row(&text.0)),
        )?;
        let linear = LinearClassifier::fit_logistic(
            &rows,
            &training.collect_targets(),
            training.labels.len(),
            COST,
            monitor,
        )?;
        Ok(Box::new(TfidfModel { vocabulary, linear }))
    }

    fn load(&self, json: &str, labels: &[String]) -> Result<Box<dyn Model + '_>> {
        let model: TfidfModel = serde_json::from_str(json)?;
        ensure_label_count(model.linear.label_count(), labels)?;
        Ok(Box::new(model))
    }
}

#[derive(Serialize, Deserialize)]
struct TfidfModel {
    vocabulary: Vocabulary,
    linear: LinearClassifier,
}

impl TfidfModel {
    fn build_row(&self, text: &Text) -> Vec<(u32, f32)> {
        self.vocabulary.build_row(&text.get_derived::<Words>().0)
    }
}

impl Model for TfidfModel {
    fn predict(&self, texts: &[&Text], _monitor: &dyn Monitor) -> Result<Vec<Answer>> {
        let predict_probabilities = |text| self.linear.predict_probabilities(&self.build_row(text));
        Ok(texts.iter().map(|text| Answer::from_probabilities(predict_probabilities(text))).collect())
    }

    fn explain_label(&self, text: &Text, label: usize) -> Vec<String> {
        let contributions = self.linear.compute_contributions(&self.build_row(text), label);
        Vec::from_iter(format_word_reason(
            select_top_columns(contributions).map(|column| self.vocabulary.get_term(column)),
        ))
    }

    fn save(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }
}

/// Formats `words` as one reason. Returns `None` if there are none.
pub(super) fn format_word_reason<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let words = words.into_iter().map(|word| format!("\"{word}\"")).collect_vec();
    let noun = support::pluralize_noun("word", words.len() != 1);
    (!words.is_empty()).then(|| format!("uses the {noun} {}", words.join(", ")))
}
