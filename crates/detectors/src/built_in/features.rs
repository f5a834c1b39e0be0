//! The structural features of a text, which contain no user-defined name.

use anyhow::{Result, bail};
use itertools::Itertools;
use patterns::Pattern;
use patterns::features::{Features, extract_features};
use support::Monitor;
use syntax::Name;

use super::MAX_REASONS;
use super::vocabulary::Terms;
use crate::{Derived, Text};

pub(super) struct StructuralFeatures {
    pub(super) terms: Box<Terms>,
    pub(super) reported_patterns: Vec<Pattern>,
    declares_type: bool,
}

impl Derived for StructuralFeatures {
    fn derive(source: &str) -> Self {
        // Level `paper` renames Lombok's annotations, so features that use them would depend on names.
        let design = design::Design::new(ir::lower_sources(&[source], ir::Options { lombok: false }).program);
        let Features { counts, reported_patterns } = extract_features(&design);
        Self {
            terms: counts.into_iter().map(|(key, count)| (Name::from(&key), count)).collect(),
            reported_patterns,
            declares_type: design.input_types().next().is_some(),
        }
    }
}

impl StructuralFeatures {
    /// Fails if the parser rejects one of `texts`, which would otherwise be classified like an empty file.
    pub(super) fn derive_all(texts: &[&Text], monitor: &dyn Monitor) -> Result<()> {
        Text::derive_all::<Self>(texts, "Reading structure", monitor)?;
        for text in texts.iter().filter(|text| !text.get_derived::<Self>().declares_type) {
            let tree = syntax::parse(text.source());
            if let Some(error) = tree.fatal_error() {
                bail!("cannot read the structure of {}: {}", text.origin, error.problem);
            }
        }
        Ok(())
    }
}

/// Returns the first `MAX_REASONS` of `reasons` that share at most half of their words. One fact has
/// features at several levels of detail, which would otherwise fill the list.
pub(super) fn select_distinct_reasons(reasons: impl IntoIterator<Item = String>) -> Vec<String> {
    fn split_words(reason: &str) -> Vec<&str> {
        reason.split(|letter: char| !letter.is_alphabetic()).filter(|word| word.len() > 3).unique().collect()
    }
    let mut selected = Vec::<String>::new();
    for reason in reasons {
        let words = split_words(&reason);
        let is_repeat_of = |earlier: &String| {
            let earlier_words = split_words(earlier);
            2 * words.iter().filter(|word| earlier_words.contains(word)).count()
                > words.len().min(earlier_words.len())
        };
        if !selected.iter().any(is_repeat_of) {
            selected.push(reason);
        }
        if selected.len() == MAX_REASONS {
            break;
        }
    }
    selected
}
