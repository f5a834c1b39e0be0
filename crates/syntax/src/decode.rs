//! Decodes Java source files, and rejects those whose invalid bytes affect the code.

use support::{Encoding, EncodingError, FileEncoding};

use crate::{TokenKind, parse};

/// Decodes a Java file. Invalid bytes in comments and literals become U+FFFD, and any others are an error.
pub fn decode_source(bytes: &[u8], encoding: Encoding) -> Result<String, EncodingError> {
    let decoded = encoding.decode(bytes);
    if decoded.has_invalid_bytes
        && let Some(line) = find_misdecoded_line(&decoded.text)
    {
        return Err(EncodingError::InvalidCode { line, encoding: decoded.encoding });
    }
    Ok(decoded.text)
}

/// Like [`decode_source`], for text that is edited and written back. See [`Encoding::decode_reversibly`].
pub fn decode_source_reversibly(
    bytes: &[u8],
    encoding: Encoding,
) -> Result<(String, FileEncoding), EncodingError> {
    decode_source(bytes, encoding)?;
    encoding.decode_reversibly(bytes)
}

/// Returns the first line of `text` on which an invalid byte changes the tokens.
fn find_misdecoded_line(text: &str) -> Option<u32> {
    let tree = parse(text);
    if tree.fatal_error().is_some() {
        return None;
    }
    let has_syntax_errors = !tree.errors().is_empty();
    let offset = tree.collect_tokens().into_iter().find_map(|token| {
        let token_text = &text[token.span.range()];
        let offset_in_token = match token.kind {
            TokenKind::String | TokenKind::Character if has_syntax_errors => find_trail_backslash(token_text),
            TokenKind::String | TokenKind::Character => None,
            _ => token_text.find(char::REPLACEMENT_CHARACTER),
        };
        Some(token.span.start + offset_in_token? as u32)
    });
    offset.map(|offset| tree.get_line_number(offset))
}

/// Finds a backslash after a non-ASCII character that changes where `literal` ends or makes it
/// invalid. In Shift_JIS, GBK and Big5, byte 0x5C is also the second byte of some characters.
fn find_trail_backslash(literal: &str) -> Option<usize> {
    literal.as_bytes().array_windows().position(|&[previous, current, next]| {
        !previous.is_ascii() && current == b'\\' && !b"btnfrs".contains(&next)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Decodes `member`, in `encoding_name`, as line 2 of a UTF-8 file.
    fn decode_as_utf8(member: &str, encoding_name: &str) -> Result<String, EncodingError> {
        let text = format!("class A {{\n{member}\n}}");
        let encoding: Encoding = encoding_name.parse().unwrap();
        let bytes = encoding.encode(text.clone());
        assert_eq!(decode_source(&bytes, encoding), Ok(text));
        decode_source(&bytes, Encoding::UTF_8)
    }

    #[test]
    fn rejects_invalid_bytes_that_affect_code() {
        for (member, encoding_name) in [
            ("int café;", "windows-1252"),
            ("int 价格;", "GBK"),
            (r#"String a = "一覧表";"#, "Shift_JIS"),
            (r#"String[] a = { "表", "表" };"#, "Shift_JIS"),
            (r#"String[] a = { "表", "http://b" };"#, "Shift_JIS"),
            (r#"String a = "表\"";"#, "Shift_JIS"),
            ("char a = '表';", "Shift_JIS"),
            (r#"String a = "成功";"#, "Big5"),
        ] {
            let expected = EncodingError::InvalidCode { line: 2, encoding: Encoding::UTF_8 };
            assert_eq!(decode_as_utf8(member, encoding_name), Err(expected), "{member}");
        }
    }

    #[test]
    fn accepts_invalid_bytes_in_comments_and_literals() {
        for (member, encoding_name) in [
            ("/* café */ char a = 'é';", "windows-1252"),
            (r#"String a = "\"café\"\n";"#, "windows-1252"),
            (r#"String a = "café\n"; int missingSemicolon // é\"#, "windows-1252"),
            (r#"String a = "表示"; // 一覧表"#, "Shift_JIS"),
            ("char a = '价';", "GBK"),
        ] {
            let text =
                decode_as_utf8(member, encoding_name).unwrap_or_else(|error| panic!("{member}: {error}"));
            assert!(text.contains(char::REPLACEMENT_CHARACTER), "{member}");
        }
    }
}
