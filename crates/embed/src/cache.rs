//! The on-disk cache of vectors: one file for each combination of model and token sequence.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::Precision;

/// Changes whenever the file format or the model's arithmetic does.
const CACHE_VERSION: &str = "v1";

/// The directory for downloaded models and cached vectors.
pub(crate) struct CacheDirectory {
    pub path: PathBuf,
    /// Whether the caller or `MOTIFS_CACHE` selected `path`.
    pub is_configured: bool,
}

impl CacheDirectory {
    pub(crate) fn resolve(requested_path: Option<&Path>) -> Result<Self> {
        let variable = std::env::var_os("MOTIFS_CACHE").filter(|path| !path.is_empty());
        if let Some(path) = requested_path.map(PathBuf::from).or(variable.map(PathBuf::from)) {
            return Ok(Self { path, is_configured: true });
        }
        let user_cache = dirs::cache_dir().context("the user has no cache directory; set MOTIFS_CACHE")?;
        Ok(Self { path: user_cache.join("motifs"), is_configured: false })
    }
}

/// Each file is a checksum followed by the values. A file that is truncated by a kill or a full disk,
/// or read while another process writes it, fails its checksum and is a cache miss.
pub(crate) struct VectorCache {
    directory: PathBuf,
    model_key: String,
}

impl VectorCache {
    pub(crate) fn new(cache_directory: &Path, fingerprint: &str, precision: Precision) -> Self {
        let model_key = format!("{CACHE_VERSION}-{fingerprint}-{precision}");
        Self { directory: cache_directory.join("vectors").join(&model_key), model_key }
    }

    pub(crate) fn read_vector(&self, ids: &[u32]) -> Option<Vec<f32>> {
        let key = self.compute_key(ids);
        let bytes = fs::read(self.directory.join(&key)).ok()?;
        let (stored_checksum, values) = bytes.split_first_chunk()?;
        (*stored_checksum == compute_checksum(&key, values))
            .then(|| values.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    pub(crate) fn write_vector(&self, ids: &[u32], vector: &[f32]) -> Result<()> {
        let key = self.compute_key(ids);
        let values: Vec<u8> = vector.iter().flat_map(|value| value.to_le_bytes()).collect();
        let contents = [&compute_checksum(&key, &values), values.as_slice()].concat();
        fs::create_dir_all(&self.directory)
            .and_then(|()| fs::write(self.directory.join(key), contents))
            .with_context(|| format!("cannot write in {}", self.directory.display()))
    }

    fn compute_key(&self, ids: &[u32]) -> String {
        hex::encode(
            Sha256::new_with_prefix(&self.model_key).chain_update(bytemuck::cast_slice(ids)).finalize(),
        )
    }
}

fn compute_checksum(key: &str, values: &[u8]) -> [u8; 32] {
    Sha256::new_with_prefix(key).chain_update(values).finalize().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_vector_by_model_precision_and_tokens() {
        let temp_directory = tempfile::tempdir().unwrap();
        let open_cache = |model_key, precision| VectorCache::new(temp_directory.path(), model_key, precision);
        open_cache("a", Precision::F32).write_vector(&[1, 2], &[0.5, -1.0]).unwrap();
        assert_eq!(open_cache("a", Precision::F32).read_vector(&[1, 2]), Some(vec![0.5, -1.0]));
        assert_eq!(open_cache("a", Precision::F32).read_vector(&[1]), None);
        assert_eq!(open_cache("a", Precision::Reduced).read_vector(&[1, 2]), None);
        assert_eq!(open_cache("b", Precision::F32).read_vector(&[1, 2]), None);
    }

    #[test]
    fn treats_truncated_modified_or_renamed_file_as_miss() {
        let temp_directory = tempfile::tempdir().unwrap();
        let cache = VectorCache::new(temp_directory.path(), "a", Precision::F32);
        cache.write_vector(&[1], &[0.5, -1.0]).unwrap();
        let path = cache.directory.join(cache.compute_key(&[1]));
        let original = fs::read(&path).unwrap();
        for index in 0..original.len() {
            let mut modified = original.clone();
            modified[index] ^= 1;
            for corrupt in [&original[..index], &modified] {
                fs::write(&path, corrupt).unwrap();
                assert_eq!(cache.read_vector(&[1]), None);
            }
        }
        fs::write(cache.directory.join(cache.compute_key(&[2])), original).unwrap();
        assert_eq!(cache.read_vector(&[2]), None);
    }
}
