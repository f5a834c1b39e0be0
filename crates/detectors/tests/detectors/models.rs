use std::fs;

use detectors::{BuiltIn, ModelFile};
use learn::ClassifierKind;
use support::Silent;

use crate::encoder::create_letter_embeddings;
use crate::helpers::{assert_fails, create_temp_directory, load_small_corpus};

const TABLE: &str = "Directory,File,DesignPattern,Feature_0,Feature_1\na,A,Low,0,1\na,B,Low,1,0\na,C,High,5,6\na,D,High,6,5\n";

#[test]
fn preserves_predictions_of_every_detector_after_saving() {
    let (corpus, temp_directory, embeddings) =
        (load_small_corpus(), tempfile::tempdir().unwrap(), create_letter_embeddings("1"));
    let path = temp_directory.path().join("model");
    for &detector in BuiltIn::ALL {
        let model = ModelFile::train(&corpus, detector, Some(&embeddings), 0, &Silent).unwrap();
        model.write(&path).unwrap();
        let loaded = ModelFile::read(&path).unwrap();
        let predictions = loaded.predict(&corpus, Some(&embeddings), &Silent).unwrap();
        assert_eq!(predictions, model.predict(&corpus, Some(&embeddings), &Silent).unwrap(), "{detector}");
        assert!(predictions.metrics.unwrap().accuracy > 0.7, "{detector}");
        assert_eq!(loaded.encoder().is_some(), detector.needs_encoder());
        let first = &predictions.predictions[0];
        assert_eq!(first.reasons.is_empty(), detector.needs_encoder(), "{detector}");
        if detector != BuiltIn::DpdAttSvm {
            assert_eq!(first.probabilities[0].label, first.predicted);
            assert!(
                (first.probabilities.iter().map(|entry| entry.probability).sum::<f32>() - 1.0).abs() < 1e-4
            );
        }
    }
}

#[test]
fn rejects_other_encoder_and_wrong_input_kind() {
    let (corpus, directory) = (load_small_corpus(), create_temp_directory(&[("narrow.csv", TABLE)]));
    let table = directory.path().join("narrow.csv");
    let model =
        ModelFile::train(&corpus, BuiltIn::DpdAttSvm, Some(&create_letter_embeddings("1")), 0, &Silent)
            .unwrap();
    assert_fails(
        model.predict(&corpus, Some(&create_letter_embeddings("2")), &Silent),
        &["letters", "other weights"],
    );
    assert_fails(model.predict_table(&table, &Silent), &["narrow.csv", "dimension 2", "dimension 26"]);
    let model = ModelFile::train(&corpus, BuiltIn::Tfidf, None, 0, &Silent).unwrap();
    assert_fails(model.predict_table(&table, &Silent), &["tfidf", "reads Java files"]);
}

#[test]
fn excludes_test_rows_from_training() {
    let mut corpus = load_small_corpus();
    corpus.files.iter_mut().for_each(|file| file.is_held_out = Some(file.label == "Observer"));
    let model = ModelFile::train(&corpus, BuiltIn::Tfidf, None, 0, &Silent).unwrap();
    assert!(
        model
            .predict(&corpus, None, &Silent)
            .unwrap()
            .predictions
            .iter()
            .all(|row| row.predicted != "Observer")
    );
}

#[test]
fn requires_table_labels_only_for_training() {
    let directory = create_temp_directory(&[
        ("table.csv", TABLE),
        ("new.csv", "Directory,File,Feature_0,Feature_1\nb,=E,7,7\n"),
    ]);
    let train = |name| {
        ModelFile::train_on_table(&directory.path().join(name), ClassifierKind::Logistic, None, 0, &Silent)
    };
    assert_fails(train("new.csv"), &["new.csv", "DesignPattern"]);
    let predictions =
        train("table.csv").unwrap().predict_table(&directory.path().join("new.csv"), &Silent).unwrap();
    assert_eq!(
        (predictions.to_csv(), predictions.metrics),
        ("directory,file,label,predicted\nb,'=E,,High\n".into(), None)
    );
}

#[test]
fn rejects_truncated_corrupted_and_newer_models() {
    let directory = create_temp_directory(&[("table.csv", TABLE)]);
    let (table, path) = (directory.path().join("table.csv"), directory.path().join("model"));
    ModelFile::train_on_table(&table, ClassifierKind::Svm, None, 0, &Silent).unwrap().write(&path).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    let bytes = text.trim_end().as_bytes();
    for index in 0..bytes.len() {
        let mut changed = bytes.to_vec();
        changed[index] ^= 1;
        assert_fails(ModelFile::parse(&changed, "my.model"), &["my.model"]);
        assert_fails(ModelFile::parse(&bytes[..index], "my.model"), &["my.model", "damaged"]);
    }
    let newer = text.replace("\"version\":2", "\"version\":3");
    assert_fails(ModelFile::parse(newer.as_bytes(), "my.model"), &["format version 3"]);
    assert_fails(ModelFile::read(&table), &["table.csv", "not a Motifs model"]);
}
