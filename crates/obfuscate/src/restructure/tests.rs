use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::restructure_source;

const EDGE_CASES: &str = include_str!("EdgeCases.java");

#[test]
fn produces_parsable_output_determined_by_seed() {
    assert_eq!(restructure_source(EDGE_CASES, 1), restructure_source(EDGE_CASES, 1));
    assert_ne!(restructure_source(EDGE_CASES, 1), restructure_source(EDGE_CASES, 2));
    for seed in 0..20 {
        let text = restructure_source(EDGE_CASES, seed);
        assert_eq!(syntax::parse(text.clone()).errors(), [], "{text}");
    }
}

#[test]
fn applies_every_rewrite_for_some_seed() {
    let outputs: String = (0..20).map(|seed| restructure_source(EDGE_CASES, seed)).collect();
    for form in [
        "if (!(flag)) { note(\"no\"); } else { note(\"yes\"); }",
        "if (flag) { if (later(flag))",
        "if (!(ready)) { return; }",
        "if (flag) { return \"one\"; } else { return \"other\"; }",
        "for (; left-- > floor; )",
        "while (turn < limit)",
        "= words.iterator();",
        "= numbers; for (int",
        "null == maybe",
        "!(floor == limit)",
        "++turn",
        "private transient int",
        "IllegalStateException",
    ] {
        assert!(outputs.contains(form) && !EDGE_CASES.contains(form), "{form}");
    }
}

#[test]
fn shuffles_members_and_preserves_initializer_order() {
    let source = "class A { void first() {} int one = 1; { one *= 5; } int two = one; void last() {} }";
    let mut methods_swapped = false;
    for seed in 0..20 {
        let text = restructure_source(source, seed);
        let find_offset = |part| text.find(part).unwrap();
        assert!(
            find_offset("one = 1") < find_offset("one *= 5")
                && find_offset("one *= 5") < find_offset("two = one"),
            "{text}"
        );
        methods_swapped |= find_offset("last()") < find_offset("first()");
    }
    assert!(methods_swapped);
}

#[test]
fn returns_source_with_syntax_errors_unchanged() {
    let invalid_source = "class A { void f() { if (x) y(); else z( } void g() {} }";
    assert_eq!(restructure_source(invalid_source, 1), invalid_source);
}

#[test]
#[ignore = "needs a JDK"]
fn preserves_program_output() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let temp_directory = tempfile::tempdir().unwrap();
    let mut java = Command::new("java");
    java.arg("-XX:TieredStopAtLevel=1").arg(tests.join("java/Batch.java"));
    let mut programs = Vec::new();
    let mut add_program = |name: String, files: Vec<(PathBuf, String)>, entry: &str, expected: PathBuf| {
        let directory = temp_directory.path().join(name);
        for (path, text) in files {
            fs::create_dir_all(directory.join(&path).parent().unwrap()).unwrap();
            fs::write(directory.join(path), text).unwrap();
        }
        java.arg(&directory).arg(&directory).arg(entry);
        programs.push((directory, expected));
    };

    for seed in 0..12 {
        let text = if seed == 0 { EDGE_CASES.to_owned() } else { restructure_source(EDGE_CASES, seed) };
        add_program(
            format!("edge-cases-{seed}"),
            vec![("EdgeCases.java".into(), text)],
            "EdgeCases",
            temp_directory.path().join("edge-cases-0/output.txt"),
        );
    }
    for case in fs::read_dir(tests.join("renaming-cases")).unwrap() {
        let case = case.unwrap().path();
        let files = walkdir::WalkDir::new(case.join("src")).into_iter().map(Result::unwrap);
        let restructured = files.filter(|file| file.file_type().is_file()).map(|file| {
            let text = restructure_source(&fs::read_to_string(file.path()).unwrap(), 7);
            (file.path().strip_prefix(&case).unwrap().to_owned(), text)
        });
        let entry = fs::read_to_string(case.join("entry.txt")).unwrap_or("Main".into());
        let name = case.file_name().unwrap().display().to_string();
        add_program(name, restructured.collect(), entry.trim(), case.join("expected.txt"));
    }

    assert!(java.status().unwrap().success());
    for (directory, expected) in programs {
        assert_eq!(fs::read_to_string(directory.join("errors.txt")).ok(), None);
        let output = fs::read_to_string(directory.join("output.txt")).unwrap();
        assert_eq!(output, fs::read_to_string(expected).unwrap(), "{}", directory.display());
    }
}
