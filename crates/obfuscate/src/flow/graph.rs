//! The flow graph of a whole program.

use rustc_hash::{FxHashMap, FxHashSet};
use semantic::FileId;

use super::content::Content;
use super::layout::ValueLayout;
use super::uses::{FileFlow, ValueUses};
use super::value::{Value, ValueId, ValueKind};

pub(crate) struct FlowGraph {
    values: Vec<Value>,
    sources: AdjacencyList,
    /// The parameters that their method can return, whole or as part of a string or a container.
    returned_parameters: FxHashSet<ValueId>,
    /// Indexed by file.
    uses: Vec<ValueUses>,
}

/// The result of the method that a backward walk has entered through a call. While it is set, the
/// walk stops at that method's parameters, since the call's own arguments stand for them.
pub(super) type Callee = Option<ValueId>;

impl FlowGraph {
    /// Joins `files`, which are in the order of their ids. `extra_edges` are `(target, source)` pairs
    /// of values from `layout`.
    pub(crate) fn new(
        layout: &ValueLayout,
        files: Vec<FileFlow>,
        extra_edges: Vec<(ValueId, ValueId)>,
    ) -> Self {
        let shared_union = Value { kind: ValueKind::SharedUnion, content: Content::UNTYPED };
        let mut values = vec![shared_union; layout.shared_count as usize];
        values[ValueId::UNKNOWN.index()].kind = ValueKind::Unknown;
        values[ValueId::PROXY_INTERFACES.index()] =
            Value { kind: ValueKind::Field, content: Content::OBJECTS };
        let (mut edges, mut stores, mut uses) = (extra_edges, Vec::new(), Vec::new());
        for mut file in files {
            let offset = values.len() as u32;
            let relocate = |id: ValueId| match id.0 & ValueId::LOCAL_BIT {
                0 => id,
                _ => ValueId(offset + (id.0 ^ ValueId::LOCAL_BIT)),
            };
            let relocate_pair = |(first, second)| (relocate(first), relocate(second));
            values.extend(file.local_values);
            for (id, value) in file.shared_values {
                values[id.index()] = value;
            }
            edges.extend(file.edges.into_iter().map(relocate_pair));
            stores.extend(file.stores.into_iter().map(relocate_pair));
            file.uses.values_mut().for_each(|id| *id = relocate(*id));
            uses.push(file.uses);
        }
        let sources = AdjacencyList::new(values.len(), edges.iter().copied());
        for (id, value) in (0..).map(ValueId).zip(&values) {
            use ValueKind::{Field, Parameter, Result, Variable};
            if matches!(value.kind, Variable | Field | Parameter { .. } | Result)
                && sources.get(id).is_empty()
            {
                edges.push((id, ValueId::UNKNOWN));
            }
        }
        add_store_edges(&mut values, &mut edges, &sources, &stores);
        let sources = AdjacencyList::new(values.len(), edges.iter().copied());
        let mut graph = Self { values, sources, returned_parameters: FxHashSet::default(), uses };
        graph.returned_parameters = graph.find_returned_parameters();
        graph
    }

    pub(crate) fn kind(&self, id: ValueId) -> ValueKind {
        self.values[id.index()].kind
    }

    pub(super) fn content(&self, id: ValueId) -> Content {
        self.values[id.index()].content
    }

    pub(crate) fn sources(&self, id: ValueId) -> &[ValueId] {
        self.sources.get(id)
    }

    pub(crate) fn file_uses(&self, file: FileId) -> &ValueUses {
        &self.uses[file.index()]
    }

    pub(crate) fn uses(&self) -> impl Iterator<Item = &ValueUses> {
        self.uses.iter()
    }

    pub(super) fn is_returned(&self, parameter: ValueId) -> bool {
        self.returned_parameters.contains(&parameter)
    }

    /// The callee of a backward walk after it moves from `id` to `source`.
    pub(super) fn get_next_callee(&self, id: ValueId, source: ValueId, callee: Callee) -> Callee {
        match (self.kind(id), self.kind(source)) {
            (ValueKind::Call, ValueKind::Result) => Some(source),
            (_, ValueKind::Field | ValueKind::SharedUnion | ValueKind::Instance(_)) => None,
            // An overriding method receives the parameters of the overridden one.
            (ValueKind::Parameter { .. }, ValueKind::Parameter { .. }) => callee,
            (ValueKind::Parameter { .. }, _) => None,
            _ => callee,
        }
    }

    /// The values whose text can come from a reflected name, ignoring calling contexts.
    pub(crate) fn find_reflected_text(&self) -> FxHashSet<ValueId> {
        let ids = || (0..self.values.len() as u32).map(ValueId);
        let mut pending: Vec<_> =
            ids().filter(|&id| matches!(self.kind(id), ValueKind::ReflectedName { .. })).collect();
        let text_values = ids().filter(|&id| self.content(id).contains(Content::TEXT));
        let targets = AdjacencyList::new(
            self.values.len(),
            text_values.flat_map(|id| self.sources(id).iter().map(move |&source| (source, id))),
        );
        let mut reached = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                pending.extend(targets.get(id));
            }
        }
        reached
    }

    /// Computes the least fixed point: a walk that meets an argument resumes once the callee is known
    /// to return it.
    fn find_returned_parameters(&self) -> FxHashSet<ValueId> {
        let results = (0..self.values.len() as u32)
            .map(ValueId)
            .filter(|&id| self.kind(id) == ValueKind::Result && !self.content(id).is_empty());
        let mut pending: Vec<_> = results.map(|result| (result, result)).collect();
        let mut visited = FxHashSet::default();
        let mut suspended = FxHashMap::<ValueId, Vec<_>>::default();
        let mut returned = FxHashSet::default();
        while let Some((id, method)) = pending.pop() {
            match self.kind(id) {
                ValueKind::Parameter { result } if result == method => {
                    returned.insert(id);
                    pending.extend(suspended.remove(&id).unwrap_or_default());
                }
                ValueKind::Argument { parameter } if !returned.contains(&parameter) => {
                    suspended.entry(parameter).or_default().push((id, method));
                }
                _ => {
                    for &source in self.sources(id) {
                        if self.get_next_callee(id, source, Some(method)) == Some(method)
                            && visited.insert((source, method))
                        {
                            pending.push((source, method));
                        }
                    }
                }
            }
        }
        returned
    }
}

/// Makes each element in `stores` readable through every container that the store's target can alias.
///
/// Each such container gets a value for its stored elements, and those values flow against the
/// direction of assignment.
fn add_store_edges(
    values: &mut Vec<Value>,
    edges: &mut Vec<(ValueId, ValueId)>,
    sources: &AdjacencyList,
    stores: &[(ValueId, ValueId)],
) {
    let mut element_values = FxHashMap::default();
    let mut pending = stores.to_vec();
    while let Some((container, element)) = pending.pop() {
        let Value { kind, content } = values[container.index()];
        if !content.contains(Content::CONTAINER) {
            continue;
        }
        let elements = *element_values.entry(container).or_insert_with(|| {
            use ValueKind::{Argument, Call, Union, Variable};
            let is_local = matches!(kind, Variable | Union | Call | Argument { .. });
            let elements = ValueId(values.len() as u32);
            values.push(Value {
                kind: if is_local { Union } else { ValueKind::SharedUnion },
                content: Content::UNTYPED,
            });
            edges.push((container, elements));
            pending.extend(sources.get(container).iter().map(|&alias| (alias, elements)));
            elements
        });
        edges.push((elements, element));
    }
}

/// The second ids of a list of pairs, grouped by the first, in their original order.
struct AdjacencyList {
    starts: Vec<u32>,
    items: Vec<ValueId>,
}

impl AdjacencyList {
    fn new(value_count: usize, pairs: impl Iterator<Item = (ValueId, ValueId)> + Clone) -> Self {
        let mut starts = vec![0; value_count + 1];
        for (key, _) in pairs.clone() {
            starts[key.index() + 1] += 1;
        }
        for index in 0..value_count {
            starts[index + 1] += starts[index];
        }
        let mut next_indexes = starts.clone();
        let mut items = vec![ValueId::UNKNOWN; starts[value_count] as usize];
        for (key, item) in pairs {
            items[next_indexes[key.index()] as usize] = item;
            next_indexes[key.index()] += 1;
        }
        Self { starts, items }
    }

    fn get(&self, key: ValueId) -> &[ValueId] {
        &self.items[self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize]
    }
}
