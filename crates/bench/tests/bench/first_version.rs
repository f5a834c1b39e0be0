//! The results file of the first release, which every later release must open. Never regenerate it.

use std::path::Path;

use motifs_bench::{Results, Split};

use crate::helpers::{assert_fails, create_temp_directory};

#[test]
fn reads_version_1_results_and_rejects_newer_version() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/first-version/results.json");
    let results = Results::read(&path).unwrap();
    let score = results.score("keywords", Split::Dedup, "paper").unwrap();
    assert!(score.versus_original.as_ref().unwrap().retained.unwrap() < 1.0);
    assert_eq!(
        (results.to_predictions_csv().lines().count(), results.audit.unwrap().corpus.files),
        (1 + 4 * 12, 12)
    );
    let directory = create_temp_directory(&[("results.json", r#"{"version": 2}"#)]);
    assert_fails(
        Results::read(&directory.path().join("results.json")),
        &["results.json", "format version 2"],
    );
}
