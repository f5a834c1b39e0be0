//! Classifies files as searched, or as used only for name resolution.

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet};

use super::Options;
use super::files::File;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Searched,
    Test,
    Dependency,
    Excluded,
}

pub(super) struct Scope {
    include: Option<Globs>,
    exclude: Option<Globs>,
    tests: bool,
    dependencies: bool,
}

impl Scope {
    pub(super) fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            include: Globs::new(&options.include)?,
            exclude: Globs::new(&options.exclude)?,
            tests: options.tests,
            dependencies: options.dependencies,
        })
    }

    /// `qualified_name` is the declared package followed by the file's stem, as in `a.b.C`. `original_name`
    /// is that name before obfuscation.
    pub(super) fn classify_file(&self, file: &File, qualified_name: &str, original_name: &str) -> Purpose {
        let matches = |globs: &Globs| globs.matches_file(file, original_name);
        if self.exclude.as_ref().is_some_and(matches) || !self.include.as_ref().is_none_or(matches) {
            Purpose::Excluded
        } else if file.is_dependency && !self.dependencies {
            Purpose::Dependency
        } else if is_test(&file.relative_path, qualified_name) && !self.tests {
            Purpose::Test
        } else {
            Purpose::Searched
        }
    }
}

/// Whether `path` is in a test source set. A package named `test` does not count, because no finding may
/// depend on a package name.
fn is_test(path: &str, qualified_name: &str) -> bool {
    let mut directories: Vec<_> = path.split('/').collect();
    directories.pop();
    for package in qualified_name.rsplit('.').skip(1) {
        if directories.pop_if(|directory| *directory == package).is_none() {
            break;
        }
    }
    let is_source_set = |name: &str| {
        ["it", "testFixtures"].contains(&name) || name.ends_with("Test") || name.ends_with("-test")
    };
    directories.iter().any(|directory| ["test", "tests", "test-classes", "javatests"].contains(directory))
        || directories.windows(2).any(|pair| pair[0] == "src" && is_source_set(pair[1]))
}

/// Each glob is matched against paths, directories, type names and package names.
struct Globs {
    /// Matches the path in reports, at any depth.
    report_paths: GlobSet,
    /// Matches the path including the input path prefix.
    input_paths: GlobSet,
    names: GlobSet,
}

impl Globs {
    fn new(globs: &[String]) -> Result<Option<Self>> {
        let build_set = |expand_glob: fn(&str) -> [String; 2]| -> Result<GlobSet> {
            let mut set = GlobSet::builder();
            for glob in globs {
                for variant in expand_glob(glob.trim_start_matches("./").trim_end_matches('/')) {
                    let built = GlobBuilder::new(&variant).literal_separator(true).build();
                    let built = built.map_err(|error| anyhow::anyhow!("{}", error.kind()));
                    set.add(built.with_context(|| format!("`{glob}` is not a valid glob"))?);
                }
            }
            Ok(set.build()?)
        };
        if globs.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            report_paths: build_set(|glob| [format!("**/{glob}"), format!("**/{glob}/**")])?,
            input_paths: build_set(|glob| [glob.to_owned(), format!("{glob}/**")])?,
            names: build_set(|glob| [glob.to_owned(), format!("{glob}[.$]*")])?,
        }))
    }

    fn matches_file(&self, file: &File, qualified_name: &str) -> bool {
        let to_plain_path = |location: &str| location.replace("!/", "/");
        self.report_paths.is_match(to_plain_path(&file.name))
            || self.input_paths.is_match(to_plain_path(&file.format_location()).trim_start_matches("./"))
            || self.names.is_match(qualified_name)
    }
}
