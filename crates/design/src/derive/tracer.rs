//! Traces the values of one body to their sources, and records its effects.

use ir::{Action, Body, Constant, EffectId, Id, IdVec, LambdaId, MethodId, Test, ValueId, ValueKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use crate::facts::{
    ConditionKind, Fact, Facts, Flags, GuardFact, Kind, Operand, Projection, Root, Span, Trace,
};
use crate::jdk::ContainerOperation;

/// The maximum number of sources per value, so that a long sum takes linear time.
const MAX_SOURCES: usize = 16;
/// Values nested deeper than this are unknown, which bounds the recursion.
const MAX_VALUE_DEPTH: u32 = 96;

pub(super) type Operands = SmallVec<Operand, 4>;

pub(super) struct Tracer<'a> {
    pub context: &'a Context<'a>,
    pub output: &'a mut Facts,
    value_depth: u32,
}

/// The calling context of a traced body, which is the method itself or an inlined helper.
pub(super) struct CallContext {
    pub this: Operand,
    /// `None` for the method itself, whose parameters are roots.
    pub arguments: Option<Operands>,
    pub guard: Option<u32>,
    pub flags: Flags,
    pub depth: usize,
}

/// The state for tracing one body.
pub(super) struct Frame<'a> {
    pub method: MethodId,
    pub body: &'a Body,
    pub call_context: CallContext,
    first_effect: u32,
    first_guard: u32,
    values: IdVec<ValueId, Option<Operand>>,
    /// The result of each effect that has been recorded.
    results: IdVec<EffectId, Option<Operand>>,
    /// The container operation that invokes each lambda immediately.
    lambda_invocations: FxHashMap<LambdaId, (ContainerOperation, &'a ir::Call)>,
    /// The values that each lambda returns.
    pub lambda_results: FxHashMap<LambdaId, Vec<ValueId>>,
    array_contents: FxHashMap<EffectId, Vec<ValueId>>,
    /// The containers whose elements are copied into each new array.
    array_copy_sources: FxHashMap<EffectId, Vec<ValueId>>,
}

impl<'a> Tracer<'a> {
    /// Replaces the contents of `output` with the facts of `method`.
    pub(super) fn trace_method(context: &'a Context<'a>, method: MethodId, output: &'a mut Facts) {
        output.effects.clear();
        output.guards.clear();
        output.operands.clear();
        output.traces.clear();
        output.direct_effect_count = 0;
        let Some(body) = &context.program.methods[method].body else { return };
        output.direct_effect_count = body.effects.len() as u32;
        let mut tracer = Self { context, output, value_depth: 0 };
        let this = tracer.add_root(Root::This);
        tracer.trace_body(
            method,
            body,
            CallContext { this, arguments: None, guard: None, flags: Flags::empty(), depth: 0 },
        );
    }

    /// Records the effects of `body`, and returns the union of its return values.
    pub(super) fn trace_body(
        &mut self,
        method: MethodId,
        body: &'a Body,
        call_context: CallContext,
    ) -> Operand {
        let frame = &mut self.create_frame(method, body, call_context);
        let mut returned = Operands::new();
        for (id, effect) in body.effects.iter_enumerated() {
            let result = self.trace_effect(frame, id);
            if let (Action::Return(value), None) = (&effect.action, effect.lambda) {
                returned.push(result);
                self.mark_returned(frame, *value);
            }
        }
        for (id, guard) in body.guards.iter_enumerated() {
            let (kind, operand) = self.trace_test(frame, guard.test);
            let fact = &mut self.output.guards[frame.first_guard as usize + id.index()];
            (fact.kind, fact.operand) = (kind, operand);
        }
        self.union_operands(&returned)
    }

    /// Reserves an index for each effect and guard, since a value in a loop may be produced by a later
    /// effect.
    fn create_frame(&mut self, method: MethodId, body: &'a Body, call_context: CallContext) -> Frame<'a> {
        let mut frame = Frame {
            method,
            body,
            call_context,
            first_effect: self.output.effects.len() as u32,
            first_guard: self.output.guards.len() as u32,
            values: vec![None; body.values.len()].into(),
            results: vec![None; body.effects.len()].into(),
            lambda_invocations: FxHashMap::default(),
            lambda_results: FxHashMap::default(),
            array_contents: FxHashMap::default(),
            array_copy_sources: FxHashMap::default(),
        };
        body.effects.iter().for_each(|effect| frame.index_effect(self.context, effect));
        self.output.guards.extend(body.guards.iter().map(|guard| GuardFact {
            kind: ConditionKind::Catch,
            operand: Operand::default(),
            is_true_branch: guard.is_true_branch,
            parent: frame.map_guard(guard.parent),
            otherwise_throws: guard.otherwise_throws,
            is_loop_condition: guard.is_loop_condition,
        }));
        self.output.effects.extend(body.effects.iter().map(|effect| Fact {
            kind: Kind::Placeholder,
            target: Operand::default(),
            operands: Span::default(),
            site: method,
            line: effect.line,
            guard: frame.map_guard(effect.guard),
            flags: frame.compute_flags(effect),
        }));
        frame
    }

    /// Records the effect `id` unless it is already recorded, and returns its result.
    fn trace_effect(&mut self, frame: &mut Frame<'a>, id: EffectId) -> Operand {
        if let Some(result) = frame.results[id] {
            return result;
        }
        let (effect_index, empty) = (frame.first_effect + id.0, Operand::default());
        frame.results[id] = Some(empty);
        let result = match &frame.body.effects[id].action {
            Action::Call(call) => self.trace_call(frame, effect_index, call),
            Action::Create(create) => self.trace_creation(frame, effect_index, create),
            Action::CreateArray { .. } => {
                let contents = frame.array_contents.remove(&id).unwrap_or_default();
                let contents = self.trace_values(frame, &contents);
                let packed = self.project_operands(&contents, Projection::Packed);
                let copy_sources = frame.array_copy_sources.remove(&id).unwrap_or_default();
                let copy_sources = self.trace_values(frame, &copy_sources);
                let copied = self.project_operands(&copy_sources, Projection::View);
                self.union_operands(&[packed, copied])
            }
            &Action::Store { object, field, value } => {
                let object = object.map_or(empty, |object| self.trace_value(frame, object));
                let value = self.trace_value(frame, value);
                self.record_effect(effect_index, Kind::Store(field), object, &[value]);
                if self.output.get_traces(value).iter().any(|trace| trace.projection == Projection::Packed) {
                    let (container, contents) = (
                        self.read_field(object, field),
                        self.project_operands(&[value], Projection::Element),
                    );
                    self.record_implied_effect(effect_index, Kind::Insert, container, &[contents]);
                }
                empty
            }
            &Action::StoreElement { array, value } => {
                if !matches!(frame.body.values[array].kind, ValueKind::New(_)) {
                    let (array, value) = (self.trace_value(frame, array), self.trace_value(frame, value));
                    self.record_effect(effect_index, Kind::Insert, array, &[value]);
                }
                empty
            }
            Action::Iterate { .. } => empty,
            &Action::Return(value) => {
                let value = self.trace_value(frame, value);
                if frame.call_context.depth == 0 && frame.body.effects[id].lambda.is_none() {
                    self.record_effect(effect_index, Kind::Return, empty, &[value]);
                }
                value
            }
            &Action::Throw(value) => {
                let value = self.trace_value(frame, value);
                self.record_effect(effect_index, Kind::Throw, empty, &[value]);
                empty
            }
        };
        frame.results[id] = Some(result);
        result
    }

    fn mark_returned(&mut self, frame: &Frame, value: ValueId) {
        match &frame.body.values[value].kind {
            ValueKind::Result(call) => {
                self.output.effects[(frame.first_effect + call.0) as usize].flags |= Flags::RETURNED;
            }
            ValueKind::Merge(values) => values.iter().for_each(|&value| self.mark_returned(frame, value)),
            _ => {}
        }
    }

    fn trace_test(&mut self, frame: &mut Frame<'a>, test: Test) -> (ConditionKind, Operand) {
        let (kind, values): (_, &[ValueId]) = match test {
            Test::IsNull(value) => (ConditionKind::IsNull, &[value]),
            Test::IsTrue(value) => (ConditionKind::IsTrue, &[value]),
            Test::Equal(left, right) | Test::Less(left, right) => (ConditionKind::Comparison, &[left, right]),
            Test::InstanceOf(value, _) => (ConditionKind::InstanceOf, &[value]),
            Test::Case(value) => (ConditionKind::Case, &[value]),
            Test::Catch => (ConditionKind::Catch, &[]),
        };
        let operands = self.trace_values(frame, values);
        (kind, self.union_operands(&operands))
    }

    pub(super) fn trace_values(&mut self, frame: &mut Frame<'a>, ids: &[ValueId]) -> Operands {
        ids.iter().map(|&id| self.trace_value(frame, id)).collect()
    }

    pub(super) fn trace_value(&mut self, frame: &mut Frame<'a>, id: ValueId) -> Operand {
        if let Some(cached) = frame.values[id] {
            return cached;
        }
        if self.value_depth == MAX_VALUE_DEPTH {
            return self.add_root(Root::Unknown);
        }
        let kind = &frame.body.values[id].kind;
        if let ValueKind::Merge(values) = kind {
            // In a loop, a merge can be its own operand. The recursive use gets the sources that are known so
            // far.
            frame.values[id] = Some(Operand::default());
            let traced: Operands = values.iter().filter_map(|&value| frame.values[value]).collect();
            frame.values[id] = Some(self.union_operands(&traced));
        }
        self.value_depth += 1;
        let operand = self.trace_value_kind(frame, kind);
        self.value_depth -= 1;
        frame.values[id] = Some(operand);
        operand
    }

    fn trace_value_kind(&mut self, frame: &mut Frame<'a>, kind: &ValueKind) -> Operand {
        match *kind {
            ValueKind::This => frame.call_context.this,
            ValueKind::Outer(ty) => self.add_root(Root::Outer(ty)),
            ValueKind::Parameter(index) => match &frame.call_context.arguments {
                Some(arguments) => arguments.get(usize::from(index)).copied().unwrap_or_default(),
                None => self.add_root(Root::Parameter(index)),
            },
            ValueKind::LambdaParameter(lambda, _) => match frame.lambda_invocations.get(&lambda).copied() {
                Some((ContainerOperation::ComputeIfAbsent, call)) => {
                    self.trace_value(frame, call.arguments[0])
                }
                Some((_, &ir::Call { receiver: Some(container), .. })) => {
                    self.trace_element(frame, container)
                }
                _ => self.add_root(Root::Unknown),
            },
            ValueKind::Field { object, field } => {
                let object = object.map_or_default(|object| self.trace_value(frame, object));
                self.read_field(object, field)
            }
            ValueKind::Result(effect) | ValueKind::New(effect) => {
                let result = self.trace_effect(frame, effect);
                self.output.effects[(frame.first_effect + effect.0) as usize].flags |= Flags::USED;
                result
            }
            ValueKind::Element(container) => self.trace_element(frame, container),
            ValueKind::Lambda(lambda) => self.add_root(Root::Lambda(frame.body.lambdas[lambda].interface)),
            ValueKind::Merge(ref values) => {
                let operands = self.trace_values(frame, values);
                self.union_operands(&operands)
            }
            ValueKind::Computed(ref values) => {
                let operands = self.trace_values(frame, values);
                self.project_operands(&operands, Projection::Derived)
            }
            ValueKind::Constant(Constant::Class(Some(ty))) => self.add_root(Root::Class(ty)),
            ValueKind::Constant(_) => self.add_root(Root::Constant),
            ValueKind::Null => self.add_root(Root::Null),
            ValueKind::Caught | ValueKind::Unknown => self.add_root(Root::Unknown),
        }
    }

    fn trace_element(&mut self, frame: &mut Frame<'a>, container: ValueId) -> Operand {
        let container = self.trace_value(frame, container);
        self.project_operands(&[container], Projection::Element)
    }

    /// Reads `field` of `object`. `object` is ignored for a static field.
    pub(super) fn read_field(&mut self, object: Operand, field: ir::FieldId) -> Operand {
        if self.context.program.fields[field].modifiers.contains(ir::Modifiers::STATIC) {
            self.add_root(Root::Field(field))
        } else if object.len == 0 {
            let unknown = self.add_root(Root::Unknown);
            self.read_field(unknown, field)
        } else {
            self.map_traces(&[object], |trace| trace.with_field(field))
        }
    }

    pub(super) fn add_root(&mut self, root: Root) -> Operand {
        self.output.traces.push(Trace::from_root(root));
        Operand { start: self.output.traces.len() as u32 - 1, len: 1 }
    }

    pub(super) fn union_operands(&mut self, operands: &[Operand]) -> Operand {
        match operands {
            [only] => *only,
            _ => self.map_traces(operands, |trace| trace),
        }
    }

    pub(super) fn project_operands(&mut self, operands: &[Operand], projection: Projection) -> Operand {
        self.map_traces(operands, |trace| trace.with_projection(projection))
    }

    fn map_traces(&mut self, operands: &[Operand], transform: impl Fn(Trace) -> Trace) -> Operand {
        let traces = &mut self.output.traces;
        let start = traces.len();
        for index in operands.iter().flat_map(|operand| operand.range()) {
            let trace = transform(traces[index]);
            if traces.len() - start < MAX_SOURCES && !traces[start..].contains(&trace) {
                traces.push(trace);
            }
        }
        Operand { start: start as u32, len: (traces.len() - start) as u32 }
    }

    /// Sets the reserved effect at `effect_index`.
    pub(super) fn record_effect(
        &mut self,
        effect_index: u32,
        kind: Kind,
        target: Operand,
        operands: &[Operand],
    ) -> &mut Fact {
        let span = Span { start: self.output.operands.len() as u32, len: operands.len() as u32 };
        self.output.operands.extend(operands);
        let fact = &mut self.output.effects[effect_index as usize];
        (fact.kind, fact.target, fact.operands) = (kind, target, span);
        fact
    }

    /// Appends an effect with the same site, line, guard and flags as the effect at `effect_index`.
    pub(super) fn record_implied_effect(
        &mut self,
        effect_index: u32,
        kind: Kind,
        target: Operand,
        operands: &[Operand],
    ) -> &mut Fact {
        self.output.effects.push(self.output.effects[effect_index as usize]);
        self.record_effect(self.output.effects.len() as u32 - 1, kind, target, operands)
    }
}

/// Returns the arguments of the `Collectors` call that produced `argument`, or else `argument` itself.
fn unwrap_collector<'a>(context: &Context, body: &'a Body, argument: &'a ValueId) -> &'a [ValueId] {
    if let ValueKind::Result(effect) = body.values[*argument].kind
        && let Action::Call(call) = &body.effects[effect].action
        && let Some(owner) = call.method.map(|method| context.program.methods[method].owner)
        && context.program.types[owner].jdk_name.as_deref() == Some("java.util.stream.Collectors")
    {
        return &call.arguments;
    }
    std::slice::from_ref(argument)
}

impl<'a> Frame<'a> {
    /// Indexes the array contents, lambda results and lambda invocations that `effect` contributes.
    fn index_effect(&mut self, context: &Context, effect: &'a ir::Effect) {
        let body = self.body;
        match effect.action {
            Action::Call(ref call) if call.receiver.is_some() => {
                let name = call.method.and_then(|method| context.program.methods[method].jdk_name.as_deref());
                if let (Some("copyInto" | "toArray"), &[array]) = (name, &*call.arguments)
                    && let ValueKind::New(array) = body.values[array].kind
                {
                    self.array_copy_sources.entry(array).or_default().extend(call.receiver);
                }
                let Some(operation) = call.method.and_then(|method| context.jdk.operations[method]) else {
                    return;
                };
                if matches!(
                    operation,
                    ContainerOperation::ForEach
                        | ContainerOperation::View
                        | ContainerOperation::ComputeIfAbsent
                ) {
                    let arguments =
                        call.arguments.iter().flat_map(|argument| unwrap_collector(context, body, argument));
                    for &argument in arguments {
                        if let ValueKind::Lambda(lambda) = body.values[argument].kind {
                            self.lambda_invocations.insert(lambda, (operation, call));
                        }
                    }
                }
            }
            Action::StoreElement { array, value } => {
                if let ValueKind::New(array) = self.body.values[array].kind {
                    self.array_contents.entry(array).or_default().push(value);
                }
            }
            Action::Return(value) => {
                if let Some(lambda) = effect.lambda {
                    self.lambda_results.entry(lambda).or_default().push(value);
                }
            }
            _ => {}
        }
    }

    fn map_guard(&self, guard: Option<ir::GuardId>) -> Option<u32> {
        guard.map(|guard| self.first_guard + guard.0).or(self.call_context.guard)
    }

    fn compute_flags(&self, effect: &ir::Effect) -> Flags {
        let mut flags = self.call_context.flags;
        if effect.in_loop {
            flags |= Flags::IN_LOOP;
        }
        for lambda in std::iter::successors(effect.lambda, |&lambda| self.body.lambdas[lambda].parent) {
            flags |= match self.lambda_invocations.get(&lambda) {
                Some((ContainerOperation::ComputeIfAbsent, _)) => Flags::empty(),
                Some(_) => Flags::IN_LOOP,
                None => Flags::DEFERRED,
            };
        }
        flags
    }
}
