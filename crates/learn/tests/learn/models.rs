use motifs_learn::{
    Classifier, ClassifierKind, Forest, ForestOptions, LinearClassifier, Matrix, Random, SparseMatrix,
    find_most_probable,
};
use support::{Monitor, Silent};

/// Noisy rows whose label is 1, 2 or 4 out of 6. The column whose index is the label is increased by 2.
pub(crate) fn generate_clusters(row_count: usize, seed: u64) -> (Matrix, SparseMatrix, Vec<usize>) {
    let mut random = Random::new(seed);
    let labels: Vec<_> = (0..row_count).map(|row| [1, 2, 4][row % 3]).collect();
    let mut row = |&label: &usize| -> Vec<f32> {
        (0..6).map(|column| random.draw_uniform() as f32 + if column == label { 2.0 } else { 0.0 }).collect()
    };
    let rows: Vec<_> = labels.iter().map(&mut row).collect();
    let sparse = rows.iter().map(|row| (0..).zip(row.iter().copied()).collect::<Vec<_>>());
    (Matrix::from_rows(&rows).unwrap(), SparseMatrix::from_rows(6, sparse).unwrap(), labels)
}

#[test]
fn trains_and_round_trips_dense_models() {
    let (rows, _, labels) = generate_clusters(60, 1);
    let (test_rows, _, expected) = generate_clusters(30, 2);
    for kind in ClassifierKind::ALL {
        let model = Classifier::fit(kind, &rows, &labels, 6, 0, &Silent).unwrap();
        assert_eq!(model.predict_labels(&test_rows).unwrap(), expected, "{kind:?}");
        assert_eq!(
            serde_json::from_str::<Classifier>(&serde_json::to_string(&model).unwrap()).unwrap(),
            model
        );
        let probabilities = model.predict_probabilities(&test_rows).unwrap();
        assert_eq!(probabilities.is_none(), kind == ClassifierKind::Svm);
        for row in probabilities.unwrap_or_default() {
            assert!((row[1] + row[2] + row[4] - 1.0).abs() < 1e-9 && row[0] == 0.0);
        }
        let error = model.predict_labels(&Matrix::new(2, vec![0.0; 2]).unwrap()).unwrap_err();
        assert_eq!(error.to_string(), "expected input vectors of dimension 6, found 2");
    }
}

#[test]
fn trains_sparse_models_and_attributes_predictive_column() {
    let (_, rows, labels) = generate_clusters(90, 1);
    let (_, test_rows, expected) = generate_clusters(30, 2);
    let linear = LinearClassifier::fit_logistic(&rows, &labels, 6, 10.0, &Silent).unwrap();
    let ridge = LinearClassifier::fit_ridge(&rows, &labels, 6, 1.0, &Silent).unwrap();
    let forest = Forest::fit(&rows, &labels, 6, &ForestOptions::default(), &Silent).unwrap();
    // Indexed by model, label and column. Contributions are summed over rows, because a tree's thresholds
    // are coarse and another column may contribute most to a single row.
    let mut totals = [[[0.0; 6]; 6]; 3];
    for (row, label) in test_rows.rows().zip(expected) {
        let predictions = [
            (linear.predict_probabilities(row), linear.compute_contributions(row, label)),
            (ridge.predict_probabilities(row), ridge.compute_contributions(row, label)),
            (forest.predict_probabilities(row), forest.compute_contributions(row, label)),
        ];
        for ((probabilities, contributions), totals) in predictions.into_iter().zip(&mut totals) {
            assert_eq!(find_most_probable(&probabilities), label);
            contributions
                .into_iter()
                .for_each(|(column, contribution)| totals[label][column as usize] += contribution);
        }
        let contribution_sum: f64 =
            forest.compute_contributions(row, label).iter().map(|contribution| contribution.1).sum();
        assert!((contribution_sum + 1.0 / 3.0 - forest.predict_probabilities(row)[label]).abs() < 1e-9);
    }
    for label in [1, 2, 4] {
        for totals in totals.map(|totals| totals[label]) {
            assert_eq!(find_most_probable(&totals), label, "{totals:?}");
            assert!([0, 3, 5].iter().all(|&noise| totals[noise] < totals[label] / 5.0), "{totals:?}");
        }
    }
}

#[test]
fn solves_ridge_normal_equations() {
    // With the penalty 1, (XᵀX + I) w = Xᵀy is [[3, 1], [1, 2]] w = [0, -1/2] for the first label.
    let rows = SparseMatrix::from_rows(2, [&[(0, 1.0)][..], &[(0, 1.0), (1, 1.0)]]).unwrap();
    let ridge = LinearClassifier::fit_ridge(&rows, &[0, 1], 2, 1.0, &Silent).unwrap();
    let weights = ridge.compute_contributions(rows.get_row(1), 0);
    assert!(weights[0].1 > 0.0 && (weights[1].1 / weights[0].1 + 3.0).abs() < 0.01, "{weights:?}");
}

#[test]
fn assigns_equal_rows_with_conflicting_labels_to_one_leaf() {
    let rows = SparseMatrix::from_rows(1, [&[][..], &[], &[], &[], &[(0, 1.0)]]).unwrap();
    let forest = Forest::fit(
        &rows,
        &[0, 0, 0, 1, 2],
        3,
        &ForestOptions { tree_count: 8, ..Default::default() },
        &Silent,
    );
    assert_eq!(forest.unwrap().predict_probabilities(&[]), [0.75, 0.25, 0.0]);
}

#[test]
fn trains_on_single_label_or_constant_rows() {
    let rows = Matrix::new(2, vec![1.0; 8]).unwrap();
    for kind in ClassifierKind::ALL {
        for labels in [[2, 2, 2, 2], [2, 2, 2, 0]] {
            let model = Classifier::fit(kind, &rows, &labels, 3, 0, &Silent).unwrap();
            assert_eq!(model.predict_labels(&rows).unwrap(), [2; 4], "{kind:?}");
        }
        assert!(Classifier::fit(kind, &rows.select_rows(&[]), &[], 3, 0, &Silent).is_err());
    }
    let empty = SparseMatrix::from_rows(0, [[]; 3]).unwrap();
    assert_eq!(
        LinearClassifier::fit_ridge(&empty, &[1, 1, 0], 2, 1.0, &Silent).unwrap().predict_probabilities(&[]),
        [0.5; 2]
    );
    assert_eq!(
        find_most_probable(
            &LinearClassifier::fit_logistic(&empty, &[1, 1, 0], 2, 1.0, &Silent)
                .unwrap()
                .predict_probabilities(&[])
        ),
        1
    );
}

#[test]
fn trains_same_model_for_any_thread_count() {
    let (dense, sparse, labels) = generate_clusters(90, 3);
    let fit = || {
        let forest = Forest::fit(&sparse, &labels, 6, &ForestOptions::default(), &Silent).unwrap();
        (forest, Classifier::fit(ClassifierKind::Svm, &dense, &labels, 6, 0, &Silent).unwrap())
    };
    let [single_threaded, multi_threaded] = [1, 3].map(|thread_count| {
        rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(fit)
    });
    assert_eq!(single_threaded, multi_threaded);
}

#[test]
fn stops_training_when_cancelled() {
    struct CancellingMonitor;
    impl Monitor for CancellingMonitor {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let (dense, sparse, labels) = generate_clusters(30, 1);
    let mut errors = ClassifierKind::ALL
        .map(|kind| Classifier::fit(kind, &dense, &labels, 6, 0, &CancellingMonitor).unwrap_err())
        .into_iter()
        .collect::<Vec<_>>();
    errors.push(Forest::fit(&sparse, &labels, 6, &ForestOptions::default(), &CancellingMonitor).unwrap_err());
    assert!(errors.iter().all(|error| error.is::<support::Cancelled>()));
}

#[test]
fn rejects_ragged_or_non_finite_input() {
    let ragged = Matrix::from_rows([&[1.0, 2.0][..], &[3.0]]).unwrap_err();
    assert_eq!(ragged.to_string(), "row 2: expected 2 values, as in row 1, found 1");
    assert_eq!(
        Matrix::new(1, vec![0.0, f64::NAN]).unwrap_err().to_string(),
        "row 2: expected a finite value, found NaN"
    );
    assert!(SparseMatrix::from_rows(3, [[(1, 1.0), (1, 1.0)]]).is_err());
    assert!(SparseMatrix::from_rows(3, [[(3, 1.0)]]).is_err());
}
