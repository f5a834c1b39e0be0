//! The files that a search skips, and how it reports them.

use std::io::{Cursor, Write};
use std::sync::Mutex;

use motifs::Monitor;
use motifs::detect::{Options, detect};
use serde_json::json;

use crate::{Project, format_singleton, list_singletons};

fn create_project_with_ignored_package() -> Project {
    let project = Project::new();
    project
        .write_file(".gitignore", "build/\n")
        .write_file("src/shop/One.java", format_singleton("shop", "One"))
        .write_file("src/shop/build/Two.java", format_singleton("shop.build", "Two"))
        .write_file("build/generated/shop/build/Three.java", format_singleton("shop.build", "Three"));
    project
}

#[test]
fn searches_package_with_ignored_name_outside_repository() {
    let project = create_project_with_ignored_package();
    let findings = project.search_root();
    assert_eq!(
        (list_singletons(&findings), findings.summary.ignored_files),
        (vec!["shop.One", "shop.build.Two"], 1)
    );

    let findings = project.write_file(".ignore", "/src/shop/build\n").search_root();
    assert_eq!((list_singletons(&findings), findings.summary.ignored_files), (vec!["shop.One"], 2));
}

#[test]
#[ignore = "needs Git"]
fn searches_tracked_source_under_ignored_name() {
    let project = create_project_with_ignored_package();
    project.write_file("src/shop/build/Untracked.java", format_singleton("shop.build", "Untracked"));
    for arguments in [&["init", "--quiet"][..], &["add", "--force", "src/shop/build/Two.java"]] {
        let mut git = std::process::Command::new("git");
        assert!(git.current_dir(project.resolve_path("")).args(arguments).status().unwrap().success());
    }
    let findings = project.search_root();
    assert_eq!(
        (list_singletons(&findings), findings.summary.ignored_files),
        (vec!["shop.One", "shop.build.Two"], 2)
    );
}

#[test]
fn counts_each_skipped_file_once() {
    let project = create_project_with_ignored_package();
    for name in ["src/A.kt", "src/B.kt", "src/C.scala", "build/D.kt", "build.gradle.kts", ".history/One.java"]
    {
        project.write_file(name, "");
    }
    let paths = ["", "src", "src/A.kt", "build/generated"].map(|path| project.resolve_path(path));
    let summary =
        serde_json::to_value(detect(&paths, &Options::default(), &motifs::Silent).unwrap().summary).unwrap();
    assert_eq!(
        ["source_files", "ignored_files", "hidden_files", "other_language_files"].map(|key| &summary[key]),
        [&json!(3), &json!(1), &json!(1), &json!({ "Kotlin": 2, "Scala": 1 })]
    );
}

#[test]
fn names_other_languages_when_input_has_no_java() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("a/B.kt", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"class B").unwrap();
    let project = Project::new();
    project.write_file("A.kt", "").write_file("sources.jar", archive.finish().unwrap().into_inner());
    let error = project.search_for_error("", &Options::default());
    assert!(error.ends_with("; skipped 2 Kotlin files"), "{error}");
}

#[test]
fn reports_missing_class_path_entries_as_notices() {
    struct NoticeRecorder(Mutex<Vec<String>>);
    impl Monitor for NoticeRecorder {
        fn notice(&self, message: &str) {
            self.0.lock().unwrap().push(message.to_owned());
        }
    }
    let project = Project::new();
    project.write_file("a/One.java", format_singleton("a", "One"));
    let classpath =
        ["classes", "missing.jar", "lib/*", "a/*"].map(|entry| project.resolve_path(entry)).to_vec();
    let expected: Vec<_> = classpath[..3]
        .iter()
        .map(|entry| format!("the class path entry {} does not exist", entry.display()))
        .collect();
    let recorder = NoticeRecorder(Mutex::default());
    let findings =
        detect(&[project.resolve_path("a")], &Options { classpath, ..Options::default() }, &recorder)
            .unwrap();
    assert_eq!((list_singletons(&findings), recorder.0.into_inner().unwrap()), (vec!["a.One"], expected));
}
