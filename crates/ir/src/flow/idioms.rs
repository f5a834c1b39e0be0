//! JDK calls that a compiler generates for a language feature. Handwritten calls are folded into that feature
//! too, since they are indistinguishable in bytecode.

use super::variables::Tracer;
use super::{Flow, Node};
use crate::{Action, Call, EffectId, ValueId, ValueKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Idiom {
    /// Boxing or unboxing.
    Boxing,
    /// `String.valueOf`, which newer compilers call on a concatenation's operands.
    StringValueOf,
    NewBuffer,
    Append,
    BufferToString,
    Iterator,
    HasNext,
    Next,
    /// An `iterator()` call whose elements are consumed in the same body.
    Iterated,
    /// The constructor of `Object`, `Enum` or `Record`.
    RootConstructor,
}

impl Idiom {
    /// Classifies a JDK method by the binary name of its `class`, its `name` and its `arity`.
    /// `takes_primitive` is whether its first parameter is a primitive.
    pub(crate) fn classify_method(
        class: &str,
        name: &str,
        arity: usize,
        takes_primitive: bool,
    ) -> Option<Self> {
        let Some(class) = class.strip_prefix("java.lang.") else {
            return match (class, name, arity) {
                ("java.util.Iterator", "hasNext", 0) => Some(Self::HasNext),
                ("java.util.Iterator", "next", 0) => Some(Self::Next),
                _ => None,
            };
        };
        Some(match (class, name, arity) {
            ("Object" | "Enum" | "Record", "<init>", _) => Self::RootConstructor,
            ("Iterable", "iterator", 0) => Self::Iterator,
            ("String", "valueOf", 1) => Self::StringValueOf,
            ("StringBuilder" | "StringBuffer", "<init>", _) => Self::NewBuffer,
            ("StringBuilder" | "StringBuffer", "append", 1) => Self::Append,
            ("StringBuilder" | "StringBuffer", "toString", 0) => Self::BufferToString,
            ("Boolean" | "Byte" | "Character" | "Short" | "Integer" | "Long" | "Float" | "Double", ..)
                if name == "valueOf" && arity == 1 && takes_primitive
                    || name.ends_with("Value") && arity == 0 =>
            {
                Self::Boxing
            }
            _ => return None,
        })
    }
}

impl Flow {
    /// Records the call or creation `action`, unless `idiom` folds it into a plain value.
    pub(crate) fn emit_invocation(&mut self, action: Action, idiom: Option<Idiom>) -> ValueId {
        if let Action::Call(Call { receiver, arguments, .. }) = &action {
            let operand = receiver.or(arguments.first().copied()).unwrap_or(Self::UNKNOWN);
            match idiom {
                Some(Idiom::RootConstructor) => return Self::UNKNOWN,
                Some(Idiom::Boxing) => return operand,
                Some(Idiom::StringValueOf) => return self.add_computed([operand]),
                Some(Idiom::BufferToString) => {
                    if let Some(string) = self.fold_concatenation(operand) {
                        return string;
                    }
                }
                _ => {}
            }
        }
        self.record_effect(action, idiom)
    }

    /// Folds `new StringBuilder().append(a).append(b)` into `a + b`.
    fn fold_concatenation(&mut self, mut buffer: ValueId) -> Option<ValueId> {
        let (mut effect_ids, mut operands) = (Vec::new(), Vec::new());
        loop {
            let &(ValueKind::Result(effect_id) | ValueKind::New(effect_id)) = self.get_kind(buffer)? else {
                return None;
            };
            let raw = Some(&self.effects[effect_id]).filter(|raw| !raw.is_assigned_to_variable)?;
            effect_ids.push(effect_id);
            match (&raw.effect.action, raw.idiom?) {
                (Action::Call(call), Idiom::Append) => {
                    operands.extend(&call.arguments);
                    buffer = call.receiver.filter(|&receiver| receiver < buffer)?;
                }
                (Action::Create(create), Idiom::NewBuffer) => break operands.extend(&create.arguments),
                _ => return None,
            }
        }
        for effect_id in effect_ids {
            self.effects[effect_id].is_folded = true;
        }
        operands.reverse();
        Some(self.add_computed(operands))
    }

    /// Replaces the results of `next` on a local iterator with elements of the iterated value, and removes
    /// the calls of `next` and `hasNext`. Returns the result nodes of `hasNext`.
    pub(super) fn fold_iterators(&mut self, tracer: &mut Tracer) -> Vec<ValueId> {
        let mut tests = Vec::new();
        if !self.effects.iter().any(|raw| raw.idiom == Some(Idiom::Iterator)) {
            return tests;
        }
        for idiom in [Idiom::Next, Idiom::HasNext] {
            for node in self.nodes.ids() {
                let Some(&ValueKind::Result(effect_id)) = self.get_kind(node) else { continue };
                if self.effects[effect_id].idiom != Some(idiom) {
                    continue;
                }
                let Some((iterator, iterable)) = self.find_iterator_call(effect_id, tracer) else { continue };
                let kind = match idiom {
                    Idiom::Next => ValueKind::Element(iterable),
                    _ if self.effects[iterator].idiom == Some(Idiom::Iterated) => {
                        tests.push(node);
                        ValueKind::Computed([iterable].into())
                    }
                    _ => continue,
                };
                self.nodes[node] = Node::Value(kind);
                self.effects[effect_id].is_folded = true;
                self.effects[iterator].idiom = Some(Idiom::Iterated);
            }
        }
        tests
    }

    /// Returns the `iterator()` call that produced the receiver of the call `effect_id`, and the iterated
    /// value.
    fn find_iterator_call(&self, effect_id: EffectId, tracer: &mut Tracer) -> Option<(EffectId, ValueId)> {
        let receiver = |effect: EffectId| match &self.effects[effect].effect.action {
            Action::Call(call) => call.receiver,
            _ => None,
        };
        let [source] = tracer.trace_sources(self, receiver(effect_id)?)[..] else { return None };
        let &ValueKind::Result(iterator) = self.get_kind(source)? else { return None };
        matches!(self.effects[iterator].idiom?, Idiom::Iterator | Idiom::Iterated)
            .then_some((iterator, receiver(iterator)?))
    }
}
