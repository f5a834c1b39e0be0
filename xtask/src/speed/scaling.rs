//! Benchmarks of each command on an input and on one ten times its size.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::measure::{TimedCommand, print_row};
use super::{JobContext, generate};

/// The maximum growth of time and memory for a 10x input. The margin covers sorting and cache misses.
const MAX_GROWTH_FACTOR: f64 = 15.0;

pub(crate) fn benchmark_source(context: &JobContext) -> Result<()> {
    type Generator = fn(usize) -> String;
    let generators: [(_, Generator, _); 3] = [
        ("a class with 10,000 methods", generate::generate_wide_class, 1000),
        ("a class with 1,000 overloads of one method", generate::generate_overloads, 100),
        ("a hierarchy 500 deep", generate::generate_deep_hierarchy, 50),
    ];
    for (title, generate_source, size) in generators {
        let files = ["Small.java", "Large.java"].map(|name| context.temp_directory.join(name));
        fs::write(&files[0], generate_source(size))?;
        fs::write(&files[1], generate_source(size * 10))?;
        compare_sizes(context, "detect", title, &files, |command| context.create_command(command))?;
        compare_sizes(context, "obfuscate", title, &files, |command| {
            context.create_command_with_output(command)
        })?;
    }
    Ok(())
}

pub(crate) fn benchmark_jar(context: &JobContext) -> Result<()> {
    let jars = ["small.jar", "large.jar"].map(|name| context.temp_directory.join(name));
    generate::write_relocated_copies(&context.arguments.guava_jar, 1, &jars[0])?;
    let class_count = generate::write_relocated_copies(&context.arguments.guava_jar, 10, &jars[1])?;
    compare_sizes(context, "detect", &format!("a JAR of {class_count} classes"), &jars, |command| {
        context.create_command(command)
    })
}

pub(crate) fn benchmark_corpus(context: &JobContext) -> Result<()> {
    let (original, corpora) = (
        context.get_data_directory()?.join("dpd-att"),
        ["small", "large"].map(|name| context.temp_directory.join(name)),
    );
    generate::write_varied_copies(&original, 1, &corpora[0])?;
    let title = format!("a corpus of {} files", generate::write_varied_copies(&original, 10, &corpora[1])?);
    compare_sizes(context, "audit --corpus", &title, &corpora, |command| context.create_command(command))?;
    for command in [
        "obfuscate --corpus",
        "train --detector hybrid --corpus",
        "bench --level original --level paper --detector keywords --detector tfidf --detector structure --corpus",
    ] {
        compare_sizes(context, command, &title, &corpora, |command| {
            context.create_command_with_output(command)
        })?;
    }
    Ok(())
}

fn compare_sizes(
    context: &JobContext,
    command: &str,
    title: &str,
    inputs: &[PathBuf; 2],
    create_command: impl Fn(&str) -> TimedCommand,
) -> Result<()> {
    let [small, large] =
        context.measure_medians(inputs.each_ref().map(|input| create_command(command).arg(input)))?;
    let is_met = large.seconds <= small.seconds * MAX_GROWTH_FACTOR
        && large.megabytes <= small.megabytes * MAX_GROWTH_FACTOR;
    let job = format!("`{}` {title}", command.split(' ').next().unwrap_or(command));
    print_row(&job, large, Some(("A tenth of it", small)), &format!("at most {MAX_GROWTH_FACTOR}x"), is_met);
    Ok(())
}
