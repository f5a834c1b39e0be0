use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use motifs::Monitor;
use motifs::obfuscate::{
    Exposure, Level, Naming, Omission, Options, Output, Project, ProjectSummary, Role,
    obfuscate_corpus_with_encoding, obfuscate_project,
};
use report::escape_control_characters;
use support::format_count;

use crate::choice::create_choice_parser;

/// The number of paths or names that a line of the summary shows.
const MAX_EXAMPLES: usize = 3;
const MAX_ENTRY_POINTS: usize = 5;

/// Write a copy of Java code without its names
///
/// A project still compiles and behaves as before. For a corpus, the output is a corpus in which every
/// name outside the JDK is replaced. The input is never modified.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The directories and .java files of one program
    #[arg(value_name = "PATH", required_unless_present = "corpus")]
    paths: Vec<PathBuf>,

    /// A labelled corpus, whose files are each renamed alone
    #[arg(long, value_name = "DIR", conflicts_with_all = ["paths", "classpath", "keep", "copy", "list_kept", "list_omitted", "list_exposed"])]
    corpus: Option<PathBuf>,

    /// A new or empty directory, or the output of an earlier run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The path of the ProGuard mapping [default: beside --out, as DIR.mapping.txt, or the directory DIR.mappings for a corpus]
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,

    /// The obfuscation level [default: runnable, or paper for a corpus]
    #[arg(long, value_parser = create_choice_parser(Level::ALL.iter().copied()))]
    level: Option<Level>,

    /// The style of the new names: a, Class1, lIl1I or Saffron
    #[arg(long, value_name = "STYLE", default_value_t, value_parser = create_choice_parser(Naming::ALL.iter().copied()))]
    naming: Naming,

    /// The JARs and class directories that the program is compiled against, as for javac
    #[arg(long, visible_alias = "class-path", value_name = "PATHS")]
    classpath: Vec<OsString>,

    /// Keep matching names, such as shop.Main, 'shop.api.*' or 'get*'
    #[arg(long, value_name = "GLOB")]
    keep: Vec<String>,

    /// Also copy matching files, such as README.md, docs or 'data/*.csv', even if Git ignores them
    #[arg(long, value_name = "GLOB")]
    copy: Vec<String>,

    /// List each kept name, with its reason
    #[arg(long)]
    list_kept: bool,

    /// List each path that was left out of the output, with its reason
    #[arg(long)]
    list_omitted: bool,

    /// List each renamed name that still occurs in a string or a copied file
    #[arg(long)]
    list_exposed: bool,

    #[command(flatten)]
    source: crate::encoding::EncodingArgs,

    /// The random seed for the new names
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub(crate) fn run_obfuscate(args: Args, monitor: &dyn Monitor, out: &mut dyn Write) -> anyhow::Result<()> {
    let level = args.level.unwrap_or(if args.corpus.is_some() { Level::Paper } else { Level::Runnable });
    let options = Options { naming: args.naming, seed: args.seed, ..Options::new(level) };
    let output = Output { directory: args.out, mapping: args.mapping };
    if let Some(corpus) = args.corpus {
        let summary =
            obfuscate_corpus_with_encoding(&corpus, args.source.encoding, &options, &output, monitor)?;
        let (files, directory) = (format_count(summary.files, "file"), output.directory.display());
        writeln!(out, "Wrote {files} to {directory}; level {level} changed {}.", summary.changed)?;
        writeln!(out, "The mappings and the original paths are in {}.", summary.mappings.display())?;
        return Ok(write_mapping_backup(summary.mappings_backup.as_deref(), out)?);
    }
    let project = Project {
        paths: args.paths,
        class_path: args.classpath.iter().flat_map(std::env::split_paths).collect(),
        keep: args.keep,
        copy: args.copy,
        encoding: args.source.encoding,
    };
    let summary = obfuscate_project(&project, &options, &output, monitor)?;
    let others = if summary.other_files > 0 {
        format!(" and {}", format_count(summary.other_files, "other file"))
    } else {
        String::new()
    };
    writeln!(
        out,
        "Wrote {}{others} to {}.",
        format_count(summary.source_files, "Java file"),
        output.directory.display()
    )?;
    write_omissions(&summary.omitted, args.list_omitted, out)?;
    write_kept_names(&summary, args.list_kept, out)?;
    write_exposure(&summary.exposure, args.list_exposed, out)?;
    for (old, new) in summary.entry_points.iter().filter(|(old, new)| old != new).take(MAX_ENTRY_POINTS) {
        writeln!(out, "The main class {old} is now {new}.")?;
    }
    writeln!(out, "The mapping is in {}. It reveals the original names.", summary.mapping.display())?;
    Ok(write_mapping_backup(summary.mapping_backup.as_deref(), out)?)
}

fn write_mapping_backup(backup_path: Option<&Path>, out: &mut dyn Write) -> std::io::Result<()> {
    let Some(path) = backup_path else { return Ok(()) };
    writeln!(out, "The earlier mapping may belong to another output, so it is kept as {}.", path.display())
}

fn write_omissions(omitted: &[Omission], lists_each: bool, out: &mut dyn Write) -> std::io::Result<()> {
    if omitted.is_empty() {
        return Ok(());
    }
    let hint = if lists_each { "" } else { "--list-omitted lists them; " };
    writeln!(out, "Left out {} ({hint}--copy GLOB copies more).", format_count(omitted.len(), "path"))?;
    for same_reason in omitted.chunk_by(|first, second| first.reason == second.reason) {
        let reason = same_reason[0].reason;
        let mut paths = same_reason.iter().map(|omission| omission.path.display().to_string());
        if lists_each {
            paths.try_for_each(|path| writeln!(out, "  {}: {reason}", escape_control_characters(&path)))?;
        } else {
            writeln!(out, "{:>7}  {reason}: {}", same_reason.len(), format_examples(paths))?;
        }
    }
    Ok(())
}

fn write_exposure(exposure: &Exposure, lists_each: bool, out: &mut dyn Write) -> std::io::Result<()> {
    let Exposure { types, members, .. } = exposure;
    let hint = if lists_each || types.is_empty() && members.is_empty() {
        ""
    } else {
        " (--list-exposed lists them)"
    };
    writeln!(
        out,
        "{} of {} and {} of {} still occur in strings or copied files{hint}.",
        types.len(),
        format_count(exposure.renamed_type_count, "renamed type name"),
        members.len(),
        format_count(exposure.renamed_member_count, "renamed member name"),
    )?;
    if lists_each {
        for (role, names) in [("type", types), ("member", members)] {
            for exposed in names {
                let location = format!("{}:{}", exposed.path.display(), exposed.line);
                writeln!(out, "  {role} {}: {}", exposed.name, escape_control_characters(&location))?;
            }
        }
    }
    Ok(())
}

/// Joins the first [`MAX_EXAMPLES`] of `items`, and counts the rest.
fn format_examples(items: impl ExactSizeIterator<Item = String>) -> String {
    let remaining_count = items.len().saturating_sub(MAX_EXAMPLES);
    let examples = items.take(MAX_EXAMPLES).collect::<Vec<_>>().join(", ");
    let suffix = if remaining_count > 0 { format!(" and {remaining_count} more") } else { String::new() };
    format!("{}{suffix}", escape_control_characters(&examples))
}

fn write_kept_names(summary: &ProjectSummary, lists_each: bool, out: &mut dyn Write) -> std::io::Result<()> {
    let hint = if lists_each || summary.kept.is_empty() { "" } else { " (--list-kept lists them)" };
    // The count of renamed declarations leaves out variables, so this one does too.
    let variable_count = summary.kept.iter().filter(|kept| kept.role == Role::Variable).count();
    let variables = if variable_count == 0 {
        String::new()
    } else {
        format!(", and {}", format_count(variable_count, "parameter"))
    };
    writeln!(
        out,
        "Renamed {}; {} stayed{variables}{hint}.",
        format_count(summary.renamed, "declaration"),
        format_count(summary.kept.len() - variable_count, "name")
    )?;
    for same_reason in summary.kept.chunk_by(|first, second| first.reason == second.reason) {
        if !lists_each {
            writeln!(out, "{:>7}  {}", same_reason.len(), same_reason[0].reason)?;
        }
        for kept in same_reason.iter().filter(|_| lists_each) {
            let cause = kept.cause.as_ref().map_or(String::new(), |cause| format!(" ({cause})"));
            writeln!(out, "  {} {}: {}{cause}", kept.role, kept.name, kept.reason)?;
        }
    }
    if summary.kept.iter().any(|kept| kept.reason.is_caused_by_missing_types()) {
        writeln!(
            out,
            "Some types are missing. With the project's libraries on --classpath, more names can be renamed."
        )?;
    }
    Ok(())
}
