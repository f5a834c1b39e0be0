//! A method's instructions, without the compiler-generated sequences that have no source equivalent.

use classfile::code::{Code, Handler, Instruction, Operation};
use classfile::{Constant, Error, MemberRef};

const IFNE_OPCODE: u8 = 154;

pub(super) struct Listing<'a> {
    pub instructions: Vec<Instruction<'a>>,
    /// The `catch` blocks that exist in the source.
    pub catches: Vec<Catch>,
    pub flags: Vec<InstructionFlags>,
}

/// An exception handler. The fields are indexes into [`Listing::instructions`].
#[derive(Clone, Copy)]
pub(super) struct Catch {
    pub start: usize,
    /// The end of the protected range, or the start of the handler if that is earlier.
    pub end: usize,
    pub target: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct InstructionFlags {
    pub is_reachable: bool,
    pub is_target: bool,
    pub starts_try: bool,
}

impl<'a> Listing<'a> {
    pub(super) fn new(
        code: &Code<'a>,
        mut is_hidden: impl FnMut(MemberRef<'a>) -> bool,
    ) -> Result<Self, Error> {
        let mut instructions = code.decode_instructions()?;
        for index in 0..instructions.len() {
            simplify_sequence(&mut instructions[index..], &mut is_hidden);
        }
        remove_switch_restarts(&mut instructions);
        let flags = vec![InstructionFlags::default(); instructions.len()];
        let mut listing = Self { instructions, catches: Vec::new(), flags };
        listing.catches =
            code.handlers.iter().filter_map(|handler| listing.convert_handler(handler)).collect();
        listing.catches.sort_by_key(|catch| catch.start);
        listing.mark_reachable_instructions();
        listing.catches.sort_by_key(|catch| catch.end);
        Ok(listing)
    }

    /// Returns the index of the instruction at the byte `offset`.
    pub(super) fn find_index(&self, offset: u32) -> Option<usize> {
        self.instructions.binary_search_by_key(&offset, |instruction| instruction.offset).ok()
    }

    /// Returns `None` for a generated handler: the exceptional copy of a `finally` block, `monitorexit` or
    /// `close`.
    fn convert_handler(&self, handler: &Handler) -> Option<Catch> {
        const CLOSE_HANDLER_LENGTH: usize = 12;
        let (start, target) = (self.find_index(handler.start)?, self.find_index(handler.target)?);
        let closes_resource = handler.catches? == "java/lang/Throwable"
            && self.instructions[target..].iter().take(CLOSE_HANDLER_LENGTH).any(|instruction| {
                is_call_to(&instruction.operation, "java/lang/Throwable", "addSuppressed")
            });
        let end = self.find_index(handler.end).unwrap_or(target).min(target);
        (start < end && !closes_resource).then_some(Catch { start, end, target })
    }

    fn mark_reachable_instructions(&mut self) {
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            let Some(flags) = self.flags.get_mut(index).filter(|flags| !flags.is_reachable) else { continue };
            flags.is_reachable = true;
            let first_target = pending.len();
            let later_catches = &self.catches[self.catches.partition_point(|catch| catch.start < index)..];
            pending.extend(
                later_catches.iter().take_while(|catch| catch.start == index).map(|catch| catch.target),
            );
            flags.starts_try = pending.len() > first_target;
            let falls_through = match &self.instructions[index].operation {
                Operation::Branch { target, .. } | Operation::CallSubroutine(target) => {
                    pending.extend(self.find_index(*target));
                    true
                }
                Operation::Goto(target) => {
                    pending.extend(self.find_index(*target));
                    false
                }
                Operation::Switch { cases, default } => {
                    let targets = cases.iter().map(|(_, target)| target).chain([default]);
                    pending.extend(targets.filter_map(|&target| self.find_index(target)));
                    false
                }
                Operation::Return { .. } | Operation::Throw | Operation::ReturnFromSubroutine { .. } => false,
                _ => true,
            };
            for &target in &pending[first_target..] {
                self.flags[target].is_target = true;
            }
            pending.extend(falls_through.then_some(index + 1));
        }
    }
}

/// Rewrites the compiler-generated sequence, if any, at the start of `code`.
fn simplify_sequence<'a>(code: &mut [Instruction<'a>], is_hidden: &mut impl FnMut(MemberRef<'a>) -> bool) {
    use Operation::*;
    let operation_at = |index: usize| code.get(index).map_or(&Nop, |instruction| &instruction.operation);
    let jumps_if_set = || code[1].opcode == IFNE_OPCODE;
    let is_ordinal = |method: &MemberRef| method.name == "ordinal" && method.descriptor == "()I";
    let replacement: Vec<_> = match (operation_at(0), operation_at(1), operation_at(2)) {
        // An assertion. It is skipped, since assertions are disabled by default.
        (&GetField { field, is_static: true }, &Branch { target, .. }, _)
            if jumps_if_set() && is_hidden(field) =>
        {
            vec![Nop, Goto(target)]
        }
        (call @ Invoke { .. }, &Branch { target, .. }, _)
            if jumps_if_set() && is_call_to(call, "java/lang/Class", "desiredAssertionStatus") =>
        {
            vec![Pop { size: 1 }, Goto(target)]
        }
        // The null check of `x::method` and `x.new Inner()`.
        (Duplicate { size: 1, below: 0 }, call, Pop { size: 1 })
            if is_call_to(call, "java/util/Objects", "requireNonNull")
                || is_call_to(call, "java/lang/Object", "getClass") =>
        {
            vec![Nop, Nop, Nop]
        }
        // A switch on an enum, with and without a table of ordinals.
        (Invoke { method, .. }, ArrayLoad { .. }, Switch { .. }) if is_ordinal(method) => {
            vec![Swap, Pop { size: 1 }]
        }
        (Invoke { method, .. }, Switch { .. }, _) if is_ordinal(method) => vec![Nop],
        // A switch on a string first computes the case index from the hash code, then switches on that index.
        (Push(Constant::Int(-1)), store_case_index @ Store { .. }, load_string @ Load { .. })
            if is_call_to(operation_at(3), "java/lang/String", "hashCode")
                && let &Switch { default, .. } = operation_at(4) =>
        {
            vec![load_string.clone(), store_case_index.clone(), Nop, Nop, Goto(default)]
        }
        _ => return,
    };
    for (instruction, operation) in code.iter_mut().zip(replacement) {
        instruction.operation = operation;
    }
}

/// Removes the backward jump by which a pattern switch restarts at the next case after a failed `when` guard,
/// so that it is not lowered as a loop.
fn remove_switch_restarts(code: &mut [Instruction]) {
    use Operation::*;
    let find_header =
        |window: &[Instruction; 4]| match window.each_ref().map(|instruction| &instruction.operation) {
            [Load { .. }, &Load { local, .. }, InvokeDynamic(_), Switch { .. }] => {
                Some((window[0].offset, local))
            }
            _ => None,
        };
    let headers: Vec<_> = code.array_windows().filter_map(find_header).collect();
    for index in 1..if headers.is_empty() { 0 } else { code.len() } {
        if let (&Store { local, .. }, &Goto(target)) = (&code[index - 1].operation, &code[index].operation)
            && headers.binary_search(&(target, local)).is_ok()
        {
            code[index].operation = Return { size: 0 };
        }
    }
}

pub(super) fn is_call_to(operation: &Operation, owner: &str, name: &str) -> bool {
    matches!(operation, Operation::Invoke { method, .. } if method.name == name && method.owner == owner)
}
