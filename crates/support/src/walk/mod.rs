//! Lists the files under a set of paths, with their Git status.
//!
//! The walk drops no file on its own. Ignored and hidden files are listed with a flag, so that the
//! caller can count or report what it skips.

mod git_index;
mod ignore_rules;

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::Match;

pub use self::ignore_rules::IgnoreRules;
use self::ignore_rules::IgnoreScope;
use crate::Monitor;

/// A file or directory at or below a root.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The root as it was given, joined with `relative_path`.
    pub path: PathBuf,
    /// The path below the root. It is empty for the root itself.
    pub relative_path: PathBuf,
    /// The absolute path with symbolic links resolved.
    pub real_path: PathBuf,
    /// An index into the `roots` of [`list_files`].
    pub root_index: usize,
    /// For a symbolic link, whether its target is a directory.
    pub is_directory: bool,
    pub is_symlink: bool,
    /// Whether a component of `relative_path` starts with a dot.
    pub is_hidden: bool,
    /// The number of components of `relative_path` up to the outermost ignored one. `None` if no
    /// rule ignores the entry, or if Git tracks it. A root is never ignored.
    pub ignored_depth: Option<usize>,
    /// Whether a `.gitignore` rule ignores the entry outside a Git working tree, as in an unpacked
    /// source archive, where no index tells whether the project tracks it.
    pub may_be_tracked: bool,
    /// Whether an earlier file in the listing has the same `real_path`, and is equally hidden and ignored.
    pub is_duplicate: bool,
}

impl Entry {
    pub fn is_ignored(&self) -> bool {
        self.ignored_depth.is_some()
    }
}

/// A directory or a symbolic link that could not be read.
#[derive(Debug)]
pub struct Unreadable {
    pub entry: Entry,
    /// Of kind `NotFound` for a dangling link.
    pub error: io::Error,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// The regular files, by root and then by path. Those reached through a symbolic link come last,
    /// so that the duplicate is the link and not its target.
    pub files: Vec<Entry>,
    /// The entries that [`Options::should_skip`] rejected, and those named `.git`.
    pub skipped: Vec<Entry>,
    pub unreadable: Vec<Unreadable>,
    /// The real paths of the targets of the symbolic links that were followed.
    pub link_targets: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub ignore_rules: IgnoreRules,
    /// Called for each entry below a root. A skipped directory is not read, and a skipped link is
    /// not followed.
    pub should_skip: &'a dyn Fn(&Entry) -> bool,
}

/// Whether the extension of `path` is `java`, in any letter case.
pub fn is_java_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("java"))
}

/// Lists the files at and under `roots`. Symbolic links are followed, except those to one of their
/// own ancestors.
///
/// Fails if a root does not exist, if a Git index is corrupt, or if `monitor` cancels.
pub fn list_files(
    roots: &[impl AsRef<Path>],
    options: Options<'_>,
    monitor: &dyn Monitor,
) -> Result<Listing> {
    let mut walker = Walker {
        options,
        monitor,
        listing: Listing::default(),
        visited: HashSet::new(),
        pending_links: VecDeque::new(),
    };
    for (root_index, root) in roots.iter().map(AsRef::as_ref).enumerate() {
        let real_path = fs::canonicalize(root).with_context(|| format!("cannot read {}", root.display()))?;
        walker.visit_tree(Entry {
            path: root.to_owned(),
            relative_path: PathBuf::new(),
            is_directory: real_path.is_dir(),
            real_path,
            root_index,
            is_symlink: false,
            is_hidden: false,
            ignored_depth: None,
            may_be_tracked: false,
            is_duplicate: false,
        })?;
    }
    while let Some(link) = walker.pending_links.pop_front() {
        walker.listing.link_targets.push(link.real_path.clone());
        walker.visit_tree(link)?;
    }
    Ok(walker.listing)
}

struct Walker<'a> {
    options: Options<'a>,
    monitor: &'a dyn Monitor,
    listing: Listing,
    /// Each entry's `real_path`, and whether it was hidden and ignored. An ignored directory is
    /// visited again through a link that is not ignored.
    visited: HashSet<(PathBuf, bool, bool)>,
    pending_links: VecDeque<Entry>,
}

impl Walker<'_> {
    /// Visits `start` and its descendants depth-first, and queues the symbolic links among them.
    fn visit_tree(&mut self, start: Entry) -> Result<()> {
        let parent_scope = IgnoreScope::for_parent_of(&start.real_path, self.options.ignore_rules);
        // The rules that match a root or a link's target do not apply to what is below it.
        let mut stack = vec![(start, parent_scope, None)];
        while let Some((entry, parent_scope, git_rule_depth)) = stack.pop() {
            self.monitor.check()?;
            let is_new = self.visited.insert((entry.real_path.clone(), entry.is_hidden, entry.is_ignored()));
            if !entry.is_directory {
                self.listing.files.push(Entry { is_duplicate: !is_new, ..entry });
            } else if is_new {
                let scope = parent_scope.enter_directory(&entry.real_path);
                // A submodule has its own rules.
                let git_rule_depth =
                    if scope.is_repository_root(&entry.real_path) { None } else { git_rule_depth };
                let children = self.list_children(&entry, git_rule_depth, &scope)?;
                stack.extend(children.into_iter().rev().map(|(child, depth)| (child, scope.clone(), depth)));
            }
        }
        Ok(())
    }

    /// Returns the files and directories in `directory` that are to be visited, sorted by name.
    ///
    /// `git_rule_depth` is the depth of the outermost ancestor that a Git rule matches. That ancestor
    /// is not ignored if it contains a tracked file, but its untracked descendants are. Each child
    /// is returned with its own such depth.
    fn list_children(
        &mut self,
        directory: &Entry,
        git_rule_depth: Option<usize>,
        scope: &IgnoreScope,
    ) -> Result<Vec<(Entry, Option<usize>)>> {
        let read_names = || {
            let get_name_and_type = |child: fs::DirEntry| Ok((child.file_name(), child.file_type()?));
            fs::read_dir(&directory.path)?
                .map(|child| get_name_and_type(child?))
                .collect::<io::Result<Vec<_>>>()
        };
        let mut names = read_names().unwrap_or_else(|error| {
            self.listing.unreadable.push(Unreadable { entry: directory.clone(), error });
            Vec::new()
        });
        names.sort_by(|first, second| first.0.cmp(&second.0));

        let depth = directory.relative_path.components().count() + 1;
        let mut children = Vec::new();
        for (name, file_type) in names {
            let location = directory.real_path.join(&name);
            let is_symlink = file_type.is_symlink();
            let target = if is_symlink { resolve_link(&location) } else { Ok((location.clone(), file_type)) };
            let is_directory = target.as_ref().is_ok_and(|(_, file_type)| file_type.is_dir());
            let mut git_rule_depth =
                git_rule_depth.or_else(|| scope.matches_git_rule(&location, is_directory).then_some(depth));
            let (mut ignored_depth, mut may_be_tracked) = (directory.ignored_depth, directory.may_be_tracked);
            if ignored_depth.is_none() {
                match scope.match_search_rule(&location, is_directory) {
                    Match::Ignore(()) => ignored_depth = Some(depth),
                    Match::Whitelist(()) => git_rule_depth = None,
                    Match::None if git_rule_depth.is_none() || scope.is_tracked(&location)? => {}
                    Match::None => {
                        (ignored_depth, may_be_tracked) = (git_rule_depth, !scope.is_in_repository());
                    }
                }
            }
            let child = Entry {
                path: directory.path.join(&name),
                relative_path: directory.relative_path.join(&name),
                real_path: target.as_ref().map_or(location, |(real_path, _)| real_path.clone()),
                root_index: directory.root_index,
                is_directory,
                is_symlink,
                is_hidden: directory.is_hidden || name.as_encoded_bytes().starts_with(b"."),
                ignored_depth,
                may_be_tracked,
                is_duplicate: false,
            };
            if name == ".git" || (self.options.should_skip)(&child) {
                self.listing.skipped.push(child);
                continue;
            }
            match target {
                Err(error) => self.listing.unreadable.push(Unreadable { entry: child, error }),
                // Sockets, pipes and devices have no content to list.
                Ok((_, file_type)) if !file_type.is_file() && !is_directory => {}
                Ok((real_path, _)) if is_symlink && directory.real_path.starts_with(&real_path) => {}
                Ok(_) if is_symlink => self.pending_links.push_back(child),
                Ok(_) => children.push((child, git_rule_depth)),
            }
        }
        Ok(children)
    }
}

fn resolve_link(link: &Path) -> io::Result<(PathBuf, fs::FileType)> {
    let real_path = fs::canonicalize(link)?;
    let file_type = fs::metadata(&real_path)?.file_type();
    Ok((real_path, file_type))
}
