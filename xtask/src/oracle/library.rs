use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::pairing::Pairing;
use super::program::{Libraries, Program};
use super::proguard::Coverage;
use super::{Arguments, FAST_STARTUP_OPTIONS, compare, proguard};
use crate::tools::{capture_output, find_files};

const MAX_PRINTED_DIFFERENCES: usize = 30;
const MIN_RENAMED_FRACTION: f64 = 0.97;

pub(crate) fn check_library(arguments: &Arguments, work_directory: &Path) -> Result<()> {
    let (before, after) = (work_directory.join("before"), work_directory.join("after"));
    let mapping = arguments.obfuscate_sources(&arguments.sources, &after)?;
    compile_sources(arguments, &arguments.sources, &before).context("the original does not compile")?;
    compile_sources(arguments, &[after.join("src")], &after)
        .context("the obfuscated library does not compile")?;

    let libraries = Libraries::open(&arguments.find_jdk_home()?, arguments.split_class_path())?;
    let before = Program::from_directory(&before.join("classes"), &libraries)?;
    let after = Program::from_directory(&after.join("classes"), &libraries)?;
    let pairing = Pairing::new(&before, &after, &mapping)?;
    let differences = compare::find_differences(&pairing, &mapping)?;
    fs::write(work_directory.join("differences.txt"), differences.join("\n"))?;
    differences.iter().take(MAX_PRINTED_DIFFERENCES).for_each(|difference| println!("{difference}"));
    let method_count: usize = pairing.iter_class_pairs().map(|(class, _)| class.methods.len()).sum();
    println!("{} classes, {method_count} methods: {} differences", before.classes.len(), differences.len());

    if arguments.proguard {
        let Coverage { renamed, kept, bridged_count } =
            proguard::measure_coverage(&pairing, &work_directory.join("proguard"))?;
        fs::write(work_directory.join("kept.txt"), kept.join("\n"))?;
        let declaration_count = renamed + kept.len();
        let renamed_fraction = renamed as f64 / declaration_count as f64;
        println!(
            "renamed {renamed} of the {declaration_count} declarations that ProGuard renames: {:.2}%",
            renamed_fraction * 100.0
        );
        println!("not counted: {bridged_count} methods that override a library's through a bridge");
        ensure!(
            renamed_fraction >= MIN_RENAMED_FRACTION,
            "too few declarations are renamed: with --work, kept.txt lists the others"
        );
    }
    ensure!(differences.is_empty(), "the obfuscated library differs from the original");
    Ok(())
}

/// Writes `classes/` in `output_directory`.
fn compile_sources(arguments: &Arguments, roots: &[PathBuf], output_directory: &Path) -> Result<()> {
    let files: Vec<_> = roots.iter().map(|root| find_files(root, "java")).flatten_ok().try_collect()?;
    let argument_file = output_directory.join("sources.txt");
    fs::create_dir_all(output_directory)?;
    fs::write(&argument_file, files.iter().map(|file| format!("{file:?}")).join("\n"))?;

    let mut javac = Command::new(arguments.find_jdk_home()?.join("bin/javac"));
    javac.args(FAST_STARTUP_OPTIONS.map(|option| format!("-J{option}")));
    javac.args(["-nowarn", "-proc:none", "-implicit:none", "-encoding", &arguments.encoding]);
    // With no class path, javac would search the working directory.
    javac.arg("-cp").arg(arguments.classpath.as_ref().map_or(output_directory, Path::new));
    if let Some(module) = &arguments.patch_module {
        javac.arg(format!("--patch-module={module}={}", env::join_paths(roots)?.display()));
    }
    javac
        .args(&arguments.javac)
        .arg("-d")
        .arg(output_directory.join("classes"))
        .arg(format!("@{}", argument_file.display()));
    capture_output(&mut javac).map(drop)
}
