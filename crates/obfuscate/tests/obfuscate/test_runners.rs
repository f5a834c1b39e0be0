use motifs_obfuscate::{Document, Level, Options, ProjectContext};

use crate::{assert_names_in_context, plan_program};

/// The new simple names of `class` and of its methods.
fn find_new_names(program: &str, context: &ProjectContext, class: &str) -> (String, Vec<String>) {
    let mapping = plan_program(program, &Options::new(Level::Runnable), context).build_mapping();
    let class = mapping.classes.into_iter().find(|mapped| mapped.original == class).unwrap();
    (class.obfuscated, class.methods.into_iter().map(|method| method.obfuscated).collect())
}

#[test]
fn renames_tests_and_retains_runner_affixes() {
    let program = "class ParserTest { @org.junit.Test public void parses() {} }
        class TestLexer extends junit.framework.TestCase { void testTokens() {} }";
    let (class, _) = find_new_names(program, &ProjectContext::default(), "ParserTest");
    assert!(class.ends_with("Test") && !class.contains("Parser"), "{class}");
    let program = format!("{program} --- package junit.framework; public class TestCase {{}}");
    let (class, methods) = find_new_names(&program, &ProjectContext::default(), "TestLexer");
    assert!(class.starts_with("Test") && !class.contains("Lexer"), "{class}");
    assert!(methods[0].starts_with("test") && !methods[0].contains("Tokens"), "{methods:?}");
}

#[test]
fn retains_affix_selected_by_surefire_include() {
    let text = "<includes><include>**/*Spec.java</include><include>**/SmokeCheck.java</include></includes>";
    let context = ProjectContext {
        documents: vec![Document { path: "pom.xml".into(), text: text.into() }],
        ..ProjectContext::default()
    };
    let program = "package shop; class CartSpec {} class SmokeCheck {} class Cart {}";
    let (class, _) = find_new_names(program, &context, "shop.CartSpec");
    assert!(class.ends_with("Spec") && !class.contains("Cart"), "{class}");
    assert_names_in_context(&context, Level::Runnable, program, "SmokeCheck", "Cart");
}

#[test]
fn keeps_test_method_that_names_resource() {
    let context = ProjectContext {
        resources: vec!["expected/TableTest-wrapsCells.txt".into()],
        ..ProjectContext::default()
    };
    assert_names_in_context(
        &context,
        Level::Runnable,
        "import org.junit.Test; class TableTest { @Test void wrapsCells() {} @Test void alignsCells() {} }",
        "TableTest wrapsCells",
        "alignsCells",
    );
}

#[test]
fn traces_parameterized_test_arguments() {
    crate::assert_names(
        r#"import org.junit.jupiter.params.provider.*; class Order { int total; } class Draft { int step; }
           class JsonTest { com.google.gson.Gson gson; Draft draft;
               static java.util.List<Object> samples() { return java.util.List.of(new Order()); }
               @MethodSource("samples") void writes(Object sample) { gson.toJson(sample); } }"#,
        "total samples",
        "step",
    );
}
