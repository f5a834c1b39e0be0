use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use crate::{Field, Kind, MAX_FILE_BYTES, MAX_NESTING, MAX_TYPE_NESTING, Name};

/// One parsed file, with its text.
pub struct Tree {
    pub(crate) text: String,
    /// The nodes in preorder, so that each subtree is a contiguous range.
    pub(crate) nodes: Vec<NodeData>,
    pub(crate) words: Vec<Name>,
    pub(crate) comments: Vec<Span>,
    pub(crate) errors: Vec<SyntaxError>,
    pub(crate) line_starts: OnceLock<Vec<u32>>,
}

#[derive(Clone, Copy)]
pub(crate) struct NodeData {
    pub kind: Kind,
    pub field: Option<Field>,
    pub span: Span,
    pub parent: u32,
    pub subtree_end: u32,
    /// An index into `words`, where 0 is the empty name.
    pub word: u32,
}

impl Tree {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> Node<'_> {
        self.get_node(NodeId(0))
    }

    /// Returns the segments of the declared package name.
    pub fn package(&self) -> impl Iterator<Item = Name> {
        let declaration = self.root().find_child_of_kind(Kind::PackageDeclaration);
        let name = declaration.and_then(|declaration| declaration.children().last());
        let parts = name.into_iter().flat_map(|name| [name].into_iter().chain(name.descendants()));
        parts.filter(|part| part.kind().is_identifier()).map(|part| part.word())
    }

    pub fn get_node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, index: id.0 }
    }

    /// Every node in preorder, which is the order of the text and of [`NodeId::index`].
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> + DoubleEndedIterator {
        (0..self.nodes.len() as u32).map(|index| Node { tree: self, index })
    }

    /// The distinct words of all nodes.
    pub fn words(&self) -> &[Name] {
        &self.words[1..]
    }

    /// The comment spans in source order. The span of a line comment excludes the line terminator.
    pub fn comments(&self) -> &[Span] {
        &self.comments
    }

    /// The syntax errors in source order.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// Returns the fatal error that prevented parsing, if any. The tree is then empty, and callers must
    /// not output its text as if it had been processed.
    pub fn fatal_error(&self) -> Option<&SyntaxError> {
        self.errors.first().filter(|error| error.problem.is_fatal())
    }

    /// Returns the 1-based line number of the byte `offset`. LF, CRLF and CR each end a line.
    pub fn get_line_number(&self, offset: u32) -> u32 {
        self.get_line_starts().partition_point(|&start| start <= offset) as u32
    }

    pub fn get_position(&self, offset: u32) -> Position {
        let line = self.get_line_number(offset);
        let before = &self.text[self.get_line_starts()[line as usize - 1] as usize..offset as usize];
        Position { line, column: before.trim_start_matches('\u{feff}').chars().count() as u32 + 1 }
    }

    /// Formats `error` as `line:column: problem`, for appending to a path and a colon.
    pub fn format_error(&self, error: &SyntaxError) -> String {
        let Position { line, column } = self.get_position(error.offset);
        format!("{line}:{column}: {}", error.problem)
    }

    fn get_line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&offset| !bytes[offset..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|offset| offset as u32 + 1)).collect()
        })
    }
}

/// The preorder index of a node in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    index: u32,
}

impl<'t> Node<'t> {
    #[inline]
    fn data(self) -> &'t NodeData {
        &self.tree.nodes[self.index as usize]
    }

    #[inline]
    fn with_index(self, index: u32) -> Self {
        Node { tree: self.tree, index }
    }

    #[inline]
    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    #[inline]
    pub fn tree(self) -> &'t Tree {
        self.tree
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.data().kind
    }

    /// The grammar field of the parent that this node occupies, if any.
    #[inline]
    pub fn field(self) -> Option<Field> {
        self.data().field
    }

    #[inline]
    pub fn span(self) -> Span {
        self.data().span
    }

    pub fn text(self) -> &'t str {
        &self.tree.text[self.span().range()]
    }

    pub fn line(self) -> u32 {
        self.tree.get_line_number(self.span().start)
    }

    /// The token that distinguishes this node from others of its kind, or the empty name:
    ///
    /// - an identifier's name;
    /// - the operator of a binary, unary, update or assignment expression;
    /// - the keyword of a modifier, a visibility or a primitive type;
    /// - `static` or `module` on an import, `default` on a switch label, `new` on a method reference,
    ///   `extends` on a wildcard;
    /// - on `Dimensions`, one `[` for each dimension.
    #[inline]
    pub fn word(self) -> Name {
        self.tree.words[self.data().word as usize]
    }

    #[inline]
    pub fn parent(self) -> Option<Self> {
        (self.index != 0).then(|| self.with_index(self.data().parent))
    }

    /// Iterates over the ancestors, from the parent to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let (mut next, end) = (self.index + 1, self.data().subtree_end);
        std::iter::from_fn(move || {
            let child = (next < end).then(|| self.with_index(next))?;
            next = child.data().subtree_end;
            Some(child)
        })
    }

    #[inline]
    pub fn first_child(self) -> Option<Self> {
        self.children().next()
    }

    /// Returns the first child in `field`.
    #[inline]
    pub fn find_child(self, field: Field) -> Option<Self> {
        self.find_children(field).next()
    }

    #[inline]
    pub fn find_children(self, field: Field) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.field() == Some(field))
    }

    #[inline]
    pub fn find_child_of_kind(self, kind: Kind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// Iterates over the descendants of this node in preorder.
    pub fn descendants(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator {
        (self.index + 1..self.data().subtree_end).map(move |index| self.with_index(index))
    }

    /// Whether `other` is this node or one of its descendants.
    pub fn contains(self, other: NodeId) -> bool {
        (self.index..self.data().subtree_end).contains(&other.0)
    }

    /// The modifier keywords and annotations of this declaration.
    pub fn modifiers(self) -> impl Iterator<Item = Self> {
        self.first_child()
            .filter(|first| first.kind() == Kind::Modifiers)
            .into_iter()
            .flat_map(Node::children)
    }

    pub fn has_modifier(self, keyword: &str) -> bool {
        self.modifiers().any(|modifier| modifier.word() == keyword)
    }

    pub fn annotations(self) -> impl Iterator<Item = Self> {
        self.modifiers().filter(|modifier| modifier.kind().is_annotation())
    }

    /// The members of this type body, including those that follow an enum's constants.
    pub fn members(self) -> impl Iterator<Item = Self> {
        self.children().flat_map(|child| {
            let is_list = child.kind() == Kind::EnumBodyDeclarations;
            let listed = is_list.then(|| child.children()).into_iter().flatten();
            (!is_list).then_some(child).into_iter().chain(listed)
        })
    }

    /// Returns this expression without its enclosing parentheses.
    pub fn strip_parentheses(mut self) -> Self {
        while let (Kind::ParenthesizedExpression, Some(inner)) = (self.kind(), self.first_child()) {
            self = inner;
        }
        self
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.tree, other.tree)
    }
}

impl Eq for Node<'_> {}

/// The subtree as an S-expression.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = self.field() {
            write!(f, "{field:?}:")?;
        }
        write!(f, "({:?}", self.kind())?;
        if !self.word().is_empty() {
            write!(f, " {}", self.word())?;
        }
        self.children().try_for_each(|child| crate::ensure_stack(|| write!(f, " {child:?}")))?;
        write!(f, ")")
    }
}

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A 1-based line and column. The column is counted in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub offset: u32,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Unexpected,
    Missing(&'static str),
    UnclosedString,
    BinaryContent,
    TooLarge,
    TooDeep,
    TypesTooDeep,
    TooManyErrors,
}

impl Problem {
    fn is_fatal(self) -> bool {
        !matches!(self, Problem::Unexpected | Problem::Missing(_) | Problem::UnclosedString)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Problem::Unexpected => write!(f, "syntax error"),
            Problem::Missing(token) => write!(f, "syntax error: missing `{token}`"),
            Problem::UnclosedString => write!(f, "syntax error: unclosed string"),
            Problem::BinaryContent => write!(f, "not text, or UTF-16 without a byte-order mark"),
            Problem::TooLarge => write!(f, "larger than the limit of {} MiB", MAX_FILE_BYTES >> 20),
            Problem::TooDeep => write!(f, "nested deeper than the limit of {MAX_NESTING} levels"),
            Problem::TypesTooDeep => {
                write!(f, "types nested deeper than the limit of {MAX_TYPE_NESTING} levels")
            }
            Problem::TooManyErrors => write!(f, "too many syntax errors to parse as Java"),
        }
    }
}
