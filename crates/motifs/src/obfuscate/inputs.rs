//! Lists the files of a project, and separates source files from other files and from ignored ones.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use support::Monitor;
use support::walk::{self, Entry, IgnoreRules, Listing, is_java_file};

use super::layout::is_source_set_name;
use super::omission::{CopyGlobs, Omission, OmissionReason};
use super::output::MANIFEST_NAME;
use super::resources::read_text;

/// These contain old versions of the source files, indexes of their names, or downloaded packages.
const TOOL_DIRECTORIES: [&str; 10] =
    [".git", ".hg", ".svn", ".bzr", ".jj", ".pc", ".idea", ".gradle", ".settings", "node_modules"];

/// Each name of a build output directory, with the sibling files that identify it as one.
const BUILD_OUTPUT_DIRECTORIES: [(&str, &[&str]); 4] = [
    ("target", &["pom.xml"]),
    ("build", &["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"]),
    ("out", &[".idea"]),
    ("bin", &[".classpath"]),
];

/// The Java files in these directories are part of the build, and are copied without renaming.
const BUILD_LOGIC_DIRECTORIES: [&str; 3] = [".mvn", "buildSrc", "build-logic"];

pub(super) struct InputFile {
    /// The argument that the file was found under, joined with the path below it.
    pub(super) path: PathBuf,
    /// Relative to [`Inputs::base`].
    pub(super) relative_path: PathBuf,
    /// Whether a copy glob matches the file.
    pub(super) is_requested: bool,
}

impl InputFile {
    /// Relative to [`Inputs::base`].
    pub(super) fn directory(&self) -> &Path {
        self.relative_path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn to_omission(&self, reason: OmissionReason) -> Omission {
        Omission { reason, path: self.relative_path.clone() }
    }

    fn is_source(&self) -> bool {
        is_java_file(&self.path)
            && !is_in_resources(&self.relative_path)
            && !is_build_logic(&self.relative_path)
    }
}

#[derive(Default)]
pub(super) struct Inputs {
    /// The deepest directory that contains all arguments, with symbolic links resolved.
    pub(super) base: PathBuf,
    /// The arguments that are directories, relative to `base`.
    pub(super) argument_directories: Vec<PathBuf>,
    pub(super) sources: Vec<InputFile>,
    pub(super) other_files: Vec<InputFile>,
    /// The git-ignored Java files, which are not part of the program.
    pub(super) ignored_sources: Vec<InputFile>,
    /// The git-ignored paths, and the directories of build output and tool data.
    pub(super) omitted: Vec<Omission>,
    /// The targets of the symbolic links that were followed.
    pub(super) link_targets: Vec<PathBuf>,
}

impl Inputs {
    /// Lists each file at and under `paths` once, in an order that does not depend on that of `paths`.
    pub(super) fn find_files(
        paths: &[PathBuf],
        copy_globs: &CopyGlobs,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let roots = Roots::new(paths)?;
        let should_skip = |entry: &Entry| {
            get_skip_reason(&entry.path).is_some() && !copy_globs.names_directory(&entry.path)
        };
        let list_files = |ignore_rules| {
            walk::list_files(&roots.paths, walk::Options { ignore_rules, should_skip: &should_skip }, monitor)
        };
        let mut listing = list_files(IgnoreRules::Git)?;
        // A rule such as `vendor/**` above an argument ignores all of it, although the user named it.
        if !listing.files.iter().any(|entry| is_java_file(&entry.path) && !entry.is_ignored()) {
            listing = list_files(IgnoreRules::GitBelowRoot)?;
        }
        let inputs = Self::from_listing(listing, &roots, copy_globs, monitor)?;
        ensure!(
            !inputs.sources.is_empty(),
            "found no .java file in {}",
            paths.iter().map(|path| path.display()).join(", ")
        );
        for glob in copy_globs.find_unmatched(inputs.sources.iter().chain(&inputs.other_files)) {
            monitor.notice(&format!("the copy pattern `{glob}` matches no file"));
        }
        Ok(inputs)
    }

    fn from_listing(
        listing: Listing,
        roots: &Roots,
        copy_globs: &CopyGlobs,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        for unreadable in listing.unreadable.into_iter().filter(|unreadable| !unreadable.entry.is_ignored()) {
            let path = unreadable.entry.path.display();
            if unreadable.error.kind() != ErrorKind::NotFound {
                return Err(unreadable.error).context(format!("cannot read {path}"));
            }
            monitor.notice(&format!("skipped {path}: the target of the link does not exist"));
        }
        let directories = roots.real_paths.iter().filter(|path| path.is_dir());
        let mut inputs = Self {
            base: roots.base.clone(),
            argument_directories: directories.map(|path| roots.strip_base(path).to_owned()).collect(),
            link_targets: listing.link_targets,
            ..Self::default()
        };
        let roots_with_sources: FxHashSet<_> = (listing.files.iter())
            .filter(|entry| is_java_file(&entry.path) && !entry.is_ignored())
            .map(|entry| entry.root_index)
            .collect();
        let mut included_paths = FxHashSet::default();
        let mut excluded = Vec::new();
        for entry in &listing.files {
            let relative_path = roots.get_relative_path(entry);
            let mut file = InputFile { path: entry.path.clone(), relative_path, is_requested: false };
            file.is_requested = copy_globs.matches_file(&file);
            // An argument whose Java files are all ignored was named for those files.
            let is_ignored = entry.is_ignored()
                && !(file.is_source()
                    && (!roots_with_sources.contains(&entry.root_index) || is_in_ignored_package(entry)));
            let exclusion = find_skipped_ancestor(entry, copy_globs).or(entry
                .ignored_depth
                .filter(|_| is_ignored)
                .map(|depth| (OmissionReason::GitIgnored, depth)));
            if let Some((reason, depth)) = exclusion.filter(|_| !file.is_requested) {
                excluded.push((entry, file, reason, depth));
            } else if file.is_source() {
                inputs.sources.extend(included_paths.insert(&entry.real_path).then_some(file));
            } else if !roots.real_paths.iter().any(|root| entry.real_path.starts_with(root))
                && !file.is_requested
            {
                monitor
                    .notice(&format!("skipped {}: it is a link to outside the input", entry.path.display()));
            } else if included_paths.insert(&entry.real_path) || entry.is_symlink {
                inputs.other_files.push(file);
            }
        }

        excluded.retain(|(entry, ..)| entry.is_symlink || !included_paths.contains(&entry.real_path));
        let included_files = inputs.sources.iter().chain(&inputs.other_files);
        let included_directories: FxHashSet<_> =
            included_files.flat_map(|file| file.directory().ancestors()).collect();
        let mut omitted = Vec::new();
        for (entry, file, reason, depth) in &excluded {
            // A directory is listed in place of its files, unless one of them is in the output.
            let excluded_ancestors =
                file.relative_path.ancestors().take(entry.relative_path.iter().count() - depth + 1);
            let path = excluded_ancestors.take_while(|path| !included_directories.contains(path)).last();
            omitted.extend(path.map(|path| Omission { reason: *reason, path: path.to_owned() }));
        }
        omitted.extend(listing.skipped.iter().map(|entry| Omission {
            reason: get_skip_reason(&entry.path).unwrap_or(OmissionReason::ToolData),
            path: roots.get_relative_path(entry),
        }));
        inputs.omitted = omitted;
        inputs.ignored_sources = (excluded.into_iter())
            .filter(|(_, file, reason, _)| *reason == OmissionReason::GitIgnored && file.is_source())
            .map(|(_, file, ..)| file)
            .collect();
        Ok(inputs)
    }
}

/// The arguments, sorted by real path.
struct Roots<'a> {
    paths: Vec<&'a Path>,
    real_paths: Vec<PathBuf>,
    base: PathBuf,
}

impl<'a> Roots<'a> {
    fn new(paths: &'a [PathBuf]) -> Result<Self> {
        let mut roots = Vec::new();
        for path in paths {
            let real_path =
                fs::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(
                real_path.is_dir() || is_java_file(path),
                "{} is neither a directory nor a .java file",
                path.display()
            );
            roots.push((real_path, path.as_path()));
        }
        let (real_paths, paths): (Vec<_>, Vec<_>) = roots.into_iter().sorted().unzip();
        let directories =
            real_paths.iter().map(|path| if path.is_dir() { path } else { path.parent().unwrap_or(path) });
        let base = directories
            .reduce(|base, next| base.ancestors().find(|ancestor| next.starts_with(ancestor)).unwrap_or(base))
            .context("no input path was provided")?
            .to_owned();
        Ok(Self { paths, real_paths, base })
    }

    fn strip_base<'p>(&self, real_path: &'p Path) -> &'p Path {
        real_path.strip_prefix(&self.base).unwrap_or(real_path)
    }

    fn get_relative_path(&self, entry: &Entry) -> PathBuf {
        self.strip_base(&self.real_paths[entry.root_index]).iter().chain(&entry.relative_path).collect()
    }
}

/// Returns why the file or directory at `path` is not searched, if it is build output or tool data.
fn get_skip_reason(path: &Path) -> Option<OmissionReason> {
    let name = path.file_name()?.to_str()?;
    if TOOL_DIRECTORIES.contains(&name) {
        return Some(OmissionReason::ToolData);
    }
    let has_sibling = |sibling: &&str| path.with_file_name(sibling).exists();
    let is_build_output = name == MANIFEST_NAME
        || name.starts_with(support::STAGING_PREFIX)
        || !is_java_file(path) && path.join(MANIFEST_NAME).exists()
        || BUILD_OUTPUT_DIRECTORIES.iter().any(|&(directory, siblings)| {
            name == directory && path.is_dir() && siblings.iter().any(has_sibling)
        });
    is_build_output.then_some(OmissionReason::BuildOutput)
}

/// Finds a directory above `entry` that was searched only because a copy glob names it. Returns why
/// it is otherwise skipped, and its depth below the root.
fn find_skipped_ancestor(entry: &Entry, copy_globs: &CopyGlobs) -> Option<(OmissionReason, usize)> {
    let depths = (1..=entry.relative_path.iter().count()).rev();
    let mut ancestors =
        entry.path.ancestors().zip(depths).filter(|(path, _)| copy_globs.names_directory(path));
    ancestors.find_map(|(path, depth)| Some((get_skip_reason(path)?, depth)))
}

/// Whether `entry` is in a package such as `shop.build` that a rule for build output ignores, in a
/// tree without a Git index to show that the project tracks it.
fn is_in_ignored_package(entry: &Entry) -> bool {
    let ignored_name =
        entry.ignored_depth.and_then(|depth| entry.relative_path.iter().nth(depth - 1)?.to_str());
    let Some(ignored_name) = ignored_name else { return false };
    let declares_package = |text: String| {
        let package = text.lines().find_map(|line| line.trim_start().strip_prefix("package "));
        package.is_some_and(|package| package.split(['.', ';']).any(|part| part.trim() == ignored_name))
    };
    entry.may_be_tracked
        && BUILD_OUTPUT_DIRECTORIES.iter().any(|&(directory, _)| directory == ignored_name)
        && read_text(&entry.path).is_ok_and(declares_package)
}

/// Whether `relative_path` is in Maven's or Gradle's `src/<set>/resources`, where a `.java` file is data.
fn is_in_resources(relative_path: &Path) -> bool {
    let is_resource_root = |(src, set, resources): (_, &OsStr, _)| {
        src == "src" && resources == "resources" && is_source_set_name(&set.to_string_lossy())
    };
    relative_path.iter().tuple_windows().any(is_resource_root)
}

pub(super) fn is_build_logic(relative_path: &Path) -> bool {
    relative_path.iter().any(|name| BUILD_LOGIC_DIRECTORIES.iter().any(|directory| name == *directory))
}
