use itertools::Itertools;
use motifs_obfuscate::{Level, Naming, Options, ProjectContext, obfuscate_text};

use crate::{collect_identifiers, plan_program, render_files};

fn obfuscate_runnable(program: &str, seed: u64) -> Vec<String> {
    render_files(&plan_program(
        program,
        &Options { seed, ..Options::new(Level::Runnable) },
        &ProjectContext::default(),
    ))
}

#[test]
fn assigns_names_independently_of_original_names_and_file_order() {
    let first = obfuscate_runnable(
        "class Apple { int core; Pear other; } --- class Pear { void ripen(int days) {} }",
        0,
    );
    let mut second = obfuscate_runnable(
        " class Ant { void crawl(int legs) {} }---class Zebra { int stripe; Ant prey; } ",
        0,
    );
    second.reverse();
    assert_eq!(first, second);
}

#[test]
fn shuffles_names_by_seed_instead_of_declaration_order() {
    let fields = (10..30).map(|number| format!("int field{number};")).join(" ");
    let program = format!("class Row {{ {fields} }}");
    let names = obfuscate_runnable(&program, 0).remove(0);
    assert!(!names.split("int ").skip(1).is_sorted(), "{names}");
    assert_ne!(obfuscate_runnable(&program, 1)[0], names);
}

#[test]
fn avoids_inherited_and_imported_names() {
    let fields = (0..40).map(|number| format!("int field{number}; class Inner{number} {{}}")).join(" ");
    let program = format!(
        "import static java.lang.Math.*; class Outer {{ {fields} class Dot extends java.awt.Point {{}} }}"
    );
    let names = collect_identifiers(&obfuscate_runnable(&program, 0)[0]);
    assert!(names.contains("w") && names.contains("z") && names.contains("F"));
    assert!(!names.contains("x") && !names.contains("y") && !names.contains("E") && !names.contains("do"));
}

#[test]
fn reuses_local_names_only_in_disjoint_scopes() {
    let program = "class Outer<Key> { <Value> void one(int first) { new Object() { <Other> void two(int second) {} }; } <Last> void three(int third) {} }";
    let output =
        obfuscate_text(program, &Options { naming: Naming::Indexed, ..Options::new(Level::Paper) }).unwrap();
    let count_occurrences = |name| output.matches(name).count();
    assert_eq!(
        [
            count_occurrences("variable1"),
            count_occurrences("variable2"),
            count_occurrences("Type1"),
            count_occurrences("Type2"),
            count_occurrences("Type3")
        ],
        [2, 1, 1, 2, 1],
        "{output}"
    );
}

#[test]
fn assigns_same_names_to_class_duplicated_across_source_roots() {
    let outputs = obfuscate_runnable(
        "package io; class Clock { long now; void tick() {} }---package io; class Clock { long now; void tick() {} }",
        0,
    );
    assert_eq!(outputs[0], outputs[1]);
}

#[test]
fn writes_binary_names_and_erased_types_to_mapping() {
    let program = "package shop; class Cart<T extends Number> { T[] items; void add(java.util.List<T> all, Cart<?>... others) { class Row {} new Object() {}; } }";
    let options = Options { naming: Naming::Indexed, ..Options::new(Level::Runnable) };
    let mapping = plan_program(program, &options, &ProjectContext::default())
        .build_mapping()
        .to_string()
        .replace("Class2", "Class1");
    let expected = "\
shop.Cart -> package1.Class1:
    java.lang.Number[] items -> field1
    void add(java.util.List,shop.Cart[]) -> method1
shop.Cart$1 -> package1.Class1$1:
shop.Cart$1Row -> package1.Class1$1Class1:
";
    assert_eq!(mapping, expected);
}
