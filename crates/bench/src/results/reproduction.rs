use learn::Metrics;
use serde::{Deserialize, Serialize};

use super::ConfusionMatrix;

/// The paper's tables, with the published and the measured metrics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reproduction {
    pub version: u32,
    /// The labels of the rows and columns of every confusion matrix.
    pub labels: Vec<String>,
    pub tables: Vec<ReproducedTable>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReproducedTable {
    pub title: String,
    /// The number of decimal places in the published metrics.
    pub decimals: usize,
    pub rows: Vec<ReproducedRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReproducedRow {
    /// `SVM`, `Logistic regression` or `MLP`.
    pub classifier: String,
    /// A description of the tested files, such as `34 files, as published`.
    pub files: String,
    pub published: Option<Metrics>,
    pub measured: Option<Metrics>,
    /// The source of the vectors and the model or, if `measured` is `None`, the missing input.
    pub source: String,
    pub confusion: Option<ConfusionMatrix>,
}

impl Reproduction {
    pub fn to_json(&self) -> String {
        super::to_json(self)
    }
}
