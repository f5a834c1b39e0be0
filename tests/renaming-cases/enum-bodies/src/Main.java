import java.util.*;
import java.util.function.*;

// JLS 8.9: constants with bodies, and kept constants that new names must not collide with.
public class Main {
    interface Symbolic { String glyph(); }
    enum Operator implements Symbolic, IntSupplier {
        ADD(1) {
            int extra = 10;
            int applied(int operand) { return operand + extra + rank + helper(); }
            public String glyph() { return "+"; }
        },
        NEGATE(2) {
            int applied(int operand) { return -operand; }
            public int getAsInt() { return super.getAsInt() * 2; }
        };
        final int rank;
        Operator(int rank) { this.rank = rank; }
        abstract int applied(int operand);
        public String glyph() { return name(); }
        public int getAsInt() { return rank; }
        private static int helper() { return 100; }
        static Operator valueOf(int rank) { return values()[rank - 1]; }
        static int values(int scale) { return values().length * scale; }
    }
    enum Letter {
        a, b, c;
        static int tallied = 1;
        int shifted(int offset) { int moved = offset + tallied; return a.ordinal() + b.ordinal() + c.ordinal() + moved; }
    }
    static final int ADD = 7, SEVEN = 8;
    static Letter letterOf(Supplier<Letter> source) { return source.get(); }

    public static void main(String[] args) {
        for (Operator operator : EnumSet.allOf(Operator.class)) {
            System.out.println(operator.applied(1) + operator.glyph() + operator.getAsInt());
            switch (operator) { case ADD: System.out.println(ADD); break; default: }
        }
        switch (args.length + 8) { case ADD -> System.out.println("add"); case SEVEN -> System.out.println("seven"); default -> {} }
        System.out.println(Operator.valueOf(2) + " " + Operator.valueOf("ADD").rank + Operator.values(3) + Operator.values()[0].rank);
        System.out.println(switch (letterOf(() -> Letter.b)) { case a -> 0; case b, c -> Letter.c.shifted(1); });
        System.out.println(Enum.valueOf(Operator.class, "NEGATE").rank + new EnumMap<>(Map.of(Letter.a, Operator.ADD)).get(Letter.a).rank);
    }
}
