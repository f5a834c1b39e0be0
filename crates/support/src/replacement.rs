//! Restricts each command to replacing its own earlier output.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::Encoding;
use crate::files::is_stream;

const EXCERPT_BYTES: u64 = 64 << 10;

/// The start and the end of a file, by which its kind is recognised. They overlap in a small file.
pub struct FileExcerpt {
    pub head: String,
    pub tail: String,
}

impl FileExcerpt {
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let tail_offset = file.metadata()?.len().saturating_sub(EXCERPT_BYTES);
        let mut read_from = |offset| {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(offset))?;
            (&file).take(EXCERPT_BYTES).read_to_end(&mut bytes)?;
            io::Result::Ok(Encoding::UTF_8.decode(&bytes).text)
        };
        Ok(Self { head: read_from(0)?, tail: read_from(tail_offset)? })
    }

    /// Returns `head` without white space, so that JSON matches however it is indented.
    pub fn to_compact_head(&self) -> String {
        self.head.split_whitespace().collect()
    }

    /// Whether the file is a JSON object whose first key is a numeric `version`, followed by `continuation`.
    pub fn is_versioned_json(&self, continuation: &str) -> bool {
        let head = self.to_compact_head();
        let after_key = head.strip_prefix(r#"{"version":"#).unwrap_or_default();
        let after_number = after_key.trim_start_matches(|character: char| character.is_ascii_digit());
        after_number.strip_prefix(',').is_some_and(|rest| rest.starts_with(continuation))
    }
}

/// A kind of file that a command writes.
#[derive(Clone, Copy)]
pub struct OutputKind {
    /// A noun phrase for error messages, such as `a Motifs model`.
    pub description: &'static str,
    /// Whether an existing file is of this kind. It must accept the output of every release.
    pub matches: fn(&FileExcerpt) -> bool,
}

impl OutputKind {
    /// Fails unless `path` is absent, empty, a stream, or a file of this kind.
    pub fn ensure_replaceable(self, path: &Path) -> Result<()> {
        ensure!(!path.is_dir(), "the output {} is a directory; expected a file", path.display());
        if is_stream(path) || !path.exists() {
            return Ok(());
        }
        let excerpt = FileExcerpt::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            excerpt.head.is_empty() || (self.matches)(&excerpt),
            "{} exists and is not {}; remove it or choose another output path",
            path.display(),
            self.description
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: OutputKind = OutputKind {
        description: "a report",
        matches: |file| file.is_versioned_json(r#""rows":"#) && file.tail.ends_with("]}"),
    };

    #[test]
    fn accepts_only_absent_empty_or_matching_file() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("report");
        REPORT.ensure_replaceable(&path).unwrap();
        let large_report = format!("{{\n  \"version\": 12,\n  \"rows\": [{}]}}", "1,".repeat(100_000));
        for (contents, is_replaceable) in
            [("", true), (&large_report, true), (r#"{"version":1,"name":[]}"#, false), ("notes", false)]
        {
            std::fs::write(&path, contents).unwrap();
            assert_eq!(REPORT.ensure_replaceable(&path).is_ok(), is_replaceable, "{contents:.30}");
        }
        assert!(
            REPORT.ensure_replaceable(directory.path()).unwrap_err().to_string().contains("is a directory")
        );
    }
}
