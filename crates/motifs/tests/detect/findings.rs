//! The contents and the filtering of findings.

use motifs::Silent;
use motifs::detect::{Findings, Options, Pattern, RelationKind, detect_sources};

use crate::{Project, format_singleton, list_singletons};

fn search_text(text: &str, options: &Options) -> anyhow::Result<Findings> {
    detect_sources(vec![("a/One.java".to_owned(), text.to_owned())], options, &Silent)
}

#[test]
fn serializes_roles_and_evidence_with_locations() {
    let text = format_singleton("a", "One");
    let findings = search_text(&text, &Options::default()).unwrap();
    let json = serde_json::to_value(&findings).unwrap();
    let instance = &json["instances"][0];
    assert_eq!(
        (&json["version"], &instance["pattern"], &instance["anchor"]),
        (&1.into(), &"Singleton".into(), &"a.One".into())
    );
    assert_eq!(
        instance["roles"],
        serde_json::json!([{"role": "singleton", "type": "a.One", "file": "a/One.java", "line": 2}])
    );
    for evidence in instance["evidence"].as_array().unwrap() {
        assert_eq!(evidence["file"], "a/One.java");
        assert!((2..=8).contains(&evidence["line"].as_u64().unwrap()), "{evidence}");
        assert!(evidence["member"].as_str().unwrap().starts_with("a.One"), "{evidence}");
    }
    assert!(findings.instances[0].roles[0].members.contains(&"only".to_owned()));
    assert_eq!(findings.instances[0].relations[0].kind, RelationKind::Holds);
    assert_eq!(findings.files["a/One.java"].text, Some(text));
}

#[test]
fn filters_findings_by_pattern_and_confidence() {
    let text = format_singleton("a", "One");
    let other =
        search_text(&text, &Options { patterns: vec![Pattern::Visitor], ..Options::default() }).unwrap();
    assert_eq!((other.instances.len(), other.summary.hidden_instances), (0, 0));
    let strict = search_text(&text, &Options { min_confidence: 1.0, ..Options::default() }).unwrap();
    assert_eq!((strict.instances.len(), strict.summary.hidden_instances), (0, 1));
    for min_confidence in [50.0, -0.1, f64::NAN] {
        assert!(search_text(&text, &Options { min_confidence, ..Options::default() }).is_err());
    }
}

#[test]
fn restores_names_from_mapping_and_rejects_unrelated_mapping() {
    let project = Project::new();
    project.write_file("src/a/b.java", format_singleton("a", "b"));
    project.write_file(
        "right.txt",
        "shop.Till -> a.b:\r\n    shop.Till instance -> only\r\n    shop.Till open() -> get\r\n",
    );
    project.write_file("wrong.txt", "shop.Till -> x.y:\n").write_file("broken.txt", "not a mapping");
    let create_options =
        |mapping: &str| Options { mapping: Some(project.resolve_path(mapping)), ..Options::default() };
    let findings = project
        .search_path("src", &Options { include: vec!["shop".into()], ..create_options("right.txt") })
        .unwrap();
    assert_eq!(list_singletons(&findings), ["shop.Till"]);
    let evidence = format!("{:?}", findings.instances[0].evidence);
    assert!(
        evidence.contains("instance") && evidence.contains("open()") && !evidence.contains("get()"),
        "{evidence}"
    );
    assert!(
        project
            .search_for_error("src", &create_options("wrong.txt"))
            .contains("names none of the input's classes")
    );
    assert!(project.search_for_error("src", &create_options("broken.txt")).contains("broken.txt"));
}
