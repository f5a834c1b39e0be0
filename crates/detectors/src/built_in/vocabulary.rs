//! Converts the terms of a text, which are words or feature keys, to a row of TF-IDF weights.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use syntax::Name;

/// A term that occurs in fewer training texts does not generalize, and gets no column.
const MIN_DOCUMENT_FREQUENCY: usize = 2;

/// The distinct terms of one text, each with its number of occurrences.
pub(super) type Terms = [(Name, u32)];

/// The terms of some training texts, each with its inverse document frequency.
///
/// A model file stores each term in full, so the weights remain valid if a later release extracts more or
/// fewer terms from a text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<(String, f32)>", into = "Vec<(String, f32)>")]
pub(super) struct Vocabulary {
    /// In column order.
    weights: Vec<(Name, f32)>,
    columns: FxHashMap<Name, u32>,
}

impl Vocabulary {
    /// The columns are in alphabetical order of `format_term`, which returns the display text of a term.
    pub(super) fn fit<'a>(
        texts: impl ExactSizeIterator<Item = &'a Terms>,
        format_term: fn(&str) -> String,
    ) -> Self {
        let text_count = texts.len();
        let mut frequencies = FxHashMap::<Name, usize>::default();
        for &(term, _) in texts.flatten() {
            *frequencies.entry(term).or_default() += 1;
        }
        let compute_idf = |frequency: usize| 1.0 + ((1 + text_count) as f32 / (1 + frequency) as f32).ln();
        let common = frequencies
            .into_iter()
            .filter(|&(_, frequency)| frequency >= MIN_DOCUMENT_FREQUENCY)
            .sorted_by_cached_key(|&(term, _)| (format_term(&term), term));
        Self::new(common.map(|(term, frequency)| (term, compute_idf(frequency))).collect())
    }

    fn new(weights: Vec<(Name, f32)>) -> Self {
        let columns = weights.iter().zip(0..).map(|(&(term, _), column)| (term, column)).collect();
        Self { weights, columns }
    }

    pub(super) fn len(&self) -> usize {
        self.weights.len()
    }

    pub(super) fn get_term(&self, column: u32) -> &str {
        &self.weights[column as usize].0
    }

    /// Returns the logarithmic counts of `terms` times their inverse document frequencies, scaled to unit length.
    pub(super) fn build_row(&self, terms: &Terms) -> Vec<(u32, f32)> {
        let compute_entry = |&(term, count): &(Name, u32)| {
            let column = *self.columns.get(&term)?;
            Some((column, (1.0 + (count as f32).ln()) * self.weights[column as usize].1))
        };
        let mut row: Vec<_> = terms.iter().filter_map(compute_entry).collect();
        row.sort_unstable_by_key(|&(column, _)| column);
        let length = row.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        row.iter_mut().for_each(|(_, weight)| *weight /= length);
        row
    }
}

impl TryFrom<Vec<(String, f32)>> for Vocabulary {
    type Error = anyhow::Error;

    fn try_from(weights: Vec<(String, f32)>) -> Result<Self> {
        if let Some(term) = weights.iter().map(|(term, _)| term).duplicates().next() {
            bail!("the vocabulary lists the term {term:?} twice");
        }
        for (term, weight) in &weights {
            ensure!(
                (1.0..100.0).contains(weight),
                "expected a weight from 1 to 100 for the term {term:?}, found {weight}"
            );
        }
        Ok(Self::new(weights.into_iter().map(|(term, weight)| (Name::from(&term), weight)).collect()))
    }
}

impl From<Vocabulary> for Vec<(String, f32)> {
    fn from(vocabulary: Vocabulary) -> Self {
        vocabulary.weights.into_iter().map(|(term, weight)| (term.to_string(), weight)).collect()
    }
}
