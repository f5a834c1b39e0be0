use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::Random;

/// The zero-based fold index of each row, as in scikit-learn's `KFold(fold_count, shuffle=True, random_state=seed)`.
pub fn assign_shuffled_folds(row_count: usize, fold_count: usize, seed: u64) -> Result<Vec<usize>> {
    ensure!((2..=row_count).contains(&fold_count), "cannot divide {row_count} rows into {fold_count} folds");
    let fold_sizes =
        (0..fold_count).map(|fold| row_count / fold_count + usize::from(fold < row_count % fold_count));
    let sorted_folds = fold_sizes.enumerate().flat_map(|(fold, size)| std::iter::repeat_n(fold, size));
    let mut fold_by_row = vec![0; row_count];
    for (row, fold) in Random::new(seed).draw_permutation(row_count).into_iter().zip(sorted_folds) {
        fold_by_row[row] = fold;
    }
    Ok(fold_by_row)
}

/// The zero-based fold index of each row. Rows of one group share a fold, no fold is empty, and each label
/// is spread over the folds as evenly as the groups allow.
pub fn assign_grouped_folds(
    labels: &[usize],
    groups: &[usize],
    fold_count: usize,
    seed: u64,
) -> Result<Vec<usize>> {
    ensure!(
        labels.len() == groups.len(),
        "labels has length {}, but groups has length {}",
        labels.len(),
        groups.len()
    );
    let mut rows_by_group = BTreeMap::<usize, Vec<usize>>::new();
    for (row, &group) in groups.iter().enumerate() {
        rows_by_group.entry(group).or_default().push(row);
    }
    let mut groups: Vec<_> = rows_by_group.into_values().collect();
    ensure!(
        (2..=groups.len()).contains(&fold_count),
        "cannot divide {} groups into {fold_count} folds",
        groups.len()
    );
    // Assign large groups first, so that small groups can correct the remaining imbalance.
    Random::new(seed).shuffle(&mut groups);
    groups.sort_by_key(|rows| Reverse(rows.len()));

    let mut label_totals = vec![0.0; labels.iter().max().map_or(0, |max_label| max_label + 1)];
    for &label in labels {
        label_totals[label] += 1.0;
    }
    let mut label_counts = vec![vec![0.0; label_totals.len()]; fold_count];
    let mut fold_sizes = vec![0; fold_count];
    let mut fold_by_row = vec![0; labels.len()];
    for rows in groups {
        // Choose the fold where the group adds least to the sum of squared label proportions.
        let compute_imbalance = |fold: usize| -> f64 {
            rows.iter()
                .map(|&row| label_counts[fold][labels[row]] / f64::powi(label_totals[labels[row]], 2))
                .sum()
        };
        let fold = (0..fold_count)
            .min_by(|&a, &b| {
                compute_imbalance(a).total_cmp(&compute_imbalance(b)).then(fold_sizes[a].cmp(&fold_sizes[b]))
            })
            .expect("fold_count is at least 2");
        fold_sizes[fold] += rows.len();
        for row in rows {
            label_counts[fold][labels[row]] += 1.0;
            fold_by_row[row] = fold;
        }
    }
    Ok(fold_by_row)
}
