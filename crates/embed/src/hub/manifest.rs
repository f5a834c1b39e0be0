use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

/// The checksums that a cached model's files had when they were last validated.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Manifest {
    /// The model's fingerprint, once every file is verified. Loading computes the fingerprint in any
    /// case, so comparing it detects corruption without hashing the files a second time.
    pub fingerprint: Option<String>,
    pub files: BTreeMap<String, FileRecord>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub(super) struct FileRecord {
    pub sha256: String,
    /// False while the hub has not been available to compare the file with.
    pub is_verified: bool,
}

impl Manifest {
    /// A missing or corrupt manifest is read as empty, so that the files are verified again.
    pub(super) fn read(path: &Path) -> Self {
        fs::read(path).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    pub(super) fn write(&self, path: &Path) -> Result<()> {
        support::write_atomically(path, serde_json::to_vec_pretty(self)?)
    }
}
