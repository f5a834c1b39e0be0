//! Basic blocks and jumps, and the guards and loops that are derived from them.

use smallvec::SmallVec;

use super::Flow;
use crate::ids::ids;
use crate::{Action, Constant, GuardId, IdVec, LambdaId, Test, ValueId, ValueKind};

ids! {
    /// A jump target, which identifies the basic block that starts there.
    pub(crate) Label;
}

/// The maximum number of blocks of a `try` body whose assignments reach a `catch` block.
const MAX_PROTECTED_BLOCKS: usize = 64;

#[derive(Default)]
pub(super) struct Block {
    /// The blocks whose assignments reach this block, including exception edges and lambda entry edges.
    pub predecessors: SmallVec<Label, 2>,
    successors: SmallVec<Label, 2>,
    /// The innermost guard that is common to all forward jumps to this block.
    pub guard: Option<GuardId>,
    order_index: Option<u32>,
    lambda: Option<LambdaId>,
    throws: bool,
}

pub(super) struct RawGuard {
    pub test: Test,
    pub is_true_branch: bool,
    pub parent: Option<GuardId>,
    depth: u32,
    from: Label,
    target: Label,
    /// The target of the opposite outcome.
    otherwise: Option<Label>,
}

impl Flow {
    pub(crate) fn create_label(&mut self) -> Label {
        self.blocks.push(Block::default())
    }

    pub(crate) fn is_reachable(&self) -> bool {
        self.current_block.is_some()
    }

    pub(crate) fn has_predecessors(&self, label: Label) -> bool {
        !self.blocks[label].predecessors.is_empty()
    }

    /// Continues emission at `label`. The preceding code falls through to it.
    pub(crate) fn bind_label(&mut self, label: Label) {
        self.emit_jump(label);
        if self.has_predecessors(label) {
            self.enter_block(label);
        }
    }

    /// Like [`Flow::bind_label`], but enters the block even if it has no predecessor yet, since a backward
    /// jump may add one.
    pub(crate) fn bind_reachable_label(&mut self, label: Label) {
        self.emit_jump(label);
        if !self.has_predecessors(label) {
            self.blocks[label].guard = self.block_order.last().and_then(|&last| self.blocks[last].guard);
        }
        self.enter_block(label);
    }

    pub(super) fn enter_block(&mut self, label: Label) {
        self.blocks[label].order_index = Some(self.block_order.len() as u32);
        self.blocks[label].lambda = self.lambda;
        self.block_order.push(label);
        self.current_block = Some(label);
    }

    pub(super) fn split_block(&mut self) {
        let next = self.create_label();
        self.bind_label(next);
    }

    pub(crate) fn emit_jump(&mut self, target: Label) {
        if let Some(from) = self.current_block.take() {
            self.add_edge(from, target, self.blocks[from].guard);
        }
    }

    pub(crate) fn emit_branch(&mut self, test: Test, if_true: Label, if_false: Label) {
        let is_zero = |value| self.get_kind(value) == Some(&ValueKind::Constant(Constant::Int(0)));
        let (test, if_true, if_false) = match test {
            Test::Equal(value, Self::NULL) | Test::Equal(Self::NULL, value) => {
                (Test::IsNull(value), if_true, if_false)
            }
            Test::Equal(value, zero) | Test::Equal(zero, value) if is_zero(zero) => {
                (Test::IsTrue(value), if_false, if_true)
            }
            _ => (test, if_true, if_false),
        };
        let Some(from) = self.current_block.take() else { return };
        for (is_true_branch, target, otherwise) in [(true, if_true, if_false), (false, if_false, if_true)] {
            let guard = self.add_guard(test, is_true_branch, from, target, Some(otherwise));
            self.add_edge(from, target, Some(guard));
        }
    }

    /// Adds an unguarded edge to `other` and continues in a new block, for a branch with no test in the
    /// source.
    pub(crate) fn emit_unguarded_branch(&mut self, other: Label) {
        if let Some(from) = self.current_block {
            self.add_edge(from, other, self.blocks[from].guard);
            self.split_block();
        }
    }

    pub(crate) fn emit_switch(&mut self, value: ValueId, targets: impl IntoIterator<Item = Label>) {
        let Some(from) = self.current_block.take() else { return };
        for target in targets {
            let guard = self.add_guard(Test::Case(value), true, from, target, None);
            self.add_edge(from, target, Some(guard));
        }
    }

    pub(crate) fn emit_return(&mut self, result: Option<ValueId>) {
        if let Some(result) = result {
            self.emit_effect(Action::Return(result));
        }
        self.current_block = None;
    }

    pub(crate) fn emit_throw(&mut self, exception: ValueId) {
        self.emit_effect(Action::Throw(exception));
        if let Some(block) = self.current_block.take() {
            self.blocks[block].throws = true;
        }
    }

    /// Marks the start of a `try` body. Returns the `start` argument for [`Flow::add_handler`].
    pub(crate) fn begin_try(&mut self) -> Option<Label> {
        let entry_block = self.current_block;
        self.split_block();
        entry_block
    }

    /// Registers `handler` as a `catch` block for the code emitted since `start`.
    pub(crate) fn add_handler(&mut self, start: Option<Label>, handler: Label) {
        let Some(start) = start else { return };
        if self.blocks[handler].order_index.is_some() {
            return;
        }
        if !self.has_predecessors(handler) {
            self.blocks[handler].guard = Some(self.add_guard(Test::Catch, true, start, handler, None));
        }
        let Block { order_index, lambda, .. } = self.blocks[start];
        for &block in self.block_order[order_index.unwrap_or(0) as usize..].iter().take(MAX_PROTECTED_BLOCKS)
        {
            if self.blocks[block].lambda == lambda {
                self.blocks[handler].predecessors.push(block);
            }
        }
    }

    fn add_guard(
        &mut self,
        test: Test,
        is_true_branch: bool,
        from: Label,
        target: Label,
        otherwise: Option<Label>,
    ) -> GuardId {
        let parent = self.blocks[from].guard;
        let depth = parent.map_or(0, |parent| self.guards[parent].depth + 1);
        self.guards.push(RawGuard { test, is_true_branch, parent, depth, from, target, otherwise })
    }

    fn add_edge(&mut self, from: Label, to: Label, guard: Option<GuardId>) {
        let target = &self.blocks[to];
        if target.order_index.is_none() {
            self.blocks[to].guard = if target.predecessors.is_empty() {
                guard
            } else {
                self.find_common_guard(target.guard, guard)
            };
        }
        self.blocks[to].predecessors.push(from);
        self.blocks[from].successors.push(to);
    }

    fn find_common_guard(&self, first: Option<GuardId>, second: Option<GuardId>) -> Option<GuardId> {
        let (mut first, mut second) = (first?, second?);
        while first != second {
            let deeper =
                if self.guards[first].depth > self.guards[second].depth { &mut first } else { &mut second };
            *deeper = self.guards[*deeper].parent?;
        }
        Some(first)
    }
}

/// Properties that require the complete control-flow graph. A loop spans from its header to the last block
/// that jumps back to the header.
pub(super) struct ControlFlowInfo(IdVec<Label, BlockInfo>);

#[derive(Clone, Copy, Default)]
struct BlockInfo {
    order_index: u32,
    loop_end: Option<u32>,
    in_loop: bool,
    only_throws: bool,
}

impl ControlFlowInfo {
    pub(super) fn new(flow: &Flow) -> Self {
        let create_info = |block: &Block| BlockInfo {
            order_index: block.order_index.unwrap_or(u32::MAX),
            ..Default::default()
        };
        let mut blocks: IdVec<Label, BlockInfo> = flow.blocks.iter().map(create_info).collect();
        for &label in flow.block_order.iter().rev() {
            let Block { successors, throws, .. } = &flow.blocks[label];
            let order_index = blocks[label].order_index;
            blocks[label].only_throws =
                *throws || !successors.is_empty() && successors.iter().all(|&next| blocks[next].only_throws);
            for &next in successors {
                if blocks[next].order_index <= order_index {
                    blocks[next].loop_end.get_or_insert(order_index);
                }
            }
        }
        let mut loop_ends = vec![None; flow.lambdas.len() + 1];
        for &label in &flow.block_order {
            let end = &mut loop_ends[flow.blocks[label].lambda.map_or(0, |lambda| lambda.0 as usize + 1)];
            *end = blocks[label].loop_end.max(*end);
            blocks[label].in_loop = *end >= Some(blocks[label].order_index);
        }
        Self(blocks)
    }

    pub(super) fn is_in_loop(&self, block: Label) -> bool {
        self.0[block].in_loop
    }

    pub(super) fn throws_otherwise(&self, guard: &RawGuard) -> bool {
        guard.otherwise.is_some_and(|other| self.0[other].only_throws && !self.0[guard.target].only_throws)
    }

    pub(super) fn is_loop_condition(&self, guard: &RawGuard) -> bool {
        guard.otherwise.is_some_and(|other| self.exits_loop(guard.from, other)) || self.is_loop_exit(guard)
    }

    pub(super) fn is_loop_exit(&self, guard: &RawGuard) -> bool {
        guard.otherwise.is_some() && self.exits_loop(guard.from, guard.target)
    }

    /// Whether `header` is a loop header and `target` is outside that loop.
    fn exits_loop(&self, header: Label, target: Label) -> bool {
        let BlockInfo { order_index, loop_end, .. } = self.0[header];
        loop_end.is_some_and(|end| !(order_index..=end).contains(&self.0[target].order_index))
    }
}
