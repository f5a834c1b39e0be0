//! Classifies the directories of a project by the conventions of Maven, Gradle, Ant and plain source trees.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::kinds::{get_lowercase_name, is_jvm_build_file};
use crate::obfuscate::inputs::Inputs;
use crate::obfuscate::layout::{Layout, is_source_set_name};

/// Directories of resources, unless they contain source files.
const RESOURCE_DIRECTORIES: [&str; 7] =
    ["resources", "resource", "res", "webapp", "webcontent", "meta-inf", "web-inf"];
/// Compared without `-` and `_`.
const TEST_DATA_DIRECTORIES: [&str; 4] = ["testdata", "testresources", "testfiles", "fixtures"];
/// Directories at the top of a module that a build or a program reads by convention.
#[rustfmt::skip]
const SUPPORT_DIRECTORIES: [&str; 20] = [
    "src", "test", "tests", "gradle", ".mvn", "buildsrc", "build-logic", "nbproject", "lib", "libs", "conf", "config",
    "configuration", "etc", "assets", "public", "static", "templates", "web", "licenses",
];
const SCRIPT_DIRECTORIES: [&str; 2] = ["bin", "scripts"];
const DOCUMENTATION_DIRECTORIES: [&str; 6] =
    ["doc", "docs", "documentation", "doc-files", "javadoc", "apidocs"];
/// These are documentation only outside source roots, where they are also common resource names.
const SITE_DIRECTORIES: [&str; 9] =
    ["site", "changes", "xdoc", "xdocs", "asciidoc", "wiki", "reports", "logs", "backup"];
/// Files that the javadoc tool writes at the top of its output.
const JAVADOC_INDEX_FILES: [&str; 4] =
    ["allclasses-index.html", "allclasses-frame.html", "overview-tree.html", "type-search-index.js"];

/// What a directory is for, which determines the files that are copied from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Zone {
    /// The top of a module, or its script directory: build files, launch scripts and configuration.
    Module,
    /// The top of a module that is also a source root, so resources are mixed with unrelated files.
    FlatModule,
    /// A subdirectory of a [`Zone::FlatModule`] that is not a package.
    FlatModuleSubdirectory,
    /// A directory such as `src`, `gradle`, `lib` or `config`, outside the source and resource roots.
    Support,
    SourceRoot,
    ResourceRoot,
    TestData,
    Documentation,
    /// The output of the javadoc tool.
    Javadoc,
    Other,
}

/// The [`Zone`] of each directory that contains an input file. Paths are relative to [`Inputs::base`].
pub(super) struct Zones<'a> {
    zones: FxHashMap<&'a Path, Zone>,
    /// The directories with a source file at any depth.
    source_ancestors: FxHashSet<&'a Path>,
    /// The directories with a Maven, Gradle, Ant or other JVM build file.
    build_directories: FxHashSet<&'a Path>,
}

impl<'a> Zones<'a> {
    pub(super) fn new(inputs: &'a Inputs, layout: &'a Layout) -> Self {
        let source_ancestors = inputs.sources.iter().flat_map(|file| file.relative_path.ancestors().skip(1));
        let mut file_names: FxHashMap<&Path, Vec<String>> = FxHashMap::default();
        for file in &inputs.other_files {
            file_names.entry(file.directory()).or_default().push(get_lowercase_name(&file.relative_path));
        }
        let build_directories =
            file_names.iter().filter(|(_, names)| names.iter().any(|name| is_jvm_build_file(name)));
        let mut zones = Self {
            zones: FxHashMap::default(),
            source_ancestors: source_ancestors.collect(),
            build_directories: build_directories.map(|(&directory, _)| directory).collect(),
        };
        let classifier = Classifier { inputs, layout, file_names };
        for &directory in classifier.file_names.keys() {
            zones.insert_with_ancestors(directory, &classifier);
        }
        zones
    }

    fn insert_with_ancestors(&mut self, directory: &'a Path, classifier: &Classifier) -> Zone {
        if let Some(&zone) = self.zones.get(directory) {
            return zone;
        }
        let parent_zone = directory.parent().map(|parent| self.insert_with_ancestors(parent, classifier));
        let zone = classifier.classify_directory(directory, parent_zone, self);
        self.zones.insert(directory, zone);
        zone
    }

    pub(super) fn get_zone(&self, directory: &Path) -> Zone {
        self.zones.get(directory).copied().unwrap_or(Zone::Other)
    }

    pub(super) fn contains_sources(&self, directory: &Path) -> bool {
        self.source_ancestors.contains(directory)
    }

    pub(super) fn has_build_file(&self, directory: &Path) -> bool {
        self.build_directories.contains(directory)
    }

    /// Whether `directory` is at or below a source root, a resource root or a directory of test data.
    pub(super) fn is_on_class_path(&self, directory: &Path) -> bool {
        directory.ancestors().any(|ancestor| {
            matches!(self.get_zone(ancestor), Zone::SourceRoot | Zone::ResourceRoot | Zone::TestData)
        })
    }
}

struct Classifier<'a> {
    inputs: &'a Inputs,
    layout: &'a Layout,
    /// The lowercase names of the non-source files in each directory.
    file_names: FxHashMap<&'a Path, Vec<String>>,
}

impl Classifier<'_> {
    /// `parent_zone` is `None` for the base directory. The first rule that applies decides.
    fn classify_directory(&self, directory: &Path, parent_zone: Option<Zone>, zones: &Zones) -> Zone {
        let absolute = self.inputs.base.join(directory);
        let name = get_lowercase_name(&absolute);
        let name = name.as_str();
        let parent_name = absolute.parent().map_or_default(get_lowercase_name);
        let file_names = self.file_names.get(directory).map_or(&[][..], Vec::as_slice);
        let has_sources = zones.contains_sources(directory);
        let is_base = parent_zone.is_none();
        let parent_zone = parent_zone.unwrap_or(Zone::Other);

        if matches!(parent_zone, Zone::TestData | Zone::Javadoc) {
            return parent_zone;
        }
        if !has_sources && file_names.iter().any(|name| JAVADOC_INDEX_FILES.contains(&name.as_str())) {
            return Zone::Javadoc;
        }
        if parent_zone == Zone::ResourceRoot {
            return parent_zone;
        }
        if self.layout.is_package_directory(directory) {
            return Zone::SourceRoot;
        }
        let is_source_root = self.layout.is_source_root(directory);
        let is_argument = self.inputs.argument_directories.iter().any(|argument| argument == directory);
        if !has_sources && (is_argument || !matches!(parent_zone, Zone::Other | Zone::Documentation)) {
            let is_in_test_set = absolute.parent().is_some_and(is_test_set)
                && (is_argument || matches!(parent_zone, Zone::Support | Zone::SourceRoot));
            if TEST_DATA_DIRECTORIES.contains(&name.replace(['-', '_'], "").as_str())
                || is_in_test_set && !DOCUMENTATION_DIRECTORIES.contains(&name)
            {
                return Zone::TestData;
            }
            if RESOURCE_DIRECTORIES.contains(&name) {
                return Zone::ResourceRoot;
            }
        }
        if zones.has_build_file(directory)
            && parent_zone != Zone::SourceRoot
            && !(is_source_root && name == "src")
        {
            return if is_source_root { Zone::FlatModule } else { Zone::Module };
        }
        let has_documentation_name = DOCUMENTATION_DIRECTORIES.contains(&name)
            || parent_zone != Zone::SourceRoot && SITE_DIRECTORIES.contains(&name);
        if has_documentation_name && !is_base
            || parent_zone == Zone::Documentation && !(name == "src" && has_sources)
        {
            return Zone::Documentation;
        }
        if is_source_root {
            let is_project_top = absolute.join(".git").exists()
                || file_names.iter().any(|name| name.starts_with("readme") || name.starts_with("license"));
            let is_flat = is_project_top && !matches!(name, "src" | "java" | "test");
            return if is_flat { Zone::FlatModule } else { Zone::SourceRoot };
        }
        if name == "src" && has_sources || parent_name == "src" && is_source_set_name(name) {
            return Zone::Support;
        }
        match parent_zone {
            _ if is_base => Zone::Module,
            Zone::Module | Zone::FlatModule if SUPPORT_DIRECTORIES.contains(&name) => Zone::Support,
            Zone::Module | Zone::FlatModule if SCRIPT_DIRECTORIES.contains(&name) => Zone::Module,
            _ if name.starts_with('.') => Zone::Other,
            Zone::Support | Zone::SourceRoot => parent_zone,
            _ if has_sources => Zone::Module,
            _ if is_argument => Zone::Support,
            Zone::FlatModule | Zone::FlatModuleSubdirectory => Zone::FlatModuleSubdirectory,
            _ => Zone::Other,
        }
    }
}

/// Matches `test`, `tests`, and a source set such as `src/integrationTest`.
fn is_test_set(directory: &Path) -> bool {
    let name = get_lowercase_name(directory);
    matches!(name.as_str(), "test" | "tests")
        || name.contains("test") && directory.parent().is_some_and(|parent| parent.ends_with("src"))
}
