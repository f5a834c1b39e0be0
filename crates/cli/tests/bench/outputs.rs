//! Each command replaces only an earlier output of the same kind.

use std::fs;
use std::path::Path;

use crate::run_line;

const SINGLETON: &str = "class A { static final A ONLY = new A(); private A() {} static A get() { return ONLY; } int n; void add() { n++; } }";
const BENCH: &str = "bench --detector=keywords --level=original";

/// Asserts that `line` refuses to replace a file at `name` that has `contents`.
#[track_caller]
fn assert_preserved(directory: &Path, line: &str, name: &str, contents: &str) {
    let path = directory.join(name);
    support::write_atomically(&path, contents).unwrap();
    let stdout = run_line(directory, line)
        .assert_failure(&[path.file_name().unwrap().to_str().unwrap(), "exists and is not"]);
    assert_eq!((stdout.as_str(), fs::read_to_string(&path).unwrap().as_str()), ("", contents));
    fs::remove_file(path).unwrap();
}

#[test]
fn replaces_detect_report_in_every_format() {
    let temp_directory = tempfile::tempdir().unwrap();
    let directory = temp_directory.path();
    fs::write(directory.join("report"), "").unwrap();
    for (source, has_findings) in [(SINGLETON, true), ("class A {}", false)] {
        fs::write(directory.join("A.java"), source).unwrap();
        fs::write(directory.join("B.kt"), "").unwrap();
        for format in ["json", "sarif", "html", "mermaid", "text"] {
            run_line(directory, &format!("detect . --format={format} --out=report")).assert_success();
        }
        let report = fs::read_to_string(directory.join("report")).unwrap();
        assert!(report.contains("1 Kotlin file not searched"), "{report}");
        assert_eq!(report.starts_with("Singleton"), has_findings);
        assert_preserved(
            directory,
            "detect . --out=notes.txt",
            "notes.txt",
            &format!("{report}\nMy remarks\n"),
        );
    }
    #[cfg(unix)]
    assert!(run_line(directory, "detect . --out=/dev/stdout").assert_success().starts_with("No patterns"));
}

#[test]
fn refuses_unrelated_file_before_reading_inputs() {
    let temp_directory = tempfile::tempdir().unwrap();
    let directory = temp_directory.path();
    fs::write(directory.join("A.java"), SINGLETON).unwrap();
    let other_sarif =
        r#"{"$schema":"sarif","version":"2.1.0","runs":[{"tool":{"driver":{"name":"Other"}}}]}"#;
    for contents in
        ["<project/>", r#"{"version":1,"instances":[]}"#, other_sarif, "Directory,File,DesignPattern\n"]
    {
        for line in [
            "detect missing --out=file",
            "train --features=missing --classifier=svm --out=file",
            "train --detector=dpd-att-svm --encoder=./missing --out=file",
            "embed A.java --encoder=./missing --out=file",
        ] {
            assert_preserved(directory, line, "file", contents);
        }
    }
    for name in ["predictions.csv", "tables.md", "tables.tex", "report.html", "results.json"] {
        let table = "% Needs \\usepackage{booktabs}\n\\begin{table}\n\\end{table}\n";
        assert_preserved(directory, "bench --corpus=missing --out=paper", &format!("paper/{name}"), table);
    }
    fs::create_dir_all(directory.join("data/dpd-att")).unwrap();
    fs::create_dir_all(directory.join("data/dpd-att-obfuscated")).unwrap();
    for name in ["reproduction.md", "reproduction.tex", "reproduction.json"] {
        assert_preserved(directory, "reproduce --out=paper", &format!("paper/{name}"), "- my notes\n");
    }
    run_line(directory, "detect missing --out=paper").assert_failure(&["paper is a directory"]);
}

#[test]
fn replaces_only_output_of_same_kind_in_bench_and_train() {
    let temp_directory = tempfile::tempdir().unwrap();
    let directory = temp_directory.path();
    for seed in [1, 2] {
        run_line(directory, &format!("{BENCH} --seed={seed} --out=r")).assert_success();
        run_line(directory, "train --detector=keywords --out=model").assert_success();
    }
    let read_results = || fs::read_to_string(directory.join("r/results.json")).unwrap();
    let results = read_results();
    assert!(results.contains(r#""seed":2"#));
    run_line(directory, &format!("{BENCH} --predictions=r/results.json --out=r"))
        .assert_failure(&["overwrite the input"]);
    for line in [
        "detect . --out=r/report.html",
        "detect . --out=model",
        "train --detector=keywords --out=r/results.json",
    ] {
        run_line(directory, line).assert_failure(&["exists and is not"]);
    }
    assert_eq!(read_results(), results);
}
