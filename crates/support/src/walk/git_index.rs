//! Reads the tracked paths from a Git index, as gitformat-index(5) describes it.
//!
//! Running `git ls-files` would require Git, and would execute programs that the configuration of
//! an untrusted repository names.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result};

/// The timestamps, device, inode, mode, owner, group and size that precede an entry's object ID.
const STAT_BYTES: usize = 40;
const EXTENDED_FLAG: u16 = 0x4000;

pub(super) struct GitIndex {
    /// Sorted, relative to the working tree, with forward slashes.
    paths: Vec<Vec<u8>>,
}

impl GitIndex {
    pub(super) fn read(git_directory: &Path, common_directory: &Path) -> Result<Self> {
        let id_length = if uses_sha256(common_directory) { 32 } else { 20 };
        let read_file = |name: &str| {
            let path = git_directory.join(name);
            let bytes = match fs::read(&path) {
                // A repository has no index before its first `git add`.
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(IndexFile::default()),
                result => result.with_context(|| format!("cannot read the Git index {}", path.display()))?,
            };
            IndexFile::parse(&bytes, id_length).with_context(|| {
                format!("the Git index {} is corrupt or has an unknown version", path.display())
            })
        };
        let IndexFile { mut paths, shared_index } = read_file("index")?;
        // Deletions from a shared index are not applied, so such a path counts as tracked until Git
        // rewrites the shared index.
        if let Some(name) = shared_index {
            paths.extend(read_file(&name)?.paths);
        }
        paths.sort_unstable();
        Ok(Self { paths })
    }

    /// Whether `relative_path` is a tracked file or a directory that contains one.
    pub(super) fn contains(&self, relative_path: &Path) -> bool {
        let names: Vec<_> = relative_path.iter().map(|name| name.as_encoded_bytes()).collect();
        let mut key = names.join(&b'/');
        if self.paths.binary_search(&key).is_ok() {
            return true;
        }
        key.push(b'/');
        self.paths
            .get(self.paths.partition_point(|path| *path < key))
            .is_some_and(|path| path.starts_with(&key))
    }
}

fn uses_sha256(common_directory: &Path) -> bool {
    let config = fs::read(common_directory.join("config")).unwrap_or_default();
    config.split(|&byte| byte == b'\n').any(|line| {
        let setting: Vec<_> = line.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        setting.eq_ignore_ascii_case(b"objectformat=sha256")
    })
}

#[derive(Default)]
struct IndexFile {
    paths: Vec<Vec<u8>>,
    /// For a split index, the name of the file with the remaining entries.
    shared_index: Option<String>,
}

impl IndexFile {
    fn parse(bytes: &[u8], id_length: usize) -> Option<Self> {
        let mut rest = bytes.strip_prefix(b"DIRC")?;
        let version = u32::from_be_bytes(read_array(&mut rest)?);
        let entry_count = u32::from_be_bytes(read_array(&mut rest)?);
        if !(2..=4).contains(&version) {
            return None;
        }
        let (mut file, mut path) = (Self::default(), Vec::new());
        for _ in 0..entry_count {
            let length_at_start = rest.len();
            rest.split_off(..STAT_BYTES + id_length)?;
            if u16::from_be_bytes(read_array(&mut rest)?) & EXTENDED_FLAG != 0 {
                rest.split_off(..2)?;
            }
            // Version 4 stores how many bytes to remove from the previous path, and no padding.
            let removed_length = if version == 4 { read_varint(&mut rest)? } else { path.len() };
            path.truncate(path.len().checked_sub(removed_length)?);
            path.extend(rest.split_off(..rest.iter().position(|&byte| byte == 0)?)?);
            let padding = if version == 4 { 1 } else { 8 - (length_at_start - rest.len()) % 8 };
            rest.split_off(..padding)?;
            file.paths.push(path.clone());
        }
        // Extensions follow, up to the checksum.
        while rest.len() > id_length {
            let signature: [u8; 4] = read_array(&mut rest)?;
            let length = u32::from_be_bytes(read_array(&mut rest)?);
            let data = rest.split_off(..length as usize)?;
            if &signature == b"link" {
                file.shared_index = Some(format!("sharedindex.{}", hex::encode(data.get(..id_length)?)));
            }
        }
        Some(file)
    }
}

fn read_array<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// Reads Git's offset encoding: seven bits per byte, with one added at each continuation.
fn read_varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = *bytes.split_off_first()?;
        value = value.checked_add(usize::from(byte & 0x7f))?;
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(128)?;
    }
}
