//! File classifiers: the `Detector` trait, the built-in and external detectors, and model files.
//!
//! A detector receives labels only in the [`Training`] of one fold. Before that, it may only derive
//! values from single texts.

mod built_in;
mod dataset;
mod detector;
mod external;
mod migration;
mod model;
mod predictions;

pub use built_in::{BuiltIn, Embedder, Embeddings, classify_rows};
pub use dataset::{Dataset, TextId};
pub use detector::{Answer, Derived, Detector, Example, Model, Text, Training};
pub use external::{AnswerFile, CommandDetector, Task};
pub use model::{EncoderRecord, ModelFile};
pub use predictions::{LabelProbability, Prediction, Predictions};
