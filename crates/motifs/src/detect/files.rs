//! Lists the source and class files under the input paths.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use classfile::archive::{self, Entry, Kind};
use itertools::Itertools;
use support::{Encoding, Monitor, read_file_with_limit, to_slash_path, walk};

use super::discovery::{Discovery, SkipReason, discover_files, find_other_language};
use super::{Problem, Summary};

/// A source or class file, not yet read.
pub(super) struct File {
    pub kind: Kind,
    /// The name in reports: `relative_path`, unless that is ambiguous.
    pub name: String,
    /// The path relative to the containing input directory or archive.
    pub relative_path: String,
    /// The file or archive on disk.
    pub path: PathBuf,
    pub is_dependency: bool,
    content: Content,
}

enum Content {
    OnDisk,
    InArchive(Entry),
    InMemory(String),
}

impl File {
    pub(super) fn from_text(name: String, text: String) -> Self {
        Self { content: Content::InMemory(text), ..Self::from_path(Kind::Source, name.clone().into(), name) }
    }

    fn from_path(kind: Kind, path: PathBuf, relative_path: String) -> Self {
        Self {
            kind,
            name: relative_path.clone(),
            relative_path,
            path,
            is_dependency: false,
            content: Content::OnDisk,
        }
    }

    /// Returns the path on disk, or the full location of an archive entry.
    pub(super) fn format_location(&self) -> String {
        match &self.content {
            Content::InArchive(entry) => entry.format_location(),
            _ => to_slash_path(&self.path),
        }
    }

    pub(super) fn read_bytes(&self) -> Result<Vec<u8>> {
        let limit = match self.kind {
            Kind::Source => syntax::MAX_FILE_BYTES as u64,
            Kind::Class => archive::Limits::default().file_size,
        };
        match &self.content {
            Content::InArchive(entry) => entry.read(),
            Content::InMemory(text) => Ok(text.clone().into_bytes()),
            Content::OnDisk => read_file_with_limit(&self.path, limit),
        }
    }

    /// `encoding` does not apply to a file that was given as text.
    pub(super) fn read_text(&self, encoding: Encoding) -> Result<String> {
        let encoding = if matches!(self.content, Content::InMemory(_)) { Encoding::UTF_8 } else { encoding };
        Ok(syntax::decode_source(&self.read_bytes()?, encoding)?)
    }
}

#[derive(Default)]
pub(super) struct Listing {
    /// Sorted by location, regardless of the order of the input paths.
    pub files: Vec<File>,
    pub problems: Vec<Problem>,
    /// The files that are not read, by real path or by location in an archive.
    pub skipped: BTreeMap<PathBuf, SkipReason>,
    /// The number of archive entries that another version of the same class replaces.
    pub superseded_count: usize,
}

pub(super) fn list_input_files(paths: &[PathBuf], monitor: &dyn Monitor) -> Result<Listing> {
    let mut listing = Listing::default();
    let mut files = Vec::new();
    for path in paths {
        monitor.check()?;
        let real_path = fs::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
        if real_path.is_dir() {
            files.extend(list_directory(path, &mut listing, monitor)?);
        } else if is_input(path) {
            files.push(DiskFile { path: path.clone(), real_path, relative_path: None, is_dependency: false });
        } else if let Some(language) = find_other_language(path) {
            listing.skipped.insert(real_path, SkipReason::OtherLanguage(language));
        } else {
            bail!("{} is not a Java source file, a class file, an archive or a directory", path.display());
        }
    }
    for file in remove_duplicates(files) {
        monitor.check()?;
        listing.skipped.remove(&file.real_path);
        listing.add_file(file, paths.len() == 1);
    }
    Ok(listing)
}

/// A file on disk, which may be an archive.
struct DiskFile {
    path: PathBuf,
    real_path: PathBuf,
    /// The path relative to the input directory. `None` if the file itself is an input path.
    relative_path: Option<String>,
    is_dependency: bool,
}

impl Listing {
    /// Returns a summary with the problems and the counts of the files that are not in `files`.
    pub(super) fn to_summary(&self) -> Summary {
        let mut summary = Summary {
            problems: self.problems.clone(),
            duplicate_files: self.superseded_count,
            ..Summary::default()
        };
        for reason in self.skipped.values() {
            *match *reason {
                SkipReason::Ignored => &mut summary.ignored_files,
                SkipReason::Hidden => &mut summary.hidden_files,
                SkipReason::OtherLanguage(language) => {
                    summary.other_language_files.entry(language.to_owned()).or_default()
                }
            } += 1;
        }
        summary
    }

    fn add_file(
        &mut self,
        DiskFile { path, real_path, relative_path, is_dependency }: DiskFile,
        has_one_root: bool,
    ) {
        let input_path = to_slash_path(&path);
        let name = relative_path.clone().filter(|_| has_one_root).unwrap_or_else(|| input_path.clone());
        if let Some(kind) = get_file_kind(&path) {
            let relative_path =
                relative_path.unwrap_or_else(|| path.file_name().map_or_default(to_slash_path));
            return self.files.push(File { name, ..File::from_path(kind, path, relative_path) });
        }
        let archive = match archive::open_archive(&path) {
            Ok(archive) => archive,
            Err(error) => return self.problems.push(Problem::new(name, error.root_cause())),
        };
        let prefix = path.display().to_string();
        let format_entry_name = |location: String| {
            let suffix = location.strip_prefix(&prefix).unwrap_or(&location);
            match has_one_root && relative_path.is_none() {
                true => suffix.trim_start_matches("!/").to_owned(),
                false => format!("{name}{suffix}"),
            }
        };
        self.superseded_count += archive.superseded_count;
        for name in archive.other_names.iter().filter(|_| !is_dependency) {
            if let Some(language) = find_other_language(Path::new(name)) {
                self.skipped.insert(real_path.join(name), SkipReason::OtherLanguage(language));
            }
        }
        let problems = archive.problems.into_iter();
        self.problems
            .extend(problems.map(|problem| Problem::new(format_entry_name(problem.location), problem.cause)));
        self.files.extend(archive.entries.into_iter().map(|entry| File {
            kind: entry.kind(),
            name: format_entry_name(entry.format_location()),
            relative_path: entry.path.clone(),
            path: path.clone(),
            is_dependency: is_dependency || entry.is_dependency,
            content: Content::InArchive(entry),
        }));
    }
}

fn list_directory(directory: &Path, listing: &mut Listing, monitor: &dyn Monitor) -> Result<Vec<DiskFile>> {
    let Discovery { inputs, skipped, problems } = discover_files(directory, monitor)?;
    listing.problems.extend(problems);
    listing.skipped.extend(skipped);
    // JARs beside source or class files are dependencies. In a directory of only JARs they are searched.
    let has_code = inputs.iter().any(|file| get_file_kind(&file.path).is_some());
    let to_disk_file = |file: walk::Entry| DiskFile {
        relative_path: Some(to_slash_path(file.relative_path)),
        is_dependency: has_code && get_file_kind(&file.path).is_none(),
        path: file.path,
        real_path: file.real_path,
    };
    Ok(inputs.into_iter().map(to_disk_file).collect())
}

/// Keeps one entry for each real path, preferring a non-dependency and then a path without symbolic links.
fn remove_duplicates(mut files: Vec<DiskFile>) -> Vec<DiskFile> {
    files.sort_by_cached_key(|file| {
        let is_linked = !file.real_path.ends_with(file.relative_path.as_ref().map_or(&*file.path, Path::new));
        (file.is_dependency, is_linked, file.relative_path.is_some(), file.path.clone())
    });
    let mut kept: Vec<_> = files.into_iter().unique_by(|file| file.real_path.clone()).collect();
    kept.sort_by(|first, second| first.path.cmp(&second.path));
    kept
}

pub(super) fn is_input(path: &Path) -> bool {
    get_file_kind(path).is_some() || archive::is_archive(path)
}

fn get_file_kind(path: &Path) -> Option<Kind> {
    let extension = path.extension()?;
    let kinds = [("java", Kind::Source), ("class", Kind::Class)];
    kinds.into_iter().find_map(|(known, kind)| extension.eq_ignore_ascii_case(known).then_some(kind))
}
