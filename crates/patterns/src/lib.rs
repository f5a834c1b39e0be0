//! Detection of the 23 Gang of Four patterns by structure and behavior.
//!
//! This crate reads only a [`Design`], so no finding can depend on a name. Each module in `rules` scores the
//! matches of one pattern; `resolve` then selects among competing candidates.

mod association;
mod candidate;
pub mod features;
mod instance;
mod pattern;
mod queries;
mod resolve;
mod rules;
mod wrapper;

use design::Design;
pub use instance::{Entity, Evidence, Instance, Participant};
pub use pattern::{Pattern, UnknownPattern};

/// Instances below this confidence are partial matches, which are hidden by default.
pub const DEFAULT_MIN_CONFIDENCE: f64 = candidate::REPORT_THRESHOLD as f64 / 100.0;

/// Finds one instance per pattern and anchor, including partial matches, sorted by pattern and anchor.
///
/// Of the patterns that claim the same field, only the best-scoring one is returned.
pub fn find_instances(design: &Design) -> Vec<Instance> {
    resolve::merge_candidates(design, resolve::resolve_conflicts(rules::apply(design)))
}

/// Finds the matches of every rule, without resolving conflicts between patterns.
pub fn find_candidates(design: &Design) -> Vec<Instance> {
    resolve::merge_candidates(design, rules::apply(design))
}
