//! The built-in detectors.

mod embedding;
mod features;
mod hybrid;
mod keywords;
mod mentions;
mod obfuscation_classifier;
mod rules;
mod structure;
mod tfidf;
mod vocabulary;
mod words;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use learn::ClassifierKind;
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

pub(crate) use self::embedding::load_classifier;
pub use self::embedding::{Embedder, Embeddings, classify_rows};
pub(crate) use self::mentions::Mention;
use crate::Detector;

/// The maximum number of reasons for one prediction.
const MAX_REASONS: usize = 5;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr, VariantArray, VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum BuiltIn {
    /// The paper's detector: an encoder's embedding, then an RBF SVM.
    DpdAttSvm,
    /// An encoder's embedding, then logistic regression.
    DpdAttLogistic,
    /// An encoder's embedding, then a multi-layer perceptron.
    DpdAttMlp,
    /// A control that only counts the words of the labels.
    Keywords,
    /// A control that only weighs the sub-words of names, comments and strings.
    Tfidf,
    /// A ridge regression on structural features, which contain no name.
    Structure,
    /// Uses names in a text that has meaningful ones, and structure in an obfuscated text.
    Hybrid,
}

impl BuiltIn {
    pub const ALL: &'static [Self] = <Self as VariantArray>::VARIANTS;

    /// Returns the classifier of a detector that needs an encoder.
    pub fn find_classifier_kind(self) -> Option<ClassifierKind> {
        ClassifierKind::ALL.into_iter().find(|&kind| Self::from_classifier_kind(kind) == self)
    }

    pub(crate) fn from_classifier_kind(kind: ClassifierKind) -> Self {
        match kind {
            ClassifierKind::Svm => Self::DpdAttSvm,
            ClassifierKind::Logistic => Self::DpdAttLogistic,
            ClassifierKind::Mlp => Self::DpdAttMlp,
        }
    }

    pub fn needs_encoder(self) -> bool {
        self.find_classifier_kind().is_some()
    }

    /// Fails if the detector needs an encoder and `embeddings` is `None`.
    pub fn create_detector(self, embeddings: Option<&Arc<Embeddings>>) -> Result<Arc<dyn Detector>> {
        let create_with_embeddings = |kind| -> Result<Arc<dyn Detector>> {
            let embeddings =
                embeddings.with_context(|| format!("{self} needs an encoder from the option `encoder`"))?;
            Ok(Arc::new(embedding::EmbeddingDetector { kind, embeddings: Arc::clone(embeddings) }))
        };
        match self {
            Self::DpdAttSvm => create_with_embeddings(ClassifierKind::Svm),
            Self::DpdAttLogistic => create_with_embeddings(ClassifierKind::Logistic),
            Self::DpdAttMlp => create_with_embeddings(ClassifierKind::Mlp),
            Self::Keywords => Ok(Arc::new(keywords::Keywords)),
            Self::Tfidf => Ok(Arc::new(tfidf::Tfidf)),
            Self::Structure => Ok(Arc::new(structure::Structure)),
            Self::Hybrid => Ok(Arc::new(hybrid::Hybrid)),
        }
    }
}

/// Returns the `MAX_REASONS` columns with the largest positive contributions.
fn select_top_columns(contributions: Vec<(u32, f64)>) -> impl Iterator<Item = u32> {
    rank_columns(contributions).take(MAX_REASONS)
}

/// Returns the columns with a positive contribution, in descending order of contribution.
fn rank_columns(mut contributions: Vec<(u32, f64)>) -> impl Iterator<Item = u32> {
    contributions.retain(|&(_, contribution)| contribution > 0.0);
    contributions.sort_by(|a, b| b.1.total_cmp(&a.1));
    contributions.into_iter().map(|(column, _)| column)
}

fn ensure_label_count(trained_count: usize, labels: &[String]) -> Result<()> {
    ensure!(
        trained_count == labels.len(),
        "the model lists {} labels, but its parameters are for {trained_count}",
        labels.len()
    );
    Ok(())
}
