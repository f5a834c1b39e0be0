//! Removes the text of string literals from source that is embedded in a report.

use std::ops::Range;

use crate::comments::{self, scan_literal};
use crate::rewrite::{self, RewrittenText};

/// Replaces each line of every string literal and text block in `text` with `…`, and keeps the
/// quotes and the line numbers. Quoted text in comments is replaced too, since commented-out code
/// has the same constants. `text` may have syntax errors.
pub fn redact_strings(text: &str) -> String {
    let unescaped = RewrittenText::new(text, rewrite::find_escapes(text));
    let (mut contents, mut code_start) = (Vec::new(), 0);
    for comment in comments::find_comments(&unescaped.text) {
        collect_string_contents(&unescaped.text, code_start..comment.start, b"\"'", &mut contents);
        code_start = comment.end;
        // An apostrophe in a comment starts no character literal.
        collect_string_contents(&unescaped.text, comment, b"\"", &mut contents);
    }
    collect_string_contents(&unescaped.text, code_start..unescaped.text.len(), b"\"'", &mut contents);

    let redact_content = |content: Range<usize>| {
        let range = unescaped.to_original_span(content).range();
        let redacted: String = text[range.clone()].split_inclusive(['\r', '\n']).map(redact_line).collect();
        (range, redacted)
    };
    RewrittenText::new(text, contents.into_iter().map(redact_content)).text.into_owned()
}

/// Appends the range between the quotes of each string in `text[range]` to `contents`. `quotes` are
/// the bytes that start a literal.
fn collect_string_contents(text: &str, range: Range<usize>, quotes: &[u8], contents: &mut Vec<Range<usize>>) {
    let (bytes, mut offset) = (&text.as_bytes()[..range.end], range.start);
    while let Some(distance) = bytes[offset..].iter().position(|byte| quotes.contains(byte)) {
        let start = offset + distance;
        let literal = &bytes[start..];
        let quote = &literal[..if literal.starts_with(b"\"\"\"") { 3 } else { 1 }];
        let (length, closing_length) = match scan_literal(literal, quote) {
            Ok(length) => (length, quote.len()),
            Err(unclosed_length) => (unclosed_length, 0),
        };
        offset = start + length;
        // A character literal is at most `'\u0000'`. Anything longer is a string with the wrong quotes.
        if quote != b"'" || length > r"'\u0000'".len() {
            contents.push(start + quote.len()..offset - closing_length);
        }
    }
}

/// Keeps the white space around the text of `line`, including its line terminator.
fn redact_line(line: &str) -> String {
    match line.trim() {
        "" => line.to_owned(),
        text => line.replacen(text, "…", 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redacts_strings_and_keeps_code() {
        for (source, expected) in [
            (r#"f("key", "", "a\"b\\", '"', "//c"); g();"#, r#"f("…", "", "…", '"', "…"); g();"#),
            ("s = \"\"\"\r\n  a \" b\r\n\r\n  c\"\"\"; x", "s = \"\"\"\r\n  …\r\n\r\n  …\"\"\"; x"),
            ("// it's \"key\"\nf(/* \" */ \"key\");", "// it's \"…\"\nf(/* \" … \"…\");"),
            ("s = \"unclosed\nint x;", "s = \"…\nint x;"),
            (r"s = \u0022key\u0022;", r"s = \u0022…\u0022;"),
        ] {
            assert_eq!(redact_strings(source), expected);
        }
    }
}
