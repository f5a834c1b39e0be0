use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use support::Monitor;

use crate::classes::Classes;
use crate::network::{Layer, Network};
use crate::svm::Svm;
use crate::{Matrix, find_most_probable, logistic, mlp};

/// One of scikit-learn's classifiers, with its default settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClassifierKind {
    /// `SVC()`
    Svm,
    /// `LogisticRegression()`
    Logistic,
    /// `MLPClassifier(max_iter=1000, random_state=seed)`
    Mlp,
}

impl ClassifierKind {
    pub const ALL: [Self; 3] = [Self::Svm, Self::Logistic, Self::Mlp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Svm => "svm",
            Self::Logistic => "logistic",
            Self::Mlp => "mlp",
        }
    }
}

/// A trained classifier of dense vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Classifier {
    classes: Classes,
    model: Model,
}

validate_on_load!(Classifier);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Model {
    Svm(Svm),
    Network(Network),
}

impl Classifier {
    /// To break ties as scikit-learn does, assign the label indexes in the order of the sorted label names.
    pub fn fit(
        kind: ClassifierKind,
        rows: &Matrix,
        labels: &[usize],
        label_count: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let (classes, targets) = Classes::from_labels(labels, label_count, rows.row_count())?;
        let class_count = classes.class_count();
        let model = match kind {
            ClassifierKind::Svm => Model::Svm(Svm::fit(rows, &targets, class_count, monitor)?),
            ClassifierKind::Logistic => Model::Network(Network {
                layers: vec![logistic::fit_layer(rows, &targets, class_count, 1.0, monitor)?],
            }),
            ClassifierKind::Mlp => {
                Model::Network(mlp::fit_network(rows, &targets, class_count, seed, monitor)?)
            }
        };
        let classifier = Self { classes, model };
        classifier.validate().context("numeric overflow in training: scale down the input vectors")?;
        Ok(classifier)
    }

    /// A logistic regression from scikit-learn's `coef_` (one row per label) and `intercept_`.
    pub fn from_coefficients(coefficients: &Matrix, intercepts: Vec<f64>) -> Result<Self> {
        let columns = (0..coefficients.column_count())
            .flat_map(|column| coefficients.rows().map(move |row| row[column]));
        Self::from_layers([(Matrix::new(coefficients.row_count(), columns.collect())?, intercepts)])
    }

    /// An MLP from scikit-learn's `coefs_` (one row per input) and `intercepts_`, layer by layer.
    pub fn from_layers(layers: impl IntoIterator<Item = (Matrix, Vec<f64>)>) -> Result<Self> {
        let layers: Vec<_> = layers.into_iter().map(|(weights, biases)| Layer { weights, biases }).collect();
        let classes = Classes::with_all_labels(layers.last().map_or(0, |layer| layer.biases.len()));
        let classifier = Self { classes, model: Model::Network(Network { layers }) };
        classifier.validate()?;
        Ok(classifier)
    }

    /// The required length of an input vector.
    pub fn get_input_dimension(&self) -> usize {
        match &self.model {
            Model::Svm(svm) => svm.get_input_dimension(),
            Model::Network(network) => network.get_input_dimension(),
        }
    }

    pub fn label_count(&self) -> usize {
        self.classes.label_count()
    }

    /// The predicted label of each row.
    pub fn predict_labels(&self, rows: &Matrix) -> Result<Vec<usize>> {
        Ok(self.compute_scores(rows)?.iter().map(|scores| find_most_probable(scores)).collect())
    }

    /// Each row's probability of each label. `None` for an SVM, which yields only vote counts.
    pub fn predict_probabilities(&self, rows: &Matrix) -> Result<Option<Vec<Vec<f64>>>> {
        matches!(self.model, Model::Network(_)).then(|| self.compute_scores(rows)).transpose()
    }

    fn compute_scores(&self, rows: &Matrix) -> Result<Vec<Vec<f64>>> {
        ensure!(
            rows.column_count() == self.get_input_dimension(),
            "expected input vectors of dimension {}, found {}",
            self.get_input_dimension(),
            rows.column_count()
        );
        let scores = match &self.model {
            Model::Svm(svm) => svm.count_votes(rows, self.classes.class_count()),
            Model::Network(network) => network.predict_probabilities(rows),
        };
        scores.validate().context(
            "numeric overflow in prediction: the input vectors or the model's weights are too large",
        )?;
        Ok(scores.rows().map(|row| self.classes.expand_to_labels(row)).collect())
    }

    fn validate(&self) -> Result<()> {
        match &self.model {
            Model::Svm(svm) => svm.validate(self.classes.class_count()),
            Model::Network(network) => network.validate(self.classes.class_count()),
        }
    }
}
