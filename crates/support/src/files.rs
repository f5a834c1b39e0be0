//! Bounded reads, atomic writes and path checks.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::staging::{StagedOutput, format_write_error};

/// Reads a file of at most `limit` bytes. The error states the cause without the path.
pub fn read_file_with_limit(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let format_size_error = || format!("larger than the limit of {} MiB", limit >> 20);
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    ensure!(size <= limit, format_size_error());
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size as usize)?;
    // The metadata of a pipe has no size, so the limit also applies while reading.
    file.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, format_size_error());
    Ok(bytes)
}

/// Replaces `path` in one step, so that a kill, a full disk or a concurrent run leaves either the
/// complete new file or the old one. Missing parent directories are created.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if is_stream(path) {
        let append = || File::options().append(true).open(path)?.write_all(contents.as_ref());
        return append().with_context(|| format_write_error(path));
    }
    StagedOutput::for_bytes(path, contents.as_ref())?.commit()
}

/// Whether `path` must be appended to, because a rename would replace a device, a pipe, or the log
/// file that a standard stream is redirected to.
pub fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|stream| path.starts_with(stream))
        || fs::metadata(path).is_ok_and(|existing| !existing.is_file())
}

/// Replaces the `(name, contents)` pairs of `files` in `directory` as a group. A kill, a full disk
/// or a concurrent run never leaves one run's file beside another's.
pub fn write_files_atomically(directory: &Path, files: &[(&str, String)]) -> Result<()> {
    let stage_file = |(name, contents): &(&str, String)| {
        StagedOutput::for_bytes(&directory.join(name), contents.as_bytes())
    };
    let staged_files = files.iter().map(stage_file).collect::<Result<Vec<_>>>()?;
    let _directory_lock = lock_directory(directory);
    StagedOutput::commit_all(&staged_files)
}

/// Takes an exclusive lock on `directory` until the result is dropped. Returns `None` on file
/// systems that cannot lock a directory.
#[must_use]
pub fn lock_directory(directory: &Path) -> Option<File> {
    let handle = File::open(directory).ok()?;
    handle.lock().ok()?;
    Some(handle)
}

/// Fails if `output` is the same file as one of `inputs`.
pub fn ensure_output_is_not_input(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    output: &Path,
) -> Result<()> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let is_input =
        inputs.into_iter().any(|input| input.as_ref().canonicalize().is_ok_and(|input| input == target));
    ensure!(!is_input, "the output would overwrite the input {}", output.display());
    Ok(())
}

/// Formats `path` with `/` as the separator on every platform, for reports and tables.
pub fn to_slash_path(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Joins `relative`, an untrusted path from a table, an archive or a package name, to `directory`.
/// Fails if `relative` is absolute or contains `..`.
pub fn join_path_inside(directory: &Path, relative: impl AsRef<Path>) -> Result<PathBuf> {
    let relative = relative.as_ref();
    let is_inside =
        relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(is_inside, "the path {} leads outside {}", relative.display(), directory.display());
    Ok(directory.join(relative))
}

#[cfg(test)]
mod tests {
    use tempfile::NamedTempFile;

    use super::*;

    #[test]
    fn replaces_file_and_removes_staging_directory() {
        let temp_directory = tempfile::tempdir().unwrap();
        let path = temp_directory.path().join("new/file");
        write_atomically(&path, "one").unwrap();
        write_atomically(&path, "two").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "two");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn preserves_permissions_of_replaced_file() {
        use std::os::unix::fs::PermissionsExt;
        let temp_directory = tempfile::tempdir().unwrap();
        let path = temp_directory.path().join("mapping.txt");
        File::create(&path).unwrap().set_permissions(fs::Permissions::from_mode(0o600)).unwrap();
        write_atomically(&path, "names").unwrap();
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    #[cfg(unix)]
    fn writes_file_group_from_one_run() {
        let temp_directory = tempfile::tempdir().unwrap();
        let write = |names: [&str; 3], run: usize| {
            write_files_atomically(temp_directory.path(), &names.map(|name| (name, run.to_string())))
        };
        let read_contents =
            || ["a", "b", "c"].map(|name| fs::read_to_string(temp_directory.path().join(name)).unwrap());
        std::thread::scope(|scope| {
            for run in 0..8 {
                scope.spawn(move || write(["a", "b", "c"], run).unwrap());
            }
        });
        let before = read_contents();
        assert!(before.iter().all(|text| *text == before[0]), "{before:?}");
        write(["a", "b", "c/cannot-be-made"], 9).unwrap_err();
        assert_eq!((read_contents(), fs::read_dir(temp_directory.path()).unwrap().count()), (before, 3));
    }

    #[test]
    #[cfg(unix)]
    fn appends_to_log_behind_file_descriptor() {
        use std::os::fd::AsRawFd;
        let mut log = NamedTempFile::new().unwrap();
        log.write_all(b"one ").unwrap();
        write_atomically(Path::new(&format!("/dev/fd/{}", log.as_raw_fd())), "two").unwrap();
        assert_eq!(fs::read_to_string(log.path()).unwrap(), "one two");
    }

    #[test]
    fn rejects_file_above_size_limit() {
        let file = NamedTempFile::new().unwrap();
        file.as_file().set_len(2 << 20).unwrap();
        assert_eq!(read_file_with_limit(file.path(), 2 << 20).unwrap().len(), 2 << 20);
        let error = read_file_with_limit(file.path(), 1 << 20).unwrap_err();
        assert_eq!(error.to_string(), "larger than the limit of 1 MiB");
    }

    #[test]
    fn rejects_paths_outside_directory() {
        let directory = Path::new("corpus");
        assert_eq!(join_path_inside(directory, "a/B.java").unwrap(), Path::new("corpus/a/B.java"));
        for outside in ["../B.java", "a/../../B.java", "/B.java"] {
            assert!(join_path_inside(directory, outside).is_err(), "{outside}");
        }
    }
}
