//! An obfuscation run: assigns all names first, then rewrites each file on demand.

use std::sync::Arc;

use anyhow::{Result, bail};
use classfile::ClassPath;
use itertools::Itertools;
use rayon::prelude::*;
use semantic::{ClassId, FileId, Flags, Inputs, Nesting, Program, SourceFile};
use support::Monitor;
use syntax::Name;

use crate::assign::{Assigner, Assignment};
use crate::flow::ValueLayout;
use crate::keep::{KeptNames, find_kept_names};
use crate::names::{NameStyle, Vocabulary};
use crate::references::FileReferences;
use crate::symbols::{Symbol, Symbols, get_last_segment, iter_prefixes};
use crate::text::StringTable;
use crate::{Level, Naming, Options};

/// The inputs besides the source files that can depend on the program's names.
#[derive(Default)]
pub struct ProjectContext {
    pub class_path: Arc<ClassPath>,
    /// Globs that match the names that the user requests to keep.
    pub keep_globs: Vec<String>,
    /// The paths by which resources are loaded, such as `a/b/messages.properties`.
    pub resources: Vec<String>,
    /// Build files, manifests, configuration and code in other languages.
    pub documents: Vec<Document>,
}

pub struct Document {
    /// The path shown in messages. Its extension determines how `text` is parsed.
    pub path: String,
    pub text: String,
}

impl Document {
    /// Extensions of templates, in which only the embedded expressions can reference the code.
    pub const TEMPLATE_EXTENSIONS: [&str; 9] =
        ["html", "htm", "xhtml", "ftl", "ftlh", "vm", "mustache", "hbs", "peb"];
}

/// Parses a file for [`Obfuscation::plan`].
pub fn parse_source(text: String, options: &Options) -> syntax::Tree {
    match options.level {
        Level::Restructured => syntax::parse(crate::restructure::restructure_source(&text, options.seed)),
        _ => syntax::parse(text),
    }
}

pub struct Obfuscation {
    pub(crate) program: Program,
    pub(crate) symbols: Symbols,
    /// Indexed by `FileId`. Empty if the level renames nothing.
    pub(crate) file_references: Vec<FileReferences>,
    pub(crate) kept_names: KeptNames,
    pub(crate) assignment: Assignment,
    pub(crate) strings: StringTable,
    pub(crate) level: Level,
    naming: Naming,
    pub(crate) vocabulary: Option<Vocabulary>,
}

impl Obfuscation {
    /// Assigns all new names. Each file's `FileId` is its index in `sources`.
    pub fn plan(
        sources: Vec<SourceFile>,
        options: &Options,
        project_context: &ProjectContext,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let Options { level, naming, seed, .. } = *options;
        check_syntax_errors(&sources, level)?;
        let vocabulary = (level == Level::Misleading).then(|| {
            let occurs_in_source = |word: &str| {
                sources.iter().any(|file| file.tree.text().to_lowercase().contains(&word.to_lowercase()))
            };
            Vocabulary::new(options.vocabulary, seed, occurs_in_source)
        });
        let class_path = Arc::clone(&project_context.class_path);
        let program = Program::new(Inputs {
            sources,
            class_path,
            lombok: level == Level::Runnable,
            ..Inputs::default()
        });
        let mut symbols = Symbols::new(&program);
        let layout = (level == Level::Runnable).then(|| ValueLayout::new(&program, &symbols));
        let mut file_references = if level.renames_any_role() {
            collect_references(&program, &symbols, layout.as_ref(), level, monitor)?
        } else {
            Vec::new()
        };
        let runnable_kept_names = layout.map(|layout| {
            find_kept_names(
                &program,
                &symbols,
                Some(&layout),
                &mut file_references,
                project_context,
                level,
                monitor,
            )
        });
        // External names exist only at levels other than `runnable`. They are added before the keep rules of
        // those levels run, because `keep_globs` can match them.
        for file in symbols.files().to_vec() {
            for external in file_references
                .get(file.index())
                .into_iter()
                .flat_map(|references| &references.external_names)
            {
                symbols.add_external(external.name, external.role);
            }
        }
        let kept_names = runnable_kept_names.unwrap_or_else(|| {
            find_kept_names(&program, &symbols, None, &mut file_references, project_context, level, monitor)
        })?;

        for &(file, local, _) in &kept_names.locals {
            file_references[file.index()].local_slots.remove(&local);
        }
        let style = vocabulary.as_ref().map_or(NameStyle::Neutral(naming), NameStyle::Misleading);
        let assigner = Assigner {
            program: &program,
            symbols: &symbols,
            file_references: &file_references,
            project_context,
            level,
        };
        let assignment = assigner.assign_names(&kept_names, style, seed);
        let mut strings = StringTable::default();
        for &file in symbols.files().iter().filter(|_| level.replaces_strings()) {
            strings.add_literals(program.get_tree(file));
        }
        Ok(Self {
            program,
            symbols,
            file_references,
            kept_names,
            assignment,
            strings,
            level,
            naming,
            vocabulary,
        })
    }

    pub(crate) fn get_name_style(&self) -> NameStyle<'_> {
        self.vocabulary.as_ref().map_or(NameStyle::Neutral(self.naming), NameStyle::Misleading)
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The new name of `package`, or `None` if the program does not declare it.
    pub fn get_new_package_name(&self, package: &str) -> Option<String> {
        self.symbols.find_declared_package(package).map(|package| self.get_new_dotted_name(package))
    }

    /// The new binary name of the class `binary_name`, or `None` if the program does not declare it.
    pub fn get_new_class_name(&self, binary_name: &str) -> Option<String> {
        let class = self.program.find_class(&binary_name.replace('.', "/"))?;
        self.symbols.get_class(class).map(|_| self.get_new_binary_name(class))
    }

    /// The new name of `file`, such as `A.java`.
    pub fn get_new_file_name(&self, file: FileId) -> String {
        let path = &self.program.files()[file.index()].path;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let classes = self.program.get_file_classes(file).iter().map(|&id| (id, self.program.get_class(id)));
        let main_class = classes
            .filter(|(_, class)| class.nesting == Nesting::TopLevel)
            .min_by_key(|(_, class)| (!class.flags.has_any(Flags::PUBLIC), class.simple_name != *stem));
        let new_stem = match main_class {
            _ if matches!(&*stem, "package-info" | "module-info") => None,
            Some((id, _)) => self.get_new_name(self.symbols.get_class(id)),
            None => self.assignment.typeless_file_names.get(&file).map(String::as_str),
        };
        format!("{}.java", new_stem.unwrap_or(&stem))
    }

    pub(crate) fn get_new_name(&self, symbol: Option<Symbol>) -> Option<&str> {
        self.assignment.get_new_name(symbol?)
    }

    /// The new dotted name of the package or missing type `name`.
    pub(crate) fn get_new_dotted_name(&self, name: Name) -> String {
        let rename_segment = |prefix: Name| {
            let segment = get_last_segment(prefix.as_str());
            let is_jdk = || {
                classfile::jdk::has_package(&name.split('.').take(2).join("/"))
                    && classfile::jdk::has_package(&prefix.replace('.', "/"))
            };
            let symbol = self
                .symbols
                .get_package(prefix)
                .or_else(|| self.symbols.get_external(segment.into()).filter(|_| !is_jdk()));
            self.get_new_name(symbol).unwrap_or(segment)
        };
        iter_prefixes(name).map(rename_segment).join(".")
    }

    pub(crate) fn get_new_binary_name(&self, id: ClassId) -> String {
        let classes = self.program.get_enclosing_classes(id).collect_vec();
        let mut name = self.get_new_dotted_name(self.program.get_class(id).package);
        for &id in classes.iter().rev() {
            let class = self.program.get_class(id);
            match class.outer.map(|outer| self.program.get_class(outer).binary_name) {
                // The separator is `$`, followed by the index of a local or anonymous class.
                Some(outer) => {
                    let rest = class.binary_name.strip_prefix(outer.as_str());
                    name +=
                        rest.and_then(|rest| rest.strip_suffix(class.simple_name.as_str())).unwrap_or("$");
                }
                None if name.is_empty() => {}
                None => name.push('.'),
            }
            name += self.get_new_name(self.symbols.get_class(id)).unwrap_or(&class.simple_name);
        }
        name
    }
}

fn collect_references(
    program: &Program,
    symbols: &Symbols,
    layout: Option<&ValueLayout>,
    level: Level,
    monitor: &dyn Monitor,
) -> Result<Vec<FileReferences>> {
    monitor.stage("resolving names", program.files().len() as u64);
    let collect_file = |file: usize| {
        monitor.check()?;
        let references = FileReferences::new(program, symbols, layout, FileId(file as u32), level);
        monitor.advance(1);
        Ok(references)
    };
    (0..program.files().len()).into_par_iter().with_max_len(1).map(collect_file).collect()
}

/// Formats the first error in `tree` that prevents obfuscation at `level`, with its line and column.
pub(crate) fn format_blocking_error(tree: &syntax::Tree, level: Level) -> Option<String> {
    let error = if level == Level::Runnable { tree.errors().first() } else { tree.fatal_error() }?;
    Some(tree.format_error(error))
}

fn check_syntax_errors(sources: &[SourceFile], level: Level) -> Result<()> {
    let format_error = |file: &SourceFile| {
        Some(format!("{}:{}", file.path.display(), format_blocking_error(&file.tree, level)?))
    };
    let mut errors = sources.iter().filter_map(format_error);
    let Some(first) = errors.next() else { return Ok(()) };
    match errors.count() {
        0 => bail!("{first}"),
        1 => bail!("{first} (1 more file does not parse)"),
        count => bail!("{first} ({count} more files do not parse)"),
    }
}
