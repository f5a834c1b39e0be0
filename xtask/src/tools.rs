//! Subprocess execution and file discovery.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// The root of the repository.
pub(crate) fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the repository")
}

/// Runs `command` and returns its stdout. On a nonzero exit status, the error includes stdout and stderr.
pub(crate) fn capture_output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{program} failed ({}):\n{stdout}{stderr}", output.status);
    Ok(stdout.into_owned())
}

/// The files under `root` whose extension is `extension`, sorted by path.
pub(crate) fn find_files(root: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|actual| actual == extension) && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

/// Creates the directory `path`, or else a temporary one that is deleted when the returned guard drops.
pub(crate) fn create_work_directory(path: Option<&Path>) -> Result<(PathBuf, Option<TempDir>)> {
    let Some(path) = path else {
        let temp_directory = tempfile::tempdir()?;
        return Ok((temp_directory.path().to_owned(), Some(temp_directory)));
    };
    std::fs::create_dir_all(path)?;
    ensure!(path.read_dir()?.next().is_none(), "work directory {} is not empty", path.display());
    Ok((std::path::absolute(path)?, None))
}
