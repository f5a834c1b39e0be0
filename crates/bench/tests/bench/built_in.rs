//! Experiments with the built-in detectors.

use corpus::{Corpus, UNKNOWN};
use detectors::BuiltIn;
use motifs_bench::{Experiment, Split, audit};
use obfuscate::Level;
use support::Silent;

use crate::helpers::{create_temp_directory, get_data_path, load_small_corpus, write_temp_corpus};
use crate::setup::create_experiment;

#[test]
fn obfuscates_unusual_java_files_at_every_level() {
    let concatenation = format!("class A {{ int b; String c = \"\"{}; }}", " + b".repeat(5000));
    let variants: [&[u8]; 8] = [
        b"",
        b"\xef\xbb\xbfclass A {\r// note\rint b; }",
        b"class A { /* caf\xe9 */ String b = \"\x93\"; }",
        br"cl\u0061ss A { int \u0062; int c() { return b; } }",
        b"package not.its.directory; class A { int enum, assert; int b() { return enum; } }",
        b"int b; void main() { b++; }",
        b"class A extends B { void f() { g(); } } class B extends A { void g() { f(); } }",
        concatenation.as_bytes(),
    ];
    let clean = load_small_corpus();
    let directory = write_temp_corpus(&clean);
    for (file, variant) in clean.files.iter().zip(variants) {
        std::fs::write(directory.path().join(file.format_display_name() + ".java"), variant).unwrap();
    }
    let corpus = Corpus::read(directory.path()).unwrap();
    let detectors = [BuiltIn::Keywords, BuiltIn::Structure].map(|kind| kind.create_detector(None).unwrap());
    let experiment =
        Experiment { levels: Level::ALL.to_vec(), ..create_experiment(&corpus, detectors.to_vec()) };
    let results = experiment.run(&Silent).unwrap();
    assert_eq!((results.scores.len(), results.failures.len()), (2 * Level::ALL.len(), 0));
    assert_eq!(audit(Some(directory.path()), 0, &Silent).unwrap().syntax_errors.len(), 0);
}

#[test]
fn scores_keywords_in_audit_only_if_corpus_can_be_split() {
    assert!(
        audit(Some(write_temp_corpus(&load_small_corpus()).path()), 0, &Silent).unwrap().keywords.is_some()
    );
    let directory = create_temp_directory(&[("labels.csv", "Directory,File,DesignPattern\na,One,Builder\n")]);
    assert_eq!(audit(Some(directory.path()), 0, &Silent).unwrap().keywords, None);
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn misleads_keywords_but_not_structure_on_dpd_att() {
    let corpus = Corpus::read(&get_data_path("dpd-att")).unwrap();
    let detectors =
        [BuiltIn::Keywords, BuiltIn::Structure].map(|detector| detector.create_detector(None).unwrap());
    let levels = vec![Level::Misleading, Level::Restructured];
    let results = Experiment { levels, ..create_experiment(&corpus, detectors.into()) }.run(&Silent).unwrap();
    let score = |detector, level| results.score(detector, Split::Dedup, level).unwrap();

    let answers = score("keywords", "misleading").predicted.iter().map(|&label| &results.labels[label]);
    let misled = answers.zip(&corpus.files).filter(|&(label, file)| *label != file.label && label != UNKNOWN);
    assert!(misled.count() as f64 >= 0.7 * corpus.files.len() as f64);
    let original = score("structure", "original");
    assert!(original.pooled.f1 > 0.66);
    assert_eq!(score("structure", "misleading").predicted, original.predicted);
    assert!(original.pooled.f1 - score("structure", "restructured").pooled.f1 <= 0.05);
}
