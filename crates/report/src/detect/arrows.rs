//! Selects the relations between participants that a class diagram shows.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use motifs::detect::{Relation, RelationKind};
use serde::Serialize;

use super::diagram::TypeBox;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Arrow {
    pub from: usize,
    pub to: usize,
    pub kind: RelationKind,
}

impl Arrow {
    fn is_inheritance(&self) -> bool {
        is_inheritance_kind(self.kind)
    }
}

fn is_inheritance_kind(kind: RelationKind) -> bool {
    matches!(kind, RelationKind::Extends | RelationKind::Implements)
}

/// Returns the arrows that are relevant to the pattern. `box_indexes` maps each participant to its index
/// in `boxes`.
pub(super) fn select_arrows(
    boxes: &[TypeBox<'_>],
    box_indexes: &BTreeMap<&str, usize>,
    relations: &[Relation],
) -> Vec<Arrow> {
    let arrows = collect_majority_arrows(boxes, box_indexes, relations);
    let has_arrow = |from: usize, to: usize, is_inheritance: bool| {
        arrows
            .iter()
            .any(|arrow| (arrow.from, arrow.to) == (from, to) && arrow.is_inheritance() == is_inheritance)
    };
    let is_relevant = |arrow: &&Arrow| {
        let (from, to) = (&boxes[arrow.from], &boxes[arrow.to]);
        let is_cited = arrow.from == 0 || !from.members.is_empty();
        let is_inherited = (0..boxes.len()).any(|parent| {
            has_arrow(arrow.from, parent, true) && has_arrow(parent, arrow.to, arrow.is_inheritance())
        });
        let is_only_connection = [arrow.from, arrow.to]
            .iter()
            .any(|end| !arrows.iter().any(|other| other != *arrow && [other.from, other.to].contains(end)));
        match arrow.kind {
            RelationKind::Holds | RelationKind::HoldsMany if arrow.from == arrow.to => is_cited,
            _ if arrow.from == arrow.to => false,
            RelationKind::Extends | RelationKind::Implements => !is_inherited,
            _ if is_only_connection => true,
            _ if from.roles == to.roles => false,
            RelationKind::Calls => {
                (is_cited || arrow.to == 0) && !is_inherited && !has_arrow(arrow.from, arrow.to, true)
            }
            _ => is_cited || !to.is_group && !is_inherited,
        }
    };
    // `arrows` is sorted by kind within each pair of boxes, so `unique_by` keeps the strongest relation.
    arrows
        .iter()
        .filter(is_relevant)
        .copied()
        .unique_by(|arrow| (arrow.from, arrow.to, arrow.is_inheritance()))
        .collect()
}

/// Returns the arrows that apply to at least half of the types in their source box. Inheritance is
/// followed through group boxes to the nearest supertypes that have an individual box.
fn collect_majority_arrows(
    boxes: &[TypeBox<'_>],
    box_indexes: &BTreeMap<&str, usize>,
    relations: &[Relation],
) -> Vec<Arrow> {
    let outgoing = relations.iter().into_group_map_by(|relation| relation.from.as_str());
    let get_relations = |ty: &str| outgoing.get(ty).into_iter().flatten().copied();
    let mut type_counts = BTreeMap::<Arrow, usize>::new();
    for (&ty, &from) in box_indexes {
        let (mut pending, mut visited, mut arrows) =
            (get_relations(ty).collect_vec(), BTreeSet::new(), BTreeSet::new());
        while let Some(relation) = pending.pop() {
            let Some(&to) = box_indexes.get(relation.to.as_str()) else { continue };
            if !(is_inheritance_kind(relation.kind) && boxes[to].is_group) {
                arrows.insert(Arrow { from, to, kind: relation.kind });
            } else if visited.insert(&relation.to) {
                pending.extend(
                    get_relations(&relation.to)
                        .filter(|super_relation| is_inheritance_kind(super_relation.kind)),
                );
            }
        }
        for arrow in arrows {
            *type_counts.entry(arrow).or_default() += 1;
        }
    }
    let box_sizes = box_indexes.values().counts();
    let max_counts =
        type_counts.iter().map(|(arrow, &type_count)| (arrow.from, type_count)).into_grouping_map().max();
    // Every box keeps its most frequent arrow, so that a heterogeneous group remains connected.
    let is_shared = |arrow: &Arrow, type_count: usize| {
        2 * type_count >= box_sizes[&arrow.from] || type_count == max_counts[&arrow.from]
    };
    type_counts
        .iter()
        .filter(|&(arrow, &type_count)| is_shared(arrow, type_count))
        .map(|(arrow, _)| *arrow)
        .collect()
}
