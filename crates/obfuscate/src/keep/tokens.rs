//! Splits text into the words, qualified names and globs by which it could name a declaration.

use crate::names::set_initial_case;

pub(super) fn is_identifier_part(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

pub(super) fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !is_identifier_part(letter)).filter(|word| !word.is_empty())
}

/// The runs of `text` that could be qualified names, paths or globs.
pub(super) fn split_tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !is_identifier_part(letter) && !matches!(letter, '.' | '/' | '#' | '*'))
        .filter(|token| !token.is_empty())
}

/// The internal names of the classes in JVM descriptors such as `(ILa/B;)V`.
pub(super) fn find_descriptor_classes(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(';').filter_map(|piece| {
        let name = piece
            .strip_suffix(';')?
            .rsplit(|letter: char| !is_identifier_part(letter) && !matches!(letter, '/' | '.'))
            .next()?;
        name.trim_start_matches(['B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z']).strip_prefix('L')
    })
}

/// The names by which `property` can be declared.
pub(super) fn spell_property(property: &str) -> [String; 4] {
    let capitalized = set_initial_case(property, true);
    [
        property.to_owned(),
        format!("get{capitalized}"),
        format!("set{capitalized}"),
        format!("is{capitalized}"),
    ]
}

/// `Total`, for `getTotal`, `withTotal` and the other accessor forms.
pub(super) fn strip_accessor_prefix(method: &str) -> Option<&str> {
    let property =
        ["get", "set", "is", "has", "with", "add"].iter().find_map(|prefix| method.strip_prefix(prefix))?;
    property.starts_with(|first: char| !first.is_lowercase()).then_some(property)
}

/// The form in which `maxRetries`, `MAX_RETRIES` and `max-retries` are equal.
pub(super) fn normalize_word(word: &str) -> String {
    word.chars().filter(|letter| !matches!(letter, '_' | '-')).flat_map(char::to_lowercase).collect()
}
