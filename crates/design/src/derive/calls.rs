//! Traces a call of a container method, a getter, or a helper method of the same object.

use ir::{Dispatch, MethodId, Modifiers, Ty, ValueKind};

use super::tracer::{CallContext, Frame, Operands, Tracer};
use crate::facts::{Flags, Kind, Operand, Projection, Root, Trace};
use crate::jdk::{ContainerOperation, TypeCategories};

/// The maximum effect count of an inlined helper, indexed by inlining depth.
const MAX_HELPER_EFFECTS: [usize; 3] = [40, 12, 4];
/// The maximum effect count of an inlined public method. A larger one is treated as a separate operation.
const MAX_PUBLIC_HELPER_EFFECTS: usize = 6;
/// Inlining stops once helpers have added this many effects to a method.
const MAX_INLINED_EFFECTS: usize = 400;

impl<'a> Tracer<'a> {
    /// Records `call` as the effect at `effect_index`, and returns its result.
    pub(super) fn trace_call(
        &mut self,
        frame: &mut Frame<'a>,
        effect_index: u32,
        call: &ir::Call,
    ) -> Operand {
        let receiver = call.receiver.map_or_default(|receiver| self.trace_value(frame, receiver));
        let arguments = self.trace_values(frame, &call.arguments);
        let kind =
            Kind::Call { method: call.method, dispatch: call.dispatch, receiver_type: call.receiver_type };
        self.record_effect(effect_index, kind, receiver, &arguments);
        let result = call.method.and_then(|callee| match self.find_container_operation(callee, call) {
            Some(operation) => {
                self.trace_container_operation(frame, effect_index, call, operation, receiver, &arguments)
            }
            None => self.trace_callee(frame, effect_index, call.dispatch, callee, receiver, arguments),
        });
        result.unwrap_or_else(|| self.add_root(Root::Result(effect_index)))
    }

    /// Records `create` as the effect at `effect_index`, and returns the new object.
    pub(super) fn trace_creation(
        &mut self,
        frame: &mut Frame<'a>,
        effect_index: u32,
        create: &ir::Create,
    ) -> Operand {
        let arguments = self.trace_values(frame, &create.arguments);
        let kind = Kind::Create { ty: create.ty, constructor: create.constructor };
        self.record_effect(effect_index, kind, Operand::default(), &arguments);
        let object = self.add_root(Root::New(effect_index));
        for &(field, value) in &create.captures {
            let value = self.trace_value(frame, value);
            self.record_implied_effect(effect_index, Kind::Store(field), object, &[value]);
        }
        let (categories, program) = (&self.context.jdk.categories, self.context.program);
        let parameter =
            create.constructor.and_then(|constructor| program.methods[constructor].parameters.first());
        let takes_container = parameter
            .and_then(Ty::class)
            .is_some_and(|ty| categories[ty].intersects(TypeCategories::CONTAINER));
        let contents = match arguments.first() {
            Some(&first) if categories[create.ty].contains(TypeCategories::BOX) => {
                self.project_operands(&[first], Projection::Packed)
            }
            Some(&first)
                if takes_container
                    && categories[create.ty]
                        .intersects(TypeCategories::COLLECTION | TypeCategories::CURSOR) =>
            {
                self.project_operands(&[first], Projection::View)
            }
            _ => return object,
        };
        self.union_operands(&[object, contents])
    }

    fn find_container_operation(&self, callee: MethodId, call: &ir::Call) -> Option<ContainerOperation> {
        let is_array_copy = call.receiver_type.is_none()
            && self.context.program.methods[callee].jdk_name.as_deref() == Some("clone");
        self.context.jdk.operations[callee].or(is_array_copy.then_some(ContainerOperation::View))
    }

    fn trace_container_operation(
        &mut self,
        frame: &mut Frame<'a>,
        effect_index: u32,
        call: &ir::Call,
        operation: ContainerOperation,
        receiver: Operand,
        arguments: &[Operand],
    ) -> Option<Operand> {
        let container = if call.receiver.is_some() { receiver } else { *arguments.first()? };
        match operation {
            ContainerOperation::Identity => return Some(container),
            ContainerOperation::View => return Some(self.project_operands(&[container], Projection::View)),
            ContainerOperation::Pack => return Some(self.project_operands(arguments, Projection::Packed)),
            ContainerOperation::ForEach => return None,
            ContainerOperation::Get => {}
            ContainerOperation::Remove => {
                self.record_implied_effect(
                    effect_index,
                    Kind::Remove,
                    container,
                    &[arguments.first().copied().unwrap_or_default()],
                );
            }
            ContainerOperation::InsertFirst => {
                self.record_implied_effect(effect_index, Kind::Insert, container, arguments.get(..1)?);
                return None;
            }
            ContainerOperation::InsertLast | ContainerOperation::InsertIfAbsent => {
                let entry: Operands = arguments.iter().rev().copied().collect();
                let fact = self.record_implied_effect(effect_index, Kind::Insert, container, &entry);
                fact.flags.set(Flags::IF_ABSENT, operation == ContainerOperation::InsertIfAbsent);
                if operation == ContainerOperation::InsertLast {
                    return None;
                }
            }
            ContainerOperation::InsertAll => {
                let elements = self.project_operands(&[*arguments.last()?], Projection::Element);
                self.record_implied_effect(effect_index, Kind::Insert, container, &[elements]);
                return None;
            }
            ContainerOperation::ComputeIfAbsent => {
                let computed = match frame.body.values[*call.arguments.get(1)?].kind {
                    ValueKind::Lambda(lambda) => frame.lambda_results.remove(&lambda).unwrap_or_default(),
                    _ => Vec::new(),
                };
                let computed = self.trace_values(frame, &computed);
                let computed = self.union_operands(&computed);
                self.record_implied_effect(
                    effect_index,
                    Kind::Insert,
                    container,
                    &[computed, arguments[0]],
                )
                .flags |= Flags::IF_ABSENT;
            }
        }
        Some(self.project_operands(&[container], Projection::Element))
    }

    fn trace_callee(
        &mut self,
        frame: &Frame<'a>,
        effect_index: u32,
        dispatch: Dispatch,
        callee: MethodId,
        receiver: Operand,
        arguments: Operands,
    ) -> Option<Operand> {
        let context = self.context;
        let results = context.results.filter(|_| dispatch != Dispatch::Constructor)?;
        let method = &context.program.methods[callee];
        let overriders =
            if dispatch == Dispatch::Virtual { &context.hierarchy.overriders[callee] } else { &[] };
        let is_on_this = matches!(self.output.get_traces(receiver), [only] if only.is_this_or_outer());
        let is_field = |trace: &Trace| matches!(trace.root, Root::Field(_));
        let result = match (overriders, &method.body) {
            ([], _) => results[callee],
            (_, Some(_)) => results[callee].filter(|trace| is_on_this && is_field(trace)),
            (_, None) if is_on_this => None,
            // If the caller is the only implementation, it is a wrapper, and its delegate is of another
            // class.
            ([only], None) if *only == frame.method => None,
            ([only], None) if context.program.types[method.owner].origin == ir::Origin::Input => {
                results[*only].filter(is_field)
            }
            _ => None,
        };
        let abstract_getter =
            || context.getters.find_field(callee).map(|field| Trace::from_root(Root::Field(field)));
        let result = result.or_else(|| is_on_this.then(abstract_getter)?);
        if arguments.is_empty() && result.is_some_and(|trace| is_field(&trace)) {
            self.output.effects[effect_index as usize].flags |= Flags::GETTER;
        }
        let result = result.and_then(|trace| self.substitute_trace(trace, receiver, &arguments));

        let is_static_helper = dispatch == Dispatch::Static
            && (method.owner == context.program.methods[frame.method].owner
                || method.modifiers.contains(Modifiers::PRIVATE));
        let is_helper = (is_on_this || is_static_helper) && overriders.is_empty() && callee != frame.method;
        let Some(body) =
            method.body.as_ref().filter(|body| is_helper && self.can_inline(frame, method, body))
        else {
            return result;
        };
        let fact = self.output.effects[effect_index as usize];
        let flags = (fact.flags & (Flags::IN_LOOP | Flags::DEFERRED)) | Flags::INLINED;
        let depth = frame.call_context.depth + 1;
        let entry =
            CallContext { this: receiver, arguments: Some(arguments), guard: fact.guard, flags, depth };
        let returned = self.trace_body(callee, body, entry);
        // A primitive result keeps the call as its source, so that a condition identifies the method that it
        // tests.
        result.or((!matches!(method.return_type, Ty::Primitive(_))).then_some(returned))
    }

    fn can_inline(&self, frame: &Frame, helper: &ir::Method, body: &ir::Body) -> bool {
        let effect_count = body.effects.len();
        let is_plain_getter = matches!(*body.effects, [ir::Effect { action: ir::Action::Return(value), .. }]
            if matches!(body.values[value].kind, ValueKind::Field { .. }));
        !is_plain_getter
            && MAX_HELPER_EFFECTS.get(frame.call_context.depth).is_some_and(|&limit| effect_count <= limit)
            && (effect_count <= MAX_PUBLIC_HELPER_EFFECTS || !helper.modifiers.contains(Modifiers::PUBLIC))
            && self.output.effects.len() < self.output.direct_effect_count as usize + MAX_INLINED_EFFECTS
    }

    /// Translates the callee's `trace` to the caller by substituting `receiver` and `arguments`.
    fn substitute_trace(
        &mut self,
        trace: Trace,
        receiver: Operand,
        arguments: &[Operand],
    ) -> Option<Operand> {
        let mut operand = match trace.root {
            Root::Field(field) => self.read_field(receiver, field),
            Root::Parameter(index) => *arguments.get(usize::from(index))?,
            _ => receiver,
        };
        if let Some(member) = trace.member {
            operand = self.read_field(operand, member);
        }
        Some(if trace.projection == Projection::Identity {
            operand
        } else {
            self.project_operands(&[operand], trace.projection)
        })
    }
}
