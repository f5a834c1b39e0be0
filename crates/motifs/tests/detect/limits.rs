//! Generated and malformed files are searched within the resource limits, and rejected beyond them.

use std::fs::File;

use motifs::detect::Options;

use crate::{Project, format_singleton, list_singletons};

fn format_singleton_with_statement(statement: &str) -> String {
    format_singleton("a", "One").replace("return count++;", &format!("{statement} return count++;"))
}

#[test]
fn searches_maximum_nesting_on_default_stack() {
    let depth = syntax::MAX_NESTING - 100;
    let nest = |open: &str, core: &str, close: &str, levels| {
        [&open.repeat(depth / levels), core, &close.repeat(depth / levels)].concat()
    };
    let statements = [
        format!("count = {};", nest("", "count", " + count", 1)),
        format!("count = {};", nest("(", "count", ")", 1)),
        format!("count = {};", nest("(int) ~", "count", "", 2)),
        format!("count = {};", nest("Math.abs(", "count", ")", 2)),
        format!("count = {};", nest("count > 1 ? 1 : ", "count", "", 1)),
        format!("Object o = {};", nest("", "\"\"", ".trim()", 1)),
        format!("Object o = {};", nest("", "only", ".only", 1)),
        format!("Object o = {};", nest("{", "", "}", 1)),
        format!("Object o = {};", nest("() -> ", "count", "", 4)),
        format!("if ({}) count++;", nest("", "count > 0", " && count > 0", 1)),
        format!("{} o = null;", nest("", "a", ".a", 1)),
        nest("{", "count++;", "}", 1),
        nest("if (count == 1) count--; else ", "count++;", "", 1),
        nest("while (count > 0) ", "count--;", "", 1),
    ];
    for statement in statements {
        let summary = Project::new()
            .write_file("One.java", format_singleton_with_statement(&statement))
            .search_root()
            .summary;
        assert_eq!((summary.source_files, summary.problems), (1, Vec::new()), "{statement:.60}");
    }
}

#[test]
fn terminates_on_long_and_cyclic_inheritance() {
    let subclass =
        |number| format!("class C{} extends C{number} {{ void f() {{ super.f(); }} }}", number + 1);
    let project = Project::new();
    project.write_file("One.java", format_singleton("a", "One"));
    project.write_file("Long.java", (0..1000).map(subclass).collect::<String>());
    project.write_file(
        "Cycles.java",
        "class A extends B implements I { void f() { g(); } } class B extends A { B b; void g() { b.f(); } }
         interface I extends I, J {} interface J extends I {} class C extends C.D { class D extends C {} }
         class T<X extends Y, Y extends X> { X x; void f() { x.f(); } }",
    );
    assert_eq!(list_singletons(&project.search_root()), ["a.One"]);
}

#[test]
fn rejects_file_beyond_limit_with_cause() {
    let unmarked_utf16 = format_singleton("a", "One").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(Vec<u8>, _); 4] = [
        (format_singleton_with_statement(&"(".repeat(3 << 20)).into(), "limit of 20000 levels"),
        (
            format_singleton_with_statement(&format!("int{} o;", "[]".repeat(20_000))).into(),
            "types nested deeper",
        ),
        ((0..=u8::MAX).cycle().take(1 << 20).collect(), "not text"),
        (unmarked_utf16, "UTF-16 without a byte-order mark"),
    ];
    for (bytes, cause) in files {
        let error = Project::new().write_file("One.java", bytes).search_for_error("", &Options::default());
        assert!(error.contains("One.java") && error.contains(cause), "{error}");
    }
    let project = Project::new();
    File::create(project.resolve_path("Big.java"))
        .unwrap()
        .set_len(syntax::MAX_FILE_BYTES as u64 + 1)
        .unwrap();
    assert!(
        project
            .search_for_error("", &Options::default())
            .contains("Big.java: larger than the limit of 16 MiB")
    );
}
