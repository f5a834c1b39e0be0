use crate::{Kind, Span, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    Identifier,
    /// A string or a text block, with its quotes.
    String,
    Character,
    Number,
    /// A keyword or, in a file with errors, a word that the parser skipped.
    Keyword,
    /// One character.
    Punctuation,
}

impl Tree {
    /// Returns the tokens in source order, excluding whitespace and comments, even if the text has
    /// syntax errors.
    pub fn collect_tokens(&self) -> Vec<Token> {
        let leaves = self.nodes().filter_map(|node| {
            let kind = match node.kind() {
                kind if kind.is_identifier() => TokenKind::Identifier,
                kind if kind.is_number() => TokenKind::Number,
                Kind::StringLiteral if node.first_child().is_none() => TokenKind::String,
                Kind::CharacterLiteral => TokenKind::Character,
                _ => return None,
            };
            Some((node.span(), Some(kind)))
        });
        let mut spans: Vec<_> = leaves.chain(self.comments.iter().map(|&span| (span, None))).collect();
        spans.sort_by_key(|&(span, _)| span);
        let (mut tokens, mut previous_end) = (Vec::with_capacity(spans.len() * 3), 0);
        for (span, kind) in spans {
            self.tokenize_gap(Span { start: previous_end, end: span.start }, &mut tokens);
            tokens.extend(kind.map(|kind| Token { kind, span }));
            previous_end = span.end;
        }
        self.tokenize_gap(Span { start: previous_end, end: self.text.len() as u32 }, &mut tokens);
        tokens
    }

    fn tokenize_gap(&self, gap: Span, tokens: &mut Vec<Token>) {
        let mut in_word = false;
        for (offset, character) in self.text[gap.range()].char_indices() {
            let start = gap.start + offset as u32;
            let span = Span { start, end: start + character.len_utf8() as u32 };
            let is_identifier_char = character.is_alphanumeric() || matches!(character, '_' | '$');
            match tokens.last_mut() {
                Some(word) if is_identifier_char && in_word => word.span.end = span.end,
                _ if is_identifier_char => tokens.push(Token { kind: TokenKind::Keyword, span }),
                _ if character.is_whitespace() || character == '\u{feff}' => {}
                _ => tokens.push(Token { kind: TokenKind::Punctuation, span }),
            }
            in_word = is_identifier_char;
        }
    }
}
