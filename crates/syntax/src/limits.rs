//! Rejects text on which the parser would use excessive time or memory before its step budget or the
//! depth limits apply.

use crate::{MAX_TYPE_NESTING, Problem};

/// Checks `code`, which must not contain comments.
pub(crate) fn check_limits(code: &str) -> Result<(), Problem> {
    if is_binary(code) {
        Err(Problem::BinaryContent)
    } else if exceeds_type_argument_depth(code) || exceeds_dimension_limit(code) {
        Err(Problem::TypesTooDeep)
    } else if exceeds_bracket_depth(code) {
        Err(Problem::TooDeep)
    } else {
        Ok(())
    }
}

/// String literals may contain control characters, so only the text before the first quote is checked.
fn is_binary(text: &str) -> bool {
    let start = &text.as_bytes()[..text.len().min(2 << 10)];
    let start = &start[..memchr::memchr(b'"', start).unwrap_or(start.len())];
    let controls = start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    controls.count() > 8 + start.len() / 50
}

/// The parser needs cubic time for `a[][][]…`, in a step that cannot be interrupted.
fn exceeds_dimension_limit(text: &str) -> bool {
    const MAX_DIMENSIONS: usize = 255;
    let (mut end, mut dimension_count) = (0, 0);
    memchr::memchr_iter(b']', text.as_bytes()).any(|offset| {
        dimension_count = if text[end..offset].trim_ascii() == "[" { dimension_count + 1 } else { 0 };
        end = offset + 1;
        dimension_count >= MAX_DIMENSIONS
    })
}

/// The parser holds hundreds of bytes for each open bracket, before the tree's depth can be checked.
fn exceeds_bracket_depth(text: &str) -> bool {
    // No string constant is longer than this, so a greater bracket depth cannot be inside a literal.
    const MAX_STRING_BYTES: usize = u16::MAX as usize;
    let mut depth = 0_usize;
    text.len() > MAX_STRING_BYTES
        && text.bytes().any(|byte| {
            depth = match byte {
                b'(' | b'[' | b'{' => depth + 1,
                b')' | b']' | b'}' => depth.saturating_sub(1),
                b'"' => 0,
                _ => depth,
            };
            depth > MAX_STRING_BYTES
        })
}

/// The parser needs quadratic memory for `a<a<a<…`, in a step that cannot be interrupted.
fn exceeds_type_argument_depth(text: &str) -> bool {
    let bytes = text.as_bytes();
    let mut depth = 0_usize;
    memchr::memchr_iter(b'<', bytes).count() > MAX_TYPE_NESTING
        && bytes.array_windows().any(|pair| {
            depth = match pair {
                [b';' | b'{' | b'}' | b'=' | b'|' | b'"', _] | [b'<', b'<'] | [b'&', b'&'] => 0,
                [b'<', _] => depth + 1,
                [b'>', _] => depth.saturating_sub(1),
                _ => depth,
            };
            depth > MAX_TYPE_NESTING
        })
}
