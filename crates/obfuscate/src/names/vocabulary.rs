use itertools::Itertools;

use super::set_initial_case;

/// The decoy words of level `misleading`, each in `UpperCamelCase`.
pub(crate) struct Vocabulary {
    label: String,
    related_words: Vec<String>,
}

impl Vocabulary {
    /// If `words` has no usable word, uses those of a design pattern for whose name `occurs_in_source` is
    /// false.
    pub(crate) fn new(words: &[String], seed: u64, occurs_in_source: impl Fn(&str) -> bool) -> Self {
        Self::from_words(words.iter().map(String::as_str)).unwrap_or_else(|| {
            let mut patterns = PATTERNS;
            patterns.rotate_left((seed % PATTERNS.len() as u64) as usize);
            let (label, related_words) =
                patterns.into_iter().find(|(label, _)| !occurs_in_source(label)).unwrap_or(patterns[0]);
            Self {
                label: label.to_owned(),
                related_words: related_words.iter().map(|&word| word.to_owned()).collect(),
            }
        })
    }

    fn from_words<'a>(words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut words = words.filter_map(to_upper_camel_case).unique();
        Some(Self { label: words.next()?, related_words: words.collect() })
    }

    /// The name at `index` in this sequence: the label, each related word followed by the label, then the
    /// same names with numeric suffixes.
    pub(crate) fn format_name(&self, index: usize) -> String {
        let (cycle, word_index) =
            (index / (self.related_words.len() + 1), index % (self.related_words.len() + 1));
        let related_word = word_index.checked_sub(1).map_or("", |word_index| &self.related_words[word_index]);
        match cycle {
            0 => format!("{related_word}{}", self.label),
            _ => format!("{related_word}{}{}", self.label, cycle + 1),
        }
    }

    pub(crate) fn format_comment(&self) -> String {
        let related_words =
            self.related_words.iter().map(|word| format!(" {}", set_initial_case(word, false))).join(",");
        format!("/** The {} pattern.{related_words} */", self.label)
    }
}

fn to_upper_camel_case(phrase: &str) -> Option<String> {
    let word: String = phrase
        .split(|character: char| !character.is_alphanumeric())
        .map(|part| set_initial_case(part, true))
        .collect();
    // The case of the first letter distinguishes types from other names, so it must be an ASCII letter.
    Some(if word.chars().next()?.is_ascii_alphabetic() { word } else { format!("The{word}") })
}

const PATTERNS: [(&str, &[&str]); 8] = [
    ("Observer", &["Notify", "Subject", "Attach", "Update"]),
    ("Builder", &["Build", "Director", "With", "Product"]),
    ("Singleton", &["GetInstance", "Instance", "Lazy", "Unique"]),
    ("Visitor", &["Visit", "Accept", "Element", "Concrete"]),
    ("Adapter", &["Adapt", "Adaptee", "Target", "Convert"]),
    ("Decorator", &["Decorate", "Component", "Wrapped", "Concrete"]),
    ("Strategy", &["Execute", "Context", "Algorithm", "Choose"]),
    ("Memento", &["Restore", "Originator", "Caretaker", "Save"]),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_any_label_to_legal_identifier() {
        let words = ["abstract factory", "*/", "3-tier"].map(String::from);
        let vocabulary = Vocabulary::new(&words, 0, |_| false);
        let names: Vec<_> = (0..3).map(|index| vocabulary.format_name(index)).collect();
        assert_eq!(names, ["AbstractFactory", "The3TierAbstractFactory", "AbstractFactory2"]);
    }

    #[test]
    fn defaults_to_pattern_absent_from_source() {
        assert_eq!(Vocabulary::new(&[], 0, |label| label == "Observer").format_name(0), "Builder");
    }
}
