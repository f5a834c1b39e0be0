//! The result types of `detect`. Their serialized form is the output of `detect --format json`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use patterns::Pattern;
use serde::{Serialize, Serializer};

/// The version of the JSON format.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Findings {
    pub version: u32,
    /// Sorted by descending confidence, then by pattern and anchor.
    pub instances: Vec<Instance>,
    pub summary: Summary,
    /// Every `file` that an instance cites.
    #[serde(skip)]
    pub files: BTreeMap<String, CitedFile>,
}

/// An occurrence of a pattern, identified by its anchor type.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Instance {
    #[serde(serialize_with = "serialize_pattern_name")]
    pub pattern: Pattern,
    /// The binary name of the type that has the pattern's anchor role.
    pub anchor: String,
    /// A ranking score from 0 to 1. It is not a probability.
    pub confidence: f64,
    /// Every participant, the anchor first.
    pub roles: Vec<Role>,
    pub evidence: Vec<Evidence>,
    /// The relations between the participants, for a class diagram.
    #[serde(skip)]
    pub relations: Vec<Relation>,
}

fn serialize_pattern_name<S: Serializer>(pattern: &Pattern, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(pattern.name())
}

/// A participating type and its role. One type may have several roles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Role {
    pub role: String,
    /// A binary name, such as `a.b.Outer$Inner`.
    #[serde(rename = "type")]
    pub ty: String,
    /// The path relative to the input directory or archive, or the input path if that is the file. For
    /// bytecode it is derived from the `SourceFile` attribute. `None` if unknown or outside the input.
    pub file: Option<String>,
    pub line: Option<u32>,
    #[serde(skip)]
    pub kind: TypeKind,
    /// This type's members that the evidence names, such as `listeners` and `set()`.
    #[serde(skip)]
    pub members: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Class,
    AbstractClass,
    Interface,
    Enum,
    Record,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Evidence {
    pub text: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The type or member that contains the evidence, such as `shop.Price.set()`.
    pub member: String,
}

/// The strongest relation from one participant to another. `from` and `to` are binary names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Relation {
    pub from: String,
    pub to: String,
    pub kind: RelationKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RelationKind {
    Extends,
    Implements,
    HoldsMany,
    Holds,
    Creates,
    Calls,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of source files that were searched.
    pub source_files: usize,
    /// The number of class files that were searched.
    pub class_files: usize,
    /// The number of types that the searched files declare.
    pub types: usize,
    /// The number of test files, which are used for name resolution but not searched.
    pub test_files: usize,
    /// The number of files in bundled dependency JARs, which are used for name resolution but not searched.
    pub dependency_files: usize,
    /// The number of files that `include` or `exclude` filtered out.
    pub excluded_files: usize,
    /// The number of class files skipped because the input also contains their source or another copy.
    pub duplicate_files: usize,
    /// Source files, class files and archives that an ignore rule matches and Git does not track.
    pub ignored_files: usize,
    /// Source files, class files and archives with a path component that starts with a dot.
    pub hidden_files: usize,
    /// The number of source files in each other JVM language, such as `Kotlin`. They are not read.
    pub other_language_files: BTreeMap<String, usize>,
    pub min_confidence: f64,
    /// The number of instances with a confidence below `min_confidence`.
    pub hidden_instances: usize,
    /// The number of files with a problem.
    pub bad_files: usize,
    pub problems: Vec<Problem>,
}

/// An error that prevented a file from being read, in whole or in part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Problem {
    pub file: String,
    pub line: Option<u32>,
    pub message: String,
}

impl Problem {
    pub(super) fn new(file: String, cause: impl fmt::Display) -> Self {
        Self { file, line: None, message: cause.to_string() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}: {}", self.file, self.message),
            None => write!(formatter, "{}: {}", self.file, self.message),
        }
    }
}

/// The origin and contents of a file that an instance cites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CitedFile {
    /// The source file, class file or archive on disk, below the input path as it was given.
    pub path: PathBuf,
    /// The source text. `None` for bytecode.
    pub text: Option<String>,
}

impl CitedFile {
    /// Returns `text` with the contents of its strings replaced by `…`, for a report that is shared.
    pub fn to_redacted_text(&self) -> Option<String> {
        self.text.as_deref().map(syntax::redact_strings)
    }
}
