//! The input files that are not written to the output, and the globs that request them.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};

use super::inputs::InputFile;

/// A file or directory of the input that is not in the output.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Omission {
    pub reason: OmissionReason,
    /// Relative to the deepest directory that contains all inputs.
    pub path: PathBuf,
}

/// Why a file or directory is not in the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OmissionReason {
    /// Nothing shows that the build or the program reads the file.
    Unreferenced,
    GitIgnored,
    /// An environment file, a private key or a keystore.
    Secret,
    Documentation,
    /// Javadoc, a mapping, a log, or the report of an analysis tool.
    Report,
    /// An editor's or a patch tool's copy of a file.
    Backup,
    /// Class files, archives of the program, and earlier output of Motifs.
    BuildOutput,
    /// A directory of a version control system, an IDE or a package manager.
    ToolData,
    /// The level writes Java files only.
    NotJava,
}

impl fmt::Display for OmissionReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unreferenced => "not referenced by the build or the code",
            Self::GitIgnored => "git-ignored",
            Self::Secret => "key or credentials",
            Self::Documentation => "documentation",
            Self::Report => "report or mapping",
            Self::Backup => "backup",
            Self::BuildOutput => "build output",
            Self::ToolData => "version control or tool data",
            Self::NotJava => "this level writes Java files only",
        })
    }
}

/// The globs of [`super::Project::copy`]. As in `.gitignore`, a glob without `/` matches at any
/// depth, and a glob that matches a directory matches everything in it.
pub(super) struct CopyGlobs(Vec<(String, GlobMatcher)>);

impl CopyGlobs {
    pub(super) fn new(globs: &[String]) -> Result<Self> {
        let compile_glob = |text: &String| {
            let pattern = support::to_slash_path(text);
            let pattern = pattern.trim_end_matches('/');
            let pattern = match pattern.strip_prefix("./") {
                Some(anchored) => anchored.to_owned(),
                None if pattern.contains('/') => pattern.to_owned(),
                None => format!("**/{pattern}"),
            };
            let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
            let glob = glob.with_context(|| format!("the copy pattern `{text}` is not a glob"))?;
            Ok((text.clone(), glob.compile_matcher()))
        };
        globs.iter().map(compile_glob).collect::<Result<_>>().map(Self)
    }

    pub(super) fn matches_file(&self, file: &InputFile) -> bool {
        self.0.iter().any(|(_, matcher)| matches_file(matcher, file))
    }

    /// Whether a glob has the name of `directory` as a literal component. Only then is a directory
    /// of build output or tool data searched.
    pub(super) fn names_directory(&self, directory: &Path) -> bool {
        self.0.iter().any(|(text, _)| Path::new(text).iter().any(|part| Some(part) == directory.file_name()))
    }

    pub(super) fn find_unmatched<'a>(&self, files: impl Iterator<Item = &'a InputFile> + Clone) -> Vec<&str> {
        let unmatched =
            self.0.iter().filter(|(_, matcher)| !files.clone().any(|file| matches_file(matcher, file)));
        unmatched.map(|(text, _)| text.as_str()).collect()
    }
}

/// A glob may be relative to the input or, as shell completion writes it, to the current directory.
fn matches_file(matcher: &GlobMatcher, file: &InputFile) -> bool {
    let depth = file.relative_path.iter().count();
    let argument_path = file.path.strip_prefix(".").unwrap_or(&file.path);
    [&*file.relative_path, argument_path]
        .iter()
        .any(|path| path.ancestors().take(depth).any(|ancestor| matcher.is_match(ancestor)))
}
