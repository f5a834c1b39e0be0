use motifs_learn::{Confusion, Random, Scores, assign_grouped_folds, assign_shuffled_folds};

#[test]
fn matches_numpy_random_sequence() {
    assert_eq!(Random::new(42).draw_permutation(10), [8, 1, 5, 0, 7, 2, 9, 4, 3, 6]);
    assert_eq!(Random::new(42).draw_uniform(), 0.3745401188473625);
    assert_eq!(assign_shuffled_folds(10, 3, 42).unwrap(), [0, 0, 1, 2, 2, 0, 2, 1, 0, 1]);
}

#[test]
fn keeps_groups_together_and_stratifies_labels() {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let groups: Vec<_> = (0..600).map(|_| random.draw_index(400)).collect();
        let labels: Vec<_> = groups.iter().map(|group| group % 7).collect();
        let folds = assign_grouped_folds(&labels, &groups, 5, seed).unwrap();
        let mut counts = [[0; 5]; 7];
        for (row, &fold) in folds.iter().enumerate() {
            counts[labels[row]][fold] += 1;
            assert_eq!(fold, folds[groups.iter().position(|&group| group == groups[row]).unwrap()]);
        }
        assert!(
            counts.iter().all(|by_fold| by_fold.iter().max().unwrap() - by_fold.iter().min().unwrap() <= 1)
        );
        assert_ne!(folds, assign_grouped_folds(&labels, &groups, 5, seed + 1).unwrap());
    }
}

#[test]
fn creates_no_empty_fold() {
    let mut folds = assign_grouped_folds(&[0, 1, 2], &[7, 8, 9], 3, 0).unwrap();
    folds.sort_unstable();
    assert_eq!(folds, [0, 1, 2]);
    let error = assign_grouped_folds(&[0, 1, 2], &[7, 7, 9], 3, 0).unwrap_err();
    assert_eq!(error.to_string(), "cannot divide 2 groups into 3 folds");
    assert!(assign_shuffled_folds(4, 5, 0).is_err());
}

#[test]
fn averages_macro_scores_over_actual_and_predicted_labels() {
    let confusion = Confusion::new(5, [(0, 0), (0, 0), (0, 3), (0, 3), (1, 1), (2, 1)]);
    assert_eq!(confusion.compute_accuracy(), 0.5);
    assert_eq!(confusion.compute_label_scores(1), Scores { precision: 0.5, recall: 1.0, f1: 2.0 / 3.0 });
    assert_eq!(confusion.compute_macro_scores(), Scores { precision: 0.375, recall: 0.375, f1: 1.0 / 3.0 });
    assert_eq!(Confusion::new(3, []).compute_macro_scores(), Scores::default());
}
