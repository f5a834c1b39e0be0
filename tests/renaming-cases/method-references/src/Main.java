import java.util.*;
import java.util.function.*;
import java.util.stream.*;

// JLS 15.13: every form, and overloads that only the target type tells apart.
public class Main {
    static class Animal { String noise() { return "..."; } }
    interface Tame { default String trick() { return "sit"; } }
    static class Hound extends Animal implements Tame {
        final int years;
        Hound() { this(1); }
        Hound(int years) { this.years = years; }
        String noise() { return "woof"; }
        public String trick() { return "roll"; }
        int aged() { return years; }
        static String toString(Hound hound, int times) { return "static" + times; }
        public String toString() { return "hound" + years; }
        int compareTo(Hound other) { return years - other.years; }
        static Hound breed(int years) { return new Hound(years); }
        static Collar breed(String engraving) { return new Collar(); }
        <T> T fetch(T stick) { return stick; }
        String inherited() {
            Supplier<String> plain = super::noise, tame = Tame.super::trick, own = this::noise;
            return plain.get() + tame.get() + own.get() + new Object() { Supplier<String> far = Hound.super::noise; }.far.get();
        }
    }
    static class Collar { int aged() { return 99; } }
    interface Sizer<T> { int sized(T subject); boolean equals(Object other); }

    public static void main(String[] args) {
        System.out.println(new Hound().inherited());
        Function<Hound, String> unbound = Hound::toString;
        BiFunction<Hound, Integer, String> shared = Hound::toString;
        System.out.println(unbound.apply(new Hound()) + shared.apply(null, 2));
        System.out.println(Stream.of(3, 2).map(Hound::new).sorted(Hound::compareTo).map(hound -> hound.aged()).toList());
        System.out.println(Stream.of(4).map(Hound::breed).map(made -> made.aged()).toList());
        System.out.println(Stream.of("x").map(Hound::breed).map(made -> made.aged()).toList());
        System.out.println(Stream.generate(Hound::new).limit(1).toArray(Hound[]::new)[0].years);
        UnaryOperator<Collar> explicit = new Hound()::<Collar>fetch;
        Sizer<Collar> sizer = Collar::aged;
        System.out.println(sizer.sized(explicit.apply(new Collar())));
        Hound Collar = new Hound(7);
        IntSupplier bound = Collar::aged;
        Supplier<Collar> made = Collar::new;
        System.out.println(bound.getAsInt() + made.get().aged());
        System.out.println(Stream.of(new Hound(5)).collect(Collectors.toCollection(ArrayDeque::new)).peek().aged());
        System.out.println(Stream.of(new Hound(6)).max(Comparator.comparing(Hound::aged).thenComparing(Animal::noise).reversed()).get().years);
        Function<Hound[], Hound[]> copy = Hound[]::clone;
        System.out.println(copy.apply(new Hound[] {Collar}).clone()[0].aged());
    }
}
