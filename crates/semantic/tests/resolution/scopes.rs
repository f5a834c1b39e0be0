use crate::{assert_targets, assert_targets_in_files};

#[test]
fn prefers_variables_to_types_and_types_to_packages() {
    assert_targets(
        "class A<T> { static int x; class java { static int util; }
            static class B { int x; }
            <T> /*method variable*/T f(B A) { int y = A./*B.x*/x + /*A$java*/java./*java.util*/util; return null; }
            /*class variable*/T g() { class T {} /*A$1T*/T t; int y = /*A*/A./*A.x*/x; return null; }
        }
        class C { Object o = /*package java*/java./*package java.util*/util./*java.util.List*/List.of(); }",
    );
}

#[test]
fn shadows_captured_locals_with_inherited_fields() {
    assert_targets(
        "class Base { int a; private int b; }
        class A { void f(int a, int b) {
            new Base() { int g() { return /*Base.a*/a + /*line 2*/b; } };
            outer: for (;;) { Runnable r = () -> {
                outer: for (;;) break /*line 5*/outer; }; continue /*line 4*/outer; }
        } }",
    );
}

#[test]
fn scopes_pattern_variables_by_control_flow() {
    assert_targets(
        "record Box<T>(T item) {} enum E { K }
        class A { String s; int K; void f(Object o, Box<Box<String>> box, E e) {
            if (o instanceof String s && /*line 3*/s.isEmpty()) { /*line 3*/s.trim(); } else { /*A.s*/s.trim(); }
            { if (!(o instanceof String s)) { /*A.s*/s.trim(); return; } /*line 4*/s.trim(); }
            { while (!(o instanceof String s)) { break; } /*A.s*/s.trim(); }
            { while (!(o instanceof String s)) { } /*line 6*/s.trim(); }
            switch (o) { case String s when /*line 7*/s.isEmpty(): int n; break; default: /*line 7*/n = /*A.s*/s.length(); }
            if (box instanceof Box(Box(var text))) text./*String.trim()*/trim();
            switch (e) { case /*E.K*/K -> {} }
        } }",
    );
}

#[test]
fn resolves_every_import_kind() {
    assert_targets_in_files(&[
        ("a/K.java", "package a; public class K extends P { public static int v; public static void v(int a) {} public static class N {} }"),
        ("a/P.java", "package a; public class P { public static class Kind {} }"),
        ("a/L.java", "package a; public class L { public static void v(String a) {} public static class Kind {} }"),
        ("a/Record.java", "package a; public class Record {}"),
        (
            "b/U.java",
            "package b; import static a.K./*K.v | K.v(int)*/v; import static a.L.*; import a.K.*; import a.*; import module java.sql;
            class U { /*a.K$N*/N n; /*a.L$Kind*/Kind k; /*a.Record*/Record r; /*java.sql.Driver*/Driver d;
                void f() { /*K.v(int)*/v(/*K.v*/v); /*L.v(String)*/v(\"\"); } }",
        ),
    ]);
}

#[test]
fn hides_inherited_member_type_with_private_one() {
    assert_targets(
        "class Entry {} interface I { class Entry {} } class Base implements I { private class Entry {} }
        class A extends Base { /*Entry*/Entry e; }
        class B extends Base implements I { /*I$Entry*/Entry e; }
        class C extends java.util.TreeMap<String, String> { /*Entry*/Entry e; }",
    );
}

#[test]
fn resolves_duplicate_class_to_nearest_source_root() {
    assert_targets_in_files(&[
        ("one/src/p/T.java", "package p; class T { void f(int a) {} }"),
        ("two/src/p/T.java", "package p; class T { void f(long a) {} }"),
        ("one/src/p/U.java", "package p; class U { void g(T t) { t./*T.f(int)*/f(1); } }"),
        ("two/test/p/U.java", "package p; class U { void g(T t) { t./*T.f(long)*/f(1); } }"),
    ]);
}

#[test]
fn declares_implicit_class_for_compact_source_file() {
    assert_targets(
        "record P(int x) {} int count;
        void main() { /*java.util.List*/List</*Main$P*/P> all = null; /*Main.count*/count = /*Main.next()*/next(); }
        int next() { return 1; }",
    );
}
