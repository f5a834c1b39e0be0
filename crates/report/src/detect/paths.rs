//! Converts absolute paths, which can contain user and host names, to relative ones for shared reports.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use support::to_slash_path;

/// The input paths of a search, with the relative paths that replace them in reports.
pub struct InputPaths {
    working_directory: PathBuf,
    /// Pairs of an input path as provided and the relative path that replaces it.
    replacements: Vec<(String, String)>,
}

impl InputPaths {
    /// An absolute input is shown relative to `working_directory` if it is inside, and otherwise by
    /// its last component.
    pub fn new(inputs: &[PathBuf], working_directory: &Path) -> Self {
        let to_relative = |input: &PathBuf| {
            // A path relative to the file system root would still reveal every directory name.
            let inside =
                input.strip_prefix(working_directory).ok().filter(|_| working_directory.parent().is_some());
            match inside {
                _ if !input.has_root() => to_slash_path(input),
                Some(relative) if !relative.as_os_str().is_empty() => to_slash_path(relative),
                _ => input.file_name().map_or_else(|| ".".to_owned(), to_slash_path),
            }
        };
        let trim = |path: String| path.trim_end_matches('/').to_owned();
        let replacements =
            inputs.iter().map(|input| (trim(to_slash_path(input)), trim(to_relative(input)))).collect();
        Self { working_directory: working_directory.to_owned(), replacements }
    }

    pub(super) fn working_directory(&self) -> &Path {
        &self.working_directory
    }

    pub(super) fn format_title(&self) -> String {
        self.replacements.iter().map(|(_, relative)| relative).join(", ")
    }

    /// Replaces the input path that `file` starts with, if any, with its relative path.
    pub(super) fn to_relative(&self, file: &str) -> String {
        let candidates = self.replacements.iter().filter_map(|(input, relative)| {
            let rest = file.strip_prefix(input.as_str())?;
            (rest.is_empty() || rest.starts_with('/') || rest.starts_with("!/")).then_some((relative, rest))
        });
        let outermost = candidates.min_by_key(|(_, rest)| Reverse(rest.len()));
        outermost.map_or_else(|| file.to_owned(), |(relative, rest)| format!("{relative}{rest}"))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn replaces_absolute_inputs_with_relative_paths() {
        let inputs =
            ["/home/me/shop/src/", "/opt/lib/app.jar", "../other", "/home/me/shop"].map(PathBuf::from);
        let paths = InputPaths::new(&inputs[..3], Path::new("/home/me/shop"));
        assert_eq!(paths.format_title(), "src, app.jar, ../other");
        let files = ["/home/me/shop/src/A.java", "/opt/lib/app.jar!/B.java", "../other/C.java", "a/D.java"];
        let expected = ["src/A.java", "app.jar!/B.java", "../other/C.java", "a/D.java"];
        assert_eq!(files.map(|file| paths.to_relative(file)), expected);
        for working_directory in ["/", "/home/me/shop"] {
            assert_eq!(InputPaths::new(&inputs[3..], Path::new(working_directory)).format_title(), "shop");
        }
    }
}
