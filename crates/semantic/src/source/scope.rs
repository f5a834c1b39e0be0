use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{Name, NodeId, Span};

use super::imports::Imports;
use crate::ClassId;

/// The type names in scope at each offset of a file.
#[derive(Default)]
pub(crate) struct FileScope {
    pub package: Name,
    pub imports: Imports,
    pub classes: Vec<ClassId>,
    /// In this field and the following ones, a class is identified by its index in `classes`.
    pub top_level: FxHashMap<Name, u32>,
    pub by_node: FxHashMap<NodeId, u32>,
    /// Sorted by start offset, outer before inner.
    pub regions: Vec<Region>,
    /// The names that occur in a position where the grammar requires a type.
    pub type_position_names: OnceLock<FxHashSet<Name>>,
}

/// A span that adds type names to the enclosing scope.
pub(crate) struct Region {
    pub span: Span,
    pub parent: Option<u32>,
    pub class: u32,
    pub kind: RegionKind,
}

pub(crate) enum RegionKind {
    /// A whole class declaration: its type parameters.
    Declaration,
    /// A class's body or a record's components: its member types.
    Body,
    /// The rest of the block that declares a local class: that class.
    Local,
    /// A generic method of the class: its type parameters.
    Method { index: u32, type_parameters: Vec<Name> },
}

impl FileScope {
    pub(crate) fn class_at(&self, node: NodeId) -> Option<ClassId> {
        self.by_node.get(&node).map(|&class| self.classes[class as usize])
    }

    /// Returns the index of the innermost region that contains `offset`.
    pub(crate) fn find_region(&self, offset: u32) -> Option<u32> {
        let last_started = self.regions.partition_point(|region| region.span.start <= offset).checked_sub(1);
        let mut enclosing_regions = std::iter::successors(last_started.map(|index| index as u32), |&index| {
            self.regions[index as usize].parent
        });
        enclosing_regions.find(|&index| offset < self.regions[index as usize].span.end)
    }
}
