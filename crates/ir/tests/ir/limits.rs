//! Generated code that is large enough to cause a timeout or a stack overflow without the lowering limits.

use motifs_ir::{Body, Options, ValueKind, lower_sources};

fn lower_body(statements: &str) -> Body {
    let text = format!("class A {{ A a; void f(int x, String s) {{ {statements} }} }}");
    lower_sources(&[text], Options::default()).program.methods.into_iter().next().unwrap().body.unwrap()
}

#[test]
fn flattens_long_concatenation_into_one_value() {
    let body = lower_body(&format!("f(x, s{});", " + \"-\" + x".repeat(2500)));
    let computed = body.values.iter().filter_map(|value| match &value.kind {
        ValueKind::Computed(operands) => Some(operands.len()),
        _ => None,
    });
    assert_eq!(computed.collect::<Vec<_>>(), [2]);
}

#[test]
fn terminates_on_thousands_of_branches_on_one_variable() {
    let body = lower_body(&"if (x > 3) x = x * 2; f(x, s);".repeat(5000));
    assert_eq!(body.effects.len(), 5000);
}

#[test]
fn limits_copies_of_nested_finally_blocks() {
    let opening = "try { if (x > 0) return; } catch (Error e) { } finally { f(x, s); ";
    let body = lower_body(&format!("{}{}", opening.repeat(40), "}".repeat(40)));
    assert!((40..100_000).contains(&body.effects.len()));
}

#[test]
fn lowers_deep_nesting_without_stack_overflow() {
    let body = lower_body(&format!("a{}.f(x, s);", ".a".repeat(3000)));
    assert_eq!(body.effects.len(), 1);
}
