//! Experiments on detectors, their statistics, and the reproduction of the paper.
//!
//! No fitted model receives a test file, at any obfuscation level.

mod audit;
mod experiment;
mod reproduce;
mod results;

pub use audit::{audit, audit_with_encoding};
pub use experiment::Experiment;
pub use reproduce::{PaperData, reproduce};
pub use results::*;
