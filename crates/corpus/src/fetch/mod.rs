//! Downloads the DPD_Att corpus and the paper's 34 obfuscated files from their authors.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use rar_codec::{Archive, EntryKind};
use support::{Monitor, StagedOutput, StagelessMonitor};

use crate::digest::Digest;

/// The default server, with files at `<owner>/<repository>/<commit>/<path>`.
pub const DPD_ATT_SERVER: &str = "https://raw.githubusercontent.com";

pub const DPD_ATT_CREDITS: &str = "\
DPD_Att was collected and labelled by Mzid et al., on top of Nazar et al.'s DPD_F:
  https://github.com/ilyesrezgui/Attention-based-Method-for-Design-Pattern-Detection
Its label table and the 34 obfuscated files are from the authors of \"Towards Benchmarking Design
Pattern Detection Under Obfuscation: Reproducing and Evaluating Attention-Based Detection Method\":
  https://github.com/manthan410/Benchmark_dpd_att
Please cite them. The Java files remain under the licences of the projects that they came from.
";

pub const CORPUS_DIRECTORY: &str = "dpd-att";
pub const SAMPLES_DIRECTORY: &str = "dpd-att-obfuscated";
pub const SAMPLE_EMBEDDINGS: &str = "obf_classifier_34.csv";

const CORPUS_COMMIT: &str = "ilyesrezgui/Attention-based-Method-for-Design-Pattern-Detection/8d03fb1e83821dfa9c46111e633cb0d9b02873ca";
const PAPER_COMMIT: &str = "manthan410/Benchmark_dpd_att/641aed057dedf9cccb2cdc553b590a0a317dbe72";
const ARCHIVE: &str = "DPD_Att.rar";

/// The files to download, in the output format of `sha256sum`.
const CHECKSUMS: &str = include_str!("dpd-att.sha256");

/// The directory in the output directory that keeps verified and partial files until a run succeeds.
const DOWNLOAD_DIRECTORY: &str = ".motifs-download";

/// Takes a URL, a path and a SHA-256. Succeeds only if the file at the path has that SHA-256 afterwards,
/// and does not download a file that has it already.
pub type Download<'a> = dyn Fn(&str, &Path, &str, &dyn Monitor) -> Result<()> + 'a;

/// Creates the directories `dpd-att` and `dpd-att-obfuscated` in `output_directory`. They appear only
/// after every download has succeeded, and an existing one is verified and left unchanged. After a
/// failure, the next call downloads only what is still missing.
pub fn fetch_dpd_att(
    server: &str,
    output_directory: &Path,
    download_file: &Download<'_>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let download_directory = output_directory.join(DOWNLOAD_DIRECTORY);
    let mut staged_directories = Vec::new();
    for directory_name in [CORPUS_DIRECTORY, SAMPLES_DIRECTORY] {
        let destination = output_directory.join(directory_name);
        let files = list_files(directory_name).collect_vec();
        let is_intact = |&(path, sha256): &(&str, &str)| {
            fs::read(destination.join(path)).is_ok_and(|bytes| Digest::from_bytes(bytes).to_hex() == sha256)
        };
        if files.iter().all(is_intact) {
            monitor.notice(&format!("{} is already complete", destination.display()));
            continue;
        }
        let staged = StagedOutput::for_new_directory(&destination)?;
        monitor.stage(&format!("Downloading {directory_name}"), files.len() as u64);
        for (path, sha256) in files {
            monitor.check()?;
            let url = format!("{}/{}", server.trim_end_matches('/'), get_server_path(path));
            let download_path = download_directory.join(sha256);
            download_file(&url, &download_path, sha256, &StagelessMonitor(monitor))
                // `remove_dir` removes the directory only if it is empty.
                .inspect_err(|_| _ = fs::remove_dir(&download_directory))?;
            let contents = fs::read(&download_path)
                .with_context(|| format!("cannot read {}", download_path.display()))?;
            staged.write(path, &contents)?;
            if path == ARCHIVE {
                unpack_archive(&contents, &staged).with_context(|| format!("cannot unpack {url}"))?;
            }
            monitor.advance(1);
        }
        staged.write("CREDITS.txt", DPD_ATT_CREDITS)?;
        staged_directories.push(staged);
    }
    staged_directories.into_iter().try_for_each(StagedOutput::commit)?;
    // The directory does not exist if nothing was downloaded.
    _ = fs::remove_dir_all(download_directory);
    Ok(())
}

/// Returns the relative path and SHA-256 of each file in `directory_name`.
fn list_files(directory_name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    CHECKSUMS.lines().filter_map(move |line| {
        let (sha256, path) = line.split_once("  ")?;
        Some((path.strip_prefix(directory_name)?.strip_prefix('/')?, sha256))
    })
}

fn get_server_path(path: &str) -> String {
    match path {
        ARCHIVE => format!("{CORPUS_COMMIT}/{path}"),
        "DPD_Att.csv" | SAMPLE_EMBEDDINGS | "inference_results_CV_7_34.csv" => {
            format!("{PAPER_COMMIT}/{path}")
        }
        _ => format!("{PAPER_COMMIT}/obf_proguard_dpd/{path}"),
    }
}

fn unpack_archive(archive: &[u8], staged: &StagedOutput) -> Result<()> {
    let archive = Archive::open(archive).map_err(|error| anyhow!("{error}"))?;
    for entry in archive.entries().iter().filter(|entry| entry.kind == EntryKind::File) {
        let bytes = archive.extract(entry).map_err(|error| anyhow!("{}: {error}", entry.name))?;
        staged.write(&*entry.name, bytes)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rejects_archive_entry_outside_directory() {
        let temp_directory = tempfile::tempdir().unwrap();
        let mut archive = rar_codec::ArchiveBuilder::new();
        archive.add_stored("inside/A.java", b"class A {}").unwrap();
        archive.add_stored("../../B.java", b"class B {}").unwrap();
        let staged = StagedOutput::for_new_directory(&temp_directory.path().join("out")).unwrap();
        let error = unpack_archive(&archive.finish(), &staged).unwrap_err();
        assert!(format!("{error:#}").contains("leads outside"), "{error:#}");
        drop(staged);
        assert_eq!(fs::read_dir(temp_directory.path()).unwrap().count(), 0);
    }
}
