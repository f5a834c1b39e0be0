//! Large inputs on which a rule would time out if it were quadratic, or overflow the stack if it recursed on
//! the hierarchy.

use itertools::Itertools;
use motifs_patterns::Pattern;

use crate::{find_reported_instances, lower_with_lombok};

fn detect_patterns(text: &str) -> Vec<Pattern> {
    find_reported_instances(lower_with_lombok(&[text])).0.iter().map(|instance| instance.pattern).collect()
}

fn generate_lines(line_count: usize, line: impl Fn(usize) -> String) -> String {
    (0..line_count).map(line).join("\n")
}

#[test]
fn detects_decorator_with_ten_thousand_methods() {
    let declarations = generate_lines(10_000, |i| format!("void m{i}(int x);"));
    let forwards =
        generate_lines(10_000, |i| format!("public void m{i}(int x) {{ count++; inner.m{i}(x); }}"));
    let text = format!(
        "interface Wide {{ {declarations} }}
        class Counting implements Wide {{ Wide inner; int count; Counting(Wide w) {{ inner = w; }} {forwards} }}"
    );
    assert_eq!(detect_patterns(&text), [Pattern::Decorator]);
}

#[test]
fn detects_builder_with_five_thousand_steps() {
    let steps = generate_lines(5_000, |i| {
        format!("Part f{i}; Maker m{i}(Part p) {{ f{i} = p; p.use(); return this; }}")
    });
    let text = format!(
        "class Part {{ void use() {{}} }} class Thing {{ Thing(Maker maker) {{}} }}
        class Maker {{ {steps} Thing build() {{ return new Thing(this); }} }}"
    );
    assert_eq!(detect_patterns(&text), [Pattern::Builder]);
}

#[test]
fn detects_template_method_in_hierarchy_of_depth_500() {
    let levels = generate_lines(500, |i| {
        format!("class C{} extends C{i} {{ protected void step() {{ super.step(); }} }}", i + 1)
    });
    let text = format!(
        "abstract class C0 {{ void run() {{ step(); step(); }} protected abstract void step(); }} {levels}"
    );
    assert_eq!(detect_patterns(&text), [Pattern::TemplateMethod]);
}

#[test]
fn terminates_on_cyclic_inheritance_and_recursive_helpers() {
    let text = "class A extends B { private A f() { return g(); } private A g() { return f(); } A h() { return f(); } }
        class B extends A {} interface I extends J {} interface J extends I {}";
    assert_eq!(detect_patterns(text), []);
}

#[test]
fn detects_singleton_with_sum_of_five_thousand_terms() {
    let sum = (0..5_000).map(|i| format!("s.substring({i})")).join(" + ");
    let text = format!("enum One {{ IT; String f(String s) {{ return {sum}; }} }}");
    assert_eq!(detect_patterns(&text), [Pattern::Singleton]);
}
