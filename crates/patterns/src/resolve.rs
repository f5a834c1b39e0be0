//! Resolves competing candidates into one instance per pattern and anchor.

use std::cmp::Reverse;

use design::Design;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::candidate::{Candidate, REPORT_THRESHOLD};
use crate::{Instance, Participant};

/// The maximum number of evidence items per instance.
const MAX_EVIDENCE_COUNT: usize = 8;
/// The maximum score of a candidate for which a competing instance is reported.
const SUPERSEDED_SCORE: i32 = 35;

/// Caps the score of each candidate whose competitor is reported, and removes each candidate that has a field
/// on which another pattern scores higher.
pub(crate) fn resolve_conflicts(candidates: Vec<Candidate>) -> Vec<Candidate> {
    let has_precedence = build_field_precedence(&candidates);
    let reportable = candidates
        .iter()
        .filter(|candidate| candidate.score() >= REPORT_THRESHOLD && has_precedence(candidate));
    let reported: FxHashSet<_> = reportable.map(|candidate| (candidate.pattern, candidate.anchor)).collect();
    let cap_if_superseded = |candidate: Candidate| {
        let is_superseded = candidate.competitors.iter().any(|competitor| reported.contains(competitor));
        candidate.cap_score(SUPERSEDED_SCORE, is_superseded)
    };
    let mut candidates: Vec<_> = candidates.into_iter().map(cap_if_superseded).collect();
    candidates.retain(build_field_precedence(&candidates));
    candidates
}

/// Returns a predicate for whether a candidate's pattern has the best score on all of its fields. The order
/// of `Pattern` breaks ties.
fn build_field_precedence(candidates: &[Candidate]) -> impl Fn(&Candidate) -> bool + use<> {
    let mut best = FxHashMap::default();
    for candidate in candidates {
        let rank = (Reverse(candidate.score()), candidate.pattern);
        for &field in &candidate.claimed_fields {
            let best = best.entry(field).or_insert(rank);
            *best = rank.min(*best);
        }
    }
    move |candidate| candidate.claimed_fields.iter().all(|field| best[field].1 == candidate.pattern)
}

pub(crate) fn merge_candidates(design: &Design, mut candidates: Vec<Candidate>) -> Vec<Instance> {
    candidates.sort_by_key(|candidate| (candidate.pattern, candidate.anchor, Reverse(candidate.score())));
    let groups = candidates.chunk_by(|a, b| (a.pattern, a.anchor) == (b.pattern, b.anchor));
    groups.map(|group| build_instance(design, group)).collect()
}

/// Merges the candidates in `group` that reach the report threshold, or else those with the best score.
fn build_instance(design: &Design, group: &[Candidate]) -> Instance {
    let best = &group[0];
    let merged = group.iter().take_while(|candidate| candidate.score() >= best.score().min(REPORT_THRESHOLD));
    let mut roles: Vec<_> = merged.clone().flat_map(|candidate| &candidate.roles).copied().collect();
    let has_role: FxHashSet<_> = roles.iter().map(|participant| participant.ty).collect();
    for participant in merged.clone().flat_map(|candidate| &candidate.implementation_roles).unique() {
        let ty = design.ty(participant.ty);
        let classes = ty.implementations().filter(|ty| !has_role.contains(&ty.id()));
        let members = classes.chain(ty.lambda_sites().map(|method| method.owner()));
        roles.extend(members.map(|ty| Participant { role: participant.role, ty: ty.id() }));
    }
    let anchor = best.roles[0];
    // The anchor's role first, then the abstract roles before the concrete ones.
    roles.sort_by_key(|&other| {
        (other != anchor, other.role != anchor.role, other.role.starts_with("concrete"), other)
    });
    roles.dedup();
    Instance {
        pattern: best.pattern,
        anchor: best.anchor,
        confidence: f64::from(best.score()) / 100.0,
        roles,
        evidence: merged
            .flat_map(|candidate| &candidate.evidence)
            .unique()
            .take(MAX_EVIDENCE_COUNT)
            .cloned()
            .collect(),
    }
}
