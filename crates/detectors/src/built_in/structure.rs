//! `structure`: a ridge regression on the structural features of a file, which contain no name.

use anyhow::Result;
use itertools::Itertools;
use learn::{LinearClassifier, SparseMatrix};
use patterns::features::format_feature;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use support::Monitor;

use super::features::{StructuralFeatures, select_distinct_reasons};
use super::rules::RuleVoter;
use super::vocabulary::Vocabulary;
use super::{BuiltIn, ensure_label_count, rank_columns};
use crate::{Answer, Detector, Model, Text, Training};

const RIDGE_PENALTY: f64 = 0.4;

pub(super) struct Structure;

impl Detector for Structure {
    fn name(&self) -> &str {
        BuiltIn::Structure.into()
    }

    fn prepare(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<()> {
        StructuralFeatures::derive_all(texts, monitor)
    }

    fn fit(&self, training: &Training<'_>, monitor: &dyn Monitor) -> Result<Box<dyn Model + '_>> {
        let texts =
            training.collect_texts().into_iter().map(Text::get_derived::<StructuralFeatures>).collect_vec();
        let vocabulary = Vocabulary::fit(texts.iter().map(|text| &*text.terms), format_feature);
        let rows = texts.iter().map(|text| vocabulary.build_row(&text.terms));
        let rows = SparseMatrix::from_rows(vocabulary.len(), rows)?;
        let linear = LinearClassifier::fit_ridge(
            &rows,
            &training.collect_targets(),
            training.labels.len(),
            RIDGE_PENALTY,
            monitor,
        )?;
        Ok(Box::new(StructureModel { vocabulary, linear, rules: RuleVoter::fit(training) }))
    }

    fn load(&self, json: &str, labels: &[String]) -> Result<Box<dyn Model + '_>> {
        let mut model: StructureModel = serde_json::from_str(json)?;
        ensure_label_count(model.linear.label_count(), labels)?;
        model.rules = RuleVoter::new(labels, model.rules.weight)?;
        Ok(Box::new(model))
    }
}

#[derive(Serialize, Deserialize)]
struct StructureModel {
    #[serde(rename = "statements")]
    vocabulary: Vocabulary,
    linear: LinearClassifier,
    rules: RuleVoter,
}

impl StructureModel {
    fn build_row(&self, text: &Text) -> Vec<(u32, f32)> {
        self.vocabulary.build_row(&text.get_derived::<StructuralFeatures>().terms)
    }
}

impl Model for StructureModel {
    fn predict(&self, texts: &[&Text], _monitor: &dyn Monitor) -> Result<Vec<Answer>> {
        let predict_probabilities =
            |text| self.rules.apply_vote(text, self.linear.predict_probabilities(&self.build_row(text)));
        Ok(texts.par_iter().map(|text| Answer::from_probabilities(predict_probabilities(text))).collect())
    }

    fn explain_label(&self, text: &Text, label: usize) -> Vec<String> {
        let columns = rank_columns(self.linear.compute_contributions(&self.build_row(text), label));
        let reasons = columns.map(|column| format_feature(self.vocabulary.get_term(column)));
        select_distinct_reasons(self.rules.explain_label(text, label).into_iter().chain(reasons))
    }

    fn save(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }
}
