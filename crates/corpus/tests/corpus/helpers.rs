//! Helpers that the tests of `corpus`, `detectors` and `bench` share.

#![allow(dead_code, reason = "each test binary uses a subset")]

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use corpus::{Corpus, format_label_table};
use tempfile::TempDir;

/// Creates a temporary directory that contains `files`, a list of `(path, contents)` pairs.
pub(crate) fn create_temp_directory(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let temp_directory = tempfile::tempdir().unwrap();
    for (path, contents) in files {
        support::write_atomically(&temp_directory.path().join(path), contents).unwrap();
    }
    temp_directory
}

pub(crate) fn write_temp_corpus(corpus: &Corpus) -> TempDir {
    let temp_directory = create_temp_directory(&[("labels.csv", format_label_table(&corpus.files))]);
    for file in &corpus.files {
        let directory = temp_directory.path().join(&file.directory);
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join(format!("{}.java", file.file)), &*file.text).unwrap();
    }
    temp_directory
}

/// Returns the files of the built-in corpus that are labelled Builder, Observer or Singleton.
pub(crate) fn load_small_corpus() -> Corpus {
    let mut corpus = Corpus::load_built_in();
    corpus.files.retain(|file| ["Builder", "Observer", "Singleton"].contains(&&*file.label));
    corpus
}

#[track_caller]
pub(crate) fn assert_contains_all(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in: {message}");
    }
}

#[track_caller]
pub(crate) fn assert_fails<T>(result: Result<T>, parts: &[&str]) {
    assert_contains_all(&format!("{:#}", result.err().expect("expected an error")), parts);
}

pub(crate) fn get_data_path(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("MOTIFS_DATA").expect("MOTIFS_DATA is not set")).join(path)
}
