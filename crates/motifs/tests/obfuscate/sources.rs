//! Source files with unusual syntax, names or sizes.

use itertools::Itertools;
use motifs::Silent;
use motifs::obfuscate::{Level, Options, Output, obfuscate_project};

use crate::{Fixture, assert_fails, list_paths, read_files};

/// Obfuscates one file and returns its text, with each new name replaced by `_`.
fn obfuscate_masked(name: &str, text: &str) -> String {
    let files = Fixture::with_files(&[(name, text)]).obfuscate_files();
    let text = String::from_utf8(files.into_values().exactly_one().unwrap()).unwrap();
    let is_new = |word: &str| word.len() == 1 && word.starts_with(char::is_alphabetic);
    let words = text.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() == b.is_ascii_alphanumeric());
    words
        .map(|word| str::from_utf8(word).unwrap())
        .map(|word| if is_new(word) { "_" } else { word })
        .collect()
}

#[test]
fn decodes_unicode_escapes_in_names_and_comments() {
    assert_eq!(
        obfuscate_masked(
            "Till.java",
            r"cl\u0061ss T\u0069ll { int \u0074otal; /* \u002a/ int copy = tot\uu0061l; }"
        ),
        r"cl\u0061ss _ { int _; int _ = _; }"
    );
}

#[test]
fn accepts_enum_and_assert_as_identifiers() {
    assert_eq!(
        obfuscate_masked("Old.java", "class Old { Old enum; void assert(Old enum) { assert(enum.enum); } }"),
        "class _ { _ _; void assert(_ _) { assert(_._); } }"
    );
}

#[test]
fn keeps_only_main_in_compact_source_file() {
    assert_eq!(
        obfuscate_masked("say-hello.java", "int count; void main() { IO.println(List.of(count).size()); }"),
        "int _; void main() { IO.println(List.of(_).size()); }"
    );
}

#[test]
fn renames_all_5000_terms_of_concatenation() {
    let format_program = |class: &str, field: &str| {
        let terms = [field, "\"1.5\""].repeat(2500).join(" + ");
        format!("class {class} {{ String {field}; {{ Class.forName({terms}); }} }}")
    };
    assert_eq!(
        obfuscate_masked("Generated.java", &format_program("Generated", "part")),
        format_program("_", "_")
    );
}

#[test]
fn renames_empty_files() {
    let files =
        Fixture::with_files(&[("Empty.java", ""), ("Marked.java", "\u{feff}"), ("Note.java", "// soon")])
            .obfuscate_files();
    assert_eq!(list_paths(&files), ["A.java", "B.java", "C.java"]);
    assert_eq!(files.into_values().flatten().collect::<Vec<_>>(), "\u{feff}".as_bytes());
}

#[test]
fn accepts_paths_with_spaces_and_accents() {
    let fixture = Fixture::with_files(&[
        ("é té/shop/Café.java", "package shop; class Café {}"),
        ("é té/shop/à la carte.txt", ""),
    ]);
    assert_eq!(list_paths(&fixture.obfuscate_files()), ["é té/a/B.java", "é té/a/à la carte.txt"]);
}

#[test]
fn terminates_on_cyclic_inheritance() {
    assert_eq!(
        obfuscate_masked(
            "Hen.java",
            "class Hen extends Egg { void lay() { hatch(); } } class Egg extends Hen { void hatch() {} }"
        ),
        "class _ extends _ { void _() { _(); } } class _ extends _ { void _() {} }"
    );
}

#[test]
fn confines_invalid_package_names_to_output_directory() {
    for package in ["../../away", "/away", r"\u002e\u002e\u002faway", "..away"] {
        let fixture = Fixture::with_files(&[("Cart.java", &format!("package {package}; class Cart {{}}"))]);
        assert_fails(fixture.obfuscate_project(&fixture.create_project()), "Cart.java:1:");
        for level in [Level::Paper, Level::Members] {
            let output = Output::new(fixture.resolve_path("deep/er/out"));
            obfuscate_project(&fixture.create_project(), &Options::new(level), &output, &Silent).unwrap();
            let mut elsewhere = read_files(fixture.0.path());
            elsewhere.retain(|path, _| !path.starts_with("deep/er/out/"));
            assert_eq!(list_paths(&elsewhere), ["deep/er/out.mapping.txt", "in/Cart.java"]);
            assert_eq!(read_files(&fixture.resolve_path("deep/er/out")).len(), 1);
        }
    }
}

#[test]
fn preserves_control_characters_in_strings() {
    let format_program = |class: &str, field: &str| {
        format!("class {class} {{ String {field} = \"{}\"; }}", "\0\u{1}".repeat(300))
    };
    assert_eq!(obfuscate_masked("Fuzzed.java", &format_program("Fuzzed", "input")), format_program("_", "_"));
}
