use motifs_semantic::Program;

use crate::{assert_targets, build_program, format_signature};

fn format_overrides(program: &Program) -> Vec<String> {
    let classes = program.input_classes().iter();
    let pairs = classes.flat_map(|&class| {
        let declared = program
            .get_method_ids(class)
            .flat_map(|id| program.find_overridden_methods(id).into_iter().map(move |other| (id, other)));
        declared.chain(program.find_inherited_overrides(class))
    });
    pairs
        .map(|(method, other)| {
            format!("{} > {}", format_signature(program, method), format_signature(program, other))
        })
        .collect()
}

#[test]
fn finds_generic_and_inherited_overrides() {
    let text = "interface I<T> { void put(T t); void run(); } class Base { public void run() {} private void own() {} }
        class A extends Base implements I<String> { public void put(String s) {} public void put(Integer i) {} void own() {}
            public String toString() { return null; } }";
    assert_eq!(
        format_overrides(&build_program(&[("A.java", text)])),
        ["A.put(String) > I.put(Object)", "A.toString() > Object.toString()", "Base.run() > I.run()"]
    );
}

#[test]
fn overrides_package_private_method_only_in_same_package() {
    let files = [
        ("a/A.java", "package a; public class A { void f() {} }"),
        ("b/B.java", "package b; public class B extends a.A { void f() {} }"),
        ("a/C.java", "package a; class C extends b.B { void f() {} }"),
    ];
    assert_eq!(format_overrides(&build_program(&files)), ["C.f() > A.f()"]);
}

#[test]
fn resolves_implicit_members_of_records_enums_and_annotations() {
    assert_targets(
        "@interface N { int size(); } enum E { K { void f() { /*E.values()*/values(); } }; void f() {} }
        record P(int x, String... rest) { P { int y = /*P.x*/x; } }
        @N(/*N.size()*/size = 1) class A { int f(P p) { return p./*P.x()*/x() + p.rest()./*ArrayLength*/length; } }",
    );
}

#[test]
fn excludes_receiver_parameter_from_signature() {
    assert_targets(
        "@interface N {} class A<T> { void f(@/*N*/N /*A*/A<T> this, int... a) { /*A.f(int[])*/f(1); } }",
    );
}

#[test]
fn numbers_anonymous_classes_in_javac_order() {
    let program = build_program(&[(
        "A.java",
        "class A { void f() { g(new X() {}).h(() -> new Y() {}, new Z() { class M {} }); } }",
    )]);
    let names: Vec<_> =
        program.input_classes().iter().map(|&class| program.get_class(class).binary_name.as_str()).collect();
    assert_eq!(names, ["A", "A$2", "A$3", "A$1", "A$1$M"]);
}

#[test]
fn pairs_methods_of_intersection_typed_lambda() {
    let program = build_program(&[(
        "A.java",
        "interface L { void f(); } interface R { void f(); } class A { Object o = (L & R) () -> {}; }",
    )]);
    let &[(left, right)] = program.resolve_file(motifs_semantic::FileId(0)).intersection_method_pairs()
    else {
        panic!("expected exactly one method pair")
    };
    assert_eq!([format_signature(&program, left), format_signature(&program, right)], ["L.f()", "R.f()"]);
}

#[test]
fn generates_lombok_members_only_with_lombok_imports() {
    assert_targets(
        "import lombok.*;
        @Data @Builder class A { boolean open; final String name; @Getter(AccessLevel.NONE) int hidden; }
        class U { void f() {
            val a = A./*A.builder()*/builder()./*ABuilder.name(String)*/name(\"\")./*ABuilder.build()*/build();
            a./*A.getName()*/getName()./*String.trim()*/trim(); a./*A.setOpen(boolean)*/setOpen(a./*A.isOpen()*/isOpen());
            a./*unresolved*/getHidden(); a./*unresolved*/setName(\"\");
        } }",
    );
    assert_targets("@Data class A { int size; int f() { return /*unresolved*/getSize(); } }");
}

#[test]
fn keeps_jdk_id_for_redefined_jdk_class() {
    let program =
        build_program(&[("Stack.java", "package java.util; public class Stack<E> { void mine() {} }")]);
    let stack = program.input_classes()[0];
    assert!(stack.is_jdk() && program.get_class(stack).is_input());
    assert_eq!(program.get_methods(stack)[0].name, "mine");
    let other = crate::build_program(&[]);
    assert_eq!(
        other.find_declared_methods(stack, "push".into()).count(),
        1,
        "another program must resolve to the JDK class"
    );
}
