//! Findings are independent of identifiers and of file order.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use motifs::Silent;
use motifs::detect::{Findings, Options, detect_sources};
use obfuscate::{Level, Naming, Obfuscation, ProjectContext};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use rayon::prelude::*;
use semantic::{FileId, SourceFile};

use crate::Project;

/// Top-level members form an implicit class that is named after their file.
const IMPLICIT_CLASS_NAME: &str = "LooseMembers";

/// The `(file name, text)` pairs of one program.
type Sources = Vec<(String, String)>;

fn read_java_files(path: &Path) -> Sources {
    let files =
        walkdir::WalkDir::new(path).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        (path.display().to_string(), String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned())
    };
    let sources =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "java")).map(read);
    // Lombok's annotations generate code, so renaming them changes the program.
    sources.filter(|(_, text)| !text.contains("lombok")).collect()
}

/// The rules' fixtures, the projects of the built-in corpus, and the manual's example.
static PROGRAMS: LazyLock<Vec<Sources>> = LazyLock::new(|| {
    let directories = ["../patterns/tests/fixtures", "../corpus/starter", "../../examples"];
    let entries = directories
        .iter()
        .flat_map(|directory| fs::read_dir(directory).unwrap())
        .map(|entry| entry.unwrap().path());
    entries.sorted().map(|path| read_java_files(&path)).filter(|sources| !sources.is_empty()).collect()
});

fn search_sources(sources: &Sources, mapping: Option<PathBuf>) -> anyhow::Result<Findings> {
    let options = Options { min_confidence: 0.0, tests: true, mapping, ..Options::default() };
    detect_sources(sources.clone(), &options, &Silent)
}

/// Formats each instance with its roles. An unresolved type has no entry in the mapping, so it is formatted
/// as `?`.
fn summarize_instances(findings: &Findings) -> Vec<String> {
    let instance = |instance: &motifs::detect::Instance| {
        let roles = instance.roles.iter().map(|role| {
            let is_known =
                role.file.is_some() || classfile::jdk::find_class(&role.ty.replace('.', "/")).is_some();
            format!("{} {}", role.role, if is_known { &role.ty } else { "?" })
        });
        format!("{} {} {}", instance.pattern, instance.confidence, roles.sorted().join(", "))
    };
    findings.instances.iter().map(instance).sorted().collect()
}

/// Obfuscates and reorders `sources`, and summarizes their findings under the original names.
fn summarize_after_obfuscation(sources: &Sources, options: &obfuscate::Options) -> Vec<String> {
    let file = |(name, text): &(String, String)| SourceFile {
        path: name.into(),
        tree: obfuscate::parse_source(text.clone(), options),
    };
    let plan =
        Obfuscation::plan(sources.iter().map(file).collect(), options, &ProjectContext::default(), &Silent)
            .unwrap();
    let name = |file: u32| {
        let sort_key = (u64::from(file) ^ options.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        format!(
            "{sort_key:x}/{}.java",
            plan.get_new_class_name(IMPLICIT_CLASS_NAME).as_deref().unwrap_or(IMPLICIT_CLASS_NAME)
        )
    };
    let obfuscated =
        (0..sources.len() as u32).map(|file| (name(file), plan.rewrite_file(FileId(file)))).collect();
    let (project, mapping) = (Project::new(), plan.build_mapping());
    project.write_file("mapping.txt", mapping.to_string());
    let findings = match search_sources(&obfuscated, Some(project.resolve_path("mapping.txt"))) {
        Err(error) if error.to_string().contains("names none of the input's") => {
            search_sources(&obfuscated, None)
        }
        findings => findings,
    };
    summarize_instances(&findings.unwrap())
}

proptest! {
    #![proptest_config(Config { cases: 12, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn preserves_findings_after_obfuscation(
        level in select(vec![Level::Runnable, Level::Paper, Level::Types, Level::Members, Level::Locals]),
        naming in select(Naming::ALL.to_vec()),
        seed: u64,
    ) {
        static BEFORE: LazyLock<Vec<Vec<String>>> =
            LazyLock::new(|| PROGRAMS.iter().map(|sources| summarize_instances(&search_sources(sources, None).unwrap())).collect());
        prop_assert!(BEFORE.iter().map(Vec::len).sum::<usize>() > 100);
        let options = obfuscate::Options { naming, seed, ..obfuscate::Options::new(level) };
        for (sources, before) in PROGRAMS.iter().zip(&*BEFORE) {
            prop_assert_eq!(&summarize_after_obfuscation(sources, &options), before, "in {}", sources[0].0);
        }
    }
}

/// Each file is analysed in isolation, so most of the types that it references are unresolved.
#[test]
#[ignore = "needs MOTIFS_DATA"]
fn preserves_findings_of_isolated_files_at_paper_level() {
    let files = read_java_files(
        &Path::new(&std::env::var("MOTIFS_DATA").expect("MOTIFS_DATA is set")).join("dpd-att"),
    );
    assert!(files.len() > 1000);
    let describe_difference = |file: &(String, String)| {
        let sources = vec![(format!("{IMPLICIT_CLASS_NAME}.java"), file.1.clone())];
        let after = summarize_after_obfuscation(&sources, &obfuscate::Options::new(Level::Paper));
        let before = summarize_instances(&search_sources(&sources, None).unwrap());
        (before != after).then(|| format!("{}: {before:?} became {after:?}", file.0))
    };
    assert_eq!(files.par_iter().filter_map(describe_difference).collect::<Vec<_>>(), Vec::<String>::new());
}
