//! Formats counts and untrusted text for messages and reports.

use std::borrow::Cow;

/// Replaces control characters and bidirectional overrides with escapes such as `\u{1b}`, so that
/// `text` cannot move a terminal's cursor or forge a line.
pub fn escape_control_characters(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Formats `number` with a comma between groups of three digits.
pub fn format_number(number: usize) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Formats `count` and a regular `noun` that agrees with it: `1 file`, `1,200 files`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{} {}", format_number(count), pluralize_noun(noun, count != 1))
}

/// Returns the plural of a regular `noun` if `is_plural`, and otherwise `noun`.
pub fn pluralize_noun(noun: &str, is_plural: bool) -> String {
    match noun.strip_suffix('y') {
        _ if !is_plural => noun.to_owned(),
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ => format!("{noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pluralizes_noun_and_groups_digits() {
        let formatted = [0, 1, 999, 1_234_567].map(|count| format_count(count, "file"));
        assert_eq!(formatted, ["0 files", "1 file", "999 files", "1,234,567 files"]);
    }

    #[test]
    fn pluralizes_noun_that_ends_in_y() {
        assert_eq!([1, 2].map(|count| format_count(count, "directory")), ["1 directory", "2 directories"]);
        assert_eq!(format_count(2, "key"), "2 keys");
    }
}
