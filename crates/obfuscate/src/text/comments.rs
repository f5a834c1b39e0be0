use std::ops::Range;

use itertools::Itertools;
use syntax::Tree;

use super::Edits;

/// How to treat the lines that contain only comments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CommentLines {
    /// Keeps them as empty lines, so that line numbers in stack traces match the original source.
    Keep,
    /// Removes them, so that the output does not reveal the positions of comments.
    Remove,
}

const INLINE_WHITESPACE: [char; 3] = [' ', '\t', '\u{c}'];
const LINE_TERMINATORS: [char; 2] = ['\r', '\n'];

pub(crate) fn remove_comments(tree: &Tree, lines: CommentLines, edits: &mut Edits) {
    let text = tree.text();
    let comment_ranges = tree.comments().iter().map(|span| span.range()).coalesce(|first, second| {
        let is_adjacent = text[first.end..second.start].trim_matches(INLINE_WHITESPACE).is_empty();
        if is_adjacent { Ok(first.start..second.end) } else { Err((first, second)) }
    });
    for comment_range in comment_ranges {
        let (range, replacement) = compute_removal_edit(text, comment_range, lines);
        edits.replace_range(range, replacement);
    }
}

fn compute_removal_edit(text: &str, comment: Range<usize>, lines: CommentLines) -> (Range<usize>, String) {
    let before = text[..comment.start].trim_end_matches(INLINE_WHITESPACE);
    let after = text[comment.end..].trim_start_matches(INLINE_WHITESPACE);
    let (start, end) = (before.len(), text.len() - after.len());
    let starts_line = before.ends_with(LINE_TERMINATORS) || matches!(before, "" | "\u{feff}");
    let ends_line = after.starts_with(LINE_TERMINATORS) || after.is_empty();
    let terminators = match lines {
        CommentLines::Keep => extract_line_terminators(&text[comment.clone()]),
        CommentLines::Remove => String::new(),
    };
    match (starts_line, ends_line) {
        (true, true) if lines == CommentLines::Remove => {
            let terminator_length = if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
            (start..end + terminator_length, terminators)
        }
        (_, true) => (start..end, terminators),
        (true, false) => (start..end, terminators + &text[start..comment.start]),
        // A space separates the adjacent tokens: `a-/**/-b` must not become `a--b`.
        (false, false) => (start..end, terminators + " "),
    }
}

fn extract_line_terminators(comment: &str) -> String {
    comment.bytes().filter(|byte| matches!(byte, b'\r' | b'\n')).map(char::from).collect()
}

/// Inserts `comment` before every type declaration, or at the start of a file with syntax errors.
pub(crate) fn insert_decoy_comments(tree: &Tree, comment: &str, edits: &mut Edits) {
    let decoy = format!("{comment} ");
    if !tree.errors().is_empty() {
        return edits
            .insert_text(tree.text().len() - tree.text().trim_start_matches('\u{feff}').len(), decoy);
    }
    for declaration in tree.nodes().filter(|node| node.kind().is_type_declaration()) {
        edits.insert_text(declaration.span().start as usize, decoy.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strip_comments(text: &str, lines: CommentLines) -> String {
        let mut edits = Edits::default();
        remove_comments(&syntax::parse(text), lines, &mut edits);
        edits.apply_edits(text)
    }

    const COMMENTED_SOURCE: &str = "\u{feff}// one\r\nclass A { /* two */ // three\r\n  /**\r\n   * four\r\n   */\r\n  /* five */ int a = 1-/**/-1;\r\n}//";

    #[test]
    fn preserves_line_numbers_when_keeping_comment_lines() {
        assert_eq!(
            strip_comments(COMMENTED_SOURCE, CommentLines::Keep),
            "\u{feff}\r\nclass A {\r\n\r\n\r\n\r\n  int a = 1- -1;\r\n}"
        );
    }

    #[test]
    fn removes_lines_that_contain_only_comments() {
        assert_eq!(
            strip_comments(COMMENTED_SOURCE, CommentLines::Remove),
            "\u{feff}class A {\r\n  int a = 1- -1;\r\n}"
        );
    }
}
