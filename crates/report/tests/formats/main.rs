//! Findings in each format. The HTML pages are tested in a browser, from `../browser`.

mod privacy;

use std::path::Path;

use motifs::detect::{
    CitedFile, Evidence, Findings, Options, Pattern, Relation, RelationKind, Role, Summary, TypeKind,
    detect_sources,
};
use motifs_report::detect::InputPaths;
use motifs_report::{Colour, detect};
use serde_json::Value;

/// Returns one Observer instance in `directory`, with `listener_count` concrete observers and its anchor
/// on `line`.
fn create_observer_findings(directory: &str, line: u32, listener_count: usize) -> Findings {
    let role = |role: &str, name: &str, kind| Role {
        role: role.to_owned(),
        ty: format!("shop.{name}"),
        file: Some("shop/Price.java".to_owned()),
        line: Some(line),
        kind,
        members: if name == "Price" { vec!["listeners".to_owned(), "set()".to_owned()] } else { vec![] },
    };
    let relation =
        |from: &str, kind| Relation { from: format!("shop.{from}"), to: "shop.Listener".to_owned(), kind };
    let mut roles =
        vec![role("observer", "Listener", TypeKind::Interface), role("subject", "Price", TypeKind::Class)];
    let mut relations =
        vec![relation("Price", RelationKind::HoldsMany), relation("Price", RelationKind::Calls)];
    for name in (0..listener_count).map(|number| format!("Label${number}")) {
        roles.push(role("concrete observer", &name, TypeKind::Class));
        relations.push(relation(&name, RelationKind::Implements));
    }
    let evidence = vec![Evidence {
        text: "set() calls every element of listeners".to_owned(),
        file: None,
        line: None,
        member: "shop.Price.set()".to_owned(),
    }];
    let anchor = "shop.Listener".to_owned();
    let file = CitedFile { path: Path::new(directory).join("shop/Price.java"), text: None };
    // `Findings` and `Instance` are non-exhaustive, so overwrite the result of a real run.
    let source = "class A { private static final A a = new A(); private A() {} static A get() { return a; } void run() {} }";
    let sources = vec![("A.java".to_owned(), source.to_owned())];
    let mut findings = detect_sources(sources, &Options::default(), &motifs::Silent).unwrap();
    let [instance] = findings.instances.as_mut_slice() else { panic!("expected one Singleton instance") };
    (instance.pattern, instance.anchor, instance.confidence) = (Pattern::Observer, anchor, 0.93);
    (instance.roles, instance.evidence, instance.relations) = (roles, evidence, relations);
    findings.summary = Summary::default();
    (findings.summary.source_files, findings.summary.types, findings.summary.test_files) = (1, 9, 2);
    findings.files = [("shop/Price.java".to_owned(), file)].into();
    findings
}

fn render_sarif_run(findings: &Findings) -> Value {
    serde_json::from_str::<Value>(&detect::render_sarif(
        findings,
        &InputPaths::new(&[], Path::new("/repository")),
    ))
    .unwrap()["runs"][0]
        .take()
}

#[test]
fn renders_roles_locations_evidence_and_omissions_as_text() {
    let expected = "\
Observer (1)  A subject tells whoever has registered when something happens.

  0.93  shop.Listener
        observer           shop.Listener  src/shop/Price.java:3
        subject            shop.Price  src/shop/Price.java:3
        concrete observer  shop.Label$0  src/shop/Price.java:3
                           shop.Label$1  src/shop/Price.java:3
                           shop.Label$2  src/shop/Price.java:3
                           and 4 more
        - set() calls every element of listeners  in shop.Price.set()

1 instance of 1 pattern in 1 source file, 9 types
  Observer 1
  2 test files not searched (--tests)
";
    assert_eq!(
        detect::render_text(&create_observer_findings("./src", 3, 7), Colour::Off).replace('\\', "/"),
        expected
    );
}

#[test]
fn escapes_control_characters_in_paths() {
    let text = detect::render_text(&create_observer_findings("a\u{1b}[2J\nb", 3, 1), Colour::Off);
    assert!(text.contains(r"a\u{1b}[2J\nb") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn collapses_large_role_and_keeps_strongest_arrows() {
    let markdown = detect::render_mermaid(&create_observer_findings("src", 3, 40));
    for part in [
        "t2[\"Label#36;0\"]",
        "t4[\"38 more\"]",
        "    listeners\n    set()\n",
        "t0 <|.. t4",
        "t1 o--> \"*\" t0",
    ] {
        assert!(markdown.contains(part), "{part} is not in {markdown}");
    }
    assert!(!markdown.contains("t5") && !markdown.contains("calls"), "{markdown}");
}

#[test]
#[cfg(unix)]
fn writes_relative_paths_in_sarif() {
    for (directory, expected) in [
        ("./my src", "my%20src/shop/Price.java"),
        ("/repository/src", "src/shop/Price.java"),
        ("/elsewhere/src", "shop/Price.java"),
        ("../src", "shop/Price.java"),
    ] {
        let run = render_sarif_run(&create_observer_findings(directory, 3, 1));
        assert_eq!(
            run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            expected
        );
    }
}

#[test]
fn derives_fingerprint_from_pattern_and_anchor_only() {
    let fingerprint =
        |findings: &Findings| render_sarif_run(findings)["results"][0]["partialFingerprints"].take();
    let mut findings = create_observer_findings("src", 3, 1);
    assert_eq!(fingerprint(&findings), fingerprint(&create_observer_findings("moved", 70, 5)));
    findings.instances[0].pattern = Pattern::Strategy;
    assert_ne!(fingerprint(&findings), fingerprint(&create_observer_findings("src", 3, 1)));
}

#[test]
fn limits_sarif_results_and_locations() {
    let large_run = render_sarif_run(&create_observer_findings("src", 3, 2000));
    assert_eq!(large_run["results"][0]["relatedLocations"].as_array().unwrap().len(), 5);

    let mut findings = create_observer_findings("src", 3, 0);
    findings.instances = vec![findings.instances[0].clone(); 25_002];
    let run = render_sarif_run(&findings);
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert!(run["invocations"][0].to_string().contains("2 instances"));
}
