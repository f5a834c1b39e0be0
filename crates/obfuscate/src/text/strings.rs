use std::iter::Peekable;
use std::str::Chars;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use syntax::{Kind, Node, Tree};

use super::Edits;
use crate::names::NameStyle;

/// Indexes the distinct string values of a program, so that replacement preserves equality and inequality.
#[derive(Default)]
pub(crate) struct StringTable(FxHashMap<String, usize>);

impl StringTable {
    pub(crate) fn add_literals(&mut self, tree: &Tree) {
        for value in tree.nodes().filter_map(get_string_value).filter(|value| !value.is_empty()) {
            let next = self.0.len();
            self.0.entry(value).or_insert(next);
        }
    }

    /// Replaces the contents of the literals in `tree`. Empty strings are unchanged.
    pub(crate) fn replace_literals(&self, tree: &Tree, style: NameStyle, edits: &mut Edits) {
        for node in tree.nodes() {
            let replacement = match node.kind() {
                Kind::StringLiteral => match get_string_value(node).and_then(|value| self.0.get(&value)) {
                    Some(&index) => format!("\"{}\"", style.format_string_value(index)),
                    None => continue,
                },
                // In a file with syntax errors, the text between two apostrophes can be lexed as one
                // character literal.
                Kind::CharacterLiteral
                    if decode_escapes(&translate_unicode_escapes(node.text())).chars().count() > 3 =>
                {
                    "'a'".to_owned()
                }
                Kind::StringTemplateBegin => r#""\{"#.to_owned(),
                Kind::TextBlockTemplateBegin => "\"\"\"\n\\{".to_owned(),
                Kind::StringTemplateMid | Kind::TextBlockTemplateMid => r"}\{".to_owned(),
                Kind::StringTemplateEnd => r#"}""#.to_owned(),
                Kind::TextBlockTemplateEnd => r#"}""""#.to_owned(),
                _ => continue,
            };
            edits.replace_range(node.span().range(), replacement);
        }
    }
}

/// The value of `node`, if it is a string literal or a text block.
pub(crate) fn get_string_value(node: Node) -> Option<String> {
    (node.kind() == Kind::StringLiteral && node.first_child().is_none()).then(|| decode_literal(node.text()))
}

fn decode_literal(literal: &str) -> String {
    let literal = translate_unicode_escapes(literal);
    if let Some(block) = literal.strip_prefix(r#"""""#) {
        return decode_escapes(&strip_indentation(block.strip_suffix(r#"""""#).unwrap_or(block)));
    }
    let content = literal.strip_prefix('"').unwrap_or(&literal);
    decode_escapes(content.strip_suffix('"').unwrap_or(content))
}

/// Removes the incidental white space of a text block (JLS 3.10.6).
fn strip_indentation(block: &str) -> String {
    let block = block.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<&str> = block.split('\n').skip(1).collect();
    let is_significant =
        |&(index, line): &(usize, &&str)| !line.trim_ascii().is_empty() || index + 1 == lines.len();
    let indentation = lines
        .iter()
        .enumerate()
        .filter(is_significant)
        .map(|(_, line)| line.len() - line.trim_ascii_start().len());
    let common_indentation = indentation.min().unwrap_or(0);
    lines.iter().map(|line| line.get(common_indentation..).unwrap_or("").trim_ascii_end()).join("\n")
}

/// Translates `\uXXXX` escapes (JLS 3.3).
fn translate_unicode_escapes(text: &str) -> String {
    if !text.contains(r"\u") {
        return text.to_owned();
    }
    let (mut units, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let digits = rest.strip_prefix(r"\u").map(|digits| digits.trim_start_matches('u'));
        if let Some((unit, after)) = digits.and_then(|digits| digits.split_at_checked(4))
            && let Ok(unit) = u16::from_str_radix(unit, 16)
        {
            units.push(unit);
            rest = after;
        } else {
            let (plain, after) = rest.split_at(if rest.starts_with(r"\\") { 2 } else { first.len_utf8() });
            units.extend(plain.encode_utf16());
            rest = after;
        }
    }
    String::from_utf16_lossy(&units)
}

/// Decodes escape sequences (JLS 3.10.7).
fn decode_escapes(text: &str) -> String {
    let (mut value, mut rest) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(character) = rest.next() {
        value.extend(if character == '\\' { parse_escape_sequence(&mut rest) } else { Some(character) });
    }
    value
}

fn parse_escape_sequence(rest: &mut Peekable<Chars>) -> Option<char> {
    Some(match rest.next()? {
        'b' => '\u{8}',
        's' => ' ',
        't' => '\t',
        'n' => '\n',
        'f' => '\u{c}',
        'r' => '\r',
        '\n' => return None,
        first @ '0'..='7' => {
            let following_digits = std::iter::from_fn(|| rest.next_if(|digit| digit.is_digit(8)));
            let digits =
                std::iter::once(first).chain(following_digits.take(if first <= '3' { 2 } else { 1 }));
            char::from(digits.fold(0, |code, digit| code * 8 + (digit as u8 - b'0')))
        }
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_escapes_text_blocks_and_unterminated_literals() {
        assert_eq!(decode_literal(r#""\101\t\"\477\\u0041\u0041\ud835\udc65""#), "A\t\"'7\\u0041A𝑥");
        assert_eq!(decode_literal(r"\u0022xy\u0022"), "xy");
        assert_eq!(decode_literal("\"\"\" \r\n    a \\\r\n\r\n      b\\s \r\n    \"\"\""), "a \n  b \n");
        assert_eq!(decode_literal("\"cut off"), "cut off");
    }
}
