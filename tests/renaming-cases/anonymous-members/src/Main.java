import java.util.*;
import java.util.function.*;
import java.util.stream.*;

// JLS 15.9.5: members that only an anonymous class's own type has.
public class Main {
    static abstract class Cell<T> {
        final T held;
        Cell(T held) { this.held = held; }
        abstract int weigh(T other);
    }
    static class Plum { int ripeness = 3; }

    public static void main(String[] args) {
        var counter = new Object() { int ticks; int bump() { return ++ticks; } class Lap { int turns = ticks; } };
        counter.bump();
        System.out.println(counter.ticks + counter.new Lap().turns);
        System.out.println(Stream.of("a", "bcd")
            .map(word -> new Object() { final String spelled = word; final int letters = word.length(); })
            .filter(pair -> pair.letters > 1).map(pair -> pair.spelled + pair.letters).collect(Collectors.joining()));
        Cell<Plum> cell = new Cell<>(new Plum()) { int weigh(Plum other) { return held.ripeness + other.ripeness; } };
        System.out.println(cell.weigh(new Plum()));
        Comparator<Plum> order = new Comparator<>() { public int compare(Plum left, Plum right) { return left.ripeness - right.ripeness; } };
        System.out.println(order.compare(new Plum(), new Plum()));
        System.out.println(new Cell<Supplier<Integer>>(new Supplier<Integer>() { int inner = 1; public Integer get() { return inner; } }) {
            int outer = 2;
            int weigh(Supplier<Integer> other) { return outer + held.get(); }
        }.weigh(null));
        System.out.println(firstOf(() -> new Object() { int early = 4; }.early, new Object() { int later = 5; }.later));
        var boxes = new ArrayList<>(List.of(counter));
        System.out.println(boxes.get(0).bump());
    }
    static int firstOf(IntSupplier lazy, int eager) { return lazy.getAsInt() * eager; }
}
