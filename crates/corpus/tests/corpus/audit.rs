use std::path::Path;

use corpus::{Audit, audit_corpus};
use support::{Encoding, Silent};

use crate::helpers::{create_temp_directory, load_small_corpus, write_temp_corpus};

fn run_audit(path: &Path) -> Audit {
    audit_corpus(Some(path), Encoding::UTF_8, |_| Ok(None), &Silent).unwrap()
}

#[test]
fn finds_each_injected_defect() {
    let long = |last: &str| {
        format!(
            "class Long {{ {} {last} }}",
            ('a'..='z').map(|name| format!("int {name};")).collect::<String>()
        )
    };
    let table = "Directory,File,DesignPattern\nproxies,Types,Proxy\nb,Members,Proxy\nb,Comments,Proxy\nproxy,AProxy,Proxy\n\
                 c,One,Builder\nc,Copy,Builder\nc,Renamed,\nd,Long,Unknown\nd,Longer,Unknown\nd,Broken,Unknown\nd,Gone,Unknown\n";
    let directory = create_temp_directory(&[
        ("labels.csv", table),
        ("proxies/Types.java", "class Types { Object a() { return ImageProxy.of(); } }"),
        ("b/Members.java", "class Members { int PROXY_PORT; }"),
        ("b/Comments.java", "/** A proxy. */ class Comments {}"),
        ("proxy/AProxy.java", "class A { String a = \"proxy\"; }"),
        ("c/One.java", "enum One { FIRST, SECOND }"),
        ("c/Copy.java", "enum One {\n  FIRST,SECOND\n}"),
        ("c/Renamed.java", "enum Two { A, B }"),
        ("d/Long.java", &long("")),
        ("d/Longer.java", &long("long more;")),
        ("d/Broken.java", "class Broken {\n int a = ;\n}"),
        ("d/Stray.java", ""),
    ]);
    let audit = run_audit(directory.path());
    let words = audit.label_words;
    assert_eq!((words.files, words.in_directory_name, words.in_file_name, words.in_text), (6, 1, 1, 4));
    assert_eq!((words.in_types, words.in_members, words.in_comments, words.in_strings), (1, 1, 1, 1));
    let counts = [audit.duplicates.copies, audit.duplicates.renamed];
    assert_eq!(
        counts.map(|item| (item.distinct, item.files_with_duplicate, item.groups_with_conflicting_labels)),
        [(9, 2, 0), (8, 3, 1)]
    );
    assert_eq!(
        audit.near_duplicates.iter().map(|item| (&*item.first.file, &*item.second.file)).collect::<Vec<_>>(),
        [("Long", "Longer")]
    );
    assert_eq!(
        audit.syntax_errors.iter().map(|item| (&*item.file.file, item.line)).collect::<Vec<_>>(),
        [("Broken", 2)]
    );
    assert_eq!(
        audit.rows_without_files.iter().map(|item| (item.line, &*item.path)).collect::<Vec<_>>(),
        [(12, "d/Gone.java")]
    );
    assert_eq!(audit.files_without_rows, ["d/Stray.java"]);
    assert_eq!((audit.empty_labels, audit.files_with_comments, audit.labels[0].directory_count), (1, 1, 1));
    assert!(audit.labels[0].is_confined);
}

#[test]
fn reports_no_structural_finding_for_valid_corpus() {
    let audit = run_audit(write_temp_corpus(&load_small_corpus()).path());
    assert!(
        audit.duplicates.groups.is_empty()
            && audit.near_duplicates.is_empty()
            && audit.syntax_errors.is_empty()
    );
    assert!(audit.files_without_rows.is_empty() && audit.labels.iter().all(|label| !label.is_confined));
}

#[test]
fn audits_corpus_without_files() {
    let directory = create_temp_directory(&[("labels.csv", "Directory,File,DesignPattern\na,One,Builder\n")]);
    let audit = run_audit(directory.path());
    assert_eq!(audit.rows_without_files.len(), 1);
}
