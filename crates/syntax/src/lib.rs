//! Parses Java text into a compact syntax tree.
//!
//! [`parse`] never fails: it returns a tree that includes the syntax errors. The tree contains only the
//! grammar's named nodes. Keywords and punctuation are dropped, except for the significant ones, which
//! are stored as their parent's [`Node::word`]. Comments are stored separately. Spans are byte offsets
//! into the original text, while names have their unicode escapes decoded.

mod build;
mod comments;
mod decode;
mod kind;
mod limits;
mod parse;
mod redact;
mod rewrite;
mod skeleton;
mod tokens;
mod tree;

pub use decode::{decode_source, decode_source_reversibly};
pub use kind::{Field, Kind};
pub use parse::{MAX_FILE_BYTES, MAX_NESTING, MAX_TYPE_NESTING, parse, parse_and_discard};
pub use redact::redact_strings;
pub use tokens::{Token, TokenKind};
pub use tree::{Node, NodeId, Position, Problem, Span, SyntaxError, Tree};

/// An interned identifier: eight bytes, `Copy`, compared by address, ordered and displayed as text.
pub type Name = ustr::Ustr;

/// Runs `step`, growing the stack if necessary. Wrap each level of a recursion over a tree in it,
/// because a tree may be [`MAX_NESTING`] levels deep.
#[inline]
pub fn ensure_stack<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 8 << 20, step)
}
