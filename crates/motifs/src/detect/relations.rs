//! The edges of an instance's class diagram.

use std::collections::{BTreeMap, BTreeSet};

use design::{Design, Type, TypeId};

use super::RelationKind;

/// Returns the inheritance edges between participants, and the strongest other relation of each pair.
pub(super) fn collect_relations(
    design: &Design,
    instance: &patterns::Instance,
) -> Vec<(TypeId, TypeId, RelationKind)> {
    let participants: BTreeSet<_> = instance.roles.iter().map(|participant| participant.ty).collect();
    let is_participant = |ty: &Type| participants.contains(&ty.id());
    let mut edges = Vec::new();
    for from in participants.iter().map(|&id| design.ty(id)) {
        // Supertypes that are not participants are skipped, so an edge leads to the nearest participating
        // ancestor.
        let mut nearest_supertypes: Vec<Type> = Vec::new();
        for ancestor in from.ancestors().filter(|ancestor| *ancestor != from && is_participant(ancestor)) {
            if !nearest_supertypes.iter().any(|nearer| nearer.is_subtype_of(ancestor)) {
                nearest_supertypes.retain(|&further| !ancestor.is_subtype_of(further));
                nearest_supertypes.push(ancestor);
            }
        }
        for to in nearest_supertypes {
            let implements = to.is_interface() && !from.is_interface();
            edges.push((
                from.id(),
                to.id(),
                if implements { RelationKind::Implements } else { RelationKind::Extends },
            ));
        }

        let mut strongest = BTreeMap::new();
        for (to, kind) in list_dependencies(from).filter(|(to, _)| is_participant(to)) {
            strongest.entry(to.id()).and_modify(|known| *known = kind.min(*known)).or_insert(kind);
        }
        edges.extend(strongest.into_iter().map(|(to, kind)| (from.id(), to, kind)));
    }
    edges
}

fn list_dependencies(from: Type<'_>) -> impl Iterator<Item = (Type<'_>, RelationKind)> {
    let associations = from.fields().filter_map(|field| match field.is_multi_valued() {
        true => Some((field.element_class()?, RelationKind::HoldsMany)),
        false => Some((field.class()?, RelationKind::Holds)),
    });
    // The element type of a raw collection is inferred from the calls on its elements.
    let element_calls = from.fields().flat_map(|field| field.element_calls());
    let raw_associations =
        element_calls.filter_map(|call| Some((call.receiver_class()?, RelationKind::HoldsMany)));
    let usages = from.members().flat_map(|method| method.effects()).filter_map(|effect| {
        match effect.created_class() {
            Some(created) => Some((created, RelationKind::Creates)),
            None if effect.receiver().is_this() => None,
            None => Some((effect.receiver_class()?, RelationKind::Calls)),
        }
    });
    associations.chain(raw_associations).chain(usages.filter(move |(to, _)| *to != from))
}
