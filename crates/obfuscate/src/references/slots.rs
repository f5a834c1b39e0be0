//! Allocates name slots to locals and type parameters, reusing a slot across disjoint scopes.

use rustc_hash::FxHashMap;
use semantic::{Resolution, Target, TypeVariable};
use syntax::{Kind, Node, NodeId};

/// Requires a call to `enter_node` for every node of a file, in source order.
#[derive(Default)]
pub(super) struct SlotAllocator {
    pub locals: FxHashMap<NodeId, u32>,
    next_local_slot: u32,
    /// The end offset of the outermost member that encloses the current node.
    member_end: u32,
    /// Slots below this index belong to locals declared outside any member.
    reserved_slot_count: u32,
    type_parameters: FxHashMap<TypeVariable, u32>,
    /// For each generic declaration that encloses the current node: its end offset and its number of used
    /// slots.
    generic_scopes: Vec<(u32, u32)>,
    pub type_parameter_count: u32,
}

impl SlotAllocator {
    pub(super) fn enter_node(&mut self, node: Node, resolution: &Resolution) {
        use Kind::*;
        match node.kind() {
            MethodDeclaration | ConstructorDeclaration | CompactConstructorDeclaration | FieldDeclaration
            | ConstantDeclaration | EnumConstant | Block
                // Slots are not reused in a file with syntax errors, whose scopes are unreliable.
                if node.span().start >= self.member_end && node.tree().errors().is_empty() =>
            {
                (self.member_end, self.next_local_slot) = (node.span().end, self.reserved_slot_count);
            }
            TypeParameters => self.declare_type_parameters(node, resolution),
            _ => {}
        }
    }

    fn declare_type_parameters(&mut self, list: Node, resolution: &Resolution) {
        while self.generic_scopes.pop_if(|(end, _)| *end <= list.span().start).is_some() {}
        let mut next = self.generic_scopes.last().map_or(0, |&(_, in_use)| in_use);
        for name in list.children().filter_map(|parameter| parameter.find_child_of_kind(Kind::TypeIdentifier))
        {
            if let Target::TypeParameter(variable) = resolution.get_target(name.id()) {
                self.type_parameters.insert(*variable, next);
                next += 1;
            }
        }
        self.generic_scopes.push((list.parent().unwrap_or(list).span().end, next));
        self.type_parameter_count = self.type_parameter_count.max(next);
    }

    pub(super) fn get_type_parameter_slot(&self, variable: TypeVariable) -> Option<u32> {
        self.type_parameters.get(&variable).copied()
    }

    pub(super) fn allocate_local_slot(&mut self, declaration: Node) {
        self.locals.entry(declaration.id()).or_insert_with(|| {
            self.next_local_slot += 1;
            if declaration.span().start >= self.member_end {
                self.reserved_slot_count = self.next_local_slot;
            }
            self.next_local_slot - 1
        });
    }
}
