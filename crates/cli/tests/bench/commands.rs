use std::fs;

use motifs::bench::{Results, Split};

use crate::run_motifs;

#[test]
fn runs_offline_detectors_at_every_level_by_default() {
    let temp_directory = tempfile::tempdir().unwrap();
    let stdout = run_motifs(temp_directory.path(), &["bench", "--out", "new/out"]).assert_success();
    assert!(stdout.contains("model-labelled"), "{stdout}");
    let out = temp_directory.path().join("new/out");
    let results = Results::read(&out.join("results.json")).unwrap();
    assert_eq!(results.detectors, ["keywords", "tfidf", "structure", "hybrid"]);
    assert_eq!(results.scores.len(), 4 * 10);
    let predicted = |level| &results.score("structure", Split::Dedup, level).unwrap().predicted;
    assert_eq!(predicted("paper"), predicted("misleading"));
    let predictions = fs::read_to_string(out.join("predictions.csv")).unwrap();
    assert!(predictions.starts_with("detector,split,level,fold,directory,file,label,predicted\n"));
    assert_eq!(predictions, results.to_predictions_csv());
    assert!(results.audit.is_some() && out.join("report.html").is_file());
}

#[test]
#[cfg(unix)]
fn keeps_other_results_when_detector_fails() {
    let temp_directory = tempfile::tempdir().unwrap();
    let arguments =
        ["bench", "--detector=keywords", "--level=original", "--detector-cmd=mine=exit 7", "--out=out"];
    let stdout = run_motifs(temp_directory.path(), &arguments).assert_failure(&["mine failed", "7"]);
    assert!(stdout.contains("keywords"), "{stdout}");
    let results = Results::read(&temp_directory.path().join("out/results.json")).unwrap();
    assert_eq!((results.scores.len(), results.failures.len()), (1, 1));
    run_motifs(temp_directory.path(), &["bench", "--detector-cmd=python x.py --depth=3"])
        .assert_failure(&["a name"]);
}

#[test]
fn runs_custom_detector_alone_and_suggests_correction_for_mistyped_name() {
    let temp_directory = tempfile::tempdir().unwrap();
    fs::write(temp_directory.path().join("mine.jsonl"), "").unwrap();
    let run = |detector| {
        run_motifs(
            temp_directory.path(),
            &["bench", "--level=original", "--predictions=mine.jsonl", "--format=json", detector],
        )
    };
    assert!(run("--detector=mine").assert_failure(&["mine failed"]).contains(r#""detectors":["mine"]"#));
    run("--detector=tfdif").assert_failure(&["tfdif", "tfidf"]);
}

#[test]
fn predicts_labels_in_input_order() {
    let temp_directory = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| run_motifs(temp_directory.path(), arguments);
    fs::create_dir(temp_directory.path().join("src")).unwrap();
    fs::write(temp_directory.path().join("src/Z.java"), "class CarBuilder { Builder builder; }").unwrap();
    fs::write(temp_directory.path().join("A.java"), "interface Visitor { void visit(Visitor visitor); }")
        .unwrap();
    run(&["train", "--detector=keywords", "--out=model"]).assert_success();
    let stdout = run(&["predict", "--model=model", "src", "A.java", "--format=csv"]).assert_success();
    assert_eq!(stdout, "directory,file,label,predicted\nsrc,Z,,Builder\n,A,,Visitor\n");
    run(&["predict", "--model=A.java", "src"]).assert_failure(&["A.java", "not a Motifs model"]);
    run(&["predict", "--model=model", "B.java"]).assert_failure(&["B.java"]);
}

#[test]
fn requires_encoder_for_table_model_and_preserves_table() {
    let temp_directory = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| run_motifs(temp_directory.path(), arguments);
    fs::write(
        temp_directory.path().join("table.csv"),
        "Directory,File,DesignPattern,Feature_0\na,A,X,0\na,B,Y,1\n",
    )
    .unwrap();
    fs::write(temp_directory.path().join("A.java"), "class A {}").unwrap();
    run(&["train", "--features=table.csv", "--classifier=svm", "--out=./table.csv"])
        .assert_failure(&["overwrite"]);
    run(&["train", "--features=table.csv", "--classifier=svm", "--out=model"]).assert_success();
    run(&["predict", "--model=model", "A.java"]).assert_failure(&["--encoder"]);
}

#[test]
#[cfg(unix)] // The file is sparse on Unix.
fn rejects_oversized_table_model_or_mapping_without_reading() {
    let temp_directory = tempfile::tempdir().unwrap();
    fs::write(temp_directory.path().join("A.java"), "class A {}").unwrap();
    fs::File::create(temp_directory.path().join("huge")).unwrap().set_len((2 << 30) + 1).unwrap();
    for command in [
        "audit --corpus=huge",
        "train --features=huge --classifier=svm --out=model",
        "predict --model=huge A.java",
        "bench --predictions=huge",
        "detect A.java --mapping=huge",
    ] {
        let arguments: Vec<_> = command.split(' ').collect();
        run_motifs(temp_directory.path(), &arguments).assert_failure(&["huge: larger than the limit"]);
    }
}
