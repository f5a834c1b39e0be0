//! Classifies a text as original or obfuscated by its words.

use anyhow::{Result, ensure};
use corpus::Digest;
use itertools::Itertools;
use learn::{LinearClassifier, SparseMatrix};
use obfuscate::{Level, Naming, Options};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use support::Monitor;

use super::vocabulary::{Terms, Vocabulary};
use super::words::Words;
use crate::{Derived, Text};

/// scikit-learn's `C`.
const COST: f64 = 30.0;

#[derive(Serialize, Deserialize)]
pub(super) struct ObfuscationClassifier {
    words: Vocabulary,
    linear: LinearClassifier,
}

impl ObfuscationClassifier {
    /// `copies` are the `originals` at level `paper`.
    pub(super) fn fit(originals: &[&Text], copies: &[&Text], monitor: &dyn Monitor) -> Result<Self> {
        let build_examples = |(original, copy): (&&Text, &&Text)| -> [(Box<Terms>, bool); 4] {
            let (original_words, obfuscated_words) =
                (original.get_derived::<Words>().0.clone(), copy.get_derived::<Words>().0.clone());
            // Generated words outside the vocabulary have no column, so only the words that obfuscation keeps
            // remain of such a text.
            let kept = obfuscated_words
                .iter()
                .filter(|term| original_words.binary_search_by_key(&term.0, |word| word.0).is_ok());
            let kept = kept.copied().collect();
            [
                (original_words, false),
                (obfuscated_words, true),
                (kept, true),
                (original.get_derived::<RestyledWords>().0.clone(), true),
            ]
        };
        let examples: Vec<_> = originals.par_iter().zip(copies).flat_map_iter(build_examples).collect();
        let words = Vocabulary::fit(examples.iter().map(|(terms, _)| &**terms), str::to_owned);
        let rows =
            SparseMatrix::from_rows(words.len(), examples.iter().map(|(terms, _)| words.build_row(terms)))?;
        let targets = examples.iter().map(|&(_, is_obfuscated)| usize::from(is_obfuscated)).collect_vec();
        Ok(Self { linear: LinearClassifier::fit_logistic(&rows, &targets, 2, COST, monitor)?, words })
    }

    pub(super) fn validate(&self) -> Result<()> {
        let label_count = self.linear.label_count();
        ensure!(label_count == 2, "expected 2 classes in the obfuscation classifier, found {label_count}");
        Ok(())
    }

    /// Returns the probability that `text` is not obfuscated.
    pub(super) fn predict_original_probability(&self, text: &Text) -> f64 {
        self.linear.predict_probabilities(&self.words.build_row(&text.get_derived::<Words>().0))[0]
    }
}

/// The words of a text after renaming in one of the naming styles that level `paper` does not use.
struct RestyledWords(Box<Terms>);

impl Derived for RestyledWords {
    fn derive(source: &str) -> Self {
        let seed = Digest::from_bytes(source).to_u64();
        let styles = Naming::ALL.iter().filter(|&&naming| naming != Naming::default()).collect_vec();
        let naming = *styles[(seed % styles.len() as u64) as usize];
        // The text has a copy at this level, so obfuscation cannot fail.
        let text = obfuscate::obfuscate_text(source, &Options { naming, seed, ..Options::new(Level::Paper) });
        Self(Words::derive(&text.unwrap_or_default()).0)
    }
}
