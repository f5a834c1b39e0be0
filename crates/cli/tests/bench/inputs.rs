//! Encodings, blank labels and untrusted names, in each command that reads a corpus.

use std::fs;

use motifs::Encoding;
use tempfile::TempDir;

use crate::{run_line, run_motifs};

/// Writes a corpus in GBK to `corpus`. Half of its ten rows have a blank label.
fn create_gbk_corpus() -> TempDir {
    let temp_directory = tempfile::tempdir().unwrap();
    let encoding: Encoding = "GBK".parse().unwrap();
    let mut table = "Directory,File,DesignPattern\n".to_owned();
    for index in 0..10 {
        let text = format!("class Price{index} {{ int 价格; {} }}", "{ 价格++; }".repeat(index));
        let path = temp_directory.path().join(format!("corpus/a/Price{index}.java"));
        support::write_atomically(&path, encoding.encode(text)).unwrap();
        table += &format!("a,Price{index},{}\n", ["Builder", ""][index % 2]);
    }
    fs::write(temp_directory.path().join("corpus/labels.csv"), table).unwrap();
    temp_directory
}

#[test]
fn requires_encoding_and_counts_blank_labels_in_every_command() {
    let temp_directory = create_gbk_corpus();
    let directory = temp_directory.path();
    for line in [
        "bench --corpus=corpus --detector=keywords --level=original --out=results",
        "bench --corpus=corpus --level=original --export=tasks",
        "train --corpus=corpus --detector=keywords --out=model",
        "predict --model=model --corpus=corpus",
        "sample --corpus=corpus --level=comments --out=sample",
        "obfuscate --corpus=corpus --level=comments --out=obfuscated",
    ] {
        run_line(directory, line).assert_failure(&["Price0.java", "line 1", "with --encoding"]);
        let result = run_line(directory, &format!("{line} --encoding=GBK"));
        let messages = result.stderr.clone() + &result.assert_success();
        assert!(messages.contains("5 rows with a blank label"), "{line}: {messages}");
    }
    for line in ["audit --corpus=corpus", "predict --model=model corpus", "detect corpus"] {
        run_line(directory, line).assert_failure(&["Price0.java", "with --encoding"]);
        run_line(directory, &format!("{line} --encoding=GBK")).assert_success();
    }
    run_line(directory, "embed corpus --encoder=./missing --out=table.csv")
        .assert_failure(&["with --encoding"]);

    // Derived corpora keep the encoding, so one value serves the corpus and its test set.
    for name in ["sample", "obfuscated"] {
        let corpus = motifs::bench::Corpus::read_with_encoding(&directory.join(name), "GBK".parse().unwrap());
        assert!(corpus.unwrap().files.iter().all(|file| file.text.contains("int 价格;")), "{name}");
    }
}

#[test]
fn counts_blank_labels_and_escapes_control_characters_in_embedding_table() {
    let temp_directory = tempfile::tempdir().unwrap();
    let table = "Directory,File,DesignPattern,Feature_0\na\u{1b}[2J,A,X\u{9b},0\na,B,,1\n";
    fs::write(temp_directory.path().join("table.csv"), table).unwrap();
    let trained = run_line(temp_directory.path(), "train --features=table.csv --classifier=svm --out=model");
    assert!(trained.stderr.contains("table.csv has 1 row with a blank label"), "{}", trained.stderr);
    let arguments = ["predict", "--model=model", "--features=table.csv", "--format=csv"];
    let stdout = run_motifs(temp_directory.path(), &arguments).assert_success();
    assert_eq!(stdout.lines().nth(1), Some(r"a\u{1b}[2J,A,X\u{9b},X\u{9b}"));
}
