use serde::{Deserialize, Serialize};

/// A confusion matrix: the number of rows for each pair of actual and predicted label.
#[derive(Clone, Debug, PartialEq)]
pub struct Confusion {
    counts: Vec<Vec<usize>>,
}

/// A metric whose denominator is 0 has the value 0, as in scikit-learn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl Confusion {
    /// Counts `(actual, predicted)` pairs of labels below `label_count`.
    pub fn new(label_count: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![vec![0; label_count]; label_count];
        for (actual, predicted) in pairs {
            counts[actual][predicted] += 1;
        }
        Self { counts }
    }

    /// Indexed by actual label, then by predicted label.
    pub fn counts(&self) -> &[Vec<usize>] {
        &self.counts
    }

    /// The number of rows whose actual label is `label`.
    pub fn count_actual(&self, label: usize) -> usize {
        self.counts[label].iter().sum()
    }

    /// The number of rows whose predicted label is `label`.
    pub fn count_predicted(&self, label: usize) -> usize {
        self.counts.iter().map(|row| row[label]).sum()
    }

    pub fn compute_accuracy(&self) -> f64 {
        let labels = 0..self.counts.len();
        let correct = labels.clone().map(|label| self.counts[label][label]).sum();
        divide_or_zero(correct, labels.map(|label| self.count_actual(label)).sum())
    }

    pub fn compute_label_scores(&self, label: usize) -> Scores {
        let (correct, support, predicted) =
            (self.counts[label][label], self.count_actual(label), self.count_predicted(label));
        Scores {
            precision: divide_or_zero(correct, predicted),
            recall: divide_or_zero(correct, support),
            f1: divide_or_zero(2 * correct, support + predicted),
        }
    }

    /// scikit-learn's `average="macro"`: the mean over labels that occur or are predicted.
    pub fn compute_macro_scores(&self) -> Scores {
        let scores: Vec<_> = (0..self.counts.len())
            .filter(|&label| self.count_actual(label) + self.count_predicted(label) > 0)
            .map(|label| self.compute_label_scores(label))
            .collect();
        Scores::compute_mean(&scores)
    }
}

impl Scores {
    pub fn compute_mean(scores: &[Scores]) -> Self {
        let mean = |get_metric: fn(&Scores) -> f64| {
            scores.iter().map(get_metric).fold(0.0, |sum, value| sum + value) / scores.len().max(1) as f64
        };
        Self { precision: mean(|s| s.precision), recall: mean(|s| s.recall), f1: mean(|s| s.f1) }
    }
}

fn divide_or_zero(numerator: usize, denominator: usize) -> f64 {
    numerator as f64 / denominator.max(1) as f64
}

/// Accuracy, and macro averages over the labels that are true or predicted at least once, as in
/// scikit-learn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    pub accuracy: f64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl Metrics {
    pub fn from_confusion(confusion: &Confusion) -> Self {
        let Scores { precision, recall, f1 } = confusion.compute_macro_scores();
        Self { accuracy: confusion.compute_accuracy(), precision, recall, f1 }
    }

    pub fn compute_mean(all: &[Self]) -> Self {
        let mean = |part: fn(&Self) -> f64| all.iter().map(part).sum::<f64>() / all.len() as f64;
        Self {
            accuracy: mean(|metrics| metrics.accuracy),
            precision: mean(|metrics| metrics.precision),
            recall: mean(|metrics| metrics.recall),
            f1: mean(|metrics| metrics.f1),
        }
    }
}
