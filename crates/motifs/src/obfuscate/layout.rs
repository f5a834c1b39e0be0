//! Finds the source roots of a project, and computes the output path of each file.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use obfuscate::{Level, Obfuscation};
use rustc_hash::{FxHashMap, FxHashSet};
use semantic::FileId;
use support::to_slash_path;

use super::inputs::{InputFile, Inputs};

/// The source roots of a project. All paths are relative to [`Inputs::base`].
pub(super) struct Layout {
    /// Each source root, with the package directories above it if the input starts inside a package.
    roots: FxHashMap<PathBuf, PathBuf>,
    /// The source root of each source file.
    file_roots: Vec<PathBuf>,
    /// The directories that correspond to a declared package or to a prefix of one.
    package_directories: FxHashSet<PathBuf>,
}

/// The path of a resource, split at its source or resource root.
pub(super) struct ResourcePath {
    root: PathBuf,
    /// The name by which a class loader finds the resource.
    pub(super) name: PathBuf,
}

impl Layout {
    /// `packages` has the dotted package name of each source file.
    pub(super) fn new(inputs: &Inputs, packages: &[String]) -> Self {
        let directories = inputs.sources.iter().map(InputFile::directory).collect_vec();
        let mut roots = FxHashMap::default();
        let mut directory_roots = FxHashMap::default();
        let mut package_directories = FxHashSet::default();
        for (&directory, package) in
            directories.iter().zip(packages).filter(|(_, package)| !package.is_empty()).unique()
        {
            if let Some((root, package_prefix)) = find_source_root(&inputs.base, directory, package) {
                package_directories
                    .extend(directory.ancestors().take(package.split('.').count()).map(Path::to_owned));
                directory_roots.entry(directory).or_insert_with(|| root.clone());
                roots.entry(root).or_insert(package_prefix);
            }
        }
        let mut file_roots = Vec::new();
        for (&directory, package) in directories.iter().zip(packages) {
            let root = match directory_roots.get(directory) {
                Some(root) => root,
                None if package.is_empty() => directory,
                // The package does not match the directory, so the file joins the enclosing root.
                None => (directory.ancestors())
                    .find(|&ancestor| roots.contains_key(ancestor) || is_standard_root(ancestor, "java"))
                    .unwrap_or(Path::new("")),
            };
            file_roots.push(root.to_owned());
        }
        file_roots.iter().for_each(|root| _ = roots.entry(root.clone()).or_default());
        Self { roots, file_roots, package_directories }
    }

    pub(super) fn is_source_root(&self, directory: &Path) -> bool {
        self.roots.contains_key(directory)
    }

    pub(super) fn is_package_directory(&self, directory: &Path) -> bool {
        self.package_directories.contains(directory)
    }

    /// Returns the root of the file at `source_index` in [`Inputs::sources`].
    pub(super) fn get_source_root(&self, source_index: usize) -> &Path {
        &self.file_roots[source_index]
    }

    /// Returns `None` for a file that is on no class path, such as a build file.
    pub(super) fn find_resource_path(&self, relative_path: &Path) -> Option<ResourcePath> {
        let directories = relative_path.ancestors().skip(1);
        let has_resource_root_name =
            |directory: &&Path| directory.ends_with("resources") || directory.ends_with("res");
        // Under a source root, a directory named `resources` is part of the resource's name.
        let root = (directories.clone().find(|directory| is_standard_root(directory, "resources")))
            .or_else(|| directories.clone().find(|&directory| self.is_source_root(directory)))
            .or_else(|| directories.filter(has_resource_root_name).last())?;
        let package_prefix = self.roots.get(root).cloned().unwrap_or_default();
        Some(ResourcePath {
            root: root.to_owned(),
            name: package_prefix.join(relative_path.strip_prefix(root).ok()?),
        })
    }

    /// Returns the output path of each source file.
    pub(super) fn compute_output_paths(
        &self,
        inputs: &Inputs,
        obfuscation: &Obfuscation,
        level: Level,
    ) -> Vec<PathBuf> {
        if !level.renames_types() {
            return inputs.sources.iter().map(|file| file.relative_path.clone()).collect();
        }
        let root_numbers: FxHashMap<_, _> = self.file_roots.iter().unique().zip(1..).collect();
        let mut used_paths = FxHashSet::default();
        let assign_path = |(file, root): (FileId, &PathBuf)| {
            let root = match root_numbers.len() {
                _ if !level.is_paper_based() => root.clone(),
                1 => PathBuf::new(),
                _ => format!("root{}", root_numbers[root]).into(),
            };
            let package = obfuscation
                .get_new_package_name(&obfuscation.program().get_package(file))
                .unwrap_or_default();
            let path_in_root =
                Path::new(&package.replace('.', "/")).join(obfuscation.get_new_file_name(file));
            // If directories do not match their packages, one root can contain the same class twice.
            let alternatives = (2..).map(|number| root.join(format!("copy{number}")).join(&path_in_root));
            let mut paths = std::iter::once(root.join(&path_in_root)).chain(alternatives);
            paths.find(|path| used_paths.insert(path.clone())).expect("the range of numbers is unbounded")
        };
        obfuscation.program().file_ids().zip(&self.file_roots).map(assign_path).collect()
    }
}

impl ResourcePath {
    /// Returns the path after the nearest enclosing package is renamed.
    pub(super) fn compute_output_path(&self, obfuscation: &Obfuscation) -> PathBuf {
        let new_name = self.name.ancestors().skip(1).find_map(|directory| {
            let directory_name = to_slash_path(directory);
            if directory_name.contains('.') {
                return None;
            }
            let package = obfuscation.get_new_package_name(&directory_name.replace('/', "."))?;
            Some(Path::new(&package.replace('.', "/")).join(self.name.strip_prefix(directory).ok()?))
        });
        self.root.join(new_name.as_deref().unwrap_or(&self.name))
    }
}

/// Returns the root relative to which `directory` matches `package`, and the part of the package
/// that is above `base`.
fn find_source_root(base: &Path, directory: &Path, package: &str) -> Option<(PathBuf, PathBuf)> {
    let absolute = base.join(directory);
    if !absolute.ends_with(package.replace('.', "/")) {
        return None;
    }
    let root = absolute.ancestors().nth(package.split('.').count())?;
    Some(match root.strip_prefix(base) {
        Ok(root) => (root.to_owned(), PathBuf::new()),
        Err(_) => (PathBuf::new(), base.strip_prefix(root).ok()?.to_owned()),
    })
}

/// Whether `directory` is Maven's or Gradle's `src/<set>/<name>`. The input may start below `src`.
fn is_standard_root(directory: &Path, name: &str) -> bool {
    let set = directory.parent().and_then(Path::file_name);
    directory.ends_with(name) && set.is_some_and(|set| is_source_set_name(&set.to_string_lossy()))
}

/// Matches `main`, `test`, `integrationTest` and the like.
pub(super) fn is_source_set_name(name: &str) -> bool {
    name == "main" || name.to_lowercase().contains("test")
}
