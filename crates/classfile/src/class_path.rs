use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use crate::{ClassHeader, Error, archive, read_header};

/// The classes in JARs and class directories. [`Self::open`] indexes their names; each class is read on
/// demand.
#[derive(Default)]
pub struct ClassPath {
    classes: Vec<(String, Origin)>,
}

enum Origin {
    File(PathBuf),
    Archive(archive::Entry),
}

impl ClassPath {
    /// Each of `paths` is an archive, a class directory, or `directory/*` for the JARs in a directory. As in
    /// javac, the first class with a given name shadows later ones.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let expanded: Vec<_> = paths.iter().map(|path| expand_wildcard(path)).collect::<Result<_>>()?;
        let listed: Vec<_> = expanded.concat().par_iter().map(|path| list_classes(path)).collect();
        let (mut classes, mut seen_names) = (Vec::new(), FxHashSet::default());
        for entry_classes in listed {
            classes.extend(entry_classes?.into_iter().filter(|(name, _)| seen_names.insert(name.clone())));
        }
        Ok(Self { classes })
    }

    pub fn len(&self) -> usize {
        self.classes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    /// Returns the internal name of the class at `index`, derived from its file path.
    pub fn get_name(&self, index: usize) -> &str {
        &self.classes[index].0
    }

    pub fn read_header(&self, index: usize) -> Result<ClassHeader, Error> {
        read_header(&self.read_bytes(index)?)
    }

    pub fn read_bytes(&self, index: usize) -> Result<Vec<u8>, Error> {
        let bytes = match &self.classes[index].1 {
            Origin::File(path) => fs::read(path).with_context(|| format!("cannot read {}", path.display())),
            Origin::Archive(entry) => {
                entry.read().with_context(|| format!("cannot read {}", entry.format_location()))
            }
        };
        bytes.map_err(|error| Error::Unreadable(format!("{error:#}")))
    }
}

fn expand_wildcard(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.ends_with("*") {
        return Ok(vec![path.to_owned()]);
    }
    let directory = path.with_file_name(".");
    let entries = fs::read_dir(&directory)
        .with_context(|| format!("cannot read the class path entry {}", path.display()))?;
    let mut jars: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    jars.retain(|jar| {
        jar.is_file() && jar.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar"))
    });
    jars.sort();
    Ok(jars)
}

fn list_classes(path: &Path) -> Result<Vec<(String, Origin)>> {
    if path.is_dir() {
        return Ok(list_directory_classes(path));
    }
    // Maven puts dependencies of type `pom` on the class path; they contain no classes.
    if path.extension().is_some_and(|extension| extension == "pom") {
        return Ok(Vec::new());
    }
    let listing = archive::open_archive(path)?;
    if let Some(problem) = listing.problems.first().filter(|_| listing.entries.is_empty()) {
        bail!("cannot read {}: {}", problem.location, problem.cause);
    }
    let to_named_class =
        |entry: archive::Entry| Some((entry.path.strip_suffix(".class")?.to_owned(), Origin::Archive(entry)));
    Ok(listing.entries.into_iter().filter_map(to_named_class).collect())
}

fn list_directory_classes(directory: &Path) -> Vec<(String, Origin)> {
    let to_named_class = |file: walkdir::DirEntry| {
        let relative = file.path().strip_prefix(directory).ok()?.to_str()?;
        let name = relative.strip_suffix(".class")?.replace(std::path::MAIN_SEPARATOR, "/");
        (file.file_type().is_file() && name != "module-info").then(|| (name, Origin::File(file.into_path())))
    };
    // `flatten` drops the errors for symlink loops and dangling links, which contain no class.
    WalkDir::new(directory)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter_map(to_named_class)
        .collect()
}
