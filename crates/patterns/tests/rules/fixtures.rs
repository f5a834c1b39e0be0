//! Each pattern's variants and near misses, in `tests/fixtures`.
//!
//! A line `//// name: Pattern Anchor, ...` starts a case and lists all of its default findings. Each case is
//! a separate package. Each type, and each member of a multi-line type, starts on a new line.

use std::fs;
use std::path::Path;
use std::process::Command;

use ir::Lowered;
use itertools::Itertools;
use motifs_patterns::Pattern;

use crate::{find_reported_instances, lower_with_lombok, to_file_stem};

struct Case {
    package: String,
    expected: Vec<String>,
    code: String,
}

#[test]
fn finds_expected_patterns_in_source() {
    assert_expected_findings(|case| lower_with_lombok(&[case.format_source_file(&case.code)]));
}

#[test]
fn ignores_order_of_declarations_and_files() {
    for case in load_cases() {
        let summary = |lowered| {
            let (instances, names) = find_reported_instances(lowered);
            let summaries = instances.iter().map(|instance| {
                let roles = instance.roles.iter().map(|role| (role.role, names.types[role.ty].binary_name));
                format!("{} {} {:?}", instance.pattern, instance.confidence, roles.sorted().collect_vec())
            });
            summaries.sorted().collect_vec()
        };
        let reversed =
            case.reverse_declarations().iter().map(|code| case.format_source_file(code)).collect_vec();
        assert_eq!(
            summary(lower_with_lombok(&reversed)),
            summary(lower_with_lombok(&[case.format_source_file(&case.code)])),
            "{}",
            case.package
        );
    }
}

#[test]
#[ignore = "needs a JDK"]
fn finds_expected_patterns_in_bytecode() {
    let directory = tempfile::tempdir().unwrap();
    let sources = load_cases().into_iter().enumerate().map(|(index, case)| {
        let path = directory.path().join(format!("Case{index}.java"));
        fs::write(&path, case.format_source_file(&case.code)).unwrap();
        path
    });
    let javac =
        Command::new("javac").arg("-d").arg(directory.path()).args(sources).output().expect("javac on PATH");
    assert!(javac.status.success(), "{}", String::from_utf8_lossy(&javac.stderr));
    assert_expected_findings(|case| {
        let classes = fs::read_dir(directory.path().join(case.package.replace('.', "/"))).unwrap();
        ir::lower_class_files(&classes.map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect_vec())
            .unwrap()
    });
}

#[test]
fn covers_every_pattern_with_variants_and_near_miss() {
    for &pattern in Pattern::ALL {
        let expects_pattern =
            |case: &Case| case.expected.iter().any(|finding| finding.starts_with(pattern.name()));
        let (variants, near_misses): (Vec<_>, Vec<_>) =
            load_pattern_cases(pattern).into_iter().partition(expects_pattern);
        assert!(variants.len() >= 2 && !near_misses.is_empty(), "{pattern}");
    }
}

fn assert_expected_findings(lower_case: impl Fn(&Case) -> Lowered) {
    let failures = load_cases().into_iter().filter_map(|case| {
        let (instances, names) = find_reported_instances(lower_case(&case));
        let actual = instances.iter().map(|instance| {
            let anchor = names.types[instance.anchor].binary_name;
            format!("{} {}", instance.pattern, anchor.trim_start_matches(&format!("{}.", case.package)))
        });
        let actual = actual.sorted().collect_vec();
        (actual != case.expected)
            .then(|| format!("{}: expected {:?}, found {actual:?}", case.package, case.expected))
    });
    let failures = failures.collect_vec();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn load_cases() -> Vec<Case> {
    Pattern::ALL.iter().flat_map(|&pattern| load_pattern_cases(pattern)).collect()
}

fn load_pattern_cases(pattern: Pattern) -> Vec<Case> {
    let stem = to_file_stem(pattern, "_");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{stem}.java"));
    let text = fs::read_to_string(path).unwrap();
    let cases = text.split("//// ").skip(1).map(|section| {
        let (heading, code) = section.split_once('\n').unwrap();
        let (name, expected) = heading.split_once(':').unwrap();
        let expected = expected.split(',').map(str::trim).filter(|finding| !finding.is_empty());
        let expected = expected.map(str::to_owned).sorted().collect();
        Case { package: format!("{stem}.{name}_case"), expected, code: code.to_owned() }
    });
    cases.collect()
}

impl Case {
    fn format_source_file(&self, code: &str) -> String {
        format!("package {}; import java.util.*; import java.util.function.*;\n{code}", self.package)
    }

    /// Returns the types in reverse order, each with its members in reverse order.
    fn reverse_declarations(&self) -> Vec<String> {
        let mut types: Vec<Vec<&str>> = Vec::new();
        for line in self.code.lines().filter(|line| !line.is_empty()) {
            match types.last_mut() {
                Some(lines) if line == "}" => lines.push(line),
                Some(lines) if line.starts_with(' ') => lines.insert(1, line),
                _ => types.push(vec![line]),
            }
        }
        types.iter().rev().map(|lines| lines.join("\n")).collect()
    }
}
