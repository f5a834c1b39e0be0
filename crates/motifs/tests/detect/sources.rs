//! Source trees with varied encodings, layouts, links and invalid files.

use motifs::detect::{Options, detect, detect_sources};
use motifs::{Cancelled, Monitor, Silent};

use crate::{Project, format_singleton, list_singletons};

#[test]
fn produces_same_findings_for_any_encoding_and_line_ending() {
    let clean = format_singleton("a", "One")
        .replace("return count++;", "/* caf? */ return \"?\".length() + count++;");
    let findings = |bytes: &[u8]| {
        let findings = Project::new().write_file("a/One.java", bytes).search_root();
        (findings.instances, findings.summary)
    };
    let expected = findings(clean.as_bytes());
    assert_eq!(expected.0.len(), 1);
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        ("byte-order mark", format!("\u{feff}{clean}").into_bytes()),
        ("UTF-16", utf16),
        ("DOS end-of-file mark", format!("{clean}\u{1a}").into_bytes()),
        ("control characters", clean.replace('?', "\0\u{1}\u{1b}").into_bytes()),
        ("CRLF", clean.replace('\n', "\r\n").into_bytes()),
        ("CR", clean.replace('\n', "\r").into_bytes()),
        ("Latin-1", clean.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect()),
        ("Windows-1252", clean.bytes().map(|byte| if byte == b'?' { 0x93 } else { byte }).collect()),
        (
            "unicode escapes",
            clean.replace("only", "\\u006fnly").replace("static", "st\\u0061tic").into_bytes(),
        ),
        ("enum as a name", clean.replace("count", "enum").into_bytes()),
        ("assert as a name", clean.replace("count", "assert").into_bytes()),
        (
            "a long concatenation",
            clean.replace("\"?\"", &format!("(\"\"{})", " + count".repeat(5000))).into_bytes(),
        ),
    ];
    for (form, bytes) in forms {
        assert_eq!(findings(&bytes), expected, "{form}");
    }
}

#[test]
fn reads_compact_and_empty_files() {
    let compact = format_singleton("a", "One")
        .replace("package a;", "void main() { One.get(); }")
        .replace("public class", "static class");
    let findings =
        Project::new().write_file("Script.java", compact).write_file("Empty.java", "").search_root();
    assert_eq!(list_singletons(&findings), ["Script$One"]);
    assert_eq!((findings.summary.source_files, findings.summary.bad_files), (2, 0));
}

#[test]
fn reports_duplicate_type_in_each_module() {
    let text = format_singleton("a", "One");
    let findings = Project::new()
        .write_file("jre/a/One.java", &text)
        .write_file("android/a/One.java", &text)
        .search_root();
    let files: Vec<_> =
        findings.instances.iter().map(|instance| instance.roles[0].file.as_deref().unwrap()).collect();
    assert_eq!(files, ["android/a/One.java", "jre/a/One.java"]);
}

#[test]
fn accepts_non_ascii_directory_that_differs_from_package() {
    let findings = Project::new()
        .write_file("mon café/not a package/One.java", format_singleton("a.b", "One"))
        .search_root();
    assert_eq!(list_singletons(&findings), ["a.b.One"]);
    assert_eq!(findings.instances[0].roles[0].file.as_deref(), Some("mon café/not a package/One.java"));
}

#[cfg(unix)]
#[test]
fn follows_links_without_cycles_or_duplicates() {
    use std::os::unix::fs::symlink;
    let project = Project::new();
    project.write_file("src/a/One.java", format_singleton("a", "One"));
    symlink(project.resolve_path("src"), project.resolve_path("src/a/loop")).unwrap();
    symlink(project.resolve_path("src"), project.resolve_path("alias")).unwrap();
    symlink(project.resolve_path("nowhere"), project.resolve_path("Dangling.java")).unwrap();
    let findings = project.search_root();
    assert_eq!(findings.files.keys().collect::<Vec<_>>(), ["src/a/One.java"]);
    let problems: Vec<_> = findings.summary.problems.iter().map(|problem| problem.file.as_str()).collect();
    assert_eq!((findings.summary.source_files, problems), (1, vec!["Dangling.java"]));
}

#[test]
fn produces_same_findings_for_overlapping_paths_in_any_order() {
    let project = Project::new();
    project
        .write_file("a/One.java", format_singleton("a", "One"))
        .write_file("b/Two.java", format_singleton("b", "Two"));
    let search = |paths: &[&str]| {
        let paths: Vec<_> = paths.iter().map(|path| project.resolve_path(path)).collect();
        detect(&paths, &Options::default(), &Silent).unwrap()
    };
    assert_eq!(list_singletons(&search(&["a", "b"])), ["a.One", "b.Two"]);
    assert_eq!(search(&["b", "a/One.java", "a", "b"]), search(&["a", "b"]));
}

#[test]
fn applies_ignore_files_except_to_input_directory() {
    let project = Project::new();
    project
        .write_file(".gitignore", "generated/\n*.class\nTwo.java\n")
        .write_file("a/One.java", format_singleton("a", "One"));
    project
        .write_file("generated/b/Two.java", format_singleton("b", "Two"))
        .write_file(".history/One.java", format_singleton("c", "One"));
    assert_eq!(list_singletons(&project.search_root()), ["a.One"]);
    assert_eq!(list_singletons(&project.search_path("generated", &Options::default()).unwrap()), ["b.Two"]);
}

#[test]
fn searches_test_sources_only_on_request() {
    let project = Project::new();
    project.write_file("src/main/java/a/test/Kept.java", format_singleton("a.test", "Kept"));
    project.write_file("src/test/java/a/Fake.java", format_singleton("a", "Fake"));
    project.write_file("app/src/androidTest/java/a/Mock.java", format_singleton("a", "Mock"));
    let findings = project.search_root();
    assert_eq!((list_singletons(&findings), findings.summary.test_files), (vec!["a.test.Kept"], 2));
    let with_tests = project.search_path("", &Options { tests: true, ..Options::default() }).unwrap();
    assert_eq!(list_singletons(&with_tests).len(), 3);
    assert_eq!(list_singletons(&project.search_path("src/test", &Options::default()).unwrap()), ["a.Fake"]);
    assert!(project.search_for_error("app", &Options::default()).contains("the option `tests`"));
}

#[test]
fn matches_globs_against_paths_and_packages() {
    let project = Project::new();
    project
        .write_file("core/x/a/One.java", format_singleton("x.a", "One"))
        .write_file("web/x/ab/Two.java", format_singleton("x.ab", "Two"));
    for glob in
        ["x.a", "x.a.*", "x.a.One", "core", "./core/", "core/**", "x/a", "One.java", "**/O*.java", "*.a"]
    {
        let included =
            project.search_path("", &Options { include: vec![glob.into()], ..Options::default() }).unwrap();
        assert_eq!(
            (list_singletons(&included), included.summary.excluded_files),
            (vec!["x.a.One"], 1),
            "{glob}"
        );
        let excluded =
            project.search_path("", &Options { exclude: vec![glob.into()], ..Options::default() }).unwrap();
        assert_eq!(list_singletons(&excluded), ["x.ab.Two"], "{glob}");
    }
    let include = |glob: &str| {
        project.search_for_error("", &Options { include: vec![glob.into()], ..Options::default() })
    };
    assert!(include("y").contains("leave no file"));
    assert!(include("[").contains("`[` is not a valid glob"));
}

#[test]
fn counts_invalid_files_and_continues() {
    let project = Project::new();
    project.write_file("a/One.java", format_singleton("a", "One").replace("count++;", "count++"));
    project
        .write_file("Bad.class", "text")
        .write_file("Bad.jar", "PK")
        .write_file("Deep.java", "{".repeat(200_000) + &"}".repeat(200_000));
    let findings = project.search_root();
    assert_eq!(list_singletons(&findings), ["a.One"]);
    let summary = serde_json::to_value(&findings).unwrap()["summary"].clone();
    assert_eq!(summary["bad_files"], 4);
    let locations: Vec<_> =
        findings.summary.problems.iter().map(|problem| (problem.file.as_str(), problem.line)).collect();
    assert_eq!(
        locations,
        [("Bad.class", None), ("Bad.jar", None), ("Deep.java", None), ("a/One.java", Some(10))]
    );
}

#[test]
fn fails_when_input_has_no_java() {
    let (project, options) = (Project::new(), Options::default());
    project.write_file("notes.txt", "").write_file("broken/Bad.jar", "PK");
    project.write_file("empty/notes.txt", "");
    assert!(project.search_for_error("empty", &options).starts_with("found no Java source files"));
    assert!(project.search_for_error("broken", &options).contains("Bad.jar: the archive is truncated"));
    assert!(project.search_for_error("notes.txt", &options).contains("is not a Java source file"));
    assert!(project.search_for_error("absent", &options).contains("cannot read"));
    assert!(detect_sources(Vec::new(), &options, &Silent).is_err());
}

#[test]
fn stops_search_on_cancellation() {
    struct CancellingMonitor;
    impl Monitor for CancellingMonitor {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let sources = vec![("One.java".to_owned(), format_singleton("a", "One"))];
    assert!(detect_sources(sources, &Options::default(), &CancellingMonitor).unwrap_err().is::<Cancelled>());
}
