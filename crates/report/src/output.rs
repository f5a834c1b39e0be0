//! Writes a command's reports to an output directory.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use support::{OutputKind, ensure_output_is_not_input, write_files_atomically};

/// One file of an output directory, rendered from results of type `T`.
pub(crate) struct OutputFile<T> {
    pub name: &'static str,
    pub kind: OutputKind,
    pub render: fn(&T) -> String,
}

/// Creates `directory`, and fails if writing `files` there would replace one of `inputs` or a file
/// of another kind. Commands call it before their work starts.
pub(crate) fn prepare_directory<T>(
    directory: &Path,
    files: &[OutputFile<T>],
    inputs: &[&Path],
) -> Result<()> {
    for file in files {
        let path = directory.join(file.name);
        ensure_output_is_not_input(inputs, &path)?;
        file.kind.ensure_replaceable(&path)?;
    }
    fs::create_dir_all(directory).with_context(|| format!("cannot write to {}", directory.display()))
}

/// Writes `files` as a group. It checks `directory` again, since a run can take hours.
pub(crate) fn write_files<T>(directory: &Path, files: &[OutputFile<T>], results: &T) -> Result<()> {
    let rendered: Vec<_> = files.iter().map(|file| (file.name, (file.render)(results))).collect();
    prepare_directory(directory, files, &[])?;
    write_files_atomically(directory, &rendered)
}
