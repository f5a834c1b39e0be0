use corpus::CsvWriter;
use learn::Metrics;
use serde::{Deserialize, Serialize};

/// The predictions of a model for a list of files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Predictions {
    pub version: u32,
    /// The detector or classifier that was trained.
    pub detector: String,
    /// In input order.
    pub predictions: Vec<Prediction>,
    /// `None` unless every input has a label.
    pub metrics: Option<Metrics>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prediction {
    pub directory: String,
    /// The file's name without `.java`.
    pub file: String,
    /// The true label, if the input has one.
    pub label: Option<String>,
    pub predicted: String,
    /// Every label, most probable first; empty if the model computes no probabilities.
    pub probabilities: Vec<LabelProbability>,
    /// The main reasons for `predicted`, in descending order of weight.
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LabelProbability {
    pub label: String,
    pub probability: f32,
}

impl Predictions {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every map key is a string") + "\n"
    }

    pub fn to_csv(&self) -> String {
        let mut csv = CsvWriter::new(["directory", "file", "label", "predicted"]);
        for Prediction { directory, file, label, predicted, .. } in &self.predictions {
            csv.write_printable_row([
                directory.as_str(),
                file,
                label.as_deref().unwrap_or_default(),
                predicted,
            ]);
        }
        csv.finish()
    }
}
