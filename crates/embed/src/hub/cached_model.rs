//! Verifies, completes and repairs the cached files of one model.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use support::Monitor;
use support::download::{Checksum, compute_sha256, get_error_status};

use super::manifest::{FileRecord, Manifest};
use super::published::find_published_checksum;
use super::repository::Repository;
use crate::model_files::{
    CONFIG_FILE, ModelFiles, PYTORCH_FILE, SAFETENSORS_FILE, TOKENIZER_FILE, find_weights_file, validate_file,
};

pub(super) struct CachedModel<'a> {
    pub name: &'a str,
    pub repository: &'a Repository,
    pub directory: PathBuf,
    /// The branch or commit that missing files are requested from.
    pub revision: String,
    pub manifest_path: PathBuf,
    pub monitor: &'a dyn Monitor,
}

impl CachedModel<'_> {
    /// Sends no request if the files match the manifest.
    pub(super) fn load_files(&self) -> Result<ModelFiles> {
        let mut manifest = Manifest::read(&self.manifest_path);
        if let Some(fingerprint) = &manifest.fingerprint
            && let Ok(files) = ModelFiles::read(&self.directory)
            && files.fingerprint == *fingerprint
        {
            return Ok(attach_weights_sha256(files, &manifest));
        }

        let stored_manifest = manifest.clone();
        manifest.fingerprint = None;
        let result = self.update_files(&mut manifest);
        // After a failure, the manifest still records the files that were completed.
        if manifest != stored_manifest
            && let Err(error) = manifest.write(&self.manifest_path)
        {
            self.monitor.notice(&format!("the checksums of {} are not saved: {error:#}", self.name));
        }
        Ok(attach_weights_sha256(result?, &manifest))
    }

    fn update_files(&self, manifest: &mut Manifest) -> Result<ModelFiles> {
        // The configuration is first, so that an unsupported model fails before its weights are requested.
        self.update_file(CONFIG_FILE, manifest)?;
        validate_file(&self.directory.join(CONFIG_FILE))?;
        self.update_file(TOKENIZER_FILE, manifest)?;
        match find_weights_file(&self.directory) {
            Some(file_name) => self.update_file(file_name, manifest)?,
            None => match self.update_file(SAFETENSORS_FILE, manifest) {
                Err(error) if get_error_status(&error) == Some(404) => {
                    self.update_file(PYTORCH_FILE, manifest)?;
                }
                result => result?,
            },
        }
        let files = ModelFiles::read(&self.directory)?;
        manifest.files.retain(|file_name, _| self.directory.join(file_name).is_file());
        if manifest.files.values().all(|record| record.is_verified) {
            manifest.fingerprint = Some(files.fingerprint.clone());
        } else {
            self.monitor.notice(&format!(
                "the files in {} are not yet verified, because the hub's checksums are unavailable",
                self.directory.display()
            ));
        }
        Ok(files)
    }

    /// Keeps `file_name` if it is valid, downloads it otherwise, and records its SHA-256 in `manifest`.
    fn update_file(&self, file_name: &str, manifest: &mut Manifest) -> Result<()> {
        let path = self.directory.join(file_name);
        let record = if path.is_file() {
            match self.verify_file(file_name, &path, manifest.files.get(file_name)) {
                Ok(record) => record,
                Err(error) => {
                    self.monitor.check()?;
                    let diagnostic = format!("the cached file {} is invalid ({error:#})", path.display());
                    let record = self.download_file(file_name, &path).context(diagnostic.clone())?;
                    self.monitor.notice(&format!("{diagnostic}, and has been downloaded again"));
                    record
                }
            }
        } else {
            self.download_file(file_name, &path)?
        };
        manifest.files.insert(file_name.to_owned(), record);
        Ok(())
    }

    fn verify_file(&self, file_name: &str, path: &Path, stored: Option<&FileRecord>) -> Result<FileRecord> {
        let sha256 = compute_sha256(path)?;
        let compare_with = |expected: Checksum| {
            let is_match = match &expected {
                Checksum::Sha256(expected) => *expected == sha256,
                Checksum::GitBlob(_) => expected.matches_file(path),
            };
            ensure!(is_match, "expected {expected}");
            Ok(FileRecord { sha256: sha256.clone(), is_verified: true })
        };
        if let Some(stored) = stored
            && stored.is_verified
            && stored.sha256 == sha256
        {
            return Ok(stored.clone());
        }
        if let Some(expected) = find_blob_checksum(path) {
            return compare_with(expected);
        }
        let metadata = self.repository.try_fetch_metadata(&self.revision, file_name, self.monitor);
        let is_hub_available = metadata.is_some();
        let checksum = metadata.and_then(|metadata| metadata.checksum);
        if let Some(expected) = checksum.or_else(|| find_published_checksum(self.name, path)) {
            return compare_with(expected);
        }
        if let Some(stored) = stored {
            compare_with(Checksum::Sha256(stored.sha256.clone()))?;
        } else {
            validate_file(path)?;
        }
        // A server that states no checksum has nothing further to compare with in a later run.
        Ok(FileRecord { sha256, is_verified: is_hub_available })
    }

    fn download_file(&self, file_name: &str, path: &Path) -> Result<FileRecord> {
        let Self { repository, revision, directory, monitor, .. } = self;
        let checksum = repository.fetch_metadata(revision, file_name, *monitor)?.checksum;
        repository.download_file(revision, file_name, directory, checksum.as_ref(), *monitor)?;
        // Without a checksum, only parsing detects an error page or a body that ended with the connection.
        // An unsupported configuration is removed too, so that the next run requests the current one.
        if checksum.is_none() || file_name == CONFIG_FILE {
            validate_file(path).inspect_err(|_| _ = fs::remove_file(path))?;
        }
        let sha256 = match checksum {
            Some(Checksum::Sha256(sha256)) => sha256,
            _ => compute_sha256(path)?,
        };
        Ok(FileRecord { sha256, is_verified: true })
    }
}

/// In the shared cache, `path` may be a symbolic link to `blobs/<checksum>`.
fn find_blob_checksum(path: &Path) -> Option<Checksum> {
    Checksum::parse(fs::read_link(path).ok()?.file_name()?.to_str()?)
}

fn attach_weights_sha256(files: ModelFiles, manifest: &Manifest) -> ModelFiles {
    let record = manifest.files.iter().find(|(file_name, _)| files.weights_path.ends_with(file_name));
    ModelFiles { weights_sha256: record.map(|(_, record)| record.sha256.clone()), ..files }
}
