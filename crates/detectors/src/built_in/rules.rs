//! Adds the findings of `motifs detect` to a model's probabilities. If a label is the name of a pattern,
//! its rule also recognizes forms that are absent from the training files.

use anyhow::{Result, ensure};
use itertools::Itertools;
use patterns::Pattern;
use patterns::features::{build_finding_key, format_feature};
use serde::{Deserialize, Serialize};

use super::features::StructuralFeatures;
use crate::{Text, Training};

#[derive(Serialize, Deserialize)]
pub(super) struct RuleVoter {
    /// For each label, the pattern of that name.
    #[serde(skip)]
    patterns: Vec<Option<Pattern>>,
    /// The accuracy of the rules on the training files in which they found any label.
    #[serde(rename = "trust")]
    pub(super) weight: f64,
}

impl RuleVoter {
    pub(super) fn new(labels: &[String], weight: f64) -> Result<Self> {
        ensure!((0.0..=1.0).contains(&weight), "expected a rule weight from 0 to 1, found {weight}");
        Ok(Self { patterns: find_patterns(labels), weight })
    }

    pub(super) fn fit(training: &Training<'_>) -> Self {
        let voter = Self { patterns: find_patterns(training.labels), weight: 0.0 };
        let (mut correct_count, mut vote_count) = (0, 0);
        for example in &training.examples {
            let found_labels = voter.find_labels(example.text);
            vote_count += u32::from(!found_labels.is_empty());
            correct_count += u32::from(found_labels.contains(&example.label));
        }
        Self { weight: f64::from(correct_count) / f64::from(vote_count + 1), ..voter }
    }

    fn find_labels(&self, text: &Text) -> Vec<usize> {
        let reported = &text.get_derived::<StructuralFeatures>().reported_patterns;
        self.patterns
            .iter()
            .positions(|pattern| pattern.is_some_and(|pattern| reported.contains(&pattern)))
            .collect()
    }

    /// Mixes the vote of the rules into `probabilities`. The labels that they find divide the vote in
    /// proportion to their probabilities.
    pub(super) fn apply_vote(&self, text: &Text, mut probabilities: Vec<f64>) -> Vec<f64> {
        let found_labels = self.find_labels(text);
        let total: f64 = found_labels.iter().map(|&label| probabilities[label]).sum();
        if total > 0.0 {
            for (label, probability) in probabilities.iter_mut().enumerate() {
                let vote = if found_labels.contains(&label) { *probability / total } else { 0.0 };
                *probability = self.weight * vote + (1.0 - self.weight) * *probability;
            }
        }
        probabilities
    }

    /// Describes the finding of the rule for `label`, if it votes for `text`.
    pub(super) fn explain_label(&self, text: &Text, label: usize) -> Option<String> {
        let pattern = self.patterns[label]?;
        let has_vote = self.weight > 0.0 && self.find_labels(text).contains(&label);
        has_vote.then(|| format_feature(&build_finding_key(pattern)))
    }
}

fn find_patterns(labels: &[String]) -> Vec<Option<Pattern>> {
    labels.iter().map(|label| Pattern::ALL.iter().copied().find(|pattern| pattern.name() == label)).collect()
}
