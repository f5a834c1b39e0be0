use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

use sha1::Sha1;
use sha2::{Digest, Sha256};

/// The digest of a file's contents, in lower-case hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checksum {
    Sha256(String),
    /// Git's object ID: the SHA-1 of `blob <length>\0` followed by the contents.
    GitBlob(String),
}

impl Checksum {
    /// Selects the algorithm by the length of `hex_digest`. Returns `None` for any other text.
    pub fn parse(hex_digest: &str) -> Option<Self> {
        match hex::decode(hex_digest).ok()? {
            digest if digest.len() == 32 => Some(Self::Sha256(hex::encode(digest))),
            digest if digest.len() == 20 => Some(Self::GitBlob(hex::encode(digest))),
            _ => None,
        }
    }

    /// Whether the file at `path` is readable and has this checksum.
    pub fn matches_file(&self, path: &Path) -> bool {
        File::open(path).and_then(|file| self.recompute(&file)).is_ok_and(|actual| actual == *self)
    }

    /// Computes the checksum of `file` with the same algorithm as `self`.
    pub(super) fn recompute(&self, file: &File) -> io::Result<Self> {
        Ok(match self {
            Self::Sha256(_) => Self::Sha256(hash_file(Sha256::new(), file)?),
            Self::GitBlob(_) => {
                let header = format!("blob {}\0", file.metadata()?.len());
                Self::GitBlob(hash_file(Sha1::new_with_prefix(header), file)?)
            }
        })
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sha256(digest) => write!(formatter, "SHA-256 {digest}"),
            Self::GitBlob(digest) => write!(formatter, "Git blob ID {digest}"),
        }
    }
}

/// Returns the SHA-256 of the file at `path`, in lower-case hexadecimal.
pub fn compute_sha256(path: &Path) -> io::Result<String> {
    hash_file(Sha256::new(), &File::open(path)?)
}

fn hash_file(mut hasher: impl Digest, mut file: &File) -> io::Result<String> {
    file.rewind()?;
    let mut reader = BufReader::with_capacity(super::BUFFER_SIZE, file);
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hex::encode(hasher.finalize()))
}
