//! Agreement with the paper's authors and with scikit-learn, on real embeddings.
//!
//! `recorded/` holds what `xtask/peers/scikit_learn.py --predictions` printed for
//! `support-vectors.csv` with scikit-learn 1.5.2; `mlp.txt` has one line for each seed from 0 to 4.

use std::path::PathBuf;

use motifs_learn::{Classifier, ClassifierKind, Confusion, Matrix, Random, assign_shuffled_folds};
use rayon::prelude::*;
use serde_json::{Value, from_value};
use support::Silent;

fn get_data_path(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MOTIFS_DATA").expect("MOTIFS_DATA is not set")).join(path)
}

fn read_table(path: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_path(get_data_path(path)).unwrap().records().map(Result::unwrap).collect()
}

fn read_weights(file: &str) -> Value {
    serde_json::from_slice(&std::fs::read(get_data_path("paper-models").join(file)).unwrap()).unwrap()
}

fn parse_labels(rows: &[csv::StringRecord], column: usize) -> Vec<usize> {
    let names: Vec<String> = from_value(read_weights("logistic-regression.json")["classes"].take()).unwrap();
    rows.iter().map(|row| names.iter().position(|name| name == &row[column]).unwrap()).collect()
}

fn read_embeddings(path: &str) -> (Matrix, Vec<usize>) {
    let rows = read_table(path);
    let parse_vector =
        |row: &csv::StringRecord| row.iter().skip(3).map(|x| x.parse().unwrap()).collect::<Vec<f64>>();
    (Matrix::from_rows(rows.iter().map(parse_vector)).unwrap(), parse_labels(&rows, 2))
}

fn parse_matrix(rows: &Value) -> Matrix {
    Matrix::from_rows(from_value::<Vec<Vec<f64>>>(rows.clone()).unwrap()).unwrap()
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn reproduces_table_3_with_authors_models() {
    let (vectors, labels) = read_embeddings("paper-models/support-vectors.csv");
    let svm = Classifier::fit(ClassifierKind::Svm, &vectors, &labels, 14, 0, &Silent).unwrap();
    let mut json = read_weights("logistic-regression.json");
    let intercepts = from_value(json["intercept"].take()).unwrap();
    let logistic = Classifier::from_coefficients(&parse_matrix(&json["coef"]), intercepts).unwrap();
    let mut json = read_weights("mlp.json");
    let layer = |index: usize| {
        (parse_matrix(&json["weights"][index]), from_value(json["biases"][index].take()).unwrap())
    };
    let mlp = Classifier::from_layers([0, 1].map(layer)).unwrap();

    let (samples, actual) = read_embeddings("dpd-att-obfuscated/obf_classifier_34.csv");
    let published = read_table("dpd-att-obfuscated/inference_results_CV_7_34.csv");
    for (classifier, column, row) in [
        (svm, 4, "0.176 0.182 0.167 0.128"),
        (logistic, 5, "0.147 0.078 0.143 0.081"),
        (mlp, 6, "0.147 0.190 0.119 0.127"),
    ] {
        let predicted = classifier.predict_labels(&samples).unwrap();
        assert_eq!(predicted, parse_labels(&published, column));
        let confusion = Confusion::new(14, actual.iter().copied().zip(predicted));
        let scores = confusion.compute_macro_scores();
        let metrics = [confusion.compute_accuracy(), scores.precision, scores.recall, scores.f1];
        assert_eq!(metrics.map(|metric| format!("{metric:.3}")).join(" "), row);
    }
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn reproduces_authors_sample_and_folds() {
    let rows = read_table("dpd-att/DPD_Att.csv");
    let (unknown, known): (Vec<_>, Vec<_>) = rows.iter().partition(|row| matches!(&row[2], "" | "Unknown"));
    let sample =
        Random::new(42).draw_permutation(unknown.len()).into_iter().take(130).map(|row| unknown[row]);
    let selected: Vec<_> = sample.chain(known).collect();
    let folds = assign_shuffled_folds(selected.len(), 5, 42).unwrap();
    let actual: Vec<_> = selected.iter().zip(folds).map(|(row, fold)| (&row[0], &row[1], fold)).collect();
    let published = read_table("paper-models/folds.csv");
    let expected: Vec<_> = published.iter().map(|row| (&row[0], &row[1], row[3].parse().unwrap())).collect();
    assert_eq!(actual, expected);
}

fn predict_held_out_rows(kind: ClassifierKind) -> Vec<usize> {
    let (vectors, labels) = read_embeddings("paper-models/support-vectors.csv");
    let folds = assign_shuffled_folds(labels.len(), 5, 42).unwrap();
    let predict_all = |fold| {
        let train: Vec<_> = (0..labels.len()).filter(|&row| folds[row] != fold).collect();
        let targets: Vec<_> = train.iter().map(|&row| labels[row]).collect();
        let model = Classifier::fit(kind, &vectors.select_rows(&train), &targets, 14, 0, &Silent).unwrap();
        model.predict_labels(&vectors).unwrap()
    };
    let by_fold: Vec<_> = (0..5).into_par_iter().map(predict_all).collect();
    (0..labels.len()).map(|row| by_fold[folds[row]][row]).collect()
}

fn compute_agreement(labels: &[usize], letters: &str) -> f64 {
    assert_eq!(labels.len(), letters.trim().len());
    let recorded = letters.bytes().map(|letter| usize::from(letter - b'A'));
    Confusion::new(14, labels.iter().copied().zip(recorded)).compute_accuracy()
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn matches_scikit_learn_held_out_predictions() {
    for (kind, recorded) in [
        (ClassifierKind::Svm, include_str!("recorded/svm.txt")),
        (ClassifierKind::Logistic, include_str!("recorded/logistic.txt")),
    ] {
        let agreement = compute_agreement(&predict_held_out_rows(kind), recorded);
        println!("{kind:?} agrees on {agreement:.4}");
        assert!(agreement >= 0.99);
    }
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn keeps_mlp_accuracy_within_scikit_learn_range() {
    let (_, labels) = read_embeddings("paper-models/support-vectors.csv");
    let seeds: Vec<_> = include_str!("recorded/mlp.txt").lines().collect();
    let recorded_accuracies: Vec<_> =
        seeds.iter().map(|letters| compute_agreement(&labels, letters)).collect();
    let predicted = predict_held_out_rows(ClassifierKind::Mlp);
    let same_seed = compute_agreement(&predicted, seeds[0]);
    let accuracy = Confusion::new(14, labels.into_iter().zip(predicted)).compute_accuracy();
    println!(
        "accuracy {accuracy:.4} against {recorded_accuracies:.4?}; agrees with the same seed on {same_seed:.4}"
    );
    assert!(
        recorded_accuracies.iter().any(|&other| other <= accuracy)
            && recorded_accuracies.iter().any(|&other| other >= accuracy)
    );
    assert!(same_seed >= 0.99);
}
