//! The per-file reference data that renaming needs, compact enough to hold in memory for all files.

mod identifiers;
mod keep_inputs;
mod related_declarations;
mod slots;

use rustc_hash::FxHashMap;
use semantic::{ClassId, FileId, MethodId, Program};
use syntax::{Name, NodeId, Span};

pub(crate) use self::keep_inputs::{AnnotationOrigin, KeepRuleInputs};
use crate::flow::ValueLayout;
use crate::symbols::{Symbol, Symbols};
use crate::{Level, Reason, Role};

/// The source of an identifier's new name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameBinding {
    /// The identifier is never renamed.
    Fixed,
    Symbol(Symbol),
    /// A local variable or a label, identified by its declaring node.
    Local(NodeId),
    /// An index into the name pool that all type parameters share.
    TypeParameter(u32),
    /// A third-party name. All occurrences with the same spelling get the same new name.
    External,
}

/// A third-party name, which could also refer to the program's declarations with the same spelling.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ExternalName {
    pub name: Name,
    pub role: Role,
    /// The role of the declarations that `name` could refer to, or `None` for any role.
    pub target_role: Option<Role>,
}

#[derive(Default)]
pub(crate) struct FileReferences {
    /// Sorted by node. Includes identifiers, constructor calls and the argument lists that set an
    /// annotation's `value`.
    pub bindings: Vec<(NodeId, NameBinding)>,
    /// Static imports of several members with one name, whose new names may differ.
    pub multi_member_imports: Vec<(NodeId, Vec<NameBinding>)>,
    /// Identifiers that error recovery skipped.
    pub skipped_identifiers: Vec<(Span, Name)>,
    /// Each local's index into the name pool that all locals share. Kept locals have no entry.
    pub local_slots: FxHashMap<NodeId, u32>,
    pub type_parameter_slot_count: u32,
    pub external_names: Vec<ExternalName>,
    /// The dotted names of the types that neither the program nor the JDK declares.
    pub missing_types: Vec<Name>,
    /// Classes whose members the file can name without a qualifier, through a static import.
    pub imported_classes: Vec<ClassId>,
    /// Pairs of symbols that must share a name.
    pub linked_symbols: Vec<(Symbol, Symbol)>,
    pub external_links: Vec<(Symbol, Name)>,
    /// Pairs of overloads, which share a new name unless one of them is kept.
    pub overloads: Vec<(Symbol, Symbol)>,
    pub kept_symbols: Vec<(Symbol, Reason)>,
    /// Collected at level `runnable` only.
    pub keep_inputs: KeepRuleInputs,
}

impl FileReferences {
    pub(crate) fn new(
        program: &Program,
        symbols: &Symbols,
        layout: Option<&ValueLayout>,
        file: FileId,
        level: Level,
    ) -> Self {
        let resolution = program.resolve_file(file);
        let mut collector = ReferenceCollector {
            program,
            symbols,
            file,
            is_runnable: level == Level::Runnable,
            references: FileReferences::default(),
        };
        collector.collect_identifiers(&resolution);
        collector.link_related_declarations(&resolution);
        let mut references = collector.references;
        if let Some(layout) = layout {
            references.keep_inputs = KeepRuleInputs::collect(program, symbols, layout, file, &resolution);
        }
        references.bindings.shrink_to_fit();
        references
    }

    pub(crate) fn get_binding(&self, node: NodeId) -> NameBinding {
        self.bindings
            .binary_search_by_key(&node, |&(node, _)| node)
            .map_or(NameBinding::Fixed, |index| self.bindings[index].1)
    }

    pub(crate) fn count_local_slots(&self) -> u32 {
        self.local_slots.values().max().map_or(0, |last| last + 1)
    }
}

struct ReferenceCollector<'a> {
    program: &'a Program,
    symbols: &'a Symbols,
    file: FileId,
    is_runnable: bool,
    references: FileReferences,
}

impl ReferenceCollector<'_> {
    fn bind_external_name(&mut self, name: Name, role: Role, target_role: Option<Role>) -> NameBinding {
        if self.is_runnable {
            return NameBinding::Fixed;
        }
        self.references.external_names.push(ExternalName { name, role, target_role });
        NameBinding::External
    }

    /// Binds `name`, which is declared in the library or JDK class `owner`.
    fn bind_library_name(&mut self, owner: ClassId, name: Name, role: Role) -> NameBinding {
        if owner.is_jdk() { NameBinding::Fixed } else { self.bind_external_name(name, role, Some(role)) }
    }

    fn bind_method(&mut self, id: MethodId) -> NameBinding {
        match self.symbols.get_method(id) {
            Some(symbol) => NameBinding::Symbol(symbol),
            None if self.is_runnable || id.class.is_jdk() => NameBinding::Fixed,
            None if self.program.find_overridden_methods(id).iter().any(|other| other.class.is_jdk()) => {
                NameBinding::Fixed
            }
            None => self.bind_library_name(id.class, self.program.get_method(id).name, Role::Method),
        }
    }

    /// Records that `first` and `second`, both spelled `name`, must share a name. If one is `Fixed`, the
    /// other is kept for `keep_reason`.
    fn link_bindings(&mut self, first: NameBinding, second: NameBinding, name: Name, keep_reason: Reason) {
        match (first, second) {
            (NameBinding::Symbol(first), NameBinding::Symbol(second)) => {
                self.references.linked_symbols.push((first, second));
            }
            (NameBinding::Symbol(symbol), NameBinding::External)
            | (NameBinding::External, NameBinding::Symbol(symbol)) => {
                self.references.external_links.push((symbol, name));
            }
            (NameBinding::Symbol(symbol), NameBinding::Fixed)
            | (NameBinding::Fixed, NameBinding::Symbol(symbol)) => {
                self.references.kept_symbols.push((symbol, keep_reason));
            }
            _ => {}
        }
    }
}
