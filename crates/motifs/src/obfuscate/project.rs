//! Obfuscates source trees as one program.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use classfile::ClassPath;
use itertools::Itertools;
use mapping::Mapping;
use obfuscate::{Document, KeptDeclaration, Obfuscation, Options, ProjectContext};
use rayon::prelude::*;
use semantic::{FileId, SourceFile};
use support::{Encoding, FileEncoding, Monitor, to_slash_path};
use syntax::MAX_FILE_BYTES;

use super::exposure::{Exposure, find_exposed_names};
use super::inputs::{InputFile, Inputs};
use super::layout::Layout;
use super::lombok::LombokConfigs;
use super::omission::{CopyGlobs, Omission};
use super::output::{MappingOutput, OutputDirectory, ensure_outside_inputs};
use super::selection::{CopiedFile, Selection, Usage, select_files, select_requested_files};
use super::{Output, resources};

/// The files that make up one program.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// Directories and `.java` files.
    pub paths: Vec<PathBuf>,
    /// The JARs and class directories that the program is compiled against.
    pub class_path: Vec<PathBuf>,
    /// Globs for the names that must be kept.
    pub keep: Vec<String>,
    /// Globs for files to write in addition to those that build and run the project. A glob is
    /// relative to the input, and matches at any depth if it has no `/`.
    pub copy: Vec<String>,
    pub encoding: Encoding,
}

/// What [`obfuscate_project`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProjectSummary {
    pub source_files: usize,
    /// The number of non-source files in the output.
    pub other_files: usize,
    /// The input paths that are not in the output, sorted by reason and path.
    pub omitted: Vec<Omission>,
    /// The number of packages, classes, fields and methods that have a new name.
    pub renamed: usize,
    pub kept: Vec<KeptDeclaration>,
    pub exposure: Exposure,
    /// The old and the new name of each class with a `main` method.
    pub entry_points: Vec<(String, String)>,
    pub mapping: PathBuf,
    /// The new path of an earlier mapping that was at `mapping` and belongs to another output.
    pub mapping_backup: Option<PathBuf>,
}

/// Writes an obfuscated copy of a project, and its mapping. On any error nothing is changed.
pub fn obfuscate_project(
    project: &Project,
    options: &Options,
    output: &Output,
    monitor: &dyn Monitor,
) -> Result<ProjectSummary> {
    let inputs = Inputs::find_files(&project.paths, &CopyGlobs::new(&project.copy)?, monitor)?;
    let class_path = filter_existing_entries(&project.class_path, monitor)?;
    let input_paths = [&project.paths[..], &inputs.link_targets].concat();
    let output_directory = OutputDirectory::new(&output.directory, &input_paths)?;
    let mapping_path = output
        .mapping
        .clone()
        .unwrap_or_else(|| output_directory.get_sibling_path(&output.directory, ".mapping.txt"));
    validate_mapping_path(&mapping_path, &output_directory, &input_paths)?;

    monitor.stage("parsing", inputs.sources.len() as u64);
    let parsed = collect_in_order(
        inputs.sources.par_iter().map(|file| parse_file(file, project.encoding, options, monitor)),
    )?;
    let (sources, file_encodings): (Vec<_>, Vec<_>) = parsed.into_iter().unzip();
    let packages = sources.iter().map(|file| file.tree.package().join(".")).collect_vec();
    let layout = Layout::new(&inputs, &packages);
    let OtherFiles { selection: Selection { copied, omitted }, lombok_configs, documents } =
        if options.level.is_paper_based() {
            OtherFiles { selection: select_requested_files(&inputs), ..OtherFiles::default() }
        } else {
            OtherFiles::read_files(
                &inputs,
                select_files(&inputs, &layout, &sources, &packages),
                &sources,
                monitor,
            )?
        };
    let project_context = ProjectContext {
        class_path: Arc::new(ClassPath::open(&class_path)?),
        keep_globs: project.keep.clone(),
        resources: list_resource_names(&copied, &layout),
        documents,
    };
    let obfuscation = Obfuscation::plan(sources, options, &project_context, monitor)?;

    monitor.stage("writing", (inputs.sources.len() + copied.len()) as u64);
    let tree = output_directory.stage_tree()?;
    let output_paths = layout.compute_output_paths(&inputs, &obfuscation, options.level);
    let lombok_files = lombok_configs.to_output_files(&inputs, &layout, &output_paths);
    let run_step = |write_file: &dyn Fn() -> Result<()>| {
        monitor.check()?;
        write_file().inspect(|()| monitor.advance(1))
    };
    let write_files = || {
        collect_in_order(output_paths.par_iter().zip(&file_encodings).enumerate().map(
            |(index, (path, encoding))| {
                run_step(&|| {
                    tree.write_file(path, &encoding.encode(obfuscation.rewrite_file(FileId(index as u32))))
                })
            },
        ))?;
        collect_in_order(copied.par_iter().map(|copied| {
            run_step(&|| resources::write_other_file(copied.file, &layout, &obfuscation, &tree))
        }))?;
        lombok_files.iter().try_for_each(|(path, text)| tree.write_file(path, text.as_bytes()))
    };
    let summarize_names = || {
        let mapping = obfuscation.build_mapping();
        (
            mapping.to_string(),
            obfuscation.list_kept_declarations(),
            find_exposed_names(&obfuscation, options.level, &mapping, &copied),
        )
    };
    let (write_result, (mapping_text, kept, exposure)) = rayon::join(write_files, summarize_names);
    write_result?;
    let exposure = exposure?;
    let mapping_backup = tree.commit(&mapping_path, MappingOutput::File(mapping_text))?;

    let mut omitted =
        omitted.into_iter().chain(inputs.omitted.iter().cloned()).sorted().dedup().collect_vec();
    omitted.retain(|omission| !lombok_configs.contains_file(&inputs.base.join(&omission.path)));
    let summary = ProjectSummary {
        source_files: inputs.sources.len(),
        other_files: copied.len() + lombok_files.len(),
        omitted,
        renamed: obfuscation.count_renamed_symbols(),
        kept,
        exposure,
        entry_points: obfuscation.list_entry_points(),
        mapping: mapping_path,
        mapping_backup,
    };
    // Dropping a large program takes measurable time, so the caller does not wait for it.
    rayon::spawn(move || drop(obfuscation));
    Ok(summary)
}

/// The files besides the sources that affect the output.
#[derive(Default)]
struct OtherFiles<'a> {
    /// Excludes the files of `lombok_configs`.
    selection: Selection<'a>,
    lombok_configs: LombokConfigs,
    /// The texts in which the keep rules search for names.
    documents: Vec<Document>,
}

impl<'a> OtherFiles<'a> {
    fn read_files(
        inputs: &Inputs,
        mut selection: Selection<'a>,
        sources: &[SourceFile],
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let lombok_configs = LombokConfigs::find_applicable(inputs, sources)?;
        selection
            .copied
            .retain(|copied| !lombok_configs.contains_file(&inputs.base.join(&copied.file.relative_path)));
        let configuration_files =
            selection.copied.iter().filter(|copied| copied.usage == Usage::Configuration).collect_vec();
        let copied_documents = collect_in_order(
            configuration_files.par_iter().map(|copied| resources::read_document(copied.file)),
        )?;
        let ignored_sources = resources::read_used_ignored_sources(inputs, sources)?;
        if let Some(first) = ignored_sources.first() {
            let others = match ignored_sources.len() - 1 {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            monitor.notice(&format!(
                "the program uses git-ignored Java that is not in the output: {}{others}; \
                 the output compiles once the build generates it or it is copied",
                first.path
            ));
        }
        let mut documents = lombok_configs.to_documents(inputs);
        documents.extend(copied_documents.into_iter().flatten().chain(ignored_sources));
        Ok(Self { selection, lombok_configs, documents })
    }
}

/// Returns the names by which the program can load the files of `copied`.
fn list_resource_names(copied: &[CopiedFile], layout: &Layout) -> Vec<String> {
    let loadable = copied.iter().filter(|copied| copied.usage != Usage::Attachment);
    loadable
        .filter_map(|copied| Some(to_slash_path(layout.find_resource_path(&copied.file.relative_path)?.name)))
        .collect()
}

/// Collects `results`, and returns the error with the lowest index for any number of threads.
pub(super) fn collect_in_order<T: Send>(
    results: impl IndexedParallelIterator<Item = Result<T>>,
) -> Result<Vec<T>> {
    // File sizes vary so much that batches of more than one file would leave threads idle.
    results.with_max_len(1).collect::<Vec<_>>().into_iter().collect()
}

fn parse_file(
    file: &InputFile,
    encoding: Encoding,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<(SourceFile, FileEncoding)> {
    monitor.check()?;
    let read_source = || {
        let bytes = support::read_file_with_limit(&file.path, MAX_FILE_BYTES as u64)?;
        anyhow::Ok(syntax::decode_source_reversibly(&bytes, encoding)?)
    };
    let (text, file_encoding) =
        read_source().with_context(|| format!("cannot read {}", file.path.display()))?;
    let tree = obfuscate::parse_source(text, options);
    monitor.advance(1);
    Ok((SourceFile { path: file.path.clone(), tree }, file_encoding))
}

/// A missing directory is only a notice, because Gradle lists output directories that a build may
/// never create. A missing file is an error.
fn filter_existing_entries(class_path: &[PathBuf], monitor: &dyn Monitor) -> Result<Vec<PathBuf>> {
    let mut entries = Vec::new();
    for entry in class_path.iter().filter(|entry| !entry.as_os_str().is_empty()) {
        if entry.exists() || entry.ends_with("*") {
            entries.push(entry.clone());
        } else {
            ensure!(entry.extension().is_none(), "the class path entry {} does not exist", entry.display());
            monitor.notice(&format!("the class path directory {} does not exist", entry.display()));
        }
    }
    Ok(entries)
}

fn validate_mapping_path(path: &Path, output_directory: &OutputDirectory, inputs: &[PathBuf]) -> Result<()> {
    output_directory.ensure_excludes_mapping(path)?;
    ensure_outside_inputs(path, inputs)?;
    ensure!(!path.is_dir(), "the mapping path {} is a directory: name a file", path.display());
    let is_mapping = || fs::read_to_string(path).is_ok_and(|text| text.parse::<Mapping>().is_ok());
    ensure!(
        !path.is_file() || is_mapping(),
        "{} exists and is not a mapping: name another path for the mapping",
        path.display()
    );
    Ok(())
}
