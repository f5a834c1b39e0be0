mod corpus;
mod exposure;
mod lombok;
mod mappings;
mod output;
mod selection;
mod sources;
mod trees;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use motifs::Silent;
use motifs::obfuscate::{Level, Options, Output, Project, ProjectSummary, obfuscate_project};

/// A temporary directory with the input in its subdirectory `in`.
struct Fixture(tempfile::TempDir);

impl Fixture {
    fn with_files(files: &[(&str, &str)]) -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| fixture.write_file(&format!("in/{path}"), text));
        fixture
    }

    fn resolve_path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn write_file(&self, relative: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.resolve_path(relative).parent().unwrap()).unwrap();
        fs::write(self.resolve_path(relative), contents).unwrap();
    }

    fn create_project(&self) -> Project {
        Project { paths: vec![self.resolve_path("in")], ..Project::default() }
    }

    fn obfuscate_project(&self, project: &Project) -> anyhow::Result<ProjectSummary> {
        obfuscate_project(
            project,
            &Options::new(Level::Runnable),
            &Output::new(self.resolve_path("out")),
            &Silent,
        )
    }

    /// Obfuscates `in` with default settings, and returns the files of `out`.
    fn obfuscate_files(&self) -> BTreeMap<String, Vec<u8>> {
        self.obfuscate_project(&self.create_project()).unwrap();
        read_files(&self.resolve_path("out"))
    }
}

/// Reads every file under `directory` except the manifest, by relative path.
fn read_files(directory: &Path) -> BTreeMap<String, Vec<u8>> {
    let files =
        walkdir::WalkDir::new(directory).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let read = |entry: walkdir::DirEntry| {
        let relative = entry.path().strip_prefix(directory).unwrap().to_string_lossy().replace('\\', "/");
        (relative, fs::read(entry.path()).unwrap())
    };
    files.map(read).filter(|(path, _)| !path.starts_with(".motifs")).collect()
}

fn list_paths(files: &BTreeMap<String, Vec<u8>>) -> Vec<&str> {
    files.keys().map(String::as_str).collect()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: anyhow::Result<T>, expected: &str) {
    let message = format!("{:#}", result.unwrap_err());
    assert!(message.contains(expected), "{message}");
}
