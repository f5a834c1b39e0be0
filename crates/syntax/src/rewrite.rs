//! Rewrites valid or nearly valid Java that the grammar does not support into text that it does.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::ops::Range;

use crate::Span;

/// Rewritten text, with a mapping from its offsets to those of the original.
pub(crate) struct RewrittenText<'a> {
    pub text: Cow<'a, str>,
    /// Where each replacement ends, as (new offset, original offset).
    shifts: Vec<(usize, usize)>,
}

impl<'a> RewrittenText<'a> {
    /// Applies replacements that are in order and do not overlap.
    pub(crate) fn new(
        original: &'a str,
        replacements: impl IntoIterator<Item = (Range<usize>, impl Display)>,
    ) -> Self {
        let (mut text, mut shifts, mut copied_end) = (String::new(), Vec::new(), 0);
        for (range, replacement) in replacements {
            text.push_str(&original[copied_end..range.start]);
            _ = write!(text, "{replacement}");
            copied_end = range.end;
            shifts.push((text.len(), copied_end));
        }
        let text = if shifts.is_empty() {
            Cow::Borrowed(original)
        } else {
            Cow::Owned(text + &original[copied_end..])
        };
        RewrittenText { text, shifts }
    }

    #[inline]
    pub(crate) fn to_original_span(&self, range: Range<usize>) -> Span {
        Span {
            start: self.to_original_offset(range.start) as u32,
            end: self.to_original_offset(range.end) as u32,
        }
    }

    #[inline]
    pub(crate) fn to_original_offset(&self, offset: usize) -> usize {
        let earlier = &self.shifts[..self.shifts.partition_point(|&(end, _)| end <= offset)];
        earlier.last().map_or(offset, |&(new, original)| original + (offset - new))
    }
}

/// Finds the unicode escapes of JLS 3.3 and a trailing Ctrl-Z (JLS 3.5), with their replacements.
pub(crate) fn find_escapes(text: &str) -> Vec<(Range<usize>, char)> {
    let mut escapes: Vec<(Range<usize>, char)> = Vec::new();
    for start in memchr::memmem::find_iter(text.as_bytes(), br"\u") {
        let is_escaped = text[..start].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        if is_escaped || escapes.last().is_some_and(|(last, _)| start < last.end) {
            continue;
        }
        let Some((unit, end)) = parse_code_unit(text, start) else { continue };
        let next = parse_code_unit(text, end);
        let Some(Ok(character)) =
            char::decode_utf16([unit].into_iter().chain(next.map(|(low, _)| low))).next()
        else {
            continue;
        };
        // Other control characters are only significant inside literals, where the grammar accepts
        // their escapes.
        if !character.is_control() || character.is_ascii_whitespace() {
            let end = next.filter(|_| character.len_utf16() == 2).map_or(end, |(_, end)| end);
            escapes.push((start..end, character));
        }
    }
    if let Some(before) = text.trim_end().strip_suffix('\u{1a}') {
        escapes.push((before.len()..before.len() + 1, ' '));
    }
    escapes
}

fn parse_code_unit(text: &str, start: usize) -> Option<(u16, usize)> {
    let rest = text[start..].strip_prefix(r"\u")?.trim_start_matches('u');
    let digits = rest.get(..4).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    Some((u16::from_str_radix(digits, 16).ok()?, text.len() - rest.len() + 4))
}

/// Uppercases `keywords` in `text`, preserving its length, so that legacy code that uses them as
/// identifiers parses. Returns `None` unless `text` contains all of `keywords`.
pub(crate) fn mask_keywords(text: &str, keywords: &[&str]) -> Option<String> {
    keywords.iter().all(|keyword| text.contains(keyword)).then(|| {
        keywords.iter().fold(text.to_owned(), |text, keyword| text.replace(keyword, &keyword.to_uppercase()))
    })
}
