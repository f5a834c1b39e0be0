//! Literal text with wildcards for the parts of a string that are computed at run time.

use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct StringPattern(String);

const WILDCARD: char = '\0';

/// A concatenation with more combinations than this yields one pattern for each operand instead.
const MAX_COMBINATIONS: usize = 1024;
/// Longer than any name, since a file system must hold it.
const MAX_LENGTH: usize = 1024;

impl StringPattern {
    pub(crate) fn from_literal(text: String) -> Self {
        Self(text)
    }

    /// Each run of `*` in `glob` is a wildcard.
    pub(crate) fn from_glob(glob: &str) -> Self {
        let letters = glob.chars().dedup_by(|&first, &second| first == '*' && second == '*');
        Self(letters.map(|letter| if letter == '*' { WILDCARD } else { letter }).collect())
    }

    /// Matches any string.
    pub(crate) fn unknown() -> Self {
        Self(WILDCARD.into())
    }

    pub(crate) fn as_exact(&self) -> Option<&str> {
        (!self.0.contains(WILDCARD)).then_some(&self.0)
    }

    /// Whether the pattern has enough literal text to select names: `get*` has, and `*$*` has not.
    pub(crate) fn is_selective(&self) -> bool {
        self.as_exact().is_some() || self.has_several_letters()
    }

    pub(crate) fn has_several_letters(&self) -> bool {
        self.0.chars().filter(|letter| letter.is_alphabetic()).nth(1).is_some()
    }

    pub(crate) fn has_open_start(&self) -> bool {
        self.0.starts_with(WILDCARD)
    }

    pub(crate) fn starts_inside_word(&self) -> bool {
        self.0
            .strip_prefix(WILDCARD)
            .is_some_and(|rest| rest.starts_with(char::is_lowercase) && !rest.contains('.'))
    }

    pub(crate) fn contains_text(&self, text: &str) -> bool {
        self.0.contains(text)
    }

    /// The text before the first wildcard, and the text after the last.
    pub(crate) fn get_affixes(&self) -> (&str, &str) {
        (
            self.0.split(WILDCARD).next().unwrap_or_default(),
            self.0.rsplit(WILDCARD).next().unwrap_or_default(),
        )
    }

    pub(crate) fn count_wildcards(&self) -> usize {
        self.0.matches(WILDCARD).count()
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        let mut pieces = self.0.split(WILDCARD);
        let Some(rest) = pieces.next().and_then(|first| name.strip_prefix(first)) else { return false };
        let Some(last) = pieces.next_back() else { return rest.is_empty() };
        rest.strip_suffix(last)
            .and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)))
            .is_some()
    }

    /// The part of a matching `name` from the first wildcard to the last.
    pub(crate) fn get_computed_part<'n>(&self, name: &'n str) -> Option<&'n str> {
        name.strip_prefix(self.0.split_once(WILDCARD)?.0)?.strip_suffix(self.0.rsplit_once(WILDCARD)?.1)
    }

    fn concatenate(&self, suffix: &Self) -> Self {
        let suffix =
            if self.0.ends_with(WILDCARD) { suffix.0.trim_start_matches(WILDCARD) } else { &suffix.0 };
        if self.0.len() + suffix.len() > MAX_LENGTH {
            Self::unknown()
        } else {
            Self([&self.0, suffix].concat())
        }
    }

    pub(crate) fn with_open_end(&self) -> Self {
        self.concatenate(&Self::unknown())
    }

    pub(crate) fn with_open_start(&self) -> Self {
        Self::unknown().concatenate(self)
    }

    pub(crate) fn map_text(&self, transform: impl FnOnce(&str) -> String) -> Self {
        Self(transform(&self.0))
    }

    /// The names in a list such as `a, b`.
    pub(super) fn split_list(&self) -> impl Iterator<Item = Self> {
        let is_separator =
            |letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '$' | '.' | WILDCARD);
        self.0
            .split(is_separator)
            .flat_map(|item| item.split('.').chain([item]))
            .filter(|item| !item.is_empty())
            .map(|item| Self(item.into()))
    }

    /// The text around the conversions of a format string.
    pub(super) fn split_format(&self) -> impl Iterator<Item = Self> {
        self.0.split('%').enumerate().map(|(index, piece)| match index {
            0 => Self(piece.into()),
            _ => Self(piece.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest).into()),
        })
    }

    /// The literal words of a regular expression, outside escapes and character classes.
    pub(crate) fn find_regex_words(&self) -> Vec<Self> {
        let (mut is_escaped, mut is_in_class) = (false, false);
        let words = self.0.split(|letter: char| {
            let was_escaped = std::mem::replace(&mut is_escaped, letter == '\\');
            is_escaped &= !was_escaped;
            if !was_escaped && matches!(letter, '[' | ']') {
                is_in_class = letter == '[';
            }
            was_escaped || is_in_class || !letter.is_alphanumeric()
        });
        words.map(|word| Self(word.into())).filter(Self::has_several_letters).collect()
    }

    /// The text between the wildcards.
    pub(crate) fn literal_parts(&self) -> impl Iterator<Item = &str> {
        self.0.split(WILDCARD).filter(|part| !part.is_empty())
    }
}

impl std::fmt::Display for StringPattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?}", self.0.replace(WILDCARD, "*"))
    }
}

pub(super) fn concatenate_patterns(
    prefixes: &[StringPattern],
    suffixes: &[StringPattern],
) -> Vec<StringPattern> {
    if prefixes.len() * suffixes.len() > MAX_COMBINATIONS {
        let prefixes = prefixes.iter().map(StringPattern::with_open_end);
        return prefixes.chain(suffixes.iter().map(StringPattern::with_open_start)).unique().collect();
    }
    prefixes
        .iter()
        .cartesian_product(suffixes)
        .map(|(prefix, suffix)| prefix.concatenate(suffix))
        .unique()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_any_text_at_wildcards() {
        let pattern = StringPattern::from_glob("get**By*Id");
        assert!(pattern.matches("getOrderByUserId") && pattern.matches("getById"));
        assert!(!pattern.matches("getId") && !pattern.matches("forgetById") && !pattern.matches("getByIds"));
        let exact = StringPattern::from_literal("get".into());
        assert!(exact.matches("get") && !exact.matches("getter"));
    }
}
