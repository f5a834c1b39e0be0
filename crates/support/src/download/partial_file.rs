use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::retry::{POLL_INTERVAL, sleep_unless_cancelled};
use crate::Monitor;

/// The bytes received so far, in `.<name>.partial` beside the destination. The file is locked against
/// other processes, and stays on disk after a failure unless it is empty.
pub(super) struct PartialFile {
    pub file: File,
    path: PathBuf,
}

impl PartialFile {
    /// Waits while another process downloads to `destination`.
    pub(super) fn open(destination: &Path, monitor: &dyn Monitor) -> Result<Self> {
        let mut name = OsString::from(".");
        name.extend([destination.file_name().unwrap_or_default(), ".partial".as_ref()]);
        let path = destination.with_file_name(name);
        fs::create_dir_all(path.with_file_name(""))?;
        loop {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            // Any other error means that the file system does not support locks.
            let is_locked_elsewhere = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            // The previous owner of the lock may have renamed the file since it was opened.
            if !is_locked_elsewhere && path.exists() {
                return Ok(Self { file, path });
            }
            sleep_unless_cancelled(POLL_INTERVAL, monitor)?;
        }
    }

    pub(super) fn count_bytes(&self) -> u64 {
        self.file.metadata().map_or(0, |metadata| metadata.len())
    }

    /// Keeps the first `length` bytes, and continues writing after them.
    pub(super) fn truncate(&self, length: u64) -> io::Result<()> {
        self.file.set_len(length)?;
        (&self.file).seek(SeekFrom::Start(length))?;
        Ok(())
    }

    pub(super) fn commit(self, destination: &Path) -> io::Result<()> {
        self.file.sync_data()?;
        fs::rename(&self.path, destination)
    }
}

impl Drop for PartialFile {
    fn drop(&mut self) {
        if self.count_bytes() == 0 {
            _ = fs::remove_file(&self.path);
        }
    }
}
