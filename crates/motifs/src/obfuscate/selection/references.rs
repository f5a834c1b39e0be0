//! Finds the files that string literals, build files and configuration files refer to by path.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{Kind, Tree};

use super::zones::{Zone, Zones};
use crate::obfuscate::inputs::InputFile;

/// In a build or configuration file, a word without `/` is a directory name only on a line that
/// contains one of these. Otherwise `<id>release</id>` would refer to a directory named `release`.
const PATH_KEYWORDS: [&str; 9] =
    ["dir", "path", "file", "from", "location", "value", "include", "copy", "src"];

/// A build file names these as its output, so a reference to one of them selects no file in it.
const OUTPUT_DIRECTORIES: [&str; 5] = ["build", "dist", "out", "target", "classes"];

/// How a path refers to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathMatch {
    /// The path has a variable file name with the file's extension, such as `%s.md`.
    Extension,
    /// The path resolves to a directory above the file.
    Directory,
    /// The same, for a path with several segments, which is no ordinary word.
    NestedDirectory,
    /// The file's path ends with the path.
    Suffix,
    /// An `<include>` filter, which does not fail if the file is missing, resolves to the file.
    Filter,
    /// The path resolves to the file.
    Exact,
}

/// Looks up files by the paths that refer to them. A file is identified by its index in `files`.
pub(super) struct PathIndex<'a> {
    files: &'a [InputFile],
    zones: &'a Zones<'a>,
    by_name: FxHashMap<&'a str, Vec<usize>>,
    by_extension: FxHashMap<&'a str, Vec<usize>>,
    /// Excludes modules and directories with source files, which build files name for other reasons.
    by_directory: FxHashMap<&'a Path, Vec<usize>>,
    directory_names: FxHashSet<&'a str>,
}

impl<'a> PathIndex<'a> {
    /// Indexes the files at `indexes`.
    pub(super) fn new(
        files: &'a [InputFile],
        indexes: impl Iterator<Item = usize>,
        zones: &'a Zones,
    ) -> Self {
        let mut index = Self {
            files,
            zones,
            by_name: FxHashMap::default(),
            by_extension: FxHashMap::default(),
            by_directory: FxHashMap::default(),
            directory_names: FxHashSet::default(),
        };
        for file_index in indexes {
            let path = &files[file_index].relative_path;
            let Some(name) = path.file_name().and_then(|name| name.to_str()) else { continue };
            index.by_name.entry(name).or_default().push(file_index);
            if let Some((_, extension)) = name.rsplit_once('.') {
                index.by_extension.entry(extension).or_default().push(file_index);
            }
            let is_data_directory = |directory: &&Path| {
                !zones.contains_sources(directory)
                    && !zones.has_build_file(directory)
                    && !OUTPUT_DIRECTORIES.iter().any(|name| directory.ends_with(name))
            };
            for directory in path.ancestors().skip(1).take_while(is_data_directory) {
                index.by_directory.entry(directory).or_default().push(file_index);
                index.directory_names.extend(directory.file_name().and_then(|name| name.to_str()));
            }
        }
        index
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// Finds the files that the string literals of `tree`, a source file in `directory`, refer to.
    pub(super) fn search_literals(&self, tree: &Tree, directory: &Path) -> Vec<(usize, PathMatch)> {
        let mut matches = Vec::new();
        let literals = tree.nodes().filter(|node| node.kind() == Kind::StringLiteral);
        for text in literals.map(|node| node.text().trim_matches('"')).collect::<FxHashSet<_>>() {
            // Removes a scheme such as `classpath:` or `file:`.
            let path = text.split_once(':').map_or(text, |(_, path)| path);
            if path.starts_with("//") {
                continue;
            }
            let first_match = matches.len();
            self.search_path(path, directory, true, &mut matches);
            // `/orders` is a resource directory or a URL path, but not a directory of the project.
            if path.starts_with('/') {
                let is_outside_class_path = |&mut (file_index, path_match): &mut (usize, PathMatch)| {
                    let directory = self.files[file_index].directory();
                    matches!(path_match, PathMatch::Directory | PathMatch::NestedDirectory)
                        && !self.zones.is_on_class_path(directory)
                        && self.zones.get_zone(directory) != Zone::FlatModuleSubdirectory
                };
                matches.extract_if(first_match.., is_outside_class_path).for_each(drop);
            }
            if let Some((stem, extension)) = path.rsplit_once('.')
                && (stem.is_empty() || stem.ends_with("%s") || stem.ends_with("%d"))
            {
                let files = self.by_extension.get(extension).into_iter().flatten();
                matches.extend(files.map(|&file_index| (file_index, PathMatch::Extension)));
            }
        }
        matches
    }

    /// Finds the files that `text`, a build, script or configuration file in `directory`, refers to.
    pub(super) fn search_text(&self, text: &str, directory: &Path) -> Vec<(usize, PathMatch)> {
        let mut matches = Vec::new();
        let text = remove_sections(text, "<!--", "-->");
        let text = remove_sections(&text, "<excludes>", "</excludes>");
        for line in text.lines().map(str::trim_start) {
            let lowercase_line = line.to_lowercase();
            if ["#", "//", "exclude", "<exclude"].iter().any(|prefix| lowercase_line.starts_with(prefix)) {
                continue;
            }
            let has_path_keyword = PATH_KEYWORDS.iter().any(|keyword| lowercase_line.contains(keyword));
            let first_match = matches.len();
            // The name of an XML tag is not a path.
            let values = line.split('<').enumerate().map(|(index, part)| match index {
                0 => part,
                _ => {
                    part.trim_start_matches(|character: char| !character.is_whitespace() && character != '>')
                }
            });
            let words =
                values.clone().flat_map(|value| value.split(|character| !is_path_character(character)));
            let quoted =
                values.flat_map(|value| value.split(['"', '\'', '>'])).filter(|value| value.contains(' '));
            for path in words.chain(quoted).filter(|path| !path.is_empty() && !path.starts_with("//")) {
                self.search_path(
                    path,
                    directory,
                    has_path_keyword || path.contains(['/', '\\']),
                    &mut matches,
                );
            }
            if lowercase_line.contains("<include>") {
                let exact_matches =
                    matches[first_match..].iter_mut().filter(|found| found.1 == PathMatch::Exact);
                exact_matches.for_each(|found| found.1 = PathMatch::Filter);
            }
        }
        matches
    }

    /// Resolves `path` against `directory` and each of its ancestors, since a path may be relative
    /// to a package, a source root, a module or the project.
    fn search_path(
        &self,
        path: &str,
        directory: &Path,
        may_be_directory: bool,
        matches: &mut Vec<(usize, PathMatch)>,
    ) {
        let is_variable = |component: &&str| component.contains(['$', '%', '*']);
        let components = path
            .split(['/', '\\'])
            .filter(|component| !matches!(*component, "" | "." | ".."))
            .skip_while(is_variable)
            .take_while(|component| !is_variable(component));
        let Some(name) = components.clone().last() else { return };
        let files = self.by_name.get(name);
        let may_be_directory = may_be_directory && self.directory_names.contains(name);
        if files.is_none() && !may_be_directory {
            return;
        }
        let path: PathBuf = components.collect();
        let resolved_paths: Vec<_> = directory.ancestors().map(|ancestor| ancestor.join(&path)).collect();
        for &file_index in files.into_iter().flatten() {
            let candidate = &self.files[file_index].relative_path;
            if resolved_paths.contains(candidate) {
                matches.push((file_index, PathMatch::Exact));
            } else if name.contains('.') && candidate.ends_with(&path) {
                matches.push((file_index, PathMatch::Suffix));
            }
        }
        if may_be_directory {
            let files =
                resolved_paths.iter().filter_map(|resolved| self.by_directory.get(resolved.as_path()));
            let path_match =
                if path.iter().count() > 1 { PathMatch::NestedDirectory } else { PathMatch::Directory };
            matches.extend(files.flatten().map(|&file_index| (file_index, path_match)));
        }
    }
}

fn is_path_character(character: char) -> bool {
    character.is_alphanumeric() || "/\\._-+$%*~@".contains(character)
}

/// Removes each part of `text` from `start` to the next `end`.
fn remove_sections(text: &str, start: &str, end: &str) -> String {
    let mut parts = text.split(start);
    let first = parts.next().unwrap_or_default();
    [first].into_iter().chain(parts.map(|part| part.split_once(end).map_or(part, |(_, rest)| rest))).collect()
}
