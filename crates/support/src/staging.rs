//! Staged writes. An output is built in a hidden directory beside its destination and then renamed,
//! so a failure, a signal or a concurrent run never leaves a partial output.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use anyhow::{Context, Result, ensure};

use crate::files::join_path_inside;

/// The start of the name of every staging directory.
pub const STAGING_PREFIX: &str = ".motifs-unfinished-";

/// The staging directories that this process has created and not yet removed.
static STAGING_DIRECTORIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Held for reading while an entry of a staging directory is created or renamed, and for writing by
/// [`abort_staged_outputs`]. No thread acquires it twice, because a waiting writer blocks new readers.
static ABORT_LOCK: RwLock<()> = RwLock::new(());

/// A file or directory that is not at its destination yet. Dropping it removes it.
pub struct StagedOutput {
    kind: OutputKind,
    destination: PathBuf,
    staging_directory: PathBuf,
    /// Where the commit moves the existing destination, instead of deleting it.
    backup_path: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OutputKind {
    File,
    /// The destination must be absent or empty.
    NewDirectory,
    /// The destination is replaced with all its contents.
    ReplacementDirectory,
}

impl StagedOutput {
    /// Stages the file that `write_contents` writes. It gets the permissions of the file that it replaces.
    pub fn for_file(
        destination: &Path,
        write_contents: impl FnOnce(&mut File) -> Result<()>,
    ) -> Result<Self> {
        let staged =
            Self::new(OutputKind::File, destination).with_context(|| format_write_error(destination))?;
        let mut file =
            create_file_and_parents(&staged.path()).with_context(|| format_write_error(destination))?;
        if let Ok(existing) = fs::metadata(&staged.destination) {
            // Some file systems do not support permissions.
            _ = file.set_permissions(existing.permissions());
        }
        write_contents(&mut file)?;
        file.sync_data().with_context(|| format_write_error(destination))?;
        Ok(staged)
    }

    /// Stages a file that contains `contents`.
    pub fn for_bytes(destination: &Path, contents: &[u8]) -> Result<Self> {
        Self::for_file(destination, |file| {
            file.write_all(contents).with_context(|| format_write_error(destination))
        })
    }

    /// Stages a directory whose `destination` must be absent or empty.
    pub fn for_new_directory(destination: &Path) -> Result<Self> {
        let stage = || {
            let is_vacant = !destination.exists() || fs::read_dir(destination)?.next().is_none();
            ensure!(is_vacant, "the directory is not empty; choose another directory, or remove it");
            // Replacing the current directory would leave the user's shell in a deleted directory.
            let is_current = fs::canonicalize(".")
                .is_ok_and(|current| fs::canonicalize(destination).is_ok_and(|path| path == current));
            ensure!(!is_current, "the current directory cannot be replaced; name a new directory inside it");
            Ok(Self::new(OutputKind::NewDirectory, destination)?)
        };
        stage().with_context(|| format_write_error(destination))
    }

    /// Stages a directory whose commit deletes everything in `destination`. The caller checks that
    /// those contents may be deleted.
    pub fn for_replacement_directory(destination: &Path) -> Result<Self> {
        Self::new(OutputKind::ReplacementDirectory, destination)
            .with_context(|| format_write_error(destination))
    }

    fn new(kind: OutputKind, destination: &Path) -> io::Result<Self> {
        let destination = fs::canonicalize(destination).or_else(|_| std::path::absolute(destination))?;
        let parent = destination.parent().unwrap_or(&destination);
        fs::create_dir_all(parent)?;
        let _abort_guard = defer_abort();
        let temp_directory = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(parent)?;
        if kind != OutputKind::File {
            fs::create_dir(temp_directory.path().join("new"))?;
        }
        let staging_directory = temp_directory.keep();
        lock_staging_directories().push(staging_directory.clone());
        Ok(Self { kind, destination, staging_directory, backup_path: None })
    }

    /// The path of the output until it is committed.
    pub fn path(&self) -> PathBuf {
        self.staging_directory.join("new")
    }

    /// The absolute path of the output after it is committed.
    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Creates a file in a staged directory. Fails if `relative_path` exists or leads outside the directory.
    pub fn create_file(&self, relative_path: &Path) -> Result<File> {
        let path = join_path_inside(&self.path(), relative_path)?;
        create_file_and_parents(&path)
            .with_context(|| format_write_error(&self.destination.join(relative_path)))
    }

    /// Writes a file in a staged directory, under the conditions of [`Self::create_file`].
    pub fn write(&self, relative_path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        let relative_path = relative_path.as_ref();
        (self.create_file(relative_path)?.write_all(contents.as_ref()))
            .with_context(|| format_write_error(&self.destination.join(relative_path)))
    }

    /// Makes the commit move the existing destination to `backup_path` instead of deleting it.
    pub fn set_backup_path(&mut self, backup_path: PathBuf) {
        self.backup_path = Some(backup_path);
    }

    /// Moves the output to its destination. A file is replaced in one atomic step.
    pub fn commit(self) -> Result<()> {
        if self.kind == OutputKind::File && self.backup_path.is_none() {
            let _abort_guard = defer_abort();
            return self.move_to_destination();
        }
        Self::commit_all(&[self])
    }

    /// Commits `outputs` so that none is ever seen beside an earlier version of another. The first
    /// output is removed first and appears last. After an error, every earlier version is restored.
    pub fn commit_all(outputs: &[Self]) -> Result<()> {
        let _abort_guard = defer_abort();
        let (mut displaced, mut committed) = (Vec::new(), Vec::new());
        let mut commit = || {
            for output in outputs.iter().filter(|output| output.destination.exists()) {
                displaced.push((output, output.displace_existing()?));
            }
            for output in outputs.iter().rev() {
                output.move_to_destination()?;
                committed.push(output);
            }
            anyhow::Ok(())
        };
        let Err(error) = commit() else { return Ok(()) };
        for output in committed {
            // If this fails, so does the restoration below, which reports it.
            _ = fs::rename(&output.destination, output.path());
        }
        let mut error = error;
        for (output, displaced_path) in displaced.into_iter().rev() {
            if fs::rename(&displaced_path, &output.destination).is_err() {
                output.unregister();
                let (destination, displaced_path) = (output.destination.display(), displaced_path.display());
                error = error.context(format!("the earlier {destination} is now {displaced_path}"));
            }
        }
        Err(error)
    }

    /// Moves the existing destination away and returns its new path.
    fn displace_existing(&self) -> Result<PathBuf> {
        let displaced_path = self.backup_path.clone().unwrap_or_else(|| self.staging_directory.join("old"));
        let displace = || {
            match self.kind {
                OutputKind::File => ensure!(!self.destination.is_dir(), "expected a file, found a directory"),
                OutputKind::NewDirectory => {
                    ensure!(fs::read_dir(&self.destination)?.next().is_none(), "the directory is not empty");
                }
                OutputKind::ReplacementDirectory => {}
            }
            Ok(fs::rename(&self.destination, &displaced_path)?)
        };
        let hint = if self.kind == OutputKind::File {
            ""
        } else {
            " (if it is a mount point, name a directory inside it)"
        };
        displace().with_context(|| format!("cannot replace {}{hint}", self.destination.display()))?;
        Ok(displaced_path)
    }

    fn move_to_destination(&self) -> Result<()> {
        fs::rename(self.path(), &self.destination).with_context(|| format_write_error(&self.destination))
    }

    /// Excludes the staging directory from later removal. Returns whether it was still registered.
    fn unregister(&self) -> bool {
        lock_staging_directories().extract_if(.., |path| *path == self.staging_directory).count() > 0
    }
}

impl Drop for StagedOutput {
    fn drop(&mut self) {
        let _abort_guard = defer_abort();
        if self.unregister() {
            _ = fs::remove_dir_all(&self.staging_directory);
        }
    }
}

/// Waits for commits in progress, removes every staging directory, and blocks all later staging
/// operations forever. The caller must then terminate the process.
pub fn abort_staged_outputs() {
    std::mem::forget(ABORT_LOCK.write());
    for staging_directory in lock_staging_directories().drain(..) {
        _ = fs::remove_dir_all(staging_directory);
    }
}

fn defer_abort() -> RwLockReadGuard<'static, ()> {
    ABORT_LOCK.read().unwrap_or_else(PoisonError::into_inner)
}

fn lock_staging_directories() -> MutexGuard<'static, Vec<PathBuf>> {
    STAGING_DIRECTORIES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn create_file_and_parents(path: &Path) -> io::Result<File> {
    let _abort_guard = defer_abort();
    File::create_new(path).or_else(|_| {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        File::create_new(path)
    })
}

pub(crate) fn format_write_error(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_entries(directory: &Path) -> usize {
        fs::read_dir(directory).unwrap().count()
    }

    #[test]
    fn removes_uncommitted_output_on_drop() {
        let temp_directory = tempfile::tempdir().unwrap();
        let staged = StagedOutput::for_new_directory(&temp_directory.path().join("out")).unwrap();
        staged.write("a/b.txt", "text").unwrap();
        drop(staged);
        assert_eq!(count_entries(temp_directory.path()), 0);
    }

    #[test]
    fn keeps_file_added_to_destination_before_commit() {
        let temp_directory = tempfile::tempdir().unwrap();
        let destination = temp_directory.path().join("out");
        let staged = StagedOutput::for_new_directory(&destination).unwrap();
        fs::create_dir(&destination).unwrap();
        fs::write(destination.join("notes.txt"), "notes").unwrap();
        assert!(format!("{:#}", staged.commit().unwrap_err()).contains("not empty"));
        assert_eq!(fs::read_to_string(destination.join("notes.txt")).unwrap(), "notes");
    }

    #[test]
    fn restores_earlier_outputs_after_failed_commit() {
        let temp_directory = tempfile::tempdir().unwrap();
        let paths = ["first", "second"].map(|name| temp_directory.path().join(name));
        paths.iter().for_each(|path| fs::write(path, "old").unwrap());
        let mut outputs = paths.each_ref().map(|path| StagedOutput::for_bytes(path, b"new").unwrap());
        outputs[1].set_backup_path(temp_directory.path().join("backup"));
        fs::remove_file(outputs[0].path()).unwrap();
        StagedOutput::commit_all(&outputs).unwrap_err();
        drop(outputs);
        assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), ["old", "old"]);
        assert_eq!(count_entries(temp_directory.path()), 2);
    }
}
