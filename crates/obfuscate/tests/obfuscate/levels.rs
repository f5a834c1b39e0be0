use motifs_obfuscate::{Level, Options, ProjectContext, obfuscate_source, obfuscate_text};

use crate::{assert_names_in_context, collect_identifiers};

const SAMPLE: &str = r#"package shop;
import org.lib.Logger;
import java.util.List;
/** remark */
class Cart<Item> implements Runnable {
    Logger journal;
    List<Item> items;
    public void run() { rows: for (Item each : items) { journal.record("greeting"); break rows; } }
}
"#;

const WORDS_BY_LEVEL: [(Level, &str); 5] = [
    (Level::Comments, "remark"),
    (Level::Strings, "greeting"),
    (Level::Types, "shop org lib Logger Cart Item"),
    (Level::Members, "journal items record"),
    (Level::Locals, "rows each"),
];

fn obfuscate_at_level(level: Level, text: &str) -> String {
    obfuscate_text(text, &Options::new(level)).unwrap()
}

#[test]
fn removes_only_the_words_that_each_level_targets() {
    for &level in Level::ALL.iter().filter(|&&level| level != Level::Runnable) {
        let output = obfuscate_at_level(level, SAMPLE);
        assert!(syntax::parse(output.as_str()).errors().is_empty(), "{output}");
        for (single_level, words) in WORDS_BY_LEVEL {
            for word in words.split(' ') {
                assert_eq!(
                    !output.contains(word),
                    level == single_level || level.is_paper_based(),
                    "{word} at {level}:\n{output}"
                );
            }
        }
        assert!(
            ["java.util.List", "Runnable", "run()"].iter().all(|jdk_name| output.contains(jdk_name)),
            "{output}"
        );
    }
}

#[test]
fn preserves_string_equality_across_literal_forms() {
    let output = obfuscate_at_level(
        Level::Strings,
        "class A { String[] s = {\"go\", \"stop\", \"\\147o\", \"\"\"\n  go\"\"\", \"\"}; }",
    );
    assert_eq!(output, r#"class A { String[] s = {"a", "b", "a", "a", ""}; }"#);
}

#[test]
fn gives_unresolved_call_the_name_of_its_forwarding_method() {
    let text = "class Wrapper implements Shape { Shape inner; public void draw() { inner.draw(); inner.move(); } void own() {} }";
    let obfuscated = obfuscate_source(text, &Options::new(Level::Paper)).unwrap();
    let wrapper = obfuscated.mapping.classes.iter().find(|class| class.original == "Wrapper").unwrap();
    let count_calls =
        |method: usize| obfuscated.text.matches(&format!("{}()", wrapper.methods[method].obfuscated)).count();
    assert_eq!((count_calls(0), count_calls(1)), (2, 1), "{}", obfuscated.text);
    assert!(
        obfuscated
            .mapping
            .classes
            .iter()
            .any(|class| class.original == "Shape" && class.obfuscated != "Shape")
    );
}

#[test]
fn renames_third_party_packages_under_jdk_prefix() {
    let text = "import javax.servlet.Filter; import org.apache.Log; class A { @Inject(value = 1, lazy = true) Filter f; }";
    assert_names_in_context(
        &ProjectContext::default(),
        Level::Paper,
        text,
        "value",
        "javax servlet Filter org apache Log Inject lazy",
    );
    assert_names_in_context(
        &ProjectContext::default(),
        Level::Paper,
        "import org.w3c.dom.*; import javax.swing.JButton;",
        "org w3c dom javax swing",
        "",
    );
}

#[test]
fn accepts_syntax_errors_except_at_level_runnable() {
    let invalid_source = "class Observer {\n  String url = \"http:\n  void notifyObserver( { observer.update(; } <observer name='observer'> // observer\n";
    assert!(
        !obfuscate_at_level(Level::Paper, invalid_source).to_lowercase().contains("observer"),
        "{}",
        obfuscate_at_level(Level::Paper, invalid_source)
    );
    let error = obfuscate_text("class A {\n  int a = ;\n}", &Options::new(Level::Runnable)).unwrap_err();
    assert!(error.to_string().starts_with("2:9:"), "{error}");
}

#[test]
fn inserts_decoy_label_in_names_comments_and_strings() {
    let vocabulary = ["Memento".to_owned()];
    let output =
        obfuscate_text(SAMPLE, &Options { vocabulary: &vocabulary, ..Options::new(Level::Misleading) })
            .unwrap();
    assert!(
        output.contains("class Memento")
            && output.contains("/** The Memento")
            && output.contains("(\"Memento"),
        "{output}"
    );
    assert!(collect_identifiers(&output).iter().any(|name| name.starts_with("memento")), "{output}");
}

#[test]
fn handles_empty_legacy_deeply_nested_and_cyclic_sources() {
    for &level in Level::ALL {
        assert_eq!(obfuscate_at_level(level, ""), "");
        assert!(obfuscate_at_level(level, "\u{feff}class Old {\r\tint enum;\r}\r").starts_with('\u{feff}'));
    }
    let long_expression = format!("class Text {{ int part; String all = \"\"{}; }}", " + part".repeat(5_000));
    assert!(!obfuscate_at_level(Level::Runnable, &long_expression).contains("part"));
    assert!(
        obfuscate_text(
            &format!("class A {{ int a = {}1; }}", "- ".repeat(30_000)),
            &Options::new(Level::Paper)
        )
        .is_err()
    );
    assert_names_in_context(
        &ProjectContext::default(),
        Level::Runnable,
        "int twice(int x) { return 2 * x; } void main() { twice(1); }",
        "main",
        "twice",
    );
    assert_names_in_context(
        &ProjectContext::default(),
        Level::Runnable,
        "class Loop extends Back { void spin() {} } class Back extends Loop {}",
        "",
        "Loop spin",
    );
}
