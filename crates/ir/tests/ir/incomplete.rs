//! Lowering of programs with missing dependencies or invalid code.

use motifs_ir::{Modifiers, Nesting, Options, TypeKind, lower_sources};

use crate::print_lowered;

#[test]
fn resolves_forwarding_to_missing_supertype() {
    let text = "class Frame implements Shape { Shape inner; public void draw() { inner.draw(); } }";
    let printed = print_lowered(text);
    assert!(
        printed.contains("draw() public void = Shape.draw\n    #0 Virtual Shape.draw() on Shape this.inner"),
        "{printed}"
    );
    let kinds: Vec<_> =
        lower_sources(&[text], Options::default()).program.types.iter().map(|ty| ty.kind).collect();
    assert!(kinds.contains(&TypeKind::Interface));
}

#[test]
fn assigns_inherited_member_to_missing_superclass() {
    let printed = print_lowered("class Sub extends Base { void run() { super.run(); helper(state); } }");
    assert!(printed.contains("Super Base.run() on Base this"), "{printed}");
    assert!(printed.contains("Virtual Base.helper(this.state) on Sub this"), "{printed}");
}

#[test]
fn marks_override_of_missing_method() {
    let text = "class Sub extends Base { @Override void run() {} void other() {} }";
    let program = lower_sources(&[text], Options::default()).program;
    let marked: Vec<_> = program
        .methods
        .iter()
        .take(2)
        .map(|method| method.modifiers.contains(Modifiers::OVERRIDES_MISSING))
        .collect();
    assert_eq!(marked, [true, false]);
}

#[test]
fn records_candidates_of_ambiguous_call() {
    let printed =
        print_lowered("class A { void f(String s) {} void f(A a) {} void g(Lost lost) { f(lost.get()); } }");
    assert!(printed.contains("Virtual A.f|A.f(#0)"), "{printed}");
}

#[test]
fn breaks_inheritance_cycles() {
    let text =
        "class A extends B { void f() { g(); } } class B extends A { void g() {} } interface I extends I {}";
    let program = lower_sources(&[text], Options::default()).program;
    for start in program.types.ids() {
        let chain = std::iter::successors(Some(start), |&id| program.types[id].superclass);
        assert!(chain.take(10).count() < 10);
        assert_eq!(program.types[start].nesting, Nesting::TopLevel);
    }
}

#[test]
fn keeps_code_around_syntax_error() {
    let printed = print_lowered(
        "class A { A next; void f() { int = ; next.f(); } void g() { break; } A() { this(); } }",
    );
    assert!(printed.contains("Virtual A.f() on A this.next"), "{printed}");
}
