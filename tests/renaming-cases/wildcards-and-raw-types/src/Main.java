import java.util.*;

// JLS 4.5, 4.8 and 5.1.10: capture brings in the declared bound, and a raw type erases its members.
public class Main {
    static class Fruit { int seeds = 1; String taste() { return "plain"; } }
    static class Lemon extends Fruit { int seeds = 2; int sourness() { return 9; } }
    static class Basket<F extends Fruit> {
        F picked;
        F[] spare;
        Basket(F picked) { this.picked = picked; }
        List<F> listed() { return List.of(picked); }
        class Handle<G> { F carried() { return picked; } G grip; }
    }
    static abstract class Fluent<S extends Fluent<S>> { abstract S itself(); S named() { return itself(); } }
    static class Order extends Fluent<Order> { Order itself() { return this; } int placed() { return 3; } }
    static String kindOf(Object thing) { return "object"; }
    static String kindOf(Fruit thing) { return "fruit"; }
    static String kindOf(Lemon thing) { return "lemon"; }
    static class Lemons extends ArrayList<Lemon> {}
    static <E extends Iterable<? extends Lemon>> int firstSeeds(E lemons) { for (var lemon : lemons) return lemon.seeds; return 0; }

    public static void main(String[] args) {
        Basket<Lemon> lemons = new Basket<>(new Lemon());
        Basket<?> unknown = lemons;
        Basket<? super Lemon> wider = lemons;
        Basket<? extends Lemon> narrower = lemons;
        Basket raw = lemons;
        System.out.println(lemons.picked.seeds + " " + unknown.picked.seeds + " " + wider.picked.seeds + " " + narrower.picked.seeds + " " + raw.picked.seeds);
        System.out.println(kindOf(raw.picked) + kindOf(raw.listed().get(0)) + kindOf(unknown.listed().get(0)) + kindOf(narrower.listed().get(0)));
        Basket<Lemon>.Handle<Fruit> handle = lemons.new Handle<>();
        handle.grip = handle.carried();
        System.out.println(handle.carried().seeds + " " + handle.grip.seeds + " " + lemons.new Handle<Lemon>().carried().sourness());
        Fluent<?> fluent = new Order();
        System.out.println(new Order().named().placed() + " " + (fluent.named().named().itself() == fluent));
        Lemons many = new Lemons();
        many.add(lemons.picked);
        System.out.println(firstSeeds(many) + many.iterator().next().seeds + many.toArray(new Fruit[0])[0].seeds);
        System.out.println(Lemon.class.cast(raw.picked).seeds + lemons.picked.getClass().cast(raw.picked).sourness());
        Map<String, ? extends List<Lemon[]>> nested = Map.of("k", List.<Lemon[]>of(new Lemon[] {new Lemon()}));
        for (var entry : nested.entrySet()) System.out.println(entry.getValue().get(0)[0].seeds + entry.getValue().get(0)[0].taste());
    }
}
