//! Local variables and their reaching definitions.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Flow, Label, Node};
use crate::ids::ids;
use crate::{IdVec, ValueId, ValueKind};

ids! {
    /// A source local variable, or a bytecode local slot.
    pub(crate) Variable;
}

#[derive(Default)]
pub(super) struct Variables {
    assigned: IdVec<Variable, Assigned>,
    /// The last assignment in each block, for variables that are assigned more than once.
    at_block_end: FxHashMap<(Variable, Label), ValueId>,
}

#[derive(Clone, Copy)]
enum Assigned {
    Never,
    Once(Label, ValueId),
    Multiple,
}

impl Flow {
    pub(crate) fn create_variable(&mut self) -> Variable {
        self.variables.assigned.push(Assigned::Never)
    }

    pub(crate) fn write_variable(&mut self, variable: Variable, value: ValueId) {
        let Some(block) = self.current_block else { return };
        if let Some(&(ValueKind::Result(effect) | ValueKind::New(effect))) = self.get_kind(value) {
            self.effects[effect].is_assigned_to_variable = true;
        }
        let Variables { assigned, at_block_end } = &mut self.variables;
        match assigned[variable] {
            Assigned::Never => return assigned[variable] = Assigned::Once(block, value),
            Assigned::Once(first_block, first) => {
                at_block_end.insert((variable, first_block), first);
                assigned[variable] = Assigned::Multiple;
            }
            Assigned::Multiple => {}
        }
        at_block_end.insert((variable, block), value);
    }

    pub(crate) fn read_variable(&mut self, variable: Variable) -> ValueId {
        let Some(block) = self.current_block else { return Self::UNKNOWN };
        match self.variables.find_last_assignment(variable, block) {
            Some(value) => self.add_opaque_alias(value),
            None => self.nodes.push(Node::Read(variable, block)),
        }
    }
}

impl Variables {
    fn find_last_assignment(&self, variable: Variable, block: Label) -> Option<ValueId> {
        match self.assigned[variable] {
            Assigned::Never => None,
            Assigned::Once(only, value) => (only == block).then_some(value),
            Assigned::Multiple => self.at_block_end.get(&(variable, block)).copied(),
        }
    }
}

/// The nodes that a node may resolve to. None of them is a read, a cast or a merge.
pub(super) type Sources = SmallVec<ValueId, 4>;

/// Traces variable reads back to their reaching assignments.
pub(super) struct Tracer {
    /// The remaining steps. Generated code with thousands of branches on one variable would take quadratic
    /// time, so values are unknown once the budget is exhausted.
    budget: usize,
    visited_nodes: IdVec<ValueId, u32>,
    visited_blocks: IdVec<Label, u32>,
    generation: u32,
}

impl Tracer {
    pub(super) fn new(flow: &Flow) -> Self {
        Self {
            budget: 200_000 + 64 * flow.size(),
            visited_nodes: vec![0; flow.nodes.len()].into(),
            visited_blocks: vec![0; flow.blocks.len()].into(),
            generation: 0,
        }
    }

    /// Returns the nodes that `start` may resolve to, in code order.
    pub(super) fn trace_sources(&mut self, flow: &Flow, start: ValueId) -> Sources {
        let mut pending = Sources::from([start]);
        self.generation += 1;
        let generation = self.generation;
        let mut sources = Sources::new();
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut self.visited_nodes[node], generation) == generation {
                continue;
            }
            match &flow.nodes[node] {
                Node::Cast(inner, _) | Node::Alias(inner) => pending.push(*inner),
                Node::Value(ValueKind::Merge(operands)) if self.consume_budget(operands.len()) => {
                    pending.extend(operands);
                }
                Node::Value(ValueKind::Merge(_)) => pending.push(Flow::UNKNOWN),
                &Node::Read(variable, block) => match flow.variables.assigned[variable] {
                    Assigned::Once(_, value) => pending.push(value),
                    _ => self.collect_reaching_values(flow, variable, block, &mut pending),
                },
                Node::Value(_) | Node::InstanceOf(..) => sources.push(node),
            }
        }
        sources.sort_unstable();
        sources
    }

    /// Subtracts `steps` from the budget, and returns whether any budget remains.
    pub(super) fn consume_budget(&mut self, steps: usize) -> bool {
        self.budget = self.budget.saturating_sub(steps);
        self.budget > 0
    }

    fn collect_reaching_values(
        &mut self,
        flow: &Flow,
        variable: Variable,
        block: Label,
        sources: &mut Sources,
    ) {
        self.generation += 1;
        let mut pending: SmallVec<Label, 16> = SmallVec::from(flow.blocks[block].predecessors.as_slice());
        while let Some(block) = pending.pop() {
            if !self.consume_budget(1) {
                return sources.push(Flow::UNKNOWN);
            }
            if std::mem::replace(&mut self.visited_blocks[block], self.generation) != self.generation {
                match flow.variables.find_last_assignment(variable, block) {
                    Some(value) => sources.push(value),
                    None => pending.extend(&flow.blocks[block].predecessors),
                }
            }
        }
    }
}
