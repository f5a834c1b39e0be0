//! Class files and archives.

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;
use std::sync::LazyLock;

use motifs::detect::Options;
use zip::write::SimpleFileOptions;

use crate::{Project, format_singleton, list_singletons};

/// Compiled once. `a.one` differs from `a.One` only in case, so it has a separate output directory.
static CLASSES: LazyLock<Project> = LazyLock::new(|| {
    let project = Project::new();
    project
        .write_file("One.java", format_singleton("a", "One"))
        .write_file("Two.java", format_singleton("b", "Two"));
    project.write_file("Shape.java", "package b; public interface Shape { int area(); void draw(); }");
    project.write_file("lower/one.java", format_singleton("a", "one"));
    for arguments in [
        &["-d", "classes", "One.java", "Two.java", "Shape.java"][..],
        &["-g:none", "-d", "bare", "lower/one.java"],
    ] {
        assert!(
            Command::new("javac")
                .args(arguments)
                .current_dir(project.resolve_path(""))
                .status()
                .unwrap()
                .success()
        );
    }
    project
});

fn read_class(path: &str) -> Vec<u8> {
    fs::read(CLASSES.resolve_path(&format!("{path}.class"))).unwrap()
}

fn build_archive<const N: usize>(entries: [(&str, Vec<u8>); N]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn searches_source_archive_like_directory() {
    let project = Project::new();
    project.write_file(
        "app-sources.jar",
        build_archive([("a/One.java", format_singleton("a", "One").into_bytes())]),
    );
    let findings = project.search_path("app-sources.jar", &Options::default()).unwrap();
    assert_eq!(
        findings.instances,
        Project::new().write_file("a/One.java", format_singleton("a", "One")).search_root().instances
    );
    assert_eq!(findings.files["a/One.java"].path, project.resolve_path("app-sources.jar"));
}

#[test]
#[ignore = "needs a JDK"]
fn reports_locations_from_debug_attributes() {
    let findings = CLASSES.search_path("classes", &Options::default()).unwrap();
    assert_eq!(list_singletons(&findings), ["a.One", "b.Two"]);
    assert!(
        findings.instances[0]
            .evidence
            .iter()
            .any(|evidence| evidence.file.as_deref() == Some("a/One.java") && evidence.line == Some(7))
    );
    let stripped = CLASSES.search_path("bare/a/one.class", &Options::default()).unwrap();
    let evidence = &stripped.instances[0].evidence[0];
    assert_eq!((&evidence.file, evidence.line), (&None, None));
    assert!(evidence.member.starts_with("a.one"));
}

#[test]
#[ignore = "needs a JDK"]
fn searches_bundled_libraries_only_on_request() {
    for root in ["BOOT-INF", "WEB-INF"] {
        let library = build_archive([("b/Two.class", read_class("classes/b/Two"))]);
        let (application, bundled) = (format!("{root}/classes/a/One.class"), format!("{root}/lib/two.jar"));
        let project = Project::new();
        project.write_file(
            "app.war",
            build_archive([(&application, read_class("classes/a/One")), (&bundled, library)]),
        );
        let findings = project.search_root();
        assert_eq!((list_singletons(&findings), findings.summary.dependency_files), (vec!["a.One"], 1));
        let all =
            project.search_path("app.war", &Options { dependencies: true, ..Options::default() }).unwrap();
        assert_eq!(list_singletons(&all), ["a.One", "b.Two"]);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn skips_duplicate_classes_and_libraries_of_built_project() {
    let project = Project::new();
    project
        .write_file("src/a/One.java", format_singleton("a", "One"))
        .write_file("out/a/One.class", read_class("classes/a/One"));
    project.write_file("lib/two.jar", build_archive([("b/Two.class", read_class("classes/b/Two"))]));
    let findings = project.search_root();
    assert_eq!(list_singletons(&findings), ["a.One"]);
    assert_eq!((findings.summary.duplicate_files, findings.summary.dependency_files), (1, 1));
    assert_eq!(list_singletons(&project.search_path("lib", &Options::default()).unwrap()), ["b.Two"]);
}

#[test]
#[ignore = "needs a JDK"]
fn reads_multi_release_shaded_and_corrupt_jars() {
    let mut future_version_class = read_class("classes/b/Two");
    future_version_class[6..8].copy_from_slice(&200u16.to_be_bytes());
    let jar = build_archive([
        ("META-INF/MANIFEST.MF", b"Multi-Release: true\n".to_vec()),
        ("META-INF/versions/11/a/One.class", read_class("classes/a/One")),
        ("a/One.class", read_class("classes/a/One")),
        ("a/one.class", read_class("bare/a/one")),
        ("shaded/b/Two.class", future_version_class),
        ("b/Shape.class", read_class("classes/b/Shape")[..40].to_vec()),
    ]);
    let project = Project::new();
    project.write_file("app.jar", &jar).write_file("cut/app.jar", &jar[..jar.len() / 2]);
    let findings = project.search_path("app.jar", &Options::default()).unwrap();
    assert_eq!(list_singletons(&findings), ["a.One", "a.one", "b.Two"]);
    assert_eq!(findings.summary.problems[0].to_string(), "b/Shape.class: the class file is truncated");
    assert!(project.search_for_error("cut/app.jar", &Options::default()).contains("truncated"));
}

#[test]
#[ignore = "needs a JDK"]
fn uses_class_path_only_for_name_resolution() {
    let project = Project::new();
    project.write_file(
        "Framed.java",
        "import b.*; class Framed implements Shape { final Shape inner; int frames; Framed(Shape inner) { this.inner = inner; } \
         public int area() { return inner.area() + frames; } public void draw() { frames++; inner.draw(); } }",
    );
    let findings = project
        .search_path("", &Options { classpath: vec![CLASSES.resolve_path("classes")], ..Options::default() })
        .unwrap();
    assert!(findings.instances[0].roles.iter().any(|role| role.ty == "b.Shape" && role.file.is_none()));
    assert!(list_singletons(&findings).is_empty());
}
