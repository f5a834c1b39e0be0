use crate::assert_targets;

#[test]
fn selects_overload_by_strict_then_boxing_then_varargs_phase() {
    assert_targets(
        "class A {
            void f(long a) {} void f(Integer a) {} void f(Object a) {} void f(char a) {} void f(int... a) {}
            <T> T any() { return null; }
            void g(byte b, boolean c, Long boxed) {
                /*A.f(long)*/f(1); /*A.f(long)*/f(b); /*A.f(Object)*/f(boxed); /*A.f(Object)*/f(1.0);
                /*A.f(int[])*/f(); /*A.f(int[])*/f(1, 2); /*A.f(char)*/f(c ? 'x' : 0); /*A.f(long)*/f('x' + 1);
                /*A.f(Object)*/f(c ? 1 : \"\"); /*A.f(Integer)*/f(this.<Integer>any());
            }
        }",
    );
}

#[test]
fn infers_types_through_generic_chains_and_lambdas() {
    assert_targets(
        "import java.util.*; import java.util.stream.*;
        class A {
            B b() { return null; }
            static class B { int size() { return 0; } String key() { return null; } }
            void g(List<? extends A> all, Map<String, ? super A> sink) {
                all.stream().map(A::/*A.b()*/b).flatMap(b -> Stream.of(b, b)).mapToInt(b -> b./*B.size()*/size());
                var groups = all.stream().collect(Collectors.groupingBy(a -> a.b()./*B.key()*/key(), Collectors.mapping(a -> a.b(), Collectors.toList())));
                groups.forEach((key, list) -> list.get(0)./*B.size()*/size());
                all.sort(Comparator.comparing(a -> a./*A.b()*/b().size()));
                Comparator.comparing(B::key).thenComparing(b -> b./*B.size()*/size());
                for (var entry : new HashMap<>(groups).entrySet()) entry.getValue().iterator().next()./*B.key()*/key();
                Optional.of(this).map(a -> { if (a == null) return null; return a.b(); }).get()./*B.key()*/key();
            }
        }",
    );
}

#[test]
fn selects_overload_by_lambda_arity_and_result_type() {
    assert_targets(
        "import java.util.function.*;
        class A {
            void f(Runnable r) {} <T> void f(Supplier<T> s) {} void f(BinaryOperator<String> o) {}
            void n(IntSupplier s) {} void n(Supplier<Integer> s) {}
            void m(ToIntFunction<String> f) {} void m(UnaryOperator<String> f) {}
            int value() { return 0; } void nothing() {}
            static int twice(int a) { return a; } static int twice(String a) { return 0; }
            void g() {
                /*A.f(Supplier)*/f(() -> value()); /*A.f(Runnable)*/f(() -> nothing()); /*A.f(Runnable)*/f(() -> {});
                /*A.f(BinaryOperator)*/f((a, b) -> a./*String.concat(String)*/concat(b)); /*A.f(Runnable)*/f(this::nothing);
                /*A.n(IntSupplier)*/n(() -> 1); /*A.m(ToIntFunction)*/m(String::length);
                Function<String, Integer> text = A::/*A.twice(String)*/twice;
            }
        }",
    );
}

#[test]
fn erases_raw_types_and_keeps_outer_type_arguments() {
    assert_targets(
        "import java.util.*;
        class A<T> {
            class Inner { T get() { return null; } }
            Inner inner;
            static void f(Object a) {} static void f(String a) {}
            static <E> E first(List<E> list, E other) { return other; }
            static class Sub extends A<String> { void g(Inner own) { /*A.f(String)*/f(own.get()); } }
            static void g(A raw, A<String> typed, List rawList) {
                /*A.f(Object)*/f(raw.inner.get()); /*A.f(String)*/f(typed.inner.get());
                /*A.f(String)*/f(typed.new /*A$Inner*/Inner().get()); /*A.f(Object)*/f(first(rawList, \"\"));
            }
        }",
    );
}

#[test]
fn resolves_members_of_intersection_types() {
    assert_targets(
        "interface I { void i(); } interface J { void j(); }
        class X extends RuntimeException implements I, J { public void i() {} public void j() {} }
        class Y extends RuntimeException implements I, J { public void i() {} public void j() {} }
        class A { <T extends I & J> void g(boolean c, Object o, T t) {
            (c ? new X() : new Y())./*J.j()*/j(); ((I & J) o)./*J.j()*/j(); t./*J.j()*/j();
            try {} catch (X | Y e) { e./*I.i()*/i(); }
            (switch (1) { case 1 -> new X(); default -> { yield new Y(); } })./*I.i()*/i();
        } }",
    );
}

#[test]
fn resolves_super_and_outer_calls() {
    assert_targets(
        "interface I { default void f() {} } class Base { void f() {} void h(int a) {} private void p() {} }
        class A extends Base implements I {
            public void f() { I.super./*I.f()*/f(); super./*Base.f()*/f(); }
            void p() {}
            class Inner extends Base { void g() { /*Base.f()*/f(); A.this./*A.f()*/f(); A.super./*Base.f()*/f(); /*A.p()*/p(); } }
        }",
    );
}

#[test]
fn resolves_large_expressions_and_infinitely_expanding_types() {
    let sum = "s + ".repeat(5_000);
    let chain = ".next()".repeat(5_000);
    let nested_calls = format!("{}s{}", "list(".repeat(300), ")".repeat(300));
    let entries = "list(s), ".repeat(3_000);
    assert_targets(&format!(
        "class A<T> {{ A<A<T>> next() {{ return null; }} static <E> java.util.List<E> list(E... e) {{ return null; }}
            void g(String s) {{ ({sum}s)./*String.length()*/length(); this{chain}./*A.next()*/next();
                {nested_calls}./*List.size()*/size(); list({entries}list(s))./*List.size()*/size(); }} }}"
    ));
}
