import java.util.*;

// JLS 4.9, 14.20 and 15.25: members of types that have no name.
public class Main {
    interface Weighed { int grams(); }
    interface Priced { int cents(); }
    interface Labelled { int cents(); }
    static class Stock { int shelf = 4; }
    static class Apple extends Stock implements Weighed, Priced, Labelled { public int grams() { return 1; } public int cents() { return 2; } }
    static class Melon extends Stock implements Priced, Weighed { public int grams() { return 10; } public int cents() { return 20; } }

    static <T extends Stock & Weighed & Priced> int summed(T goods) { return goods.shelf + goods.grams() + goods.cents(); }
    static <T extends Priced & Labelled> int either(T goods) { return goods.cents(); }
    static <A extends Weighed, B extends A> int chained(List<? extends B> goods) { return goods.get(0).grams(); }
    static <T> T oneOf(T left, T right) { return right; }

    interface Coded { int faultCode(); }
    static class Fault extends Exception { int depthOf = 3; }
    static class Jam extends Fault implements Coded { public int faultCode() { return 41; } }
    static class Leak extends Fault implements Coded { public int faultCode() { return 42; } }

    public static void main(String[] args) {
        boolean flip = args.length == 0;
        System.out.println(summed(new Apple()) + either(new Apple()) + chained(List.of(new Melon())));
        System.out.println((flip ? new Apple() : new Melon()).cents() + (flip ? new Melon() : new Apple()).grams());
        System.out.println((!flip ? null : new Apple()).shelf + oneOf(new Apple(), new Melon()).grams());
        for (var goods : List.of(new Apple(), new Melon())) System.out.println(goods.cents() + goods.grams() + goods.shelf);
        var chosen = switch (args.length) { case 0 -> new Melon(); default -> { yield new Apple(); } };
        System.out.println(chosen.cents() + chosen.grams());
        Object unknown = new Apple();
        System.out.println(((Weighed & Priced) unknown).cents());
        try {
            if (flip) throw new Jam();
            throw new Leak();
        } catch (Jam | Leak fault) {
            System.out.println(fault.faultCode() + fault.depthOf);
        }
    }
}
