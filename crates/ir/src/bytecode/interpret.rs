//! Abstract interpretation of a method's instructions: one pass, in order, on a stack of values.

use classfile::code::{Instruction, Operation};
use classfile::{Constant as PoolConstant, Error};
use rustc_hash::FxHashMap;
use semantic::ConstantValue;
use smallvec::SmallVec;

use super::listing::Listing;
use super::{Lowering, MethodLocation, descriptor};
use crate::flow::{Flow, Label, Variable};
use crate::{Action, Constant, Test, ValueId, ValueKind};

/// Limits the cost of the stack copy at each jump. Compiler output stays far below it.
const MAX_STACK_SIZE: usize = 1024;

pub(super) type Values = SmallVec<ValueId, 8>;

/// How a `return` instruction is lowered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    /// It exits the body or the lambda.
    Return { has_result: bool },
    /// It continues in the caller, into which the method is inlined.
    ResumeCaller,
}

#[derive(Clone, Default)]
pub(super) struct Frame {
    /// A `long` or `double` occupies two entries.
    stack: Values,
}

impl Frame {
    pub(super) fn push(&mut self, value: ValueId, size: u8) {
        self.stack.truncate(MAX_STACK_SIZE);
        self.stack.extend(std::iter::repeat_n(value, size.into()));
    }

    pub(super) fn pop(&mut self, size: u8) -> ValueId {
        (0..size).fold(Flow::UNKNOWN, |_, _| self.stack.pop().unwrap_or(Flow::UNKNOWN))
    }

    pub(super) fn pop_arguments(&mut self, method_descriptor: &str) -> Values {
        let sizes: SmallVec<u8, 16> =
            descriptor::parse_parameters(method_descriptor).map(descriptor::count_slots).collect();
        let mut arguments: Values = sizes.iter().rev().map(|&size| self.pop(size)).collect();
        arguments.reverse();
        arguments
    }
}

/// The interpreter's state for one pass over one method.
struct Interpreter<'l, 'a> {
    listing: &'l Listing<'a>,
    class: usize,
    exit: Exit,
    frame: Frame,
    locals: FxHashMap<u16, Variable>,
    /// The label and the merged incoming frame of each jump target, by instruction index.
    targets: FxHashMap<usize, (Label, Option<Frame>)>,
    /// The operands of a three-way comparison whose result the next branch tests.
    compared: Option<(ValueId, ValueId)>,
    end: Label,
    results: Values,
}

impl<'a> Lowering<'a, '_> {
    /// Lowers the code of the method at `location`. `arguments` holds `this`, unless the method is static,
    /// and the parameters. Returns the method's result if it is inlined.
    pub(super) fn interpret_method(
        &mut self,
        location: MethodLocation,
        arguments: &[ValueId],
        exit: Exit,
    ) -> Result<ValueId, Error> {
        let classes = self.classes;
        let Some(code) = classes.read_code(location)? else { return Ok(Flow::UNKNOWN) };
        let listing = Listing::new(&code, |field| self.is_hidden_field(field))?;
        self.budget = self.budget.saturating_sub(listing.instructions.len());
        let lines = if exit == Exit::ResumeCaller { Vec::new() } else { code.collect_line_numbers() };
        let mut interpreter = Interpreter {
            listing: &listing,
            class: location.class,
            exit,
            frame: Frame::default(),
            locals: FxHashMap::default(),
            targets: FxHashMap::default(),
            compared: None,
            end: self.flow.create_label(),
            results: Values::new(),
        };
        for (slot, &argument) in self.classes.compute_parameter_slots(location).zip(arguments) {
            let variable = interpreter.get_variable(&mut self.flow, slot);
            self.flow.write_variable(variable, argument);
        }

        let (mut lines, mut catches) = (lines.iter().peekable(), listing.catches.iter().peekable());
        let mut tries = FxHashMap::default();
        for (index, (instruction, flags)) in listing.instructions.iter().zip(&listing.flags).enumerate() {
            while let Some(&(_, line)) = lines.next_if(|(offset, _)| *offset <= instruction.offset) {
                self.flow.line = line;
            }
            while let Some(catch) = catches.next_if(|catch| catch.end <= index) {
                let Some(&start) = tries.get(&catch.start) else { continue };
                let stack = Values::from([self.flow.add_value(ValueKind::Caught)]);
                let (handler, frame) = interpreter.get_jump_target(&mut self.flow, catch.target);
                frame.get_or_insert(Frame { stack });
                self.flow.add_handler(start, *handler);
            }
            if !flags.is_reachable {
                continue;
            }
            if flags.is_target {
                interpreter.enter_jump_target(&mut self.flow, index);
            }
            if flags.starts_try {
                tries.insert(index, self.flow.begin_try());
            }
            self.interpret_instruction(&mut interpreter, instruction)?;
        }
        self.flow.bind_label(interpreter.end);
        Ok(self.flow.merge_values(&interpreter.results))
    }

    fn interpret_instruction(
        &mut self,
        interpreter: &mut Interpreter<'_, 'a>,
        instruction: &Instruction<'a>,
    ) -> Result<(), Error> {
        let (flow, compared) = (&mut self.flow, interpreter.compared.take());
        match instruction.operation {
            Operation::Nop => {}
            Operation::Push(constant) => {
                let size = match constant {
                    PoolConstant::Long(_) | PoolConstant::Double(_) => 2,
                    PoolConstant::Dynamic(dynamic) => descriptor::count_slots(dynamic.descriptor),
                    _ => 1,
                };
                interpreter.frame.push(self.lower_constant(constant), size);
            }
            Operation::Load { local, size } => {
                let variable = interpreter.get_variable(flow, local);
                interpreter.frame.push(flow.read_variable(variable), size);
            }
            Operation::Store { local, size } => {
                let variable = interpreter.get_variable(flow, local);
                flow.write_variable(variable, interpreter.frame.pop(size));
            }
            Operation::Increment { local, .. } => {
                let variable = interpreter.get_variable(flow, local);
                let old_value = flow.read_variable(variable);
                let new_value = flow.add_computed([old_value]);
                flow.write_variable(variable, new_value);
            }
            Operation::ArrayLoad { size } => {
                let (_index, array) = (interpreter.frame.pop(1), interpreter.frame.pop(1));
                interpreter.frame.push(flow.add_value(ValueKind::Element(array)), size);
            }
            Operation::ArrayStore { size } => {
                let (value, _index, array) =
                    (interpreter.frame.pop(size), interpreter.frame.pop(1), interpreter.frame.pop(1));
                flow.emit_effect(Action::StoreElement { array, value });
            }
            Operation::ArrayLength => {
                let array = interpreter.frame.pop(1);
                interpreter.frame.push(flow.add_computed([array]), 1);
            }
            Operation::Pop { size } => _ = interpreter.frame.pop(size),
            Operation::Duplicate { size, below } => {
                let stack = &mut interpreter.frame.stack;
                if let Some(index) =
                    stack.len().checked_sub((size + below).into()).filter(|&index| index < MAX_STACK_SIZE)
                {
                    let copy = Values::from(&stack[index + usize::from(below)..]);
                    stack.insert_from_slice_copy(index, &copy);
                }
            }
            Operation::Swap => {
                let swapped = [interpreter.frame.pop(1), interpreter.frame.pop(1)];
                interpreter.frame.stack.extend(swapped);
            }
            Operation::Compute { pops, pushes } => {
                interpreter.interpret_arithmetic(flow, instruction.opcode, pops, pushes);
            }
            Operation::Branch { operands, target } => {
                let right = interpreter.frame.pop(1);
                let operands = match (operands, compared) {
                    (2, _) => (interpreter.frame.pop(1), right),
                    (_, Some(compared)) => compared,
                    _ => (right, flow.add_int(0)),
                };
                let (test, jumps_if) = decode_branch_test(instruction.opcode, operands);
                let (target, next) = (interpreter.prepare_jump(flow, target), flow.create_label());
                if jumps_if {
                    flow.emit_branch(test, target, next);
                } else {
                    flow.emit_branch(test, next, target);
                }
                flow.bind_label(next);
            }
            Operation::Goto(target) => {
                let target = interpreter.prepare_jump(flow, target);
                flow.emit_jump(target);
            }
            Operation::CallSubroutine(target) => {
                interpreter.frame.push(Flow::UNKNOWN, 1);
                let target = interpreter.prepare_jump(flow, target);
                interpreter.frame.pop(1);
                flow.emit_unguarded_branch(target);
            }
            Operation::ReturnFromSubroutine { .. } => flow.emit_return(None),
            Operation::Switch { ref cases, default } => {
                let value = interpreter.frame.pop(1);
                let mut offsets: Vec<_> = cases.iter().map(|&(_, target)| target).chain([default]).collect();
                offsets.sort_unstable();
                offsets.dedup();
                let targets: Vec<_> =
                    offsets.into_iter().map(|offset| interpreter.prepare_jump(flow, offset)).collect();
                flow.emit_switch(value, targets);
            }
            Operation::Return { size } => {
                let result = (size > 0).then(|| interpreter.frame.pop(size));
                match interpreter.exit {
                    Exit::Return { has_result } => flow.emit_return(result.filter(|_| has_result)),
                    Exit::ResumeCaller => {
                        interpreter.results.extend(result);
                        flow.emit_jump(interpreter.end);
                    }
                }
            }
            Operation::GetField { field, is_static } => {
                let object = (!is_static).then(|| interpreter.frame.pop(1));
                interpreter
                    .frame
                    .push(self.lower_field_read(object, field), descriptor::count_slots(field.descriptor));
            }
            Operation::PutField { field, is_static } => {
                let value = interpreter.frame.pop(descriptor::count_slots(field.descriptor));
                self.lower_field_write((!is_static).then(|| interpreter.frame.pop(1)), field, value);
            }
            Operation::Invoke { method, kind } => {
                self.lower_invoke(&mut interpreter.frame, interpreter.class, method, kind)?;
            }
            Operation::InvokeDynamic(site) => {
                let arguments = interpreter.frame.pop_arguments(site.descriptor);
                let result = self.lower_invoke_dynamic(interpreter.class, site, arguments)?;
                interpreter
                    .frame
                    .push(result, descriptor::count_slots(descriptor::parse_return_type(site.descriptor)));
            }
            Operation::New(_) => interpreter.frame.push(flow.add_placeholder(), 1),
            Operation::NewArray { class, dimensions } => {
                interpreter.frame.pop(dimensions);
                let is_descriptor = class.starts_with('[');
                let element = if is_descriptor {
                    descriptor::parse_class_name(class.trim_start_matches('['))
                } else {
                    Some(class)
                };
                let element = element.and_then(|element| self.intern_class(element));
                interpreter.frame.push(self.flow.emit_effect(Action::CreateArray { element }), 1);
            }
            Operation::Throw => flow.emit_throw(interpreter.frame.pop(1)),
            Operation::Cast(class) => {
                let (value, class) = (interpreter.frame.pop(1), self.intern_class(class));
                interpreter.frame.push(self.flow.add_cast(value, class), 1);
            }
            Operation::InstanceOf(class) => {
                let (value, class) = (interpreter.frame.pop(1), self.intern_class(class));
                interpreter.frame.push(self.flow.add_instance_of(value, class), 1);
            }
            Operation::MonitorEnter | Operation::MonitorExit => _ = interpreter.frame.pop(1),
        }
        Ok(())
    }

    fn lower_constant(&mut self, constant: PoolConstant<'a>) -> ValueId {
        let constant = match constant {
            PoolConstant::Null => return Flow::NULL,
            PoolConstant::Int(value) => Constant::Int(value),
            PoolConstant::Long(value) => ConstantValue::from_number(value as f64).into(),
            PoolConstant::Float(value) => ConstantValue::from_number(value.into()).into(),
            PoolConstant::Double(value) => ConstantValue::from_number(value).into(),
            PoolConstant::String(_) => Constant::String,
            PoolConstant::Class(class) => Constant::Class(self.intern_class(class)),
            PoolConstant::MethodType(_) | PoolConstant::MethodHandle(_) | PoolConstant::Dynamic(_) => {
                return Flow::UNKNOWN;
            }
        };
        self.flow.add_constant(constant)
    }
}

impl Interpreter<'_, '_> {
    fn get_variable(&mut self, flow: &mut Flow, slot: u16) -> Variable {
        *self.locals.entry(slot).or_insert_with(|| flow.create_variable())
    }

    fn get_jump_target(&mut self, flow: &mut Flow, index: usize) -> &mut (Label, Option<Frame>) {
        self.targets.entry(index).or_insert_with(|| (flow.create_label(), None))
    }

    /// Returns the label for a jump to `offset`, and merges the current frame into the target's.
    fn prepare_jump(&mut self, flow: &mut Flow, offset: u32) -> Label {
        match self.listing.find_index(offset) {
            Some(index) => self.merge_frame(flow, index),
            None => flow.create_label(),
        }
    }

    fn merge_frame(&mut self, flow: &mut Flow, index: usize) -> Label {
        let incoming = self.frame.clone();
        let (label, frame) = self.get_jump_target(flow, index);
        match frame {
            Some(frame) => {
                for (existing, new) in frame.stack.iter_mut().zip(incoming.stack) {
                    *existing = flow.merge_values(&[*existing, new]);
                }
            }
            None => *frame = Some(incoming),
        }
        *label
    }

    fn enter_jump_target(&mut self, flow: &mut Flow, index: usize) {
        if flow.is_reachable() {
            self.merge_frame(flow, index);
        }
        let (label, frame) = self.get_jump_target(flow, index);
        flow.bind_reachable_label(*label);
        if let Some(frame) = frame.take() {
            self.frame = frame;
        }
    }

    fn interpret_arithmetic(&mut self, flow: &mut Flow, opcode: u8, pops: u8, pushes: u8) {
        let result = match opcode {
            116..=119 => flow.add_computed([self.frame.pop(pops)]),
            // A numeric conversion, which is often implicit in source code.
            133..=147 => self.frame.pop(pops),
            _ => {
                let right_size = pops / 2;
                let (right, left) = (self.frame.pop(right_size), self.frame.pop(pops - right_size));
                self.compared = (148..=152).contains(&opcode).then_some((left, right));
                flow.add_computed([left, right])
            }
        };
        self.frame.push(result, pushes);
    }
}

/// Returns the test of the conditional jump `opcode`, and the outcome on which it jumps.
fn decode_branch_test(opcode: u8, (left, right): (ValueId, ValueId)) -> (Test, bool) {
    match opcode {
        153 | 159 | 165 => (Test::Equal(left, right), true),
        154 | 160 | 166 => (Test::Equal(left, right), false),
        155 | 161 => (Test::Less(left, right), true),
        156 | 162 => (Test::Less(left, right), false),
        157 | 163 => (Test::Less(right, left), true),
        158 | 164 => (Test::Less(right, left), false),
        _ => (Test::IsNull(left), opcode == 198),
    }
}
