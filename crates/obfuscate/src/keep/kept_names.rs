//! The result of the keep rules.

use rustc_hash::FxHashMap;
use semantic::FileId;
use syntax::{Name, NodeId};

use crate::flow::StringPattern;
use crate::symbols::Symbol;
use crate::{Reason, Role};

#[derive(Default)]
pub(crate) struct KeptNames {
    pub(super) symbols: FxHashMap<Symbol, Justification>,
    /// Local variables and parameters, by the identifiers that declare them.
    pub locals: Vec<(FileId, NodeId, Reason)>,
    /// Declarations that are renamed but keep the start or the end of their name.
    pub affixes: FxHashMap<Symbol, Affixes>,
    /// Globs that select declarations by name, which a new name must not match.
    pub reserved_patterns: Vec<StringPattern>,
    /// Reflection pairs declarations of these roles by name, so those that share a name must still do so.
    pub roles_paired_by_name: Vec<Role>,
    /// Declarations that reflection is known to pair: if one is kept, so is the other.
    pub paired_symbols: Vec<(Symbol, Symbol)>,
}

impl KeptNames {
    /// In no fixed order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Symbol, Reason)> {
        self.symbols.iter().map(|(&symbol, justification)| (symbol, justification.reason))
    }

    pub(crate) fn get_reason_and_cause(&self, symbol: Symbol) -> Option<(Reason, Option<&str>)> {
        let Justification { reason, cause } = self.symbols.get(&symbol)?;
        Some((*reason, cause.map(|cause| cause.as_str())))
    }
}

/// The lengths in bytes of the prefix and the suffix of a name that its new name retains.
#[derive(Clone, Copy, Default)]
pub(crate) struct Affixes {
    pub prefix_length: usize,
    pub suffix_length: usize,
}

impl Affixes {
    pub(crate) fn extend(&mut self, other: Self) {
        self.prefix_length = self.prefix_length.max(other.prefix_length);
        self.suffix_length = self.suffix_length.max(other.suffix_length);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Justification {
    reason: Reason,
    /// The location, name or glob behind the reason.
    cause: Option<Name>,
}

impl Justification {
    pub(super) fn new(reason: Reason, cause: impl Into<Name>) -> Self {
        Self { reason, cause: Some(cause.into()) }
    }
}

impl From<Reason> for Justification {
    fn from(reason: Reason) -> Self {
        Self { reason, cause: None }
    }
}
