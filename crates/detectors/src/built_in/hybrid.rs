//! `hybrid`: uses names in a text that has meaningful ones, and structure in an obfuscated text.
//!
//! One regression is trained on the original files and another on their obfuscated copies. An
//! [`ObfuscationClassifier`] weights their probabilities by the words of the text.

use anyhow::Result;
use itertools::Itertools;
use learn::{LinearClassifier, SparseMatrix};
use obfuscate::Level;
use patterns::features::format_feature;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use support::Monitor;

use super::features::{StructuralFeatures, select_distinct_reasons};
use super::keywords::LabelPhrases;
use super::mentions::{Mention, TypeNames, collect_mentions, format_mention};
use super::obfuscation_classifier::ObfuscationClassifier;
use super::rules::RuleVoter;
use super::tfidf::{Tfidf, format_word_reason};
use super::vocabulary::{Terms, Vocabulary};
use super::words::Words;
use super::{BuiltIn, MAX_REASONS, ensure_label_count, rank_columns};
use crate::{Answer, Detector, Model, Text, Training};

const RIDGE_PENALTY: f64 = 0.5;
/// Reasons omit words up to this length, which are usually names that an obfuscator generated.
const MAX_GENERATED_WORD_LENGTH: usize = 2;

pub(super) struct Hybrid;

impl Detector for Hybrid {
    fn name(&self) -> &str {
        BuiltIn::Hybrid.into()
    }

    fn training_levels(&self) -> &[Level] {
        &[Level::Paper]
    }

    fn prepare(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<()> {
        StructuralFeatures::derive_all(texts, monitor)?;
        Text::derive_all::<TypeNames>(texts, "Reading names", monitor)?;
        Tfidf.prepare(texts, monitor)
    }

    fn fit(&self, training: &Training<'_>, monitor: &dyn Monitor) -> Result<Box<dyn Model + '_>> {
        let phrases = LabelPhrases::from_labels(training.labels);
        let originals = training.collect_texts();
        let copies = training.examples.iter().map(|example| example.copies[0]).collect_vec();
        let original = Regression::fit(&originals, &phrases, training, monitor)?;
        let obfuscated = Regression::fit(&copies, &phrases, training, monitor)?;
        let obfuscation_classifier = ObfuscationClassifier::fit(&originals, &copies, monitor)?;
        let rules = RuleVoter::fit(training);
        Ok(Box::new(HybridModel { phrases, obfuscation_classifier, original, obfuscated, rules }))
    }

    fn load(&self, json: &str, labels: &[String]) -> Result<Box<dyn Model + '_>> {
        let mut model: HybridModel = serde_json::from_str(json)?;
        model.obfuscation_classifier.validate()?;
        ensure_label_count(model.original.linear.label_count(), labels)?;
        ensure_label_count(model.obfuscated.linear.label_count(), labels)?;
        model.rules = RuleVoter::new(labels, model.rules.weight)?;
        Ok(Box::new(model))
    }
}

#[derive(Serialize, Deserialize)]
struct HybridModel {
    phrases: LabelPhrases,
    #[serde(rename = "gate")]
    obfuscation_classifier: ObfuscationClassifier,
    #[serde(rename = "named")]
    original: Regression,
    #[serde(rename = "nameless")]
    obfuscated: Regression,
    rules: RuleVoter,
}

impl HybridModel {
    fn predict_probabilities(&self, text: &Text) -> Vec<f64> {
        let groups = extract_feature_groups(text, &self.phrases);
        let [original, obfuscated] = [&self.original, &self.obfuscated].map(|regression| {
            regression.linear.predict_probabilities(&build_joint_row(&regression.vocabularies, &groups))
        });
        let [.., mentions] = &groups;
        let has_no_mention = mentions.iter().any(|(key, _)| Mention::from_key(key) == Some(Mention::Absent));
        let original = if has_no_mention { self.rules.apply_vote(text, original) } else { original };
        let weight = self.obfuscation_classifier.predict_original_probability(text);
        let pairs = original.into_iter().zip(self.rules.apply_vote(text, obfuscated));
        pairs.map(|(original, obfuscated)| weight * original + (1.0 - weight) * obfuscated).collect()
    }
}

impl Model for HybridModel {
    fn predict(&self, texts: &[&Text], _monitor: &dyn Monitor) -> Result<Vec<Answer>> {
        Ok(texts
            .par_iter()
            .map(|text| Answer::from_probabilities(self.predict_probabilities(text)))
            .collect())
    }

    fn explain_label(&self, text: &Text, label: usize) -> Vec<String> {
        let is_obfuscated = self.obfuscation_classifier.predict_original_probability(text) < 0.5;
        let regression = if is_obfuscated { &self.obfuscated } else { &self.original };
        let reasons = regression.explain_label(&extract_feature_groups(text, &self.phrases), label);
        select_distinct_reasons(self.rules.explain_label(text, label).into_iter().chain(reasons))
    }

    fn save(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }
}

/// The structural features of a text, its words, and its mentions of the labels.
type FeatureGroups = [Box<Terms>; 3];

fn extract_feature_groups(text: &Text, phrases: &LabelPhrases) -> FeatureGroups {
    [
        text.get_derived::<StructuralFeatures>().terms.clone(),
        text.get_derived::<Words>().0.clone(),
        collect_mentions(text, phrases),
    ]
}

/// A linear model that scales each feature group to unit length, whatever its number of terms.
#[derive(Serialize, Deserialize)]
struct Regression {
    vocabularies: [Vocabulary; 3],
    linear: LinearClassifier,
}

impl Regression {
    fn fit(
        texts: &[&Text],
        phrases: &LabelPhrases,
        training: &Training<'_>,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let texts = texts.iter().map(|text| extract_feature_groups(text, phrases)).collect_vec();
        let iter_group = |index: usize| texts.iter().map(move |groups| &*groups[index]);
        let vocabularies = [
            Vocabulary::fit(iter_group(0), format_feature),
            Vocabulary::fit(iter_group(1), str::to_owned),
            Vocabulary::fit(iter_group(2), format_mention),
        ];
        let column_count = vocabularies.iter().map(Vocabulary::len).sum();
        let rows = texts.iter().map(|groups| build_joint_row(&vocabularies, groups));
        let rows = SparseMatrix::from_rows(column_count, rows)?;
        let targets = training.collect_targets();
        let linear =
            LinearClassifier::fit_ridge(&rows, &targets, training.labels.len(), RIDGE_PENALTY, monitor)?;
        Ok(Self { vocabularies, linear })
    }

    /// Describes the features that contribute to `label`, in descending order of contribution. The
    /// highest-ranked words are combined into one reason.
    fn explain_label(&self, groups: &FeatureGroups, label: usize) -> Vec<String> {
        let [features, words, mentions] = &self.vocabularies;
        let first_word_column = features.len() as u32;
        let first_mention_column = first_word_column + words.len() as u32;
        let contributions =
            self.linear.compute_contributions(&build_joint_row(&self.vocabularies, groups), label);
        let (mut reasons, mut top_words, mut word_reason_index) = (Vec::new(), Vec::new(), None);
        for (rank, column) in rank_columns(contributions).enumerate() {
            if column < first_word_column {
                reasons.push(format_feature(features.get_term(column)));
            } else if column >= first_mention_column {
                let key = mentions.get_term(column - first_mention_column);
                // The absence of mentions is informative only if it is the largest contribution.
                if rank == 0 || Mention::from_key(key) != Some(Mention::Absent) {
                    reasons.push(format_mention(key));
                }
            } else {
                let word = words.get_term(column - first_word_column);
                if rank < 2 * MAX_REASONS && word.len() > MAX_GENERATED_WORD_LENGTH {
                    word_reason_index.get_or_insert(reasons.len());
                    top_words.push(word);
                }
            }
        }
        if let Some(index) = word_reason_index {
            reasons.splice(index..index, format_word_reason(top_words));
        }
        reasons
    }
}

/// Concatenates the rows of the feature groups.
fn build_joint_row(vocabularies: &[Vocabulary; 3], groups: &FeatureGroups) -> Vec<(u32, f32)> {
    let (mut row, mut offset) = (Vec::new(), 0);
    for (vocabulary, terms) in vocabularies.iter().zip(groups) {
        row.extend(vocabulary.build_row(terms).into_iter().map(|(column, weight)| (offset + column, weight)));
        offset += vocabulary.len() as u32;
    }
    row
}
