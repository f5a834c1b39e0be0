//! A corrupt model either fails to deserialize or predicts without a panic.

use motifs_learn::{Classifier, ClassifierKind, Forest, ForestOptions, LinearClassifier, Random};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use support::Silent;

use crate::models::generate_clusters;

fn corrupt_value(value: &mut Value, random: &mut Random) {
    match value {
        Value::Object(fields) => {
            let index = random.draw_index(fields.len());
            corrupt_value(fields.values_mut().nth(index).unwrap(), random);
        }
        Value::Array(items) if !items.is_empty() => {
            let index = random.draw_index(items.len());
            match random.draw_index(8) {
                0 => items.truncate(index),
                1 => items.push(items[index].clone()),
                _ => corrupt_value(&mut items[index], random),
            }
        }
        Value::Bool(flag) => *flag = !*flag,
        _ => *value = json!([0, 1, 2, 7, u32::MAX, u64::MAX, -1e308, 1e308])[random.draw_index(8)].take(),
    }
}

fn check_corrupted_copies<M: Serialize + DeserializeOwned>(model: &M, check_predictions: impl Fn(&M)) {
    let intact = serde_json::to_value(model).unwrap();
    let mut random = Random::new(0);
    let mut rejected_count = 0;
    for _ in 0..500 {
        let mut json = intact.clone();
        corrupt_value(&mut json, &mut random);
        match serde_json::from_value(json) {
            Ok(model) => check_predictions(&model),
            Err(_) => rejected_count += 1,
        }
    }
    assert!(rejected_count > 100, "expected over 100 rejected models, found {rejected_count}");
}

#[test]
fn handles_corrupt_models_without_panic() {
    let (dense, sparse, labels) = generate_clusters(12, 1);
    for kind in ClassifierKind::ALL {
        check_corrupted_copies(&Classifier::fit(kind, &dense, &labels, 6, 0, &Silent).unwrap(), |model| {
            assert!(
                model
                    .predict_labels(&dense)
                    .unwrap_or_default()
                    .iter()
                    .all(|&label| label < model.label_count())
            );
        });
    }
    check_corrupted_copies(
        &LinearClassifier::fit_logistic(&sparse, &labels, 6, 1.0, &Silent).unwrap(),
        |model| {
            assert_eq!(model.predict_probabilities(sparse.get_row(0)).len(), model.label_count());
            assert!(model.compute_contributions(sparse.get_row(0), 1).len() <= 6);
        },
    );
    let options = ForestOptions { tree_count: 2, ..ForestOptions::default() };
    check_corrupted_copies(&Forest::fit(&sparse, &labels, 6, &options, &Silent).unwrap(), |model| {
        for row in sparse.rows() {
            assert!((model.predict_probabilities(row).iter().sum::<f64>() - 1.0).abs() < 1e-9);
            assert!(
                model.compute_contributions(row, 1).iter().all(|contribution| contribution.1.is_finite())
            );
        }
    });
}
