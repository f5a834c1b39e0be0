//! Normalizes labels, so that `Abstract Factory` and `abstract_factory` are the same label.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use support::format_count;
use unicode_normalization::UnicodeNormalization;

/// Confusion matrices and the SVM grow with the square of the number of labels.
pub const MAX_LABELS: usize = 256;

/// The label of a file that implements no pattern. An empty label cell is read as this label.
pub const UNKNOWN: &str = "Unknown";

/// The Gang of Four's patterns, whose spelling is fixed.
const PATTERNS: [&str; 23] = [
    "AbstractFactory",
    "Adapter",
    "Bridge",
    "Builder",
    "ChainOfResponsibility",
    "Command",
    "Composite",
    "Decorator",
    "Facade",
    "FactoryMethod",
    "Flyweight",
    "Interpreter",
    "Iterator",
    "Mediator",
    "Memento",
    "Observer",
    "Prototype",
    "Proxy",
    "Singleton",
    "State",
    "Strategy",
    "TemplateMethod",
    "Visitor",
];

/// Returns the key that all spelling variants of a label or column name share. Accents and separators are
/// removed only after a letter, so that `-1` and `1`, or `C` and `C++`, remain distinct.
pub fn normalize_name(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    for character in text.trim().nfkd().filter(|&character| !is_invisible(character)) {
        let is_accent =
            ('\u{300}'..='\u{36f}').contains(&character) && key.ends_with(|last: char| last.is_ascii());
        let is_separator = is_accent || character.is_whitespace() || matches!(character, '_' | '-' | '.');
        if !(is_separator && key.ends_with(char::is_alphabetic)) {
            key.extend(character.to_lowercase());
        }
    }
    key
}

/// Whether `character` is a soft hyphen, a zero-width or direction mark, or a byte-order mark, which
/// pasted and concatenated text contains.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Maps each label to a canonical spelling: the one in `PATTERNS`, or else its first occurrence.
pub(crate) struct LabelNormalizer(FxHashMap<String, String>);

impl LabelNormalizer {
    pub(crate) fn new() -> Self {
        Self(PATTERNS.iter().chain([&UNKNOWN]).map(|&name| (normalize_name(name), name.to_owned())).collect())
    }

    pub(crate) fn normalize_label(&mut self, label: &str) -> String {
        // A CSV parser keeps the quotes of a cell that has a space before them, as in `a, "b"`.
        let label = label.strip_circumfix('"', '"').unwrap_or(label);
        let label = if label.is_empty() { UNKNOWN } else { label };
        self.0.entry(normalize_name(label)).or_insert_with(|| label.to_owned()).clone()
    }
}

/// Returns a notice about `row_count` rows of `table` with a blank label, unless there are none.
pub fn describe_blank_labels(row_count: usize, table: impl std::fmt::Display) -> Option<String> {
    if row_count == 0 {
        return None;
    }
    Some(format!("{table} has {} with a blank label, read as {UNKNOWN}", format_count(row_count, "row")))
}

/// Returns the distinct `labels` in sorted order, which defines their indexes.
pub(crate) fn collect_distinct<'a>(labels: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let sorted: BTreeSet<_> = labels.into_iter().collect();
    sorted.into_iter().map(str::to_owned).collect()
}

/// The labels of a list of files, encoded as indexes in sorted order like scikit-learn's `LabelEncoder`.
pub struct LabelEncoding {
    pub names: Vec<String>,
    /// The index into `names` of each file's label.
    pub indexes: Vec<usize>,
}

impl LabelEncoding {
    pub fn new<'a>(labels: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut normalizer = LabelNormalizer::new();
        let labels: Vec<_> = labels.into_iter().map(|label| normalizer.normalize_label(label)).collect();
        let names = collect_distinct(labels.iter().map(String::as_str));
        ensure!(names.len() <= MAX_LABELS, "there are {} labels, and the limit is {MAX_LABELS}", names.len());
        let of = labels.iter().map(|label| names.partition_point(|name| name < label)).collect();
        Ok(Self { names, indexes: of })
    }

    pub fn find_unknown_index(&self) -> Option<usize> {
        self.names.iter().position(|name| name == UNKNOWN)
    }

    pub fn ensure_multiple_labels(&self, source: impl std::fmt::Display) -> Result<()> {
        ensure!(
            self.names.len() >= 2,
            "{source} needs two or more labels in its DesignPattern column, and has only {}",
            self.names.join(", ")
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unifies_spelling_variants_of_label() {
        let mut normalizer = LabelNormalizer::new();
        for variant in ["Abstract Factory", "abstract_factory", "ABSTRACT-FACTORY"] {
            assert_eq!(normalizer.normalize_label(variant), "AbstractFactory");
        }
        for variant in ["Façade", "Fac\u{327}ade", "Ｆａｃａｄｅ", "Facade."] {
            assert_eq!(normalizer.normalize_label(variant), "Facade");
        }
        assert_eq!(normalizer.normalize_label(""), UNKNOWN);
        assert_eq!(normalizer.normalize_label("God Class"), "God Class");
        assert_eq!(normalizer.normalize_label("godclass"), "God Class");
    }

    #[test]
    fn distinguishes_labels_by_signs_and_symbols() {
        let mut normalizer = LabelNormalizer::new();
        for label in ["1", "-1", "1-2", "12", "1.2", "C", "C++", "C#"] {
            assert_eq!(normalizer.normalize_label(label), label);
        }
    }
}
