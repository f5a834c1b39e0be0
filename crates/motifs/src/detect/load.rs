//! Parses the listed files, and classifies which of them are searched.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use classfile::archive::Kind;
use classfile::{ClassFile, ClassHeader, ClassPath, flags};
use mapping::OriginalNames;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use semantic::SourceFile;
use support::{Encoding, Monitor};
use syntax::Tree;

use super::files::{File, Listing};
use super::scope::{Purpose, Scope};
use super::{Options, Problem, Summary};

/// The files of an [`ir::Input`], in the same order.
#[derive(Default)]
pub(super) struct LoadedFiles {
    pub sources: Vec<File>,
    pub classes: Vec<LoadedClass>,
    pub summary: Summary,
}

pub(super) struct LoadedClass {
    pub file: File,
    /// The name of the source file that it was compiled from.
    pub source_file: Option<String>,
}

enum Content {
    Source(Tree),
    Class { header: ClassHeader, source_file: Option<String>, bytes: Option<Vec<u8>> },
}

pub(super) fn load_files(
    listing: Listing,
    options: &Options,
    originals: &OriginalNames,
    monitor: &dyn Monitor,
) -> Result<(ir::Input, LoadedFiles)> {
    let scope = Scope::new(options)?;
    let class_path = Arc::new(ClassPath::open(&filter_existing_entries(&options.classpath, monitor))?);
    let summary = listing.to_summary();
    monitor.stage("Reading files", listing.files.len() as u64);
    let read_with_progress = |file: File| {
        monitor.check()?;
        let read = read_file(&file, options.encoding, &scope, originals);
        monitor.advance(1);
        Ok((file, read))
    };
    let mut read: Vec<_> =
        listing.files.into_par_iter().with_max_len(1).map(read_with_progress).collect::<Result<_>>()?;
    // For a class that is declared twice, source takes precedence over bytecode, and a searched file over
    // others.
    read.sort_by_key(|(file, (purpose, _))| (file.kind == Kind::Class, *purpose != Purpose::Searched));

    let mut loader = Loader {
        input: ir::Input { class_path, options: ir::Options { lombok: true }, ..ir::Input::default() },
        ..Loader::default()
    };
    loader.loaded.summary = summary;
    for (file, (purpose, content)) in read {
        loader.add_file(file, purpose, content);
    }
    ensure_any_file_searched(&loader.loaded.summary)?;
    Ok((loader.input, loader.loaded))
}

/// Build tools list class path entries that a build may never create, and a search needs none of them.
fn filter_existing_entries(class_path: &[PathBuf], monitor: &dyn Monitor) -> Vec<PathBuf> {
    let exists = |entry: &PathBuf| {
        if entry.ends_with("*") { entry.with_file_name(".").exists() } else { entry.exists() }
    };
    let (existing, missing): (Vec<_>, Vec<_>) = class_path.iter().cloned().partition(exists);
    for entry in missing {
        monitor.notice(&format!("the class path entry {} does not exist", entry.display()));
    }
    existing
}

fn read_file(
    file: &File,
    encoding: Encoding,
    scope: &Scope,
    originals: &OriginalNames,
) -> (Purpose, Result<Content>) {
    let purpose =
        |name: &str| scope.classify_file(file, name, originals.find_class_name(name).unwrap_or(name));
    let stem = file
        .relative_path
        .rsplit('/')
        .next()
        .and_then(|name| name.rsplit_once('.'))
        .map_or("", |(stem, _)| stem);
    let parse_content = || match file.kind {
        Kind::Source => {
            let tree = syntax::parse(file.read_text(encoding)?);
            Ok((purpose(&format!("{}{stem}", format_package_prefix(&tree, "."))), Content::Source(tree)))
        }
        Kind::Class => {
            let bytes = file.read_bytes()?;
            let class = ClassFile::parse(&bytes)?;
            let (header, source_file) = (class.parse_header()?, class.get_source_file().map(str::to_owned));
            let purpose = purpose(&header.name.replace('/', "."));
            Ok((
                purpose,
                Content::Class {
                    header,
                    source_file,
                    bytes: (purpose == Purpose::Searched).then_some(bytes),
                },
            ))
        }
    };
    parse_content()
        .map_or_else(|error| (purpose(stem), Err(error)), |(purpose, content)| (purpose, Ok(content)))
}

/// Returns the package of `tree`, with `separator` after each component.
fn format_package_prefix(tree: &Tree, separator: &str) -> String {
    tree.package().flat_map(|part| [part.as_str(), separator]).collect()
}

#[derive(Default)]
struct Loader {
    input: ir::Input,
    loaded: LoadedFiles,
    /// The internal names of the top-level types in source files.
    source_type_names: FxHashSet<String>,
    class_names: FxHashSet<String>,
}

impl Loader {
    fn add_file(&mut self, file: File, purpose: Purpose, content: Result<Content>) {
        let summary = &mut self.loaded.summary;
        match content {
            Err(_) if purpose == Purpose::Excluded => summary.excluded_files += 1,
            Err(error) => summary.problems.push(Problem::new(file.name, format!("{error:#}"))),
            Ok(Content::Source(tree)) => self.add_source(file, purpose, tree),
            Ok(Content::Class { header, .. }) if header.flags & flags::MODULE != 0 => {}
            Ok(Content::Class { header, .. }) if self.is_duplicate(&header.name) => {
                self.loaded.summary.duplicate_files += 1;
            }
            Ok(Content::Class { header, source_file, bytes }) => {
                self.count_file(&file, purpose);
                self.class_names.insert(header.name.clone());
                self.input.classes.push(ir::CompiledClass { header, bytes });
                self.loaded.classes.push(LoadedClass { file, source_file });
            }
        }
    }

    fn add_source(&mut self, file: File, purpose: Purpose, tree: Tree) {
        let is_analysed = purpose == Purpose::Searched;
        if let Some(error) = tree.errors().first().filter(|_| is_analysed) {
            let line = tree.fatal_error().is_none().then(|| tree.get_line_number(error.offset));
            self.loaded
                .summary
                .problems
                .push(Problem { line, ..Problem::new(file.name.clone(), error.problem) });
            if tree.fatal_error().is_some() {
                return;
            }
        }
        self.count_file(&file, purpose);
        // A bundled source archive may contain the sources of the searched classes, and must not shadow them.
        if purpose == Purpose::Dependency {
            return;
        }
        let package = format_package_prefix(&tree, "/");
        let types = tree.root().children().filter(|child| child.kind().is_type_declaration());
        self.source_type_names.extend(
            types.filter_map(|ty| Some(format!("{package}{}", ty.find_child(syntax::Field::Name)?.word()))),
        );
        self.input.sources.push(ir::Source {
            file: SourceFile { path: file.format_location().into(), tree },
            is_analyzed: is_analysed,
        });
        self.loaded.sources.push(file);
    }

    fn is_duplicate(&self, class: &str) -> bool {
        let mut enclosing = class.match_indices('$').map(|(end, _)| &class[..end]).chain([class]);
        self.class_names.contains(class) || enclosing.any(|name| self.source_type_names.contains(name))
    }

    fn count_file(&mut self, file: &File, purpose: Purpose) {
        let summary = &mut self.loaded.summary;
        *match (purpose, file.kind) {
            (Purpose::Searched, Kind::Source) => &mut summary.source_files,
            (Purpose::Searched, Kind::Class) => &mut summary.class_files,
            (Purpose::Test, _) => &mut summary.test_files,
            (Purpose::Dependency, _) => &mut summary.dependency_files,
            (Purpose::Excluded, _) => &mut summary.excluded_files,
        } += 1;
    }
}

/// Fails if no file was searched, because an empty result would wrongly suggest that the code has no
/// patterns.
fn ensure_any_file_searched(summary: &Summary) -> Result<()> {
    match (summary, &summary.problems[..]) {
        _ if summary.source_files + summary.class_files > 0 => Ok(()),
        (_, [only]) => bail!("found no Java that can be read: {only}"),
        (_, [first, rest @ ..]) => bail!("found no Java that can be read: {first} (and {} more)", rest.len()),
        (Summary { test_files: 1.., .. }, _) => {
            bail!("found only test sources; set the option `tests` to search them")
        }
        (Summary { dependency_files: 1.., .. }, _) => {
            bail!("found only bundled dependencies; set the option `dependencies` to search them")
        }
        (Summary { excluded_files: 1.., .. }, _) => {
            bail!("the option `include` and the option `exclude` leave no file to search")
        }
        _ => bail!("found no Java to search"),
    }
}
