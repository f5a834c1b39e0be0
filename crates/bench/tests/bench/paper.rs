//! Tests the paper's protocol against its published metrics.

use std::collections::BTreeSet;
use std::path::Path;

use corpus::{Corpus, EmbeddingRow, EmbeddingTable, SampleOptions, write_sample};
use detectors::{BuiltIn, ModelFile};
use learn::{ClassifierKind, Metrics};
use motifs_bench::{Experiment, PaperData, Split, audit, reproduce};
use obfuscate::Level;
use support::Silent;

use crate::encoder::create_letter_embeddings;
use crate::helpers::{
    assert_contains_all, assert_fails, get_data_path, load_small_corpus, write_temp_corpus,
};
use crate::setup::create_experiment;

fn read_csv_rows(path: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn to_thousandths(metrics: Metrics) -> [f64; 4] {
    [metrics.accuracy, metrics.precision, metrics.recall, metrics.f1].map(|metric| (metric * 1000.0).round())
}

/// Creates a data directory in the layout of `motifs fetch`, from a subset of the built-in corpus.
fn create_small_paper_data() -> tempfile::TempDir {
    let (corpus, directory) = (load_small_corpus(), tempfile::tempdir().unwrap());
    std::fs::rename(write_temp_corpus(&corpus).keep(), directory.path().join("dpd-att")).unwrap();
    let options = SampleOptions { files_per_label: 2, level: Level::Paper, seed: 0 };
    write_sample(&corpus, &options, &directory.path().join("dpd-att-obfuscated"), &Silent).unwrap();
    directory
}

#[test]
fn measures_every_row_with_encoder_and_matches_bench() {
    let (directory, embeddings) = (create_small_paper_data(), create_letter_embeddings("1"));
    let reproduction =
        reproduce(&PaperData::from_directory(directory.path()).unwrap(), Some(&embeddings), 0, &Silent)
            .unwrap();
    let rows = || reproduction.tables.iter().flat_map(|table| &table.rows);
    assert_eq!(rows().count(), 18);
    assert!(rows().all(|row| row.measured.is_some() && row.source == "encoder letters"));

    let (corpus, test_set) =
        (load_small_corpus(), Corpus::read(&directory.path().join("dpd-att-obfuscated")).unwrap());
    let experiment = Experiment {
        test_set: Some(&test_set),
        levels: vec![Level::Paper],
        splits: vec![Split::Paper, Split::TestPaper],
        ..create_experiment(&corpus, vec![BuiltIn::DpdAttSvm.create_detector(Some(&embeddings)).unwrap()])
    };
    let scores = experiment.run(&Silent).unwrap().scores;
    let svm = |table: usize, row: usize| reproduction.tables[table].rows[row].measured.unwrap();
    assert_eq!([svm(0, 0), svm(2, 0), svm(1, 0)], [0, 1, 2].map(|index| scores[index].fold_mean));
    // Motifs obfuscated these samples, so the renamed and the published rows are equal.
    assert_eq!(svm(3, 1), svm(3, 2));
    assert!(svm(3, 0).f1 > svm(3, 1).f1);
}

#[test]
fn measures_rows_from_table_and_reports_missing_inputs() {
    let directory = create_small_paper_data();
    let row = |file: corpus::CorpusFile| EmbeddingRow {
        vector: vec![file.label.len() as f32 * 10.0],
        directory: file.directory,
        file: file.file,
        label: file.label,
    };
    let mut table = EmbeddingTable { rows: load_small_corpus().files.into_iter().rev().map(row).collect() };
    let run = |table: &EmbeddingTable| {
        table.write(&directory.path().join("custom.csv"))?;
        reproduce(
            &PaperData::from_directory(directory.path())?
                .with_tables(directory.path().join("custom.csv"), None),
            None,
            0,
            &Silent,
        )
    };
    let tables = run(&table).unwrap().tables;
    assert_eq!(
        (tables[0].rows[0].measured.unwrap().accuracy, &*tables[0].rows[0].source),
        (1.0, "table custom.csv")
    );
    assert!(tables[1].rows[0].measured.is_none() && tables[1].rows[0].published.is_some());
    assert_contains_all(&tables[1].rows[0].source, &["--encoder", "--sample-embeddings"]);
    let dropped = table.rows.pop().unwrap();
    assert_fails(run(&table), &["custom.csv has no row for", &dropped.file]);
    assert_fails(PaperData::from_directory(&directory.path().join("nowhere")), &["motifs fetch dpd-att"]);
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn reproduces_authors_folds_for_any_seed() {
    let corpus = Corpus::read(&get_data_path("dpd-att")).unwrap();
    let test_set = Corpus::read(&get_data_path("dpd-att-obfuscated")).unwrap();
    let experiment = Experiment {
        test_set: Some(&test_set),
        splits: vec![Split::Paper],
        seed: 9,
        ..create_experiment(&corpus, Vec::new())
    };
    let results = experiment.run(&Silent).unwrap();
    let split = results.find_split(Split::Paper).unwrap();
    let row = |(&file, fold): (&usize, &usize)| {
        let file = results.files[file].clone();
        vec![file.directory, file.file, file.label, fold.to_string()]
    };
    let actual: BTreeSet<_> = split.tested.iter().zip(&split.fold_indexes).map(row).collect();
    assert_eq!(actual.len(), 1521);
    assert_eq!(actual, read_csv_rows(&get_data_path("paper-models/folds.csv")).into_iter().collect());
    assert_eq!(results.find_split(Split::TestHeldout).unwrap().tested.len(), 34);
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn reproduces_svm_predictions_from_support_vectors() {
    let table = get_data_path("paper-models/support-vectors.csv");
    let model = ModelFile::train_on_table(&table, ClassifierKind::Svm, None, 0, &Silent).unwrap();
    let predictions =
        model.predict_table(&get_data_path("dpd-att-obfuscated/obf_classifier_34.csv"), &Silent).unwrap();
    let published = read_csv_rows(&get_data_path("dpd-att-obfuscated/inference_results_CV_7_34.csv"));
    assert!(predictions.predictions.iter().map(|row| &row.predicted).eq(published.iter().map(|row| &row[4])));
    assert_eq!(to_thousandths(predictions.metrics.unwrap()), [176.0, 182.0, 167.0, 128.0]);
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn reproduces_table_3_from_authors_models() {
    let reproduction =
        reproduce(&PaperData::from_directory(&get_data_path("")).unwrap(), None, 0, &Silent).unwrap();
    assert_eq!(reproduction.tables[1].rows.len(), 3);
    for row in &reproduction.tables[1].rows {
        assert_eq!(
            to_thousandths(row.measured.unwrap()),
            to_thousandths(row.published.unwrap()),
            "{}",
            row.classifier
        );
    }
    assert_contains_all(&reproduction.notes.join(" "), &["27 of their originals"]);
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn reproduces_known_audit_counts_of_dpd_att() {
    let audit = audit(Some(&get_data_path("dpd-att")), 0, &Silent).unwrap();
    let (copies, words) = (audit.duplicates.copies, audit.label_words);
    let percent = |part: usize| (100.0 * part as f64 / words.files as f64).round();
    assert_eq!((audit.corpus.files, audit.files_without_rows.len(), audit.empty_labels), (1554, 92, 88));
    assert_eq!(
        (copies.distinct, copies.files_with_duplicate, copies.groups_with_conflicting_labels),
        (1201, 640, 32)
    );
    assert_eq!(
        ((100.0 * copies.leaked_fraction.unwrap()).round(), audit.duplicates.renamed.distinct),
        (33.0, 1100)
    );
    assert_eq!((percent(words.in_text), percent(words.in_file_name)), (90.0, 65.0));
    assert_eq!((audit.syntax_errors.len(), audit.files_with_comments), (92, 0));
    let confined: Vec<_> = audit
        .labels
        .iter()
        .filter(|item| item.is_confined)
        .map(|item| (&*item.label, item.directory_count))
        .collect();
    assert_eq!(confined, [("Strategy", 3)]);
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn misleads_keywords_with_decoy_names_on_dpd_att() {
    let corpus = Corpus::read(&get_data_path("dpd-att")).unwrap();
    let detectors = vec![BuiltIn::Keywords.create_detector(None).unwrap()];
    let results = Experiment { levels: vec![Level::Misleading], ..create_experiment(&corpus, detectors) }
        .run(&Silent)
        .unwrap();
    assert!(results.scores[1].versus_original.as_ref().unwrap().wrong_pattern >= 0.7);
}
