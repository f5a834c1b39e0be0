//! Copies the tree-sitter tree, which is many times larger than the text, into a compact arena.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use tree_sitter::Language;

use crate::rewrite::RewrittenText;
use crate::tree::NodeData;
use crate::{Field, Kind, MAX_NESTING, MAX_TYPE_NESTING, Name, Problem, Span, SyntaxError, Tree};

pub(crate) fn load_language() -> Language {
    tree_sitter_java_orchard::LANGUAGE.into()
}

/// A tree without its text.
pub(crate) struct TreeData {
    nodes: Vec<NodeData>,
    words: Vec<Name>,
    comments: Vec<Span>,
    pub errors: Vec<SyntaxError>,
}

impl TreeData {
    fn with_root(span: Span) -> Self {
        let root = NodeData { kind: Kind::Program, field: None, span, parent: 0, subtree_end: 1, word: 0 };
        TreeData { nodes: vec![root], words: vec![Name::from("")], comments: Vec::new(), errors: Vec::new() }
    }

    pub(crate) fn from_fatal_problem(problem: Problem) -> Self {
        TreeData { errors: vec![SyntaxError { offset: 0, problem }], ..TreeData::with_root(Span::default()) }
    }

    pub(crate) fn into_tree(self, text: String) -> Tree {
        let TreeData { mut nodes, words, comments, mut errors } = self;
        nodes.shrink_to_fit();
        errors.sort_by_key(|error| error.offset);
        Tree { text, nodes, words, comments, errors, line_starts: OnceLock::new() }
    }
}

/// Converts `tree`, the parse of `parsed`. `parsed` is a rewrite of `unescaped`, from which the words
/// are read and into which the `comments` ranges point.
pub(crate) fn build_tree_data(
    tree: &tree_sitter::Tree,
    parsed: &RewrittenText,
    unescaped: &RewrittenText,
    comments: Vec<Range<usize>>,
) -> Result<TreeData, Problem> {
    let (grammar, text) = (&*GRAMMAR, &*unescaped.text);
    let get_range = |node: tree_sitter::Node| parsed.to_original_span(node.byte_range()).range();
    let has_errors = tree.root_node().has_error();
    let mut data = TreeData::with_root(unescaped.to_original_span(0..text.len()));
    data.comments = comments.into_iter().map(|comment| unescaped.to_original_span(comment)).collect();
    data.nodes.reserve(tree.root_node().descendant_count());
    let mut words = WordCache::default();
    let mut cursor = tree.walk();
    if tree.root_node().is_error() {
        data.errors.push(SyntaxError { offset: 0, problem: Problem::Unexpected });
    }
    let (mut parent, mut depth, mut class_depth) = (0, 0, 0);
    let mut has_node = cursor.goto_first_child();
    loop {
        if !has_node {
            data.nodes[parent].subtree_end = data.nodes.len() as u32;
            if parent == 0 {
                return Ok(data);
            }
            class_depth -= usize::from(data.nodes[parent].kind.is_type_body());
            (parent, depth) = (data.nodes[parent].parent as usize, depth - 1);
            has_node = cursor.goto_parent() && cursor.goto_next_sibling();
            continue;
        }
        let node = cursor.node();
        let symbol =
            grammar.symbols.get(usize::from(node.kind_id())).copied().unwrap_or(Symbol::Node(Kind::Error));
        match symbol {
            _ if has_errors && node.is_missing() => {
                let offset = unescaped.to_original_span(get_range(node)).start;
                data.errors.push(SyntaxError {
                    offset,
                    problem: Problem::Missing(Name::from(node.kind()).as_str()),
                });
            }
            Symbol::Token(token) => {
                let parent_data = data.nodes[parent];
                if let Some(word) =
                    derive_parent_word(parent_data.kind, token, data.words[parent_data.word as usize])
                {
                    data.nodes[parent].word = words.intern_word(word, &mut data.words);
                }
            }
            Symbol::Node(mut kind) => {
                let Range { start, end } = get_range(node);
                let field = cursor.field_id().and_then(|id| grammar.fields[usize::from(id.get())]);
                // Before Java 9, `_` was an ordinary name.
                if kind == Kind::UnderscorePattern && field == Some(Field::Name) {
                    kind = Kind::Identifier;
                }
                // The grammar parses the receiver in `f(@A T this, int a)` as a formal parameter.
                if kind == Kind::Identifier
                    && data.nodes[parent].kind == Kind::FormalParameter
                    && &text[start..end] == "this"
                {
                    (data.nodes[parent].kind, kind) = (Kind::ReceiverParameter, Kind::This);
                }
                let span = unescaped.to_original_span(start..end);
                if kind == Kind::Error {
                    data.errors.push(SyntaxError { offset: span.start, problem: Problem::Unexpected });
                }
                let is_word = kind.is_identifier()
                    || matches!(kind, Kind::Modifier | Kind::Visibility | Kind::BooleanType | Kind::VoidType);
                let word = if is_word { words.intern_word(&text[start..end], &mut data.words) } else { 0 };
                let index = data.nodes.len();
                data.nodes.push(NodeData {
                    kind,
                    field,
                    span,
                    parent: parent as u32,
                    subtree_end: index as u32 + 1,
                    word,
                });
                if !is_word && cursor.goto_first_child() {
                    (parent, depth) = (index, depth + 1);
                    if depth > MAX_NESTING {
                        return Err(Problem::TooDeep);
                    }
                    class_depth += usize::from(kind.is_type_body());
                    if class_depth > MAX_TYPE_NESTING {
                        return Err(Problem::TypesTooDeep);
                    }
                    continue;
                }
            }
        }
        has_node = cursor.goto_next_sibling();
    }
}

/// Returns the word that `token` assigns to a `parent` node whose word is `current_word`.
fn derive_parent_word(parent: Kind, token: &'static str, current_word: Name) -> Option<&'static str> {
    use Kind::*;
    match parent {
        BinaryExpression | AssignmentExpression | UnaryExpression | UpdateExpression | IntegralType
        | FloatingPointType | RequiresModifier => Some(token),
        ImportDeclaration | SwitchLabel | MethodReference | Wildcard => {
            matches!(token, "static" | "module" | "default" | "new" | "extends").then_some(token)
        }
        // The JVM allows 255 dimensions.
        Dimensions if token == "[" && current_word.len() < 255 => {
            Some(Name::from(&format!("{current_word}[")).as_str())
        }
        _ => None,
    }
}

/// A per-file cache, so that the global interner's lock is taken only once for each distinct word.
#[derive(Default)]
struct WordCache<'a>(FxHashMap<&'a str, u32>);

impl<'a> WordCache<'a> {
    fn intern_word(&mut self, word: &'a str, words: &mut Vec<Name>) -> u32 {
        match self.0.entry(word) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                words.push(if word.contains(is_ignorable) {
                    word.replace(is_ignorable, "").into()
                } else {
                    word.into()
                });
                *entry.insert(words.len() as u32 - 1)
            }
        }
    }
}

/// Whether `character` is ignorable in an identifier (JLS 3.8).
fn is_ignorable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}

#[derive(Clone, Copy)]
enum Symbol {
    Node(Kind),
    Token(&'static str),
}

/// Maps tree-sitter's symbol and field ids to [`Kind`] and [`Field`].
struct Grammar {
    symbols: Vec<Symbol>,
    fields: Vec<Option<Field>>,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let language = load_language();
    let symbol = |id| {
        let name = language.node_kind_for_id(id).unwrap_or_default();
        match language.node_kind_is_named(id) {
            true => Symbol::Node(name.parse().unwrap_or(Kind::Error)),
            false => Symbol::Token(Name::from(name).as_str()),
        }
    };
    Grammar {
        symbols: (0..language.node_kind_count() as u16).map(symbol).collect(),
        fields: (0..=language.field_count() as u16)
            .map(|id| language.field_name_for_id(id)?.parse().ok())
            .collect(),
    }
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_every_grammar_node_and_field_to_a_variant() {
        let language = load_language();
        for id in (0..language.node_kind_count() as u16).filter(|&id| language.node_kind_is_named(id)) {
            let name = language.node_kind_for_id(id).unwrap();
            assert!(name.parse::<Kind>().is_ok(), "{name}");
        }
        assert!(GRAMMAR.fields[1..].iter().all(Option::is_some));
    }
}
