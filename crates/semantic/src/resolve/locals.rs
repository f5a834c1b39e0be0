//! Local variables and labels. Scopes are persistent values, so a lambda body can be resolved later in
//! the scope of its declaration.

use syntax::{Name, Node, NodeId};

use super::Resolver;
use crate::{ClassId, Target, Type};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Scope {
    innermost: Option<u32>,
    pub class: Option<ClassId>,
}

#[derive(Clone, Copy)]
pub(super) enum ScopeEntry {
    Variable(Name, NodeId),
    Label(Name, NodeId),
    /// A class body, whose fields shadow the variables of enclosing scopes.
    Class(ClassId),
}

#[derive(Default)]
pub(super) struct Locals {
    /// Each entry with the index of its enclosing entry.
    entries: Vec<(ScopeEntry, Option<u32>)>,
}

impl Locals {
    pub(super) fn add_entry(&mut self, scope: Scope, entry: ScopeEntry) -> Scope {
        self.entries.push((entry, scope.innermost));
        let class = if let ScopeEntry::Class(class) = entry { Some(class) } else { scope.class };
        Scope { innermost: Some(self.entries.len() as u32 - 1), class }
    }

    /// Returns `scope` extended with `variables`, which are declaring identifiers.
    pub(super) fn add_variables(&mut self, scope: Scope, variables: &[Node]) -> Scope {
        variables
            .iter()
            .fold(scope, |scope, name| self.add_entry(scope, ScopeEntry::Variable(name.word(), name.id())))
    }

    pub(super) fn iter_entries(&self, scope: Scope) -> impl Iterator<Item = ScopeEntry> {
        let entry = |index: Option<u32>| index.map(|index| self.entries[index as usize]);
        std::iter::successors(entry(scope.innermost), move |&(_, outer)| entry(outer)).map(|(entry, _)| entry)
    }
}

impl Resolver<'_> {
    /// Records the target and type of the variable `name` without adding it to a scope.
    pub(super) fn record_variable(&mut self, name: Node, ty: Type) {
        self.set_target(name, Target::Local(name.id()));
        self.set_type(name, ty);
    }

    pub(super) fn declare_variable(&mut self, name: Option<Node>, ty: Type, scope: Scope) -> Scope {
        let Some(name) = name else { return scope };
        self.record_variable(name, ty);
        self.locals.add_variables(scope, &[name])
    }
}
