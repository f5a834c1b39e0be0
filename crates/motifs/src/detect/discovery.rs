//! Finds the inputs in a directory, and counts the files that are skipped.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use support::walk::{self, Entry, IgnoreRules, Unreadable};
use support::{Encoding, Monitor, read_file_with_limit, to_slash_path};

use super::Problem;
use super::files::is_input;

/// The source extensions of the JVM languages that are not analysed. Build scripts are not among them.
const OTHER_LANGUAGES: [(&str, &str); 5] =
    [("aj", "AspectJ"), ("clj", "Clojure"), ("groovy", "Groovy"), ("kt", "Kotlin"), ("scala", "Scala")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SkipReason {
    Ignored,
    Hidden,
    OtherLanguage(&'static str),
}

/// The contents of one directory tree.
#[derive(Default)]
pub(super) struct Discovery {
    /// Source files, class files and archives.
    pub inputs: Vec<Entry>,
    /// The skipped files, keyed by real path.
    pub skipped: BTreeMap<PathBuf, SkipReason>,
    pub problems: Vec<Problem>,
}

pub(super) fn discover_files(directory: &Path, monitor: &dyn Monitor) -> Result<Discovery> {
    let discovery = discover_with_rules(directory, IgnoreRules::Search, monitor)?;
    // A directory that is an explicit input is searched even if every file in it is ignored.
    if discovery.inputs.is_empty() {
        discover_with_rules(directory, IgnoreRules::None, monitor)
    } else {
        Ok(discovery)
    }
}

fn discover_with_rules(
    directory: &Path,
    ignore_rules: IgnoreRules,
    monitor: &dyn Monitor,
) -> Result<Discovery> {
    // Hidden and ignored directories are read to count their files, but links may lead to whole build caches.
    let should_skip =
        |entry: &Entry| entry.is_symlink && entry.is_directory && (entry.is_hidden || entry.is_ignored());
    let listing =
        walk::list_files(&[directory], walk::Options { ignore_rules, should_skip: &should_skip }, monitor)?;
    let mut discovery = Discovery {
        problems: listing.unreadable.iter().filter_map(to_problem).collect(),
        ..Discovery::default()
    };
    let is_code = |file: &Entry| is_input(&file.path) || find_other_language(&file.path).is_some();
    let classified: Vec<_> =
        listing.files.into_par_iter().filter(is_code).map(|file| (find_skip_reason(&file), file)).collect();
    for (reason, file) in classified {
        match reason {
            Some(reason) => _ = discovery.skipped.insert(file.real_path, reason),
            None => discovery.inputs.push(file),
        }
    }
    Ok(discovery)
}

fn find_skip_reason(file: &Entry) -> Option<SkipReason> {
    if file.is_hidden {
        Some(SkipReason::Hidden)
    } else if file.is_ignored() && !(file.may_be_tracked && is_ignored_by_package_name(file)) {
        Some(SkipReason::Ignored)
    } else {
        find_other_language(&file.path).map(SkipReason::OtherLanguage)
    }
}

pub(super) fn find_other_language(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    OTHER_LANGUAGES
        .iter()
        .find(|(known, _)| extension.eq_ignore_ascii_case(known))
        .map(|(_, language)| *language)
}

/// Whether the ignored directory is part of the package that `file` declares, as when the rule
/// `build/` matches the package `shop.build`. Generated sources have their whole source root ignored.
fn is_ignored_by_package_name(file: &Entry) -> bool {
    let (Some(ignored_depth), Some(directory)) = (file.ignored_depth, file.relative_path.parent()) else {
        return false;
    };
    let ignored_suffix: PathBuf = directory.iter().skip(ignored_depth - 1).collect();
    if ignored_suffix.as_os_str().is_empty() || !walk::is_java_file(&file.path) {
        return false;
    }
    let Ok(bytes) = read_file_with_limit(&file.path, syntax::MAX_FILE_BYTES as u64) else { return false };
    let tree = syntax::parse(Encoding::UTF_8.decode(&bytes).text);
    tree.package().map(|name| name.as_str()).collect::<PathBuf>().ends_with(ignored_suffix)
}

/// Returns a problem if the unreadable entry could be or contain an input that would be searched.
fn to_problem(Unreadable { entry, error }: &Unreadable) -> Option<Problem> {
    if entry.is_hidden || entry.is_ignored() || !(entry.is_directory || is_input(&entry.path)) {
        return None;
    }
    let is_root = entry.relative_path.as_os_str().is_empty();
    let name = to_slash_path(if is_root { &entry.path } else { &entry.relative_path });
    Some(match error.kind() {
        ErrorKind::NotFound => Problem::new(name, "the target of the symbolic link does not exist"),
        cause => Problem::new(name, cause),
    })
}
