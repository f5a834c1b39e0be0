//! Reverse indexes from methods, types and fields to the effects that use them.

use std::marker::PhantomData;
use std::ops::Index;

use ir::{FieldId, Id, IdVec, MethodId, Program, TypeId};

use crate::facts::{Facts, Flags, Kind, Projection};

/// A method and the index of one of its effects.
pub(crate) type EffectRef = (MethodId, u32);

pub(crate) struct Uses {
    /// The call sites of each method or constructor, excluding inlined copies.
    pub callers: MultiMap<MethodId, EffectRef>,
    pub creations: MultiMap<TypeId, EffectRef>,
    /// The enclosing method of each lambda, by the interface that the lambda implements.
    pub lambdas: MultiMap<TypeId, MethodId>,
    /// Calls on a field's object or on its elements.
    pub field_calls: MultiMap<FieldId, EffectRef>,
    /// Stores, insertions and removals.
    pub mutations: MultiMap<FieldId, EffectRef>,
    /// Returns of a field's object, of a view of it or of an element.
    pub returns: MultiMap<FieldId, EffectRef>,
}

impl Uses {
    pub(crate) fn new(program: &Program, facts: &IdVec<MethodId, Facts>) -> Self {
        let (mut callers, mut creations) = (Vec::new(), Vec::new());
        let (mut field_calls, mut mutations, mut returns) = (Vec::new(), Vec::new(), Vec::new());
        for (method, facts) in facts.iter_enumerated() {
            for (index, fact) in (0..).zip(&facts.effects) {
                let effect_ref = (method, index);
                let is_direct = !fact.flags.contains(Flags::INLINED);
                let record = |list: &mut Vec<(FieldId, EffectRef)>, operand| {
                    let traces = facts
                        .get_traces(operand)
                        .iter()
                        .filter(|trace| trace.projection != Projection::Derived);
                    for field in traces.filter_map(|trace| trace.field()) {
                        if list.last() != Some(&(field, effect_ref)) {
                            list.push((field, effect_ref));
                        }
                    }
                };
                match fact.kind {
                    Kind::Call { method: callee, .. } => {
                        callers.extend(callee.filter(|_| is_direct).map(|callee| (callee, effect_ref)));
                        record(&mut field_calls, fact.target);
                    }
                    Kind::Create { ty, constructor } if is_direct => {
                        creations.push((ty, effect_ref));
                        callers.extend(constructor.map(|constructor| (constructor, effect_ref)));
                    }
                    Kind::Store(field) => mutations.push((field, effect_ref)),
                    Kind::Insert | Kind::Remove => record(&mut mutations, fact.target),
                    Kind::Return => record(&mut returns, facts.operands[fact.operands.start as usize]),
                    _ => {}
                }
            }
        }
        let lambdas = program.methods.iter_enumerated().flat_map(|(id, method)| {
            let lambdas = method.body.iter().flat_map(|body| body.lambdas.iter());
            lambdas.filter_map(move |lambda| Some((lambda.interface?, id)))
        });
        Self {
            callers: MultiMap::new(program.methods.len(), callers),
            creations: MultiMap::new(program.types.len(), creations),
            lambdas: MultiMap::new(program.types.len(), lambdas.collect()),
            field_calls: MultiMap::new(program.fields.len(), field_calls),
            mutations: MultiMap::new(program.fields.len(), mutations),
            returns: MultiMap::new(program.fields.len(), returns),
        }
    }
}

/// A list of items for each id, in one allocation.
pub(crate) struct MultiMap<K, V> {
    ends: Vec<u32>,
    items: Vec<V>,
    key: PhantomData<fn(K)>,
}

impl<K: Id, V: Copy> MultiMap<K, V> {
    /// Groups `pairs` by key with a stable counting sort. Each key's index is less than `key_count`.
    pub(crate) fn new(key_count: usize, pairs: Vec<(K, V)>) -> Self {
        let mut ends = vec![0; key_count + 2];
        pairs.iter().for_each(|(key, _)| ends[key.index() + 2] += 1);
        (1..ends.len()).for_each(|key| ends[key] += ends[key - 1]);
        let mut items: Vec<V> = pairs.iter().map(|&(_, item)| item).collect();
        for (key, item) in pairs {
            let next = &mut ends[key.index() + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        Self { ends, items, key: PhantomData }
    }
}

impl<K: Id, V> Index<K> for MultiMap<K, V> {
    type Output = [V];

    fn index(&self, key: K) -> &[V] {
        &self.items[self.ends[key.index()] as usize..self.ends[key.index() + 1] as usize]
    }
}
