import java.util.*;
import java.util.function.*;

// JLS 15.12.2: overloads that only type arguments or a function's result tell apart.
public class Main {
    static class Rope { int knots = 1; }
    static class Chain { int links = 2; }
    static class Shed extends ArrayList<Rope> {
        Chain addAll(Set<Chain> chains) { return chains.iterator().next(); }
    }

    static Rope pick(List<String> names) { return new Rope(); }
    static Chain pick(Collection<Integer> sizes) { return new Chain(); }
    static <T extends Number> Rope weigh(List<T> numbers) { return new Rope(); }
    static Chain weigh(Iterable<? extends CharSequence> words) { return new Chain(); }
    static Rope fetch(Supplier<String> source) { return new Rope(); }
    static Chain fetch(IntSupplier source) { return new Chain(); }
    static Rope start(Runnable action) { return new Rope(); }
    static <T> Chain start(java.util.concurrent.Callable<T> action) { return new Chain(); }
    static Rope apply(Function<String, Integer> measure) { return new Rope(); }
    static Chain apply(ToIntFunction<String> measure) { return new Chain(); }
    static int seven() { return 7; }
    static String word() { return "w"; }
    static Integer boxed(String text) { return 1; }
    static void nothing() {}

    public static void main(String[] args) {
        List<String> words = List.of("a");
        List<Integer> numbers = List.of(1);
        System.out.println(pick(words).knots + " " + pick(numbers).links);
        System.out.println(pick(List.of("b")).knots + " " + pick(Arrays.asList(2)).links);
        System.out.println(weigh(numbers).knots + " " + weigh(words).links);
        System.out.println(fetch(() -> "x").knots + " " + fetch(() -> 3).links);
        System.out.println(fetch(Main::word).knots + " " + fetch(Main::seven).links);
        System.out.println(start(Main::nothing).knots + " " + start(Main::seven).links + " " + start(() -> seven()).links);
        System.out.println(apply(Main::boxed).knots + " " + apply(String::length).links);
        Set<Chain> chains = Set.of(new Chain());
        Set<Rope> ropes = Set.of(new Rope());
        System.out.println(new Shed().addAll(chains).links + " " + new Shed().addAll(ropes));
    }
}
