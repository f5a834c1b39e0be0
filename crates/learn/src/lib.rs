//! Classifiers, folds and metrics. The only inputs are matrices and labels.
//!
//! A label is an index below a `label_count` that the caller chooses. A label that no training row
//! has is never predicted and gets probability 0.
//!
//! | Input | Model |
//! |---|---|
//! | [`Matrix`] | [`Classifier`]: scikit-learn's `SVC()`, `LogisticRegression()` or `MLPClassifier(max_iter=1000)` |
//! | [`SparseMatrix`] | [`LinearClassifier`], [`Forest`] |
//!
//! Deserialization validates every model, so corrupt data causes an error and never a panic.
//! The same input and seed give the same model, whatever the number of threads.

/// Implements serde's traits for a type that derives them with `remote = "Self"`, so that its
/// `validate` method runs on every deserialized value.
macro_rules! validate_on_load {
    ($model:ty) => {
        impl serde::Serialize for $model {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $model {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let model = Self::deserialize(deserializer)?;
                model.validate().map_err(serde::de::Error::custom)?;
                Ok(model)
            }
        }
    };
}

mod classes;
mod classifier;
mod folds;
mod forest;
mod lbfgs;
mod linear;
mod logistic;
mod matrix;
mod metrics;
mod mlp;
mod network;
mod random;
mod ridge;
mod sparse;
mod svm;

pub use classes::find_most_probable;
pub use classifier::{Classifier, ClassifierKind};
pub use folds::{assign_grouped_folds, assign_shuffled_folds};
pub use forest::{Forest, ForestOptions};
pub use linear::LinearClassifier;
pub use matrix::Matrix;
pub use metrics::{Confusion, Metrics, Scores};
pub use random::Random;
pub use sparse::{SparseMatrix, SparseRow};
