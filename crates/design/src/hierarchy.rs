//! The subtype and override relations, indexed in both directions.

use ir::{Id, IdVec, MethodId, Origin, Program, TypeId};
use smallvec::SmallVec;

use crate::uses::MultiMap;

pub(crate) struct Hierarchy {
    /// All proper supertypes, sorted.
    pub ancestors: IdVec<TypeId, Box<[TypeId]>>,
    /// All proper subtypes in the input.
    pub descendants: MultiMap<TypeId, TypeId>,
    /// All methods of the input that override a method.
    pub overriders: MultiMap<MethodId, MethodId>,
    /// The topmost declarations of each method's operation.
    pub root_declarations: IdVec<MethodId, SmallVec<MethodId, 2>>,
}

impl Hierarchy {
    pub(crate) fn new(program: &Program) -> Self {
        let ancestors = compute_ancestors(program);
        let is_input = |ty: TypeId| program.types[ty].origin == Origin::Input;
        let descendants = (ancestors.iter_enumerated().filter(|&(ty, _)| is_input(ty)))
            .flat_map(|(ty, supertypes)| supertypes.iter().map(move |&ancestor| (ancestor, ty)));
        let overriders = (program.methods.iter_enumerated().filter(|(_, method)| is_input(method.owner)))
            .flat_map(|(id, method)| method.overrides.iter().map(move |&overridden| (overridden, id)));
        let roots = program.methods.iter_enumerated().map(|(id, method)| {
            let is_root = |method: &MethodId| program.methods[*method].overrides.is_empty();
            method.overrides.iter().copied().chain([id]).filter(is_root).collect()
        });
        Self {
            descendants: MultiMap::new(program.types.len(), descendants.collect()),
            overriders: MultiMap::new(program.methods.len(), overriders.collect()),
            root_declarations: roots.collect(),
            ancestors,
        }
    }

    pub(crate) fn is_subtype(&self, ty: TypeId, supertype: TypeId) -> bool {
        ty == supertype || self.ancestors[ty].binary_search(&supertype).is_ok()
    }
}

/// Computes the ancestors in post-order with an explicit stack, since a deep hierarchy could overflow the
/// call stack.
fn compute_ancestors(program: &Program) -> IdVec<TypeId, Box<[TypeId]>> {
    let parents =
        |ty: TypeId| program.types[ty].superclass.iter().chain(&program.types[ty].interfaces).copied();
    let mut ancestors: IdVec<TypeId, Box<[TypeId]>> = vec![Box::default(); program.types.len()].into();
    let mut visited = vec![false; program.types.len()];
    let mut stack: Vec<(TypeId, bool)> = program.types.ids().map(|ty| (ty, false)).collect();
    while let Some((ty, parents_done)) = stack.pop() {
        if parents_done {
            let inherited = parents(ty).flat_map(|parent| ancestors[parent].iter().copied());
            let mut supertypes: Vec<_> =
                inherited.chain(parents(ty)).filter(|&ancestor| ancestor != ty).collect();
            supertypes.sort_unstable();
            supertypes.dedup();
            ancestors[ty] = supertypes.into();
        } else if !std::mem::replace(&mut visited[ty.index()], true) {
            stack.push((ty, true));
            stack.extend(parents(ty).map(|parent| (parent, false)));
        }
    }
    ancestors
}
