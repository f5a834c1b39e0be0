//! Resolves the rows of a label table to file paths.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use support::walk::{self, IgnoreRules, Unreadable};
use support::{Silent, join_path_inside};

use super::rows::LabelRow;

/// The subdirectory of a sample in which `motifs sample` writes the obfuscated file.
pub(crate) const OBFUSCATED_DIRECTORY: &str = "obfuscated";
/// The subdirectory of a sample that has the obfuscated file in the paper's test set.
pub(crate) const DECOMPILED_DIRECTORY: &str = "decompiled_file";

/// The maximum number of rows that are checked to find the base directory of their paths.
const MAX_PROBED_ROWS: usize = 16;

/// The directory that contains a label table.
pub(crate) struct CorpusDirectory {
    /// The table's directory with symbolic links resolved.
    canonical_root: PathBuf,
    /// The base directory of the rows' paths: the table's directory, or one of its subdirectories.
    pub base: PathBuf,
}

impl CorpusDirectory {
    pub(super) fn from_table(table: &Path, rows: &[LabelRow]) -> Result<Self> {
        let root = table.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let canonical_root =
            fs::canonicalize(root).with_context(|| format!("cannot read {}", root.display()))?;
        let probes = rows.iter().step_by(rows.len().div_ceil(MAX_PROBED_ROWS));
        let count_existing_files = |base: &Path| {
            probes.clone().filter(|row| resolve_row_path(base, row).is_ok_and(|path| path.is_file())).count()
        };
        let named_after_table = table.with_extension("");
        let base = if count_existing_files(root) > 0 {
            root.to_owned()
        } else if count_existing_files(&named_after_table) > 0 {
            named_after_table
        } else {
            let children =
                fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path()).sorted();
            match children
                .filter(|child| child.is_dir() && count_existing_files(child) > 0)
                .take(2)
                .collect_vec()
                .as_slice()
            {
                [] => root.to_owned(),
                [only] => only.clone(),
                [first, second, ..] => bail!(
                    "both {} and {} contain the files that {} lists; move the table into the one to use",
                    first.display(),
                    second.display(),
                    table.display()
                ),
            }
        };
        Ok(Self { canonical_root, base })
    }

    pub(super) fn get_name(&self) -> String {
        self.canonical_root
            .file_name()
            .unwrap_or(self.canonical_root.as_os_str())
            .to_string_lossy()
            .into_owned()
    }

    /// Returns the expected path of the file of `row`, which may not exist.
    pub(super) fn resolve_path(&self, row: &LabelRow) -> Result<PathBuf> {
        resolve_row_path(&self.base, row)
    }

    /// Fails if `path` resolves to a file outside the corpus, since file contents are included in reports
    /// and sent to external detectors.
    pub(super) fn ensure_contains(&self, path: &Path) -> Result<()> {
        let canonical_path =
            fs::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            canonical_path.starts_with(&self.canonical_root),
            "{} is a link that leads outside {}",
            path.display(),
            self.canonical_root.display()
        );
        Ok(())
    }
}

fn resolve_row_path(base: &Path, row: &LabelRow) -> Result<PathBuf> {
    let Some(sample_directory) = &row.sample_directory else {
        return join_path_inside(base, Path::new(&row.directory).join(format!("{}.java", row.file)));
    };
    let directory = join_path_inside(base, sample_directory)?;
    let subdirectory = [DECOMPILED_DIRECTORY, OBFUSCATED_DIRECTORY].map(|name| directory.join(name));
    let directory = subdirectory.into_iter().find(|subdirectory| subdirectory.is_dir()).unwrap_or(directory);
    let samples = if directory.is_dir() { list_java_files(&directory)? } else { Vec::new() };
    ensure!(
        samples.len() <= 1,
        "{} contains {} .java files; expected one",
        directory.display(),
        samples.len()
    );
    Ok(samples.into_iter().next().unwrap_or_else(|| directory.join("*.java")))
}

/// Returns the sorted paths of the Java files under `directory`, except hidden ones. Ignore rules do
/// not apply, since corpora are often git-ignored. A dangling link is listed, so reading it fails.
pub(crate) fn list_java_files(directory: &Path) -> Result<Vec<PathBuf>> {
    let options = walk::Options { ignore_rules: IgnoreRules::None, should_skip: &|entry| entry.is_hidden };
    let walk::Listing { mut files, unreadable, .. } = walk::list_files(&[directory], options, &Silent)?;
    for Unreadable { entry, error } in unreadable {
        if entry.is_directory {
            return Err(error).with_context(|| format!("cannot read the directory {}", entry.path.display()));
        }
        files.push(entry);
    }
    Ok(files.into_iter().map(|file| file.path).filter(|path| walk::is_java_file(path)).sorted().collect())
}
