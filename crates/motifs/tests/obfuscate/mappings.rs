//! A mapping is replaced only together with the output that it belongs to.

use std::fs;
use std::path::PathBuf;

use motifs::Silent;
use motifs::obfuscate::{Level, Options, Output, obfuscate_corpus};

use crate::{Fixture, read_files};

/// Obfuscates a program whose only class is `class_name`, and returns the backup path of the mapping.
fn obfuscate_release(fixture: &Fixture, class_name: &str) -> Option<PathBuf> {
    fixture.write_file("in/Main.java", format!("class {class_name} {{}}"));
    fixture.obfuscate_project(&fixture.create_project()).unwrap().mapping_backup
}

/// Returns the file name and the first class name of each mapping.
fn list_mappings(fixture: &Fixture) -> Vec<String> {
    let mappings =
        read_files(fixture.0.path()).into_iter().filter(|(path, _)| path.starts_with("out.mapping"));
    let format_mapping = |(path, text): (String, Vec<u8>)| {
        format!("{path} {}", String::from_utf8(text).unwrap().split(' ').next().unwrap())
    };
    mappings.map(format_mapping).collect()
}

fn move_path(fixture: &Fixture, from: &str, to: &str) {
    fs::rename(fixture.resolve_path(from), fixture.resolve_path(to)).unwrap();
}

#[test]
fn replaces_mapping_together_with_its_output() {
    let fixture = Fixture::with_files(&[]);
    assert_eq!(["First", "Second"].map(|name| obfuscate_release(&fixture, name)), [None, None]);
    assert_eq!(list_mappings(&fixture), ["out.mapping.txt Second"]);
}

#[test]
fn keeps_mappings_of_moved_outputs_under_numbered_names() {
    let fixture = Fixture::with_files(&[]);
    obfuscate_release(&fixture, "First");
    move_path(&fixture, "out", "release-1");
    assert_eq!(obfuscate_release(&fixture, "Second"), Some(fixture.resolve_path("out.mapping.1.txt")));
    move_path(&fixture, "out", "release-2");
    obfuscate_release(&fixture, "Third");
    assert_eq!(
        list_mappings(&fixture),
        ["out.mapping.1.txt First", "out.mapping.2.txt Second", "out.mapping.txt Third"]
    );
}

#[test]
fn keeps_identical_mapping_of_moved_output_once() {
    let fixture = Fixture::with_files(&[]);
    for release in ["release-1", "release-2"] {
        obfuscate_release(&fixture, "First");
        move_path(&fixture, "out", release);
    }
    obfuscate_release(&fixture, "First");
    obfuscate_release(&fixture, "Second");
    assert_eq!(list_mappings(&fixture), ["out.mapping.1.txt First", "out.mapping.txt Second"]);
}

#[test]
fn keeps_mapping_when_only_manifest_remains_in_output() {
    let fixture = Fixture::with_files(&[]);
    obfuscate_release(&fixture, "First");
    move_path(&fixture, "out/A.java", "A.java");
    obfuscate_release(&fixture, "Second");
    assert_eq!(list_mappings(&fixture), ["out.mapping.1.txt First", "out.mapping.txt Second"]);
}

#[test]
fn keeps_mapping_that_output_manifest_does_not_record() {
    let fixture = Fixture::with_files(&[]);
    obfuscate_release(&fixture, "First");
    fixture.write_file("out.mapping.txt", "Other -> A:\n");
    obfuscate_release(&fixture, "Second");

    // Motifs 0.1.0 wrote manifests without the key `mapping`.
    let mut manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(fixture.resolve_path("out/.motifs-output.json")).unwrap()).unwrap();
    manifest.as_object_mut().unwrap().remove("mapping").unwrap();
    fixture.write_file("out/.motifs-output.json", manifest.to_string());
    obfuscate_release(&fixture, "Third");
    assert_eq!(
        list_mappings(&fixture),
        ["out.mapping.1.txt Other", "out.mapping.2.txt Second", "out.mapping.txt Third"]
    );
}

#[test]
fn keeps_corpus_mappings_of_moved_output() {
    let fixture = Fixture::with_files(&[("labels.csv", "Directory,File,DesignPattern\nshop,Cart,Builder\n")]);
    let obfuscate_version = |class_name: &str| {
        fixture.write_file("in/shop/Cart.java", format!("class {class_name} {{}}"));
        let output = Output::new(fixture.resolve_path("out"));
        obfuscate_corpus(&fixture.resolve_path("in"), &Options::new(Level::Paper), &output, &Silent).unwrap()
    };
    obfuscate_version("First");
    let summary = obfuscate_version("Second");
    assert_eq!(summary.mappings_backup, None);
    let second_mappings = read_files(&summary.mappings);
    move_path(&fixture, "out", "release");
    let backup_path = obfuscate_version("Third").mappings_backup.unwrap();
    assert_eq!(backup_path, fixture.resolve_path("out.mappings.1"));
    assert_eq!(read_files(&backup_path), second_mappings);
    assert_ne!(read_files(&summary.mappings), second_mappings);
}
