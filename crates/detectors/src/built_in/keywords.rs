//! `keywords`: a random forest on the number of occurrences of each label's words. Its score is a
//! baseline that needs no analysis of the code.

use anyhow::Result;
use corpus::{UNKNOWN, split_sub_words};
use itertools::Itertools;
use learn::{Forest, ForestOptions, SparseMatrix};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use support::Monitor;

use super::words::Words;
use super::{BuiltIn, ensure_label_count, select_top_columns};
use crate::{Answer, Detector, Model, Text, Training};

const TREE_COUNT: usize = 100;

/// A shorter phrase must equal a whole word, because it occurs inside longer words by chance.
const MIN_SUBSTRING_LENGTH: usize = 5;

pub(super) struct Keywords;

impl Detector for Keywords {
    fn name(&self) -> &str {
        BuiltIn::Keywords.into()
    }

    fn prepare(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<()> {
        Text::derive_all::<Words>(texts, "Reading words", monitor)
    }

    fn fit(&self, training: &Training<'_>, monitor: &dyn Monitor) -> Result<Box<dyn Model + '_>> {
        let phrases = LabelPhrases::from_labels(training.labels);
        let rows: Vec<_> =
            training.examples.par_iter().map(|example| phrases.count_occurrences(example.text)).collect();
        let rows = SparseMatrix::from_rows(phrases.0.len(), rows)?;
        let options =
            ForestOptions { tree_count: TREE_COUNT, seed: training.seed, ..ForestOptions::default() };
        let forest =
            Forest::fit(&rows, &training.collect_targets(), training.labels.len(), &options, monitor)?;
        Ok(Box::new(KeywordsModel { phrases, forest }))
    }

    fn load(&self, json: &str, labels: &[String]) -> Result<Box<dyn Model + '_>> {
        let model: KeywordsModel = serde_json::from_str(json)?;
        ensure_label_count(model.forest.label_count(), labels)?;
        Ok(Box::new(model))
    }
}

#[derive(Serialize, Deserialize)]
struct KeywordsModel {
    phrases: LabelPhrases,
    forest: Forest,
}

impl Model for KeywordsModel {
    fn predict(&self, texts: &[&Text], _monitor: &dyn Monitor) -> Result<Vec<Answer>> {
        let predict_probabilities =
            |text| self.forest.predict_probabilities(&self.phrases.count_occurrences(text));
        Ok(texts.par_iter().map(|text| Answer::from_probabilities(predict_probabilities(text))).collect())
    }

    fn explain_label(&self, text: &Text, label: usize) -> Vec<String> {
        let counts = self.phrases.count_occurrences(text);
        let describe_column = |column: u32| {
            let phrase = self.phrases.0.get(column as usize)?;
            Some(match counts.iter().find(|entry| entry.0 == column).map_or(0, |entry| entry.1 as u32) {
                0 => format!("never mentions \"{phrase}\""),
                1 => format!("mentions \"{phrase}\" once"),
                count => format!("mentions \"{phrase}\" {count} times"),
            })
        };
        select_top_columns(self.forest.compute_contributions(&counts, label))
            .filter_map(describe_column)
            .collect()
    }

    fn save(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }
}

/// Each label's name and each of its words, in lower case: `abstract factory`, `abstract`, `factory`.
#[derive(Serialize, Deserialize)]
pub(super) struct LabelPhrases(pub(super) Vec<String>);

impl LabelPhrases {
    pub(super) fn from_labels(labels: &[String]) -> Self {
        let phrases = labels.iter().filter(|label| *label != UNKNOWN).flat_map(|label| {
            let words = split_sub_words(label).map(str::to_lowercase).collect_vec();
            [words.join(" ")].into_iter().chain(words)
        });
        Self(phrases.filter(|phrase| !phrase.is_empty()).sorted().dedup().collect())
    }

    /// Returns the index and the number of occurrences of each phrase that `text` contains.
    pub(super) fn count_occurrences(&self, text: &Text) -> Vec<(u32, f32)> {
        let words = text.get_derived::<Words>();
        let mut normalized_source = None;
        let mut count_phrase = |phrase: &str| -> usize {
            if phrase.contains(' ') {
                let source =
                    normalized_source.get_or_insert_with(|| text.source().to_lowercase().replace('_', ""));
                return source.matches(&phrase.replace(' ', "")).count() + source.matches(phrase).count();
            }
            let matches_word = |word: &str| {
                if phrase.len() < MIN_SUBSTRING_LENGTH { word == phrase } else { word.contains(phrase) }
            };
            words.0.iter().filter(|(word, _)| matches_word(word)).map(|&(_, count)| count as usize).sum()
        };
        let counts = (0..).zip(&self.0).map(|(column, phrase)| (column, count_phrase(phrase) as f32));
        counts.filter(|&(_, count)| count > 0.0).collect()
    }
}
