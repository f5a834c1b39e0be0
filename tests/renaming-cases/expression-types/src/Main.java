import java.util.*;
import java.util.function.*;

// JLS 15: members that are reached through each kind of expression.
public class Main {
    interface Sings { default String song() { return "la"; } }
    static class Bird { int wings = 2; Bird[] flock = {}; }
    static class Lark extends Bird implements Sings {}
    static class Wren extends Bird implements Sings {}
    static class Storm extends Exception { int force = 8; }
    static class Gale extends Storm implements Sings {}
    static class Squall extends Storm implements Sings {}
    static class ByByte { int small = 1; }
    static class ByChar { int letter = 2; }
    static class ByInt { int whole = 3; }
    static class ByLong { int wide = 4; }
    static final int FEW = 3, MANY = 70_000;

    static ByByte sort(byte value) { return new ByByte(); }
    static ByChar sort(char value) { return new ByChar(); }
    static ByInt sort(int value) { return new ByInt(); }
    static ByLong sort(long value) { return new ByLong(); }
    static <T> T either(T first, T second) { return first; }
    @SafeVarargs static <T> T[] many(T... all) { return all; }
    static <T extends Bird & Sings> String perform(List<? extends T> choir) { return choir.get(0).song() + choir.get(0).wings; }
    static void blow(int kind) throws Gale, Squall { if (kind > 0) throw new Gale(); throw new Squall(); }

    public static void main(String[] args) {
        boolean flag = args.length == 0;
        Bird bird, grid[][] = {{new Lark()}};
        System.out.println((flag ? new Lark() : new Wren()).song() + (flag ? null : new Wren() == null ? null : null));
        System.out.println((switch (args.length) { case 0 -> new Lark(); default -> { yield new Wren(); } }).song());
        System.out.println((bird = grid[0].clone()[0]).wings + bird.flock.length + either(new Lark(), new Wren()).song());
        System.out.println(many(new Lark(), new Wren())[1].wings + perform(List.of(new Wren())));
        try { blow(1); } catch (Gale | Squall weather) { System.out.println(weather.force + weather.song()); }
        byte tiny = 1;
        char initial = 'a';
        Character wrapped = 'b';
        System.out.println(sort(tiny++).small + sort(+tiny).whole + sort(initial += 1).letter + sort(tiny << 2L).whole + sort(wrapped).letter);
        System.out.println(sort(flag ? initial : FEW).letter + sort(flag ? initial : MANY).whole + sort(flag ? tiny : 1L).wide);
        System.out.println(sort(flag ? tiny : -1).small + sort(flag ? initial : -1).whole + sort(flag ? tiny : 300).whole);
        IntFunction<Lark[]> aviary = Lark[]::new;
        UnaryOperator<Lark[]> copy = Lark[]::clone;
        System.out.println(copy.andThen(larks -> larks.length + new Lark().wings).apply(aviary.apply(2)));
        System.out.println(((Supplier<Lark> & java.io.Serializable) Lark::new).get().wings + Lark.class.cast(bird).wings);
        Function<Bird, Function<Lark, Supplier<String>>> curried = first -> second -> () -> first.wings + second.song();
        System.out.println(curried.apply(bird).apply(new Lark()).get());
        for (var entry : Map.of("k", List.of(new Wren())).entrySet()) for (var wren : entry.getValue()) System.out.println(wren.wings);
    }
}
