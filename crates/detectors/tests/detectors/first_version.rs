//! Files that the first release wrote, which every later release must open. Never regenerate them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use corpus::Corpus;
use detectors::ModelFile;
use serde_json::Value;
use support::Silent;

use crate::helpers::create_temp_directory;
use crate::structure::extract_source_features;

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/first-version").join(name)
}

#[test]
fn predicts_with_version_1_table_models() {
    for name in ["svm.model", "logistic.model", "mlp.model"] {
        let predictions = ModelFile::read(&get_fixture_path(name))
            .unwrap()
            .predict_table(&get_fixture_path("table.csv"), &Silent)
            .unwrap();
        assert_eq!(predictions.metrics.unwrap().accuracy, 1.0, "{name}");
    }
}

#[test]
fn predicts_with_version_1_text_models() {
    let directory = create_temp_directory(&[
        (
            "A.java",
            "class CarBuilder { CarBuilder wheels() { return this; } Car build() { return new Car(); } }",
        ),
        (
            "B.java",
            "class Singleton { static Singleton instance; Singleton getInstance() { return instance; } }",
        ),
    ]);
    let files = Corpus::from_paths(&[directory.path().to_owned()]).unwrap();
    for name in ["keywords.model", "tfidf.model", "structure.model", "hybrid.model"] {
        let predictions =
            ModelFile::read(&get_fixture_path(name)).unwrap().predict(&files, None, &Silent).unwrap();
        let predicted: Vec<_> = predictions.predictions.iter().map(|row| &*row.predicted).collect();
        assert_eq!(predicted, ["Builder", "Singleton"], "{name}");
    }
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Opens the fixture `name`, and returns the JSON that is written for it.
fn migrate_fixture(name: &str) -> Value {
    let temp_directory = tempfile::tempdir().unwrap();
    let path = temp_directory.path().join(name);
    ModelFile::read(&get_fixture_path(name)).unwrap().write(&path).unwrap();
    read_json(&path)
}

/// Removes the vocabulary at `pointer` from the parameters of `model`.
fn take_vocabulary(model: &mut Value, pointer: &str) -> Vec<(String, f64)> {
    serde_json::from_value(model["model"]["parameters"].pointer_mut(pointer).unwrap().take()).unwrap()
}

/// A feature that is removed, or whose key changes, would silently lose its weight in every stored model.
#[test]
fn extracts_every_feature_of_migrated_models() {
    let extracted: BTreeSet<_> = Corpus::load_built_in()
        .files
        .iter()
        .flat_map(|file| extract_source_features(&file.text).counts.into_keys())
        .collect();
    for (name, pointer) in [("structure.model", "/statements"), ("hybrid.model", "/named/vocabularies/0")] {
        let stored = take_vocabulary(&mut migrate_fixture(name), pointer);
        // An improved rule may assign a different confidence to the same code.
        let is_missing = |key: &&String| !extracted.contains(*key) && !key.starts_with("rule_confidence(");
        let missing: Vec<_> = stored.iter().map(|(key, _)| key).filter(is_missing).collect();
        assert!(stored.len() > 200 && missing.is_empty(), "{name}: {missing:#?}");
    }
}

#[test]
fn preserves_column_order_and_weights_in_migration() {
    let hybrid_pointers = [
        "/named/vocabularies/0",
        "/named/vocabularies/2",
        "/nameless/vocabularies/0",
        "/nameless/vocabularies/2",
    ];
    for (name, pointers) in [("structure.model", &["/statements"][..]), ("hybrid.model", &hybrid_pointers)] {
        let (mut original, mut migrated) = (read_json(&get_fixture_path(name)), migrate_fixture(name));
        assert_eq!((original["version"].as_u64(), migrated["version"].as_u64()), (Some(1), Some(2)));
        for pointer in pointers {
            let [sentences, keys] =
                [&mut original, &mut migrated].map(|model| take_vocabulary(model, pointer));
            assert!(
                sentences.iter().map(|entry| entry.1).eq(keys.iter().map(|entry| entry.1)),
                "{name}{pointer}"
            );
            assert!(keys.iter().all(|(key, _)| !key.contains(' ')), "{name}{pointer}");
        }
        original["model"]["parameters"]["rules"].as_object_mut().unwrap().remove("findings");
        assert_eq!(original["model"], migrated["model"], "{name}");
    }
}

#[test]
fn migrates_mentions_to_keys() {
    let pointer = "/named/vocabularies/2";
    let sentences = take_vocabulary(&mut read_json(&get_fixture_path("hybrid.model")), pointer);
    let keys = take_vocabulary(&mut migrate_fixture("hybrid.model"), pointer);
    for (sentence, expected) in [
        ("mentions \"builder\"", "in_text(builder,1)"),
        ("mentions \"builder\" 2 times or more", "in_text(builder,2)"),
        ("mentions \"builder\" in a type's name", "in_type_name(builder)"),
        ("mentions no label", "absent"),
    ] {
        let column = sentences.iter().position(|entry| entry.0 == sentence).expect(sentence);
        assert_eq!(keys[column].0, expected);
    }
}
