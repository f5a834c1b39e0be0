use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// The index of the highest value. Ties go to the lowest index, as in NumPy.
pub fn find_most_probable(probabilities: &[f64]) -> usize {
    (0..probabilities.len())
        .fold(0, |best, index| if probabilities[index] > probabilities[best] { index } else { best })
}

/// The labels that occur in training. A class is the zero-based index of a label among these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Classes {
    /// Indexed by label: whether any training row has it.
    seen: Vec<bool>,
}

validate_on_load!(Classes);

impl Classes {
    /// Returns the classes and the class of each training row.
    pub(crate) fn from_labels(
        labels: &[usize],
        label_count: usize,
        row_count: usize,
    ) -> Result<(Self, Vec<usize>)> {
        ensure!(
            labels.len() == row_count,
            "expected {row_count} labels, one per row, found {}",
            labels.len()
        );
        let mut seen = vec![false; label_count];
        for &label in labels {
            ensure!(label < label_count, "label {label} is out of range for label_count {label_count}");
            seen[label] = true;
        }
        let classes = Self { seen };
        classes.validate()?;
        let present: Vec<_> = classes.iter_labels().collect();
        let targets = labels.iter().map(|label| present.partition_point(|other| other < label)).collect();
        Ok((classes, targets))
    }

    pub(crate) fn with_all_labels(label_count: usize) -> Self {
        Self { seen: vec![true; label_count] }
    }

    pub(crate) fn class_count(&self) -> usize {
        self.iter_labels().count()
    }

    pub(crate) fn label_count(&self) -> usize {
        self.seen.len()
    }

    pub(crate) fn find_class(&self, label: usize) -> Option<usize> {
        self.iter_labels().position(|other| other == label)
    }

    /// Expands one value per class to one per label. A label without a class gets 0.
    pub(crate) fn expand_to_labels(&self, by_class: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; self.label_count()];
        for (label, &value) in self.iter_labels().zip(by_class) {
            values[label] = value;
        }
        values
    }

    fn iter_labels(&self) -> impl Iterator<Item = usize> {
        (0..self.seen.len()).filter(|&label| self.seen[label])
    }

    fn validate(&self) -> Result<()> {
        ensure!(self.class_count() > 0, "expected at least 1 training row, found 0");
        Ok(())
    }
}
