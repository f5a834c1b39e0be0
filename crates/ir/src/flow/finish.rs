//! Converts a completed [`Flow`] into a [`Body`].

use std::mem;

use rustc_hash::FxHashMap;

use super::control::ControlFlowInfo;
use super::variables::{Sources, Tracer};
use super::{Flow, Idiom, Node};
use crate::{Action, Body, EffectId, Guard, GuardId, IdVec, Test, Value, ValueId, ValueKind};

impl Flow {
    pub(crate) fn build_body(mut self) -> Body {
        let mut tracer = Tracer::new(&self);
        let folded_tests = self.fold_iterators(&mut tracer);
        let control_flow = ControlFlowInfo::new(&self);
        let raw_effects = mem::take(&mut self.effects);
        let mut effect_count = 0;
        let effect_ids = raw_effects.iter().map(|raw| {
            (!raw.is_folded).then(|| {
                effect_count += 1;
                EffectId(effect_count - 1)
            })
        });
        let mut values = ValueResolver::new(&self, tracer, effect_ids.collect());

        let mut guards = IdVec::default();
        let mut guard_ids = IdVec::<GuardId, Option<GuardId>>::default();
        for raw in self.guards.iter() {
            let parent = raw.parent.and_then(|parent| guard_ids[parent]);
            if matches!(raw.test, Test::IsTrue(node) if folded_tests.binary_search(&node).is_ok()) {
                guard_ids.push(parent);
                continue;
            }
            let id = guards.push(Guard {
                test: values.resolve_test(raw.test),
                is_true_branch: raw.is_true_branch,
                parent,
                otherwise_throws: control_flow.throws_otherwise(raw),
                is_loop_condition: control_flow.is_loop_condition(raw),
            });
            guard_ids.push(if control_flow.is_loop_exit(raw) { parent } else { Some(id) });
        }

        let mut effects = IdVec::from(Vec::with_capacity(effect_count as usize));
        let mut iterators = Vec::new();
        for raw in raw_effects.into_iter().filter(|raw| !raw.is_folded) {
            let mut effect = raw.effect;
            effect.guard = effect.guard.and_then(|guard| guard_ids[guard]);
            effect.in_loop = control_flow.is_in_loop(raw.block);
            effect.action.for_each_value(|node| *node = values.resolve_node(*node));
            let id: EffectId = effects.push(effect);
            iterators.extend((raw.idiom == Some(Idiom::Iterated)).then_some(id));
        }
        for id in iterators {
            let action = &mut effects[id].action;
            if let Action::Call(crate::Call { receiver: Some(iterable), .. }) = *action
                && !values.interned.contains_key(&ValueKind::Result(id))
            {
                *action = Action::Iterate { iterable };
            }
        }
        let mut values = values.into_values();
        values.shrink_to_fit();
        Body { values, effects, guards, lambdas: self.lambdas }
    }
}

/// Resolves the nodes that effects and tests use to interned values.
struct ValueResolver<'a> {
    flow: &'a Flow,
    tracer: Tracer,
    effect_ids: IdVec<EffectId, Option<EffectId>>,
    values: IdVec<ValueId, Value>,
    interned: FxHashMap<ValueKind, ValueId>,
    value_by_node: IdVec<ValueId, Option<ValueId>>,
    /// An entry is `None` while the merge's operands are being resolved. If they depend on the merge, its id
    /// is reserved early.
    merges: FxHashMap<Sources, Option<ValueId>>,
}

impl<'a> ValueResolver<'a> {
    fn new(flow: &'a Flow, tracer: Tracer, effect_ids: IdVec<EffectId, Option<EffectId>>) -> Self {
        Self {
            flow,
            tracer,
            effect_ids,
            values: IdVec::default(),
            interned: FxHashMap::with_capacity_and_hasher(flow.nodes.len().min(256), Default::default()),
            value_by_node: vec![None; flow.nodes.len()].into(),
            merges: FxHashMap::default(),
        }
    }

    fn resolve_node(&mut self, node: ValueId) -> ValueId {
        if let Some(value) = self.value_by_node[node] {
            return value;
        }
        let value = syntax::ensure_stack(|| match &self.flow.nodes[node] {
            Node::Read(..) | Node::Cast(..) | Node::Alias(_) | Node::Value(ValueKind::Merge(_)) => {
                let sources = self.tracer.trace_sources(self.flow, node);
                self.resolve_merge(sources)
            }
            Node::InstanceOf(operand, _) => self.resolve_computed(&[*operand]),
            Node::Value(ValueKind::Computed(operands)) => self.resolve_computed(operands),
            Node::Value(kind) => {
                let kind = self.resolve_kind(kind);
                self.intern_value(kind)
            }
        });
        *self.value_by_node[node].get_or_insert(value)
    }

    fn resolve_kind(&mut self, kind: &ValueKind) -> ValueKind {
        match *kind {
            ValueKind::Field { object, field } => {
                ValueKind::Field { object: object.map(|object| self.resolve_node(object)), field }
            }
            ValueKind::Element(container) => ValueKind::Element(self.resolve_node(container)),
            ValueKind::Result(effect) => {
                self.effect_ids[effect].map_or(ValueKind::Unknown, ValueKind::Result)
            }
            ValueKind::New(effect) => self.effect_ids[effect].map_or(ValueKind::Unknown, ValueKind::New),
            _ => kind.clone(),
        }
    }

    fn intern_value(&mut self, kind: ValueKind) -> ValueId {
        let values = &mut self.values;
        *self
            .interned
            .entry(kind)
            .or_insert_with_key(|kind| values.push(Value { kind: kind.clone(), cast: None }))
    }

    fn resolve_merge(&mut self, sources: Sources) -> ValueId {
        match sources[..] {
            [] => return self.intern_value(ValueKind::Unknown),
            [only] if self.is_acyclic(only) => return self.resolve_node(only),
            _ => {}
        }
        if let Some(entry) = self.merges.get_mut(&sources) {
            let values = &mut self.values;
            return *entry.get_or_insert_with(|| values.push(Value { kind: ValueKind::Unknown, cast: None }));
        }
        self.merges.insert(sources.clone(), None);
        let mut operands: Vec<_> = sources.iter().map(|&source| self.resolve_node(source)).collect();
        operands.sort_unstable();
        operands.dedup();
        let value = match (self.merges[&sources], &operands[..]) {
            (Some(reserved), _) => {
                self.values[reserved].kind = ValueKind::Merge(operands.into());
                reserved
            }
            (None, &[only]) => only,
            (None, _) => self.intern_value(ValueKind::Merge(operands.into())),
        };
        self.merges.insert(sources, Some(value));
        value
    }

    fn is_acyclic(&self, node: ValueId) -> bool {
        use ValueKind::{Computed, Element, Field};
        self.value_by_node[node].is_some()
            || !matches!(self.flow.get_kind(node), None | Some(Field { .. } | Element(_) | Computed(_)))
    }

    /// Flattens nested `operands` into one `Computed` value, since compilers group a concatenation
    /// differently.
    fn resolve_computed(&mut self, operands: &[ValueId]) -> ValueId {
        let mut pending: Sources = operands.iter().rev().copied().collect();
        let mut flattened = Vec::new();
        while let Some(operand) = pending.pop() {
            let source = match self.tracer.trace_sources(self.flow, operand)[..] {
                [only] => self.flow.get_kind(only),
                _ => None,
            };
            match source {
                Some(ValueKind::Constant(_)) => {}
                Some(ValueKind::Computed(inner)) if self.tracer.consume_budget(inner.len()) => {
                    pending.extend(inner.iter().rev().copied());
                }
                _ => flattened.push(self.resolve_node(operand)),
            }
        }
        flattened.sort_unstable();
        flattened.dedup();
        self.intern_value(ValueKind::Computed(flattened.into()))
    }

    fn resolve_test(&mut self, test: Test) -> Test {
        match test {
            Test::IsNull(value) => Test::IsNull(self.resolve_node(value)),
            Test::IsTrue(value) => match self.tracer.trace_sources(self.flow, value)[..] {
                [only] if let Node::InstanceOf(operand, class) = self.flow.nodes[only] => {
                    Test::InstanceOf(self.resolve_node(operand), class)
                }
                _ => Test::IsTrue(self.resolve_node(value)),
            },
            Test::Equal(left, right) => Test::Equal(self.resolve_node(left), self.resolve_node(right)),
            Test::Less(left, right) => Test::Less(self.resolve_node(left), self.resolve_node(right)),
            Test::InstanceOf(value, class) => Test::InstanceOf(self.resolve_node(value), class),
            Test::Case(value) => Test::Case(self.resolve_node(value)),
            Test::Catch => Test::Catch,
        }
    }

    /// Returns the values, with `cast` set to the first class that each is cast to.
    fn into_values(mut self) -> IdVec<ValueId, Value> {
        for (id, node) in self.flow.nodes.iter_enumerated() {
            let &Node::Cast(_, class) = node else { continue };
            let value =
                self.value_by_node[id].or_else(|| match self.tracer.trace_sources(self.flow, id)[..] {
                    [only] => self.value_by_node[only],
                    _ => None,
                });
            if let Some(value) = value.map(|value| &mut self.values[value])
                && !matches!(value.kind, ValueKind::Null | ValueKind::Unknown | ValueKind::Constant(_))
            {
                value.cast.get_or_insert(class);
            }
        }
        self.values
    }
}
