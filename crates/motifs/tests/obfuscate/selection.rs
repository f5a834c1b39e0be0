//! Which non-source files are copied, and which of them keep names.

use std::io::Write;
use std::path::Path;

use motifs::obfuscate::{OmissionReason, Project, ProjectSummary};

use crate::{Fixture, assert_fails, list_paths, read_files};

const MAVEN_SOURCE: (&str, &str) = ("src/main/java/Price.java", "class Price {}");

/// Obfuscates `files` plus the empty files `copied` and `omitted`, and asserts that of the latter
/// two, exactly `copied` are in the output.
#[track_caller]
fn assert_selection(files: &[(&str, &str)], copied: &[&str], omitted: &[&str]) -> (Fixture, ProjectSummary) {
    let fixture = Fixture::with_files(files);
    copied.iter().chain(omitted).for_each(|path| fixture.write_file(&format!("in/{path}"), ""));
    let summary = fixture.obfuscate_project(&fixture.create_project()).unwrap();
    let output = read_files(&fixture.resolve_path("out"));
    let actual: Vec<_> =
        copied.iter().chain(omitted).copied().filter(|&path| output.contains_key(path)).collect();
    assert_eq!(actual, copied);
    for path in omitted {
        assert!(summary.omitted.iter().any(|omission| Path::new(path).starts_with(&omission.path)), "{path}");
    }
    (fixture, summary)
}

fn list_omissions(summary: &ProjectSummary) -> Vec<(&str, OmissionReason)> {
    summary.omitted.iter().map(|omission| (omission.path.to_str().unwrap(), omission.reason)).collect()
}

fn create_archive(entry_names: &[&str]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for &name in entry_names {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(b"content").unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
#[rustfmt::skip]
fn copies_what_builds_and_runs_maven_project() {
    let pom = "<project><id>release</id><modules><module>site</module></modules><!-- <file>old/rules.txt</file> -->
        <configLocation>${project.basedir}/quality/rules.xml</configLocation><keystore>release.jks</keystore>
        <excludes>
          <exclude>README.md</exclude>
        </excludes>
        <include>CHANGES.md</include></project>";
    assert_selection(
        &[MAVEN_SOURCE, ("pom.xml", pom), ("quality/rules.xml", r#"<property value="quality/header.txt"/>"#)],
        &[
            "mvnw", ".mvn/wrapper/maven-wrapper.properties", "LICENSE.txt", "NOTICE", "run.sh", "Dockerfile",
            "application.yml", "config/logback.xml", "quality/header.txt", "site/pom.xml", "src/assembly/bin.xml",
            "src/main/resources/help.md", "src/main/resources/server.p12", "src/main/webapp/index.jsp",
            "src/main/antlr4/Query.g4", "src/test/data/expected.pdf", "src/test/resources/Old.class",
            "testdata/orders.csv", "src/main/java/Price.java.template", "epl-v10.html",
        ],
        &[
            "README.md", "CHANGES.md", ".env", "release.jks", "release/plan.txt", "old/rules.txt", "quality/audit.txt", "dump.sql",
            "findings.json", "credentials.yml", "docs/design.xml", "src/site/site.xml", "src/changes/changes.xml",
            "src/main/javadoc/overview.html", "src/main/java/package.html", "src/main/java/Price.java.old",
            "src/main/java/Price.java.2024", "src/main/resources/app.properties~", "src/test/resources/a.xml.bak",
            ".github/workflows/build.yml", ".travis.yml", "shop-1.0-sources.jar",
        ],
    );
}

#[test]
#[rustfmt::skip]
fn copies_what_builds_gradle_project() {
    let plugin = ("buildSrc/src/main/java/Conventions.java", "class Conventions {}");
    let script = "apply from: \"$rootDir/shared/publish.gradle\"\ndescription = file('ABOUT.md').text";
    let (fixture, summary) = assert_selection(
        &[("app/src/main/java/Price.java", "class Price {}"), ("app/build.gradle", script), plugin],
        &[
            "settings.gradle.kts", "gradle.properties", "gradlew", "gradlew.bat", "gradle/libs.versions.toml",
            "gradle/wrapper/gradle-wrapper.jar", "buildSrc/build.gradle", "shared/publish.gradle", "app/ABOUT.md",
            "app/src/integrationTest/resources/keys.jks", "app/src/main/kotlin/Util.kt",
        ],
        &["local.properties", "shared/unused.txt", "app/build/reports/index.html", ".gradle/cache.bin", "app/README.md"],
    );
    assert_eq!(read_files(&fixture.resolve_path("out"))[plugin.0], plugin.1.as_bytes());
    assert_eq!(summary.source_files, 1);
}

#[test]
fn copies_libraries_but_not_archives_of_program() {
    let build =
        r#"<fileset dir="jars" includes="*.jar"/><jar destfile="dist/shop.jar"/><javadoc destdir="api"/>"#;
    let fixture = Fixture::with_files(&[
        ("build.xml", build),
        ("src/shop/Price.java", "package shop; class Price {}"),
        ("api/overview-tree.html", ""),
        ("api/shop/Price.html", ""),
    ]);
    fixture.write_file("in/jars/json.jar", create_archive(&["json/Parser.class"]));
    fixture.write_file("in/dist/shop.jar", create_archive(&["shop/Price.class", "json/Parser.class"]));
    fixture.write_file("in/lib/snapshot.zip", create_archive(&["v1/src/shop/Price.java"]));
    assert_eq!(list_paths(&fixture.obfuscate_files()), ["build.xml", "jars/json.jar", "src/a/B.java"]);
}

#[test]
fn treats_files_in_plain_source_root_as_resources() {
    let source = r#"class Main { String help = "/help/intro.md", store = "trust.jks"; }"#;
    assert_selection(
        &[("Main.java", source)],
        &[
            "state.properties",
            "words.txt",
            "templates/Notice.txt",
            "reports/sales.jrxml",
            "help/intro.md",
            "trust.jks",
        ],
        &[
            "DESIGN.md",
            ".env",
            "signing.jks",
            "docs/api.html",
            "Main.class",
            "run.log",
            ".vscode/launch.json",
        ],
    );
}

#[test]
fn separates_resources_from_other_files_at_top_of_flat_project() {
    let source = r#"class Main { String level = "levels/" + 1, words = "words.txt"; }"#;
    assert_selection(
        &[("Main.java", source)],
        &["levels/1.dat", "words.txt", "images/logo.png", "game.properties"],
        &["README.md", "customers.csv", "ideas/plan.txt"],
    );
}

#[test]
fn copies_data_files_that_code_or_configuration_names() {
    let source =
        r#"class Price { String rates = "data/rates.csv", samples = "samples", route = "/exports"; }"#;
    assert_selection(
        &[(MAVEN_SOURCE.0, source), ("src/main/resources/app.properties", "schema=file:./sql/schema.sql")],
        &["pom.xml", "data/rates.csv", "samples/one.txt", "sql/schema.sql"],
        &["data/customers.csv", "samples/README.md", "exports/orders.csv", "sql/dump.sql"],
    );
}

#[test]
fn keeps_no_name_for_documents_reports_and_backups() {
    let fixture = Fixture::with_files(&[
        ("pom.xml", ""),
        ("src/main/java/shop/Price.java", "package shop; class Price {}"),
        ("src/main/java/shop/Price.java.old", ""),
        ("src/main/java/shop/Price.md", ""),
        ("src/main/resources/beans.xml.bak", "shop.Price"),
        (
            "src/main/resources/findings.json",
            r#"{"version": 1, "instances": [{"pattern": "Builder", "anchor": "shop.Price"}]}"#,
        ),
        (
            "src/main/resources/findings.sarif",
            r#"{"$schema": "", "runs": [{"tool": {"driver": {"name": "Motifs"}}}]}"#,
        ),
        ("src/findings.txt", "Builder (1)\n  shop.Price\n1 instance of 1 pattern in 1 type"),
        ("config/names.txt", "# compiler: R8\n# {\"id\":\"mapping\"}\nshop.Price -> a.a:\n"),
        ("junit.xml", r#"<testsuite name="shop.Price">"#),
        ("docs/beans.xml", "shop.Price"),
    ]);
    assert_eq!(list_paths(&fixture.obfuscate_files()), ["pom.xml", "src/main/java/a/B.java"]);
    let summary =
        fixture.obfuscate_project(&Project { copy: vec!["**".into()], ..fixture.create_project() }).unwrap();
    assert_eq!((summary.other_files, summary.kept), (10, Vec::new()));
}

#[test]
fn omits_git_ignored_files_from_resource_root() {
    let (_, summary) = assert_selection(
        &[MAVEN_SOURCE, (".gitignore", "*-local.yml\n/scratch/\n")],
        &["src/main/resources/application.yml"],
        &["src/main/resources/application-local.yml", "scratch/Try.java", "scratch/more/out.txt"],
    );
    assert_eq!(
        list_omissions(&summary),
        [
            (".gitignore", OmissionReason::Unreferenced),
            ("scratch", OmissionReason::GitIgnored),
            ("src/main/resources/application-local.yml", OmissionReason::GitIgnored),
        ]
    );
    assert_eq!(summary.source_files, 1);
}

#[test]
fn keeps_names_that_git_ignored_generated_source_uses() {
    let fixture = Fixture::with_files(&[
        (".gitignore", "/generated\n"),
        ("src/shop/Main.java", "package shop; class Main { gen.Parser parser; }"),
        ("src/shop/Token.java", "package shop; public class Token {}"),
        ("src/shop/Price.java", "package shop; public class Price {}"),
        ("generated/gen/Parser.java", "package gen; public class Parser { Lexer lexer; }"),
        ("generated/gen/Lexer.java", "package gen; class Lexer { shop.Token token; }"),
        ("generated/gen/Unused.java", "package gen; class Unused { shop.Price price; }"),
    ]);
    let files = fixture.obfuscate_files();
    assert_eq!(files.len(), 3);
    assert!(files.contains_key("src/shop/Token.java") && !files.contains_key("src/shop/Price.java"));

    let project = Project { copy: vec!["generated".into()], ..fixture.create_project() };
    let summary = fixture.obfuscate_project(&project).unwrap();
    assert_eq!((summary.source_files, summary.kept), (6, Vec::new()));
}

#[test]
fn obfuscates_input_below_ignored_directory() {
    for rule in ["in", "*", "in/**"] {
        let fixture = Fixture::with_files(&[("Price.java", "class Price {}"), ("rates.txt", "")]);
        fixture.write_file(".gitignore", rule);
        assert_eq!(list_paths(&fixture.obfuscate_files()), ["A.java", "rates.txt"], "{rule}");
    }
}

#[test]
fn obfuscates_package_with_name_of_ignored_build_directory() {
    let fixture = Fixture::with_files(&[
        (".gitignore", "build/\n"),
        ("src/shop/Price.java", "package shop; class Price {}"),
        ("src/shop/build/Step.java", "package shop.build;\nclass Step {}"),
        ("build/Stub.java", "class Stub {}"),
    ]);
    assert_eq!(fixture.obfuscate_project(&fixture.create_project()).unwrap().source_files, 2);
}

#[test]
fn copies_files_that_match_copy_globs() {
    let paths = [
        "README.md",
        "docs/a/b.md",
        ".env",
        "data/a.csv",
        "data/old/b.csv",
        "target/agent.bin",
        "target/x.txt",
    ];
    let (fixture, _) = assert_selection(&[MAVEN_SOURCE, (".gitignore", ".env")], &["pom.xml"], &paths);
    let copy = ["docs/", ".env", "data/*.csv", "target/agent.bin"].map(String::from).to_vec();
    let summary = fixture.obfuscate_project(&Project { copy, ..fixture.create_project() }).unwrap();
    assert_eq!(
        list_paths(&read_files(&fixture.resolve_path("out"))),
        [".env", "data/a.csv", "docs/a/b.md", "pom.xml", "src/main/java/A.java", "target/agent.bin"]
    );
    assert!(list_omissions(&summary).contains(&("target/x.txt", OmissionReason::BuildOutput)));
    assert_fails(
        fixture.obfuscate_project(&Project { copy: vec!["[".into()], ..fixture.create_project() }),
        "`[` is not a glob",
    );
}

#[test]
fn copies_directory_that_is_an_argument() {
    let fixture = Fixture::with_files(&[("code/Price.java", "class Price {}"), ("tables/rates.csv", "")]);
    let paths = ["in/code", "in/tables"].map(|path| fixture.resolve_path(path)).to_vec();
    assert_eq!(fixture.obfuscate_project(&Project { paths, ..Project::default() }).unwrap().other_files, 1);
}

#[test]
fn copies_documents_in_directory_named_by_path() {
    let source = r#"class Price { String images = "docs/images", word = "manual"; }"#;
    assert_selection(
        &[("src/main/java/Price.java", source), ("pom.xml", "<project/>")],
        &["docs/images/logo.png"],
        &["docs/design.md", "manual/usage.md"],
    );
}
