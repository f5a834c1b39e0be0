//! Converts an instance to a class diagram with a bounded number of boxes and members.

use std::collections::BTreeMap;

use itertools::Itertools;
use motifs::detect::{Instance, Role, TypeKind};
use serde::Serialize;
use support::format_number;

use super::arrows::{self, Arrow};
use super::{count_visible_items, group_by_role, split_package};

const MAX_BOXES_PER_ROLE: usize = 3;
const MAX_MEMBERS_PER_BOX: usize = 4;

#[derive(Serialize)]
pub(super) struct Diagram<'a> {
    /// The anchor's box has index 0.
    pub boxes: Vec<TypeBox<'a>>,
    pub arrows: Vec<Arrow>,
}

#[derive(Serialize)]
pub(super) struct TypeBox<'a> {
    pub name: String,
    pub stereotype: Option<&'static str>,
    pub roles: Vec<&'a str>,
    pub members: Vec<&'a str>,
    /// Whether the box represents all the types of a role that have no individual box.
    pub is_group: bool,
}

impl<'a> Diagram<'a> {
    pub(super) fn from_instance(instance: &'a Instance) -> Self {
        let mut boxes = Vec::new();
        let mut box_indexes = BTreeMap::<&str, usize>::new();
        let roles = group_by_role(instance);
        for (role, participants) in &roles {
            let visible_count = count_visible_items(participants.len(), MAX_BOXES_PER_ROLE);
            for participant in sort_by_relevance(instance, participants).take(visible_count) {
                let index = *box_indexes.entry(&participant.ty).or_insert_with(|| {
                    boxes.push(TypeBox::from_role(participant));
                    boxes.len() - 1
                });
                boxes[index].roles.push(role);
            }
        }
        for (role, participants) in &roles {
            let remaining = participants
                .iter()
                .filter(|participant| !box_indexes.contains_key(participant.ty.as_str()))
                .collect_vec();
            box_indexes.extend(remaining.iter().map(|participant| (participant.ty.as_str(), boxes.len())));
            boxes.extend(match remaining[..] {
                [] => None,
                [only] => Some(TypeBox { roles: vec![role], ..TypeBox::from_role(only) }),
                _ => Some(TypeBox::new_group(role, remaining.len())),
            });
        }
        let arrows = arrows::select_arrows(&boxes, &box_indexes, &instance.relations);
        Self { boxes, arrows }
    }
}

/// Sorts `participants` with the anchor first, then the types whose members the evidence cites.
fn sort_by_relevance<'a>(instance: &Instance, participants: &[&'a Role]) -> impl Iterator<Item = &'a Role> {
    participants
        .iter()
        .copied()
        .sorted_by_key(|participant| (participant.ty != instance.anchor, participant.members.is_empty()))
}

impl<'a> TypeBox<'a> {
    fn from_role(participant: &'a Role) -> Self {
        let stereotype = match participant.kind {
            TypeKind::Class => None,
            TypeKind::AbstractClass => Some("abstract"),
            TypeKind::Interface => Some("interface"),
            TypeKind::Enum => Some("enum"),
            TypeKind::Record => Some("record"),
        };
        // A name with a space describes an initializer, which UML does not list as a member.
        let member_names =
            participant.members.iter().map(String::as_str).filter(|member| !member.contains(' '));
        let members =
            member_names.sorted_by_key(|member| member.ends_with(')')).take(MAX_MEMBERS_PER_BOX).collect();
        Self {
            name: split_package(&participant.ty).1.to_owned(),
            stereotype,
            roles: vec![],
            members,
            is_group: false,
        }
    }

    fn new_group(role: &'a str, type_count: usize) -> Self {
        let name = format!("{} more", format_number(type_count));
        Self { name, stereotype: None, roles: vec![role], members: vec![], is_group: true }
    }
}
