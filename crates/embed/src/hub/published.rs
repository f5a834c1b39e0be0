//! The checksums of the weights of the models that the manual names.

use std::path::Path;

use anyhow::Result;
use support::Monitor;
use support::download::{Checksum, compute_sha256};

use crate::model_files::{PYTORCH_FILE, SAFETENSORS_FILE};

struct PublishedWeights {
    model_names: &'static [&'static str],
    file_name: &'static str,
    byte_count: u64,
    sha256: &'static str,
}

/// The copy that the authors of DPD_Att used.
const CODET5P: PublishedWeights = PublishedWeights {
    model_names: &[crate::DEFAULT_ENCODER],
    file_name: PYTORCH_FILE,
    byte_count: 439_257_889,
    sha256: "097d1bd8c5df11eb82aa5b750d208eee17d570babf94c77158279dc992c6829b",
};

const T5_SMALL: PublishedWeights = PublishedWeights {
    model_names: &["google-t5/t5-small", "t5-small"],
    file_name: SAFETENSORS_FILE,
    byte_count: 242_043_056,
    sha256: "bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc",
};

impl PublishedWeights {
    fn matches_name_and_size(&self, path: &Path) -> bool {
        path.ends_with(self.file_name) && path.metadata().is_ok_and(|file| file.len() == self.byte_count)
    }
}

/// Returns the checksum to verify `path` with when the hub is unavailable.
pub(super) fn find_published_checksum(model_name: &str, path: &Path) -> Option<Checksum> {
    [CODET5P, T5_SMALL]
        .iter()
        .find(|weights| weights.model_names.contains(&model_name) && weights.matches_name_and_size(path))
        .map(|weights| Checksum::Sha256(weights.sha256.to_owned()))
}

/// Emits a notice unless the CodeT5+ weights at `path` are the authors' copy. `known_sha256` avoids
/// hashing a file that has been verified before.
pub(super) fn compare_with_authors_weights(
    path: &Path,
    known_sha256: Option<String>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let is_authors_copy = CODET5P.matches_name_and_size(path)
        && known_sha256.map_or_else(|| compute_sha256(path), Ok)? == CODET5P.sha256;
    if !is_authors_copy {
        monitor.notice(&format!(
            "{} differs from the CodeT5+ weights that the DPD_Att authors used ({}, SHA-256 {}), \
             so the vectors may differ from the paper's",
            path.display(),
            CODET5P.file_name,
            CODET5P.sha256
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;
    use crate::test_fixtures::RecordingMonitor;

    #[test]
    fn reports_weights_unless_sha256_equals_authors() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join(PYTORCH_FILE);
        File::create(&path).unwrap().set_len(CODET5P.byte_count).unwrap();
        for (sha256, expected_notice_count) in [(CODET5P.sha256, 0), (T5_SMALL.sha256, 1)] {
            let monitor = RecordingMonitor::default();
            compare_with_authors_weights(&path, Some(sha256.to_owned()), &monitor).unwrap();
            assert_eq!(monitor.take_notices().len(), expected_notice_count);
        }
    }

    #[test]
    fn finds_published_checksum_by_model_name_and_file_size() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join(SAFETENSORS_FILE);
        let file = File::create(&path).unwrap();
        assert_eq!(find_published_checksum("t5-small", &path), None);
        file.set_len(T5_SMALL.byte_count).unwrap();
        assert_eq!(find_published_checksum("t5-small", &path), Checksum::parse(T5_SMALL.sha256));
        assert_eq!(find_published_checksum("owner/model", &path), None);
    }
}
