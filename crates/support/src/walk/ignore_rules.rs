//! The ignore rules and the Git repository that apply in a directory.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git_index::GitIndex;
use crate::Encoding;

/// Which files supply ignore rules. They apply with or without a repository, and those of the
/// ancestors of a root apply up to the top of the working tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoreRules {
    /// No entry is ignored.
    None,
    /// As in Git: `.gitignore`, `.git/info/exclude` and the user's global excludes file.
    Git,
    /// [`Self::Git`] without the rules of the ancestors of a root.
    GitBelowRoot,
    /// `.gitignore`, `.git/info/exclude`, and `.ignore`, which also applies to tracked files. The
    /// result does not depend on the user's configuration. Below a root that Git ignores, such as
    /// `target/classes`, the rules of its ancestors do not apply.
    Search,
}

#[derive(Clone)]
pub(super) struct IgnoreScope {
    rules: IgnoreRules,
    /// In ascending order of precedence, like `search_matchers`.
    git_matchers: Vec<Rc<Gitignore>>,
    /// From `.ignore` files.
    search_matchers: Vec<Rc<Gitignore>>,
    repository: Option<Rc<Repository>>,
}

struct Repository {
    working_tree: PathBuf,
    git_directory: PathBuf,
    /// What linked working trees share: the configuration and `info/exclude`.
    common_directory: PathBuf,
    /// Read when a rule first matches.
    index: OnceCell<Result<GitIndex>>,
}

impl IgnoreScope {
    /// Returns the scope of the directory that contains `real_path`.
    pub(super) fn for_parent_of(real_path: &Path, rules: IgnoreRules) -> Self {
        if rules == IgnoreRules::GitBelowRoot {
            return Self::new(rules, real_path, None);
        }
        let mut ancestors: Vec<_> = real_path.ancestors().collect();
        ancestors.reverse();
        let mut scope = Self::new(rules, ancestors[0], None);
        for &[directory, child] in ancestors.array_windows() {
            scope = scope.enter_directory(directory);
            if rules == IgnoreRules::Search && scope.matches_git_rule(child, true) {
                scope = Self::new(rules, child, None);
            }
        }
        scope
    }

    fn new(rules: IgnoreRules, top_directory: &Path, repository: Option<Repository>) -> Self {
        let mut git_matchers = Vec::new();
        if matches!(rules, IgnoreRules::Git | IgnoreRules::GitBelowRoot) {
            git_matchers.push(Rc::new(GitignoreBuilder::new(top_directory).build_global().0));
        }
        if let Some(repository) = &repository {
            git_matchers
                .extend(read_matcher(top_directory, &repository.common_directory.join("info/exclude")));
        }
        Self { rules, git_matchers, search_matchers: Vec::new(), repository: repository.map(Rc::new) }
    }

    /// Returns the scope of `directory`, the real path of a child of this scope's directory.
    pub(super) fn enter_directory(&self, directory: &Path) -> Self {
        if self.rules == IgnoreRules::None {
            return self.clone();
        }
        let mut scope = self.clone();
        if let Some(repository) = Repository::open(directory) {
            let repository_scope = Self::new(self.rules, directory, Some(repository));
            scope = Self { search_matchers: scope.search_matchers, ..repository_scope };
        }
        scope.git_matchers.extend(read_matcher(directory, &directory.join(".gitignore")));
        if self.rules == IgnoreRules::Search {
            scope.search_matchers.extend(read_matcher(directory, &directory.join(".ignore")));
        }
        scope
    }

    pub(super) fn is_in_repository(&self) -> bool {
        self.repository.is_some()
    }

    pub(super) fn is_repository_root(&self, directory: &Path) -> bool {
        self.repository.as_ref().is_some_and(|repository| repository.working_tree == directory)
    }

    pub(super) fn matches_git_rule(&self, path: &Path, is_directory: bool) -> bool {
        match_path(&self.git_matchers, path, is_directory).is_ignore()
    }

    pub(super) fn match_search_rule(&self, path: &Path, is_directory: bool) -> Match<()> {
        match_path(&self.search_matchers, path, is_directory)
    }

    /// Whether the Git index lists `path` or a file below it.
    pub(super) fn is_tracked(&self, path: &Path) -> Result<bool> {
        let Some(repository) = &self.repository else { return Ok(false) };
        let read_index = || GitIndex::read(&repository.git_directory, &repository.common_directory);
        match repository.index.get_or_init(read_index) {
            Ok(index) => {
                Ok(path.strip_prefix(&repository.working_tree).is_ok_and(|path| index.contains(path)))
            }
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }
}

impl Repository {
    /// Returns the repository whose working tree is `directory`. In a submodule or a linked working
    /// tree, `.git` is a file that names the Git directory.
    fn open(directory: &Path) -> Option<Self> {
        let mut git_directory = directory.join(".git");
        if !fs::metadata(&git_directory).ok()?.is_dir() {
            git_directory = directory.join(read_text(&git_directory)?.strip_prefix("gitdir:")?.trim());
        }
        let common_path = read_text(&git_directory.join("commondir")).unwrap_or_default();
        Some(Self {
            working_tree: directory.to_owned(),
            common_directory: git_directory.join(common_path.trim()),
            git_directory,
            index: OnceCell::new(),
        })
    }
}

fn match_path(matchers: &[Rc<Gitignore>], path: &Path, is_directory: bool) -> Match<()> {
    let mut matches = matchers.iter().rev().map(|matcher| matcher.matched(path, is_directory));
    matches.find(|found| !found.is_none()).map_or(Match::None, |found| found.map(|_| ()))
}

/// Reads the rules in `file`, which are relative to `directory`.
fn read_matcher(directory: &Path, file: &Path) -> Option<Rc<Gitignore>> {
    let text = read_text(file)?;
    let mut builder = GitignoreBuilder::new(directory);
    for line in text.lines() {
        // As in Git, an invalid pattern matches nothing.
        _ = builder.add_line(None, line);
    }
    builder.build().ok().map(Rc::new)
}

fn read_text(file: &Path) -> Option<String> {
    // Opening a named pipe would block.
    let bytes = if file.is_file() { fs::read(file).ok()? } else { return None };
    Some(Encoding::UTF_8.decode(&bytes).text)
}
