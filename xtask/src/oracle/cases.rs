//! Small programs that are executed as well as compared. A case is a directory with `src/`,
//! `expected.txt` (its stdout), `renameable.txt` (names that must be renamed) and, unless its main class
//! is `Main`, `entry.txt`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use mapping::Mapping;

use super::pairing::Pairing;
use super::program::{Libraries, Program};
use super::{Arguments, FAST_STARTUP_OPTIONS, compare};
use crate::tools::{capture_output, find_files, get_repository_root};

pub(crate) fn check_cases(
    arguments: &Arguments,
    cases_directory: &Path,
    work_directory: &Path,
) -> Result<()> {
    let mut cases: Vec<_> = fs::read_dir(cases_directory)?.map_ok(|entry| entry.path()).try_collect()?;
    cases.retain(|case| case.is_dir());
    cases.sort();
    ensure!(!cases.is_empty(), "{} holds no case", cases_directory.display());

    let (mut jobs, mut prepared) = (Vec::new(), Vec::new());
    for case in &cases {
        let results_directory = work_directory.join(case.file_name().unwrap_or_default());
        let mapping = arguments.obfuscate_sources(&[case.join("src")], &results_directory.join("after"));
        let main_class =
            fs::read_to_string(case.join("entry.txt")).map_or("Main".into(), |text| text.trim().to_owned());
        if let Ok(mapping) = &mapping {
            let renamed = mapping.classes.iter().find(|class| class.original == main_class);
            let renamed = renamed.map_or(&main_class, |class| &class.obfuscated);
            jobs.push((
                results_directory.join("after/src"),
                results_directory.join("after"),
                renamed.clone(),
            ));
        }
        jobs.push((case.join("src"), results_directory.join("before"), main_class));
        prepared.push((results_directory, mapping));
    }
    let jdk_home = arguments.find_jdk_home()?;
    run_batch(&jdk_home.join("bin/java"), &jobs)?;

    let libraries = Libraries::open(&jdk_home, Vec::new())?;
    let mut passed_count = 0;
    for (case, (results_directory, mapping)) in cases.iter().zip(prepared) {
        match mapping.and_then(|mapping| verify_case(case, &results_directory, &mapping, &libraries)) {
            Ok(()) => passed_count += 1,
            Err(error) => println!("{}: {error:#}\n", case.display()),
        }
    }
    println!("{passed_count} of {} cases pass", cases.len());
    ensure!(passed_count == cases.len(), "some cases fail");
    Ok(())
}

/// Each job is a source directory, a results directory and a main class: the arguments of `Batch.java`.
pub(crate) fn run_batch(java: &Path, jobs: &[(PathBuf, PathBuf, String)]) -> Result<()> {
    let mut command = Command::new(java);
    command.args(FAST_STARTUP_OPTIONS).arg(get_repository_root().join("tests/java/Batch.java"));
    for (sources, results_directory, main_class) in jobs {
        command.arg(sources).arg(results_directory).arg(main_class);
    }
    capture_output(&mut command).map(drop)
}

fn verify_case(
    case: &Path,
    results_directory: &Path,
    mapping: &Mapping,
    libraries: &Libraries,
) -> Result<()> {
    let expected = fs::read_to_string(case.join("expected.txt"))?;
    for side in ["before", "after"] {
        if let Ok(errors) = fs::read_to_string(results_directory.join(side).join("errors.txt")) {
            bail!("{side} obfuscation it fails:\n{}", errors.lines().take(12).join("\n"));
        }
        let output = fs::read_to_string(results_directory.join(side).join("output.txt"))?;
        ensure!(output == expected, "{side} obfuscation it prints:\n{output}");
    }

    let before = Program::from_directory(&results_directory.join("before/classes"), libraries)?;
    let after = Program::from_directory(&results_directory.join("after/classes"), libraries)?;
    let mut differences = compare::find_differences(&Pairing::new(&before, &after, mapping)?, mapping)?;

    let mut names = BTreeSet::new();
    for file in find_files(&results_directory.join("after/src"), "java")? {
        let tree = syntax::parse(fs::read_to_string(file)?);
        names
            .extend(tree.nodes().filter(|node| node.kind().is_identifier()).map(|node| node.word().as_str()));
    }
    let renameable = fs::read_to_string(case.join("renameable.txt"))?;
    let kept_names = renameable.split_whitespace().filter(|name| names.contains(name)).join(", ");
    differences.extend((!kept_names.is_empty()).then(|| format!("renameable names were kept: {kept_names}")));
    ensure!(differences.is_empty(), "{}", differences.join("\n"));
    Ok(())
}
