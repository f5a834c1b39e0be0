//! The temporary directory in which the examples of a page run.
//!
//! It contains the project `examples/shop` (`src/`, `pom.xml`, `build.gradle`), the built-in corpus as
//! `corpus/`, and `examples/`. With [`Tools::All`] it also contains `shop.jar` and the research data as
//! `data/`, with a subset of DPD_Att so that the commands that measure the manual's metrics run quickly.

use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::get_repository_root;
use crate::page::Interpreter;

const BUILT_IN_CORPUS: &str = "crates/corpus/starter";
const FILES_PER_LABEL: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tools {
    MotifsOnly,
    All,
}

/// `bin/` is first on `PATH`, and `work/` is the working directory.
pub(crate) struct Workspace(TempDir);

impl Workspace {
    pub(crate) fn new(tools: Tools) -> Result<Self> {
        let workspace = Self(tempfile::tempdir()?);
        let (bin, work) = (workspace.0.path().join("bin"), workspace.get_working_directory());
        copy_tree(&get_repository_root().join("examples/shop"), &work)?;
        copy_tree(&get_repository_root().join("examples"), &work.join("examples"))?;
        copy_tree(&get_repository_root().join(BUILT_IN_CORPUS), &work.join("corpus"))?;
        fs::create_dir(&bin)?;
        symlink(env!("CARGO_BIN_EXE_motifs"), bin.join("motifs"))?;
        match tools {
            Tools::MotifsOnly => stub_tools(&bin)?,
            Tools::All => {
                copy_data(&work.join("data"))?;
                let build = "javac -d ../classes src/main/java/shop/*.java; jar cfe shop.jar shop.Main -C ../classes .";
                workspace.run_example(Interpreter::Bash, build)?;
            }
        }
        Ok(workspace)
    }

    pub(crate) fn write_file(&self, name: &str, text: &str) -> Result<()> {
        support::write_atomically(&self.get_working_directory().join(name), text)
    }

    /// Runs `example`, and returns its standard output and standard error, interleaved as on a terminal.
    pub(crate) fn run_example(&self, interpreter: Interpreter, example: &str) -> Result<String> {
        let command: &[&str] = match interpreter {
            Interpreter::Bash => &["bash", "-e", "-o", "pipefail", "-c"],
            Interpreter::Python => &["python3", "-c"],
        };
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([self.0.path().join("bin")].into_iter().chain(env::split_paths(&path)))?;
        let log_path = self.0.path().join("log");
        let log = fs::File::create(&log_path)?;
        let status = Command::new(command[0])
            .args(&command[1..])
            .arg(example)
            .current_dir(self.get_working_directory())
            .env("PATH", path)
            .env("NO_COLOR", "1")
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .status()
            .with_context(|| format!("cannot start {}", command[0]))?;
        let output = String::from_utf8_lossy(&fs::read(log_path)?).into_owned();
        ensure!(status.success(), "the example failed ({status}):\n{example}{output}");
        Ok(output)
    }

    fn get_working_directory(&self) -> PathBuf {
        self.0.path().join("work")
    }
}

/// Writes failing stubs to `bin`, so that an example that needs an external tool fails on every machine.
fn stub_tools(bin: &Path) -> Result<()> {
    for tool in ["cargo", "gradle", "jar", "java", "javac", "jq", "mvn", "pip", "python", "python3"] {
        let stub_path = bin.join(tool);
        fs::write(
            &stub_path,
            format!("#!/bin/sh\necho 'fence examples that use {tool} as `sh ci`' >&2\nexit 1\n"),
        )?;
        fs::set_permissions(stub_path, fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

fn copy_data(destination: &Path) -> Result<()> {
    let data = PathBuf::from(env::var_os("MOTIFS_DATA").context("MOTIFS_DATA is not set")?);
    fs::create_dir(destination)?;
    for entry in fs::read_dir(&data).with_context(|| format!("cannot read {}", data.display()))? {
        let name = entry?.file_name();
        match name.to_str() {
            Some("dpd-att") => write_corpus_subset(&data.join(&name), &destination.join(&name))?,
            _ => symlink(data.join(&name), destination.join(&name))?,
        }
    }
    Ok(())
}

/// Copies the [`FILES_PER_LABEL`] shortest files of each label, preferring files from distinct directories.
fn write_corpus_subset(source: &Path, destination: &Path) -> Result<()> {
    let mut by_label = BTreeMap::<String, Vec<_>>::new();
    for row in csv::Reader::from_path(source.join("DPD_Att.csv"))?.records() {
        let row = row?;
        let file = Path::new("DPD_Att").join(&row[0]).join(format!("{}.java", &row[1]));
        by_label.entry(row[2].to_owned()).or_default().push((
            fs::metadata(source.join(&file))?.len(),
            file,
            row,
        ));
    }
    fs::create_dir(destination)?;
    let mut table = csv::Writer::from_path(destination.join("DPD_Att.csv"))?;
    table.write_record(["Directory", "File", "DesignPattern"])?;
    for files in by_label.values_mut() {
        files.sort_by_key(|(size, ..)| *size);
        let mut directory_counts = BTreeMap::<String, usize>::new();
        files.sort_by_cached_key(|(.., row)| {
            *directory_counts.entry(row[0].to_owned()).and_modify(|n| *n += 1).or_default()
        });
        for (_, file, row) in files.iter().take(FILES_PER_LABEL) {
            copy_tree(&source.join(file), &destination.join(file))?;
            table.write_record(row)?;
        }
    }
    Ok(table.flush()?)
}

fn copy_tree(source: &Path, destination: &Path) -> Result<()> {
    for entry in WalkDir::new(source) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let copy: PathBuf =
                destination.components().chain(entry.path().strip_prefix(source)?.components()).collect();
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::write(copy, fs::read(entry.path())?)?;
        }
    }
    Ok(())
}
