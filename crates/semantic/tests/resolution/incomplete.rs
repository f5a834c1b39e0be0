//! Programs with missing dependencies, and illegal ones.

use motifs_semantic::FileId;

use crate::{assert_markers, assert_targets, build_program};

#[test]
fn reports_possible_members_of_missing_types_as_uncertain() {
    assert_targets(
        "package com.mine; import /*missing com*/com./*missing com.other*/other./*missing com.other.Base*/Base;
        class A { int size; void f(int a) {} void f(String a) {}
            class Inner extends /*missing com.other.Base*/Base { void g(/*missing Lib*/Lib lib, A a) {
                int n = /*A.size?*/size + /*in missing type*/inherited; /*A.f(int)?*/f(1);
                lib./*in missing type*/call()./*unresolved*/f(1); lib./*Object.toString()*/toString()./*String.trim()*/trim();
                a./*A.f(int) | A.f(String)*/f(lib.call()); a./*A.f(String)*/f(\"\" + lib.call());
                lib.each(item -> item./*unresolved*/size);
                com./*package com.mine*/mine./*missing com.mine.Generated*/Generated.run();
            } }
        }",
    );
}

#[test]
fn infers_unknown_type_from_unknown_arguments() {
    assert_targets(
        "import java.util.*;
        class A { void f(Object a) {} void f(A a) {} void g(Lib lib) {
            /*A.f(Object) | A.f(A)*/f(Objects.requireNonNull(lib.call()));
            new ArrayList<>(lib).get(0)./*unresolved*/f(this);
        } }",
    );
}

#[test]
fn terminates_on_cyclic_inheritance() {
    assert_targets(
        "class A extends B implements A.C { void f() { /*B.g()?*/g(); /*in missing type*/h(); } } class B extends A implements X { void g() {} }
        class S implements S {} class V<T extends U, U extends T> { void f(T t) { t./*Object.toString()*/toString(); } }",
    );
}

#[test]
fn assigns_target_to_every_identifier_in_syntax_errors() {
    let broken = [
        "class A { int x; void f( { /*A.x*/x = g(1 2; } class B extends { y z } }",
        "<project><name>a b</name></project>",
        "class A { String s = \"http:\n void f() { s.trim() } }",
        "public void f(int a) { return a } } new X() { int b; ",
    ];
    for text in broken {
        let program = build_program(&[("A.java", text)]);
        assert_ne!(program.get_tree(FileId(0)).errors(), []);
        assert_markers(&program, FileId(0));
    }
}
