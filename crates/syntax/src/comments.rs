//! Scans for comments without the parser, which lexes them one character at a time. Comments are about
//! half of the text of a documented library.

use std::ops::Range;

use memchr::{memchr2, memchr3, memmem};

/// Returns the comment ranges in `text`, whose unicode escapes must be decoded. An unterminated block
/// comment is left for the parser to report.
pub(crate) fn find_comments(text: &str) -> Vec<Range<usize>> {
    let (bytes, block_end) = (text.as_bytes(), memmem::Finder::new("*/"));
    let (mut comments, mut offset) = (Vec::new(), 0);
    while let Some(start) = memchr3(b'/', b'"', b'\'', &bytes[offset..]).map(|distance| offset + distance) {
        let rest = &bytes[start..];
        let skip_literal = |quote| scan_literal(rest, quote).unwrap_or_else(|partial_length| partial_length);
        let (length, is_comment) = match rest {
            [b'/', b'/', ..] => (memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()), true),
            [b'/', b'*', inside @ ..] => match block_end.find(inside) {
                Some(end) => (end + "/**/".len(), true),
                None => break,
            },
            [b'/', ..] => (1, false),
            [b'"', b'"', b'"', ..] => (skip_literal(&rest[..3]), false),
            _ => (skip_literal(&rest[..1]), false),
        };
        offset = start + length;
        comments.extend(is_comment.then_some(start..offset));
    }
    comments
}

/// Returns the length of the literal at the start of `bytes`, delimited by `quote`. If the literal is
/// unterminated, returns its length up to the end of the line or input as `Err`.
pub(crate) fn scan_literal(bytes: &[u8], quote: &[u8]) -> Result<usize, usize> {
    let mut offset = quote.len();
    loop {
        offset += match &bytes[offset..] {
            rest if rest.starts_with(quote) => return Ok(offset + quote.len()),
            [] => return Err(offset),
            [b'\n' | b'\r', ..] if quote.len() == 1 => return Err(offset),
            [b'\\', b'\\' | b'"' | b'\'', ..] => 2,
            _ => 1,
        };
    }
}
