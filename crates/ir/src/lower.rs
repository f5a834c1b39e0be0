//! The entry points for lowering, and their input and output types.

use std::sync::Arc;

use classfile::{ClassHeader, ClassPath};
use rayon::prelude::*;
use semantic::SourceFile;
use support::{Cancelled, Monitor, Silent};

use crate::bytecode::Classes;
use crate::{FileId, Id, Names, Program, link, source};

/// The sources, class files and class path of one program.
#[derive(Default)]
pub struct Input {
    pub sources: Vec<Source>,
    pub classes: Vec<CompiledClass>,
    pub class_path: Arc<ClassPath>,
    pub options: Options,
}

pub struct Source {
    pub file: SourceFile,
    /// If `false`, the file is used only for name resolution, and its types have
    /// [`Origin::Library`](crate::Origin::Library).
    pub is_analyzed: bool,
}

pub struct CompiledClass {
    pub header: ClassHeader,
    /// The contents of the class file. If `None`, the class is treated as a library class.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether to declare the members that Lombok's annotations generate.
    pub lombok: bool,
}

pub struct Lowered {
    pub program: Program,
    pub names: Names,
    /// The class files with malformed code, each with its first error. The affected methods have no body.
    pub class_file_errors: Vec<(FileId, classfile::Error)>,
}

/// Lowers the files of `input` in parallel. The result depends on the file order, but not on the thread
/// count.
pub fn lower_program(input: Input, monitor: &dyn Monitor) -> Result<Lowered, Cancelled> {
    let Input { sources, classes, class_path, options } = input;
    let (sources, is_analysed): (Vec<_>, Vec<_>) =
        sources.into_iter().map(|source| (source.file, source.is_analyzed)).unzip();
    let (compiled, bytes): (Vec<_>, Vec<_>) =
        classes.into_iter().map(|class| (class.header, class.bytes)).unzip();
    let resolved =
        semantic::Program::new(semantic::Inputs { sources, compiled, class_path, lombok: options.lombok });
    let files: Vec<_> = resolved.file_ids().filter(|file| is_analysed[file.index()]).collect();
    monitor.stage("Reading method bodies", (files.len() + bytes.iter().flatten().count()) as u64);
    let advance = || monitor.check().inspect(|()| monitor.advance(1));

    let lowered: Result<Vec<_>, Cancelled> = files
        .into_par_iter()
        .with_max_len(1)
        .map(|file| advance().map(|()| source::lower_file(&resolved, file)))
        .collect();
    let mut units = lowered?;

    let classes = Classes::new(&resolved, &bytes);
    let class_indexes = (0..bytes.len()).into_par_iter().filter(|&class_index| bytes[class_index].is_some());
    let lowered: Result<Vec<_>, Cancelled> = class_indexes
        .map(|class_index| advance().map(|()| (class_index, classes.lower_class(class_index))))
        .collect();
    let mut damaged = Vec::new();
    for (class_index, (unit, error)) in lowered? {
        units.push(unit);
        damaged.extend(error.map(|error| (FileId::from_index(class_index), error)));
    }

    let (program, names) = link::link_units(&resolved, units);
    Ok(Lowered { program, names, class_file_errors: damaged })
}

/// Lowers the Java sources `texts` as one program, with only the JDK on the class path.
pub fn lower_sources(texts: &[impl AsRef<str>], options: Options) -> Lowered {
    let source = |text: &str| Source {
        file: SourceFile { path: "Main.java".into(), tree: syntax::parse(text.to_owned()) },
        is_analyzed: true,
    };
    let sources = texts.iter().map(|text| source(text.as_ref())).collect();
    lower_without_monitor(Input { sources, options, ..Input::default() })
}

/// Lowers the class `files` as one program, with only the JDK on the class path.
pub fn lower_class_files(files: &[Vec<u8>]) -> Result<Lowered, classfile::Error> {
    let compiled = |bytes: &Vec<u8>| {
        Ok(CompiledClass { header: classfile::read_header(bytes)?, bytes: Some(bytes.clone()) })
    };
    let classes = files.iter().map(compiled).collect::<Result<_, classfile::Error>>()?;
    Ok(lower_without_monitor(Input { classes, ..Input::default() }))
}

fn lower_without_monitor(input: Input) -> Lowered {
    lower_program(input, &Silent).expect("a silent monitor never cancels")
}
