//! The features of `hybrid` that record where a text mentions the words of a label.

use std::fmt;

use itertools::Itertools;
use syntax::{Field, Name};

use super::keywords::LabelPhrases;
use super::vocabulary::Terms;
use crate::{Derived, Text};

/// Each threshold that the number of occurrences of a phrase reaches is one feature.
const COUNT_THRESHOLDS: [u32; 4] = [1, 2, 4, 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mention<'a> {
    /// The text contains no phrase of any label.
    Absent,
    InText {
        phrase: &'a str,
        min_count: u32,
    },
    InTypeName {
        phrase: &'a str,
    },
}

impl<'a> Mention<'a> {
    /// Returns the key that model files store.
    pub(crate) fn to_key(self) -> String {
        match self {
            Self::Absent => "absent".to_owned(),
            Self::InText { phrase, min_count } => format!("in_text({phrase},{min_count})"),
            Self::InTypeName { phrase } => format!("in_type_name({phrase})"),
        }
    }

    pub(super) fn from_key(key: &'a str) -> Option<Self> {
        if let Some(phrase) = key.strip_circumfix("in_type_name(", ')') {
            return Some(Self::InTypeName { phrase });
        }
        if let Some(arguments) = key.strip_circumfix("in_text(", ')') {
            let (phrase, min_count) = arguments.split_once(',')?;
            return Some(Self::InText { phrase, min_count: min_count.parse().ok()? });
        }
        (key == "absent").then_some(Self::Absent)
    }
}

impl fmt::Display for Mention<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => write!(formatter, "mentions no label"),
            Self::InText { phrase, min_count: 1 } => write!(formatter, "mentions \"{phrase}\""),
            Self::InText { phrase, min_count } => {
                write!(formatter, "mentions \"{phrase}\" {min_count} times or more")
            }
            Self::InTypeName { phrase } => write!(formatter, "mentions \"{phrase}\" in a type's name"),
        }
    }
}

/// Returns the display text of a `key` from [`collect_mentions`].
pub(super) fn format_mention(key: &str) -> String {
    Mention::from_key(key).map_or_else(|| key.to_owned(), |mention| mention.to_string())
}

/// Returns the key and the weight of each mention of `phrases` in `text`.
pub(super) fn collect_mentions(text: &Text, phrases: &LabelPhrases) -> Box<Terms> {
    let type_names = text.get_derived::<TypeNames>();
    let mut mentions = Vec::new();
    for (column, count) in phrases.count_occurrences(text) {
        let phrase = &phrases.0[column as usize];
        let reached = COUNT_THRESHOLDS.into_iter().filter(|&min_count| count as u32 >= min_count);
        mentions.extend(reached.map(|min_count| (Mention::InText { phrase, min_count }, 1)));
        if type_names.0.contains(&phrase.replace(' ', "")) {
            mentions.push((Mention::InTypeName { phrase }, 2));
        }
    }
    if mentions.is_empty() {
        mentions.push((Mention::Absent, 1));
    }
    mentions.into_iter().map(|(mention, weight)| (Name::from(&mention.to_key()), weight)).collect()
}

/// The names of the types that a text declares, in lower case and with spaces between them.
pub(super) struct TypeNames(String);

impl Derived for TypeNames {
    fn derive(source: &str) -> Self {
        let tree = syntax::parse(source);
        let types = tree.nodes().filter(|node| node.kind().is_type_declaration());
        Self(types.filter_map(|node| Some(node.find_child(Field::Name)?.text())).join(" ").to_lowercase())
    }
}
