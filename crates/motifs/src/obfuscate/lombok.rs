//! Finds the `lombok.config` files that apply to a project, and writes equivalent ones to the output.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use obfuscate::Document;
use rustc_hash::FxHashMap;
use semantic::SourceFile;
use support::to_slash_path;

use super::inputs::Inputs;
use super::layout::Layout;
use super::resources::read_text;

const CONFIG_NAME: &str = "lombok.config";
const MAX_IMPORTED_FILES: usize = 100;

/// The `lombok.config` files that apply to at least one source file, outermost first.
#[derive(Default)]
pub(super) struct LombokConfigs(BTreeMap<PathBuf, Config>);

struct Config {
    /// The file's text, with each `import` replaced by the text of the imported file.
    text: String,
    /// For each source file that it applies to: the index in [`Inputs::sources`], and the number
    /// of path components from the directory of the configuration to the source file.
    sources: Vec<(usize, usize)>,
}

impl LombokConfigs {
    /// Searches the directories above each source file as Lombok does: beyond the input, up to a
    /// file that sets `config.stopBubbling`. Finds nothing if no file of `sources` mentions Lombok.
    pub(super) fn find_applicable(inputs: &Inputs, sources: &[SourceFile]) -> Result<Self> {
        let mut configs = BTreeMap::new();
        if !sources.iter().any(|source| source.tree.text().contains("lombok")) {
            return Ok(Self(configs));
        }
        let mut stops_bubbling: FxHashMap<PathBuf, bool> = FxHashMap::default();
        for (index, file) in inputs.sources.iter().enumerate() {
            for (depth, directory) in inputs.base.join(&file.relative_path).ancestors().enumerate().skip(1) {
                if !stops_bubbling.contains_key(directory) {
                    let path = directory.join(CONFIG_NAME);
                    let text =
                        path.is_file().then(|| read_with_imports(&path, &mut Vec::new())).transpose()?;
                    stops_bubbling
                        .insert(directory.to_owned(), text.as_deref().is_some_and(sets_stop_bubbling));
                    configs.extend(
                        text.map(|text| (directory.to_owned(), Config { text, sources: Vec::new() })),
                    );
                }
                if let Some(config) = configs.get_mut(directory) {
                    config.sources.push((index, depth));
                }
                if stops_bubbling[directory] {
                    break;
                }
            }
        }
        Ok(Self(configs))
    }

    /// Whether the file at the absolute `path` is one of the configuration files.
    pub(super) fn contains_file(&self, path: &Path) -> bool {
        path.ends_with(CONFIG_NAME) && path.parent().is_some_and(|directory| self.0.contains_key(directory))
    }

    /// Returns the configuration files, outermost first. The directory of each document's path is a
    /// prefix of the [`SourceFile::path`] of the files that it applies to. If the path of a source
    /// file is too short to reach the directory, its shortest prefix is used, so documents can share a path.
    pub(super) fn to_documents(&self, inputs: &Inputs) -> Vec<Document> {
        let mut documents = Vec::new();
        for config in self.0.values() {
            let directories = (config.sources.iter())
                .filter_map(|&(index, depth)| inputs.sources[index].path.ancestors().take(depth + 1).last());
            documents.extend(directories.unique().map(|directory| Document {
                path: to_slash_path(directory.join(CONFIG_NAME)),
                text: config.text.clone(),
            }));
        }
        documents
    }

    /// Returns the text of each `lombok.config` of the output, by relative path. `output_paths` has
    /// the new path of each source file. Files above the input are merged into the top-level one.
    pub(super) fn to_output_files(
        &self,
        inputs: &Inputs,
        layout: &Layout,
        output_paths: &[PathBuf],
    ) -> BTreeMap<PathBuf, String> {
        let mut files: BTreeMap<PathBuf, String> = BTreeMap::new();
        let mut has_outer_config = false;
        for (directory, config) in &self.0 {
            let relative_directory = directory.strip_prefix(&inputs.base).ok();
            has_outer_config |= relative_directory.is_none();
            let relative_directory = relative_directory.unwrap_or(Path::new(""));
            let get_output_directory = |&(index, depth): &(usize, usize)| {
                let root = layout.get_source_root(index);
                if root.starts_with(relative_directory) {
                    return relative_directory;
                }
                // The directory is a package, which is renamed and keeps its depth.
                let ancestors = output_paths[index].ancestors().take(depth + 1);
                ancestors.take_while(|ancestor| ancestor.starts_with(root)).last().unwrap_or(root)
            };
            for directory in config.sources.iter().map(get_output_directory).collect::<BTreeSet<_>>() {
                append_lines(files.entry(directory.join(CONFIG_NAME)).or_default(), &config.text);
            }
        }
        // The output may be below the same outer files, whose list values must not be added twice.
        if has_outer_config
            && let Some(text) = files.get_mut(Path::new(CONFIG_NAME))
            && !sets_stop_bubbling(text)
        {
            append_lines(text, "config.stopBubbling = true\n");
        }
        files
    }
}

fn append_lines(text: &mut String, lines: &str) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.push_str(lines);
}

/// Reads `path` and inlines the files that it imports. As in Lombok, a file in `visited` is not
/// imported again. An import from an archive or of a missing file is left as it is.
fn read_with_imports(path: &Path, visited: &mut Vec<PathBuf>) -> Result<String> {
    let resolved = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    if visited.contains(&resolved) {
        return Ok(String::new());
    }
    visited.push(resolved);
    ensure!(
        visited.len() <= MAX_IMPORTED_FILES,
        "{}: more than {MAX_IMPORTED_FILES} imported Lombok configuration files",
        path.display()
    );
    let mut text = String::new();
    for line in read_text(path)?.split_inclusive('\n') {
        let imported = line.trim().strip_prefix("import ").map(|target| path.with_file_name(target.trim()));
        match imported {
            Some(imported) if imported.is_file() && !classfile::archive::is_archive(&imported) => {
                append_lines(&mut text, &read_with_imports(&imported, visited)?);
            }
            _ => append_lines(&mut text, line),
        }
    }
    Ok(text)
}

fn sets_stop_bubbling(text: &str) -> bool {
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    settings
        .rfind(|(key, _)| key.trim().eq_ignore_ascii_case("config.stopBubbling"))
        .is_some_and(|(_, value)| value.trim().eq_ignore_ascii_case("true"))
}
