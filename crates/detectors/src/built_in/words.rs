//! The sub-words of a text's names, comments and strings.

use corpus::{is_keyword, split_sub_words};
use rustc_hash::FxHashMap;
use syntax::Name;

use crate::Derived;

/// The lower-case sub-words with their counts, in alphabetical order. Java keywords are omitted, because
/// they are not names.
pub(super) struct Words(pub(super) Box<[(Name, u32)]>);

impl Derived for Words {
    fn derive(source: &str) -> Self {
        let mut case_sensitive_counts = FxHashMap::<&str, u32>::default();
        let names = source.split(|character: char| !character.is_alphanumeric() && character != '_');
        for word in names.filter(|name| !name.is_empty() && !is_keyword(name)).flat_map(split_sub_words) {
            *case_sensitive_counts.entry(word).or_default() += 1;
        }
        let mut counts = FxHashMap::<Name, u32>::default();
        for (word, count) in case_sensitive_counts {
            *counts.entry(Name::from(&word.to_lowercase())).or_default() += count;
        }
        let mut words: Box<[_]> = counts.into_iter().collect();
        words.sort_unstable();
        Self(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn omits_keywords_but_keeps_names_that_contain_them() {
        let Words(words) = Words::derive("abstract class AbstractFactory { int factory_new; }");
        let words: Vec<_> = words.iter().map(|(word, count)| (word.as_str(), *count)).collect();
        assert_eq!(words, [("abstract", 1), ("factory", 2), ("new", 1)]);
    }
}
