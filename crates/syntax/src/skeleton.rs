//! Normalizes text with syntax errors to a skeleton of its tokens.
//!
//! The parser's error recovery minimizes the number of skipped bytes and lines. On the original text,
//! the tree would therefore depend on identifier lengths and on the layout.

use std::ops::Range;

use crate::Problem;
use crate::comments::scan_literal;
use crate::rewrite::RewrittenText;

pub(crate) struct Skeleton<'a> {
    /// The text with each identifier replaced by one letter, each string emptied, and each run of
    /// whitespace and comments replaced by one newline.
    pub rewritten: RewrittenText<'a>,
    pub comments: Vec<Range<usize>>,
    /// The offset and the problem of each unclosed string or brace that was closed.
    pub repairs: Vec<(usize, Problem)>,
}

/// No token can span a newline, so an unmatched quote cannot consume the following tokens.
const SEPARATOR: &str = "\n";

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class continue default do double else \
    enum exports extends false final finally float for if implements import instanceof int interface long module \
    native new non null open opens package permits private protected provides public record requires return \
    sealed short static strictfp super switch synchronized this throw throws to transient transitive true try \
    uses void volatile when while with yield";

pub(crate) fn build_skeleton(text: &str) -> Skeleton<'_> {
    let keywords: Vec<&str> = KEYWORDS.split(' ').collect();
    let last_comment_end = text.rfind("*/").unwrap_or(0);
    let (mut comments, mut repairs) = (Vec::new(), Vec::new());
    let mut replacements: Vec<(Range<usize>, &str)> = Vec::new();
    let (mut offset, mut open_braces) = (0, 0_usize);
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let count_matching_bytes =
            |predicate: fn(char) -> bool| rest.find(|character| !predicate(character)).unwrap_or(rest.len());
        let (length, replacement) = match rest.as_bytes() {
            [b'/', b'/', ..] => {
                (count_matching_bytes(|character| !matches!(character, '\n' | '\r')), Some(SEPARATOR))
            }
            [b'/', b'*', ..] if offset + 2 <= last_comment_end => {
                (rest[2..].find("*/").map_or(2, |end| end + 4), Some(SEPARATOR))
            }
            bytes @ [b'"', ..] => {
                let block = rest.starts_with("\"\"\"").then(|| scan_literal(bytes, b"\"\"\"").ok()).flatten();
                let length = block.map_or_else(|| scan_literal(bytes, b"\""), Ok);
                repairs.extend(
                    length.err().map(|partial_length| (offset + partial_length, Problem::UnclosedString)),
                );
                (length.unwrap_or_else(|partial_length| partial_length), Some("\"\""))
            }
            bytes @ [b'\'', ..] => match scan_literal(bytes, b"'") {
                Ok(length) if length <= r"'\u0000'".len() => (length, Some("'a'")),
                _ => (1, Some("#")),
            },
            [b'0'..=b'9', ..] => (
                count_matching_bytes(|character| {
                    character.is_ascii_alphanumeric() || matches!(character, '_' | '.')
                }),
                None,
            ),
            _ if is_separator(first) => (count_matching_bytes(is_separator), Some(SEPARATOR)),
            _ if is_identifier_char(first) => (
                count_matching_bytes(is_identifier_char),
                keywords
                    .binary_search(&&rest[..count_matching_bytes(is_identifier_char)])
                    .is_err()
                    .then_some("a"),
            ),
            _ => (first.len_utf8(), None),
        };
        match first {
            '/' if replacement.is_some() => comments.push(offset..offset + length),
            '{' => open_braces += 1,
            '}' => open_braces = open_braces.saturating_sub(1),
            _ => {}
        }
        match (replacements.last_mut(), replacement) {
            (Some((separator, SEPARATOR)), Some(SEPARATOR)) if separator.end == offset => {
                separator.end += length;
            }
            _ => replacements.extend(replacement.map(|replacement| (offset..offset + length, replacement))),
        }
        offset += length;
    }
    // The parser discards a whole class declaration if its closing brace is missing.
    replacements.extend(std::iter::repeat_n((offset..offset, "}"), open_braces));
    repairs.extend((open_braces > 0).then_some((offset, Problem::Missing("}"))));
    Skeleton { rewritten: RewrittenText::new(text, replacements), comments, repairs }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn is_identifier_char(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}
