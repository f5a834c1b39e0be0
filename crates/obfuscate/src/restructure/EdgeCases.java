import java.util.*;
import java.util.function.*;

/** Each form that is rewritten, and similar forms whose behavior the same rewrite would change. */
public class EdgeCases {
    static int bare;
    static int first = note("first") + bare;
    static { bare = note("block"); }
    static int second = note("second") + bare;
    static int step = 1;
    final int fixed;
    int added_1 = note("instance");

    EdgeCases() { this(1); note("plain"); }
    EdgeCases(int start) { super(); if (start > 0) fixed = start; else fixed = 0; }

    static int note(Object text) { System.out.println(text); return 1; }
    static boolean later(boolean flag) { note("later"); return flag; }

    static void branches(boolean flag, boolean ready) {
        if (flag) note("yes"); else note("no");
        if (flag && later(flag)) note("both");
        if (flag && ready) note("empty else"); else ;
        if (flag) if (ready) note("inner"); else note("dangling");
        if (ready) note("not last");
        if (ready) note("last");
    }

    static String chosen(boolean flag) { return flag ? "one" : "other"; }
    static Object promoted(boolean flag) { return flag ? 1 : 2.0; }
    static double rounded(boolean flag) { return flag ? 16777217 : 0f; }
    static byte narrowed() { return 1; }
    static int[] trailing()[] { return new int[1][2]; }
    static String nested(boolean flag) { if (flag) return later(flag) ? "a" : "b"; else return "c"; }
    static Supplier<Integer> lazy() { return () -> { return 3; }; }
    static class Shape {}
    static Shape shadowed(Shape outer) { class Shape {} return outer; }

    static void loops(List<String> words, int[] numbers, int floor, int limit) {
        int left = 2;
        while (left-- > floor) note(left);
        for (int turn = 0, twice = 0; turn < limit; turn++, twice += 2) note(turn + twice);
        for (left = 0; left < limit; left += step) { int step = 50; note(step); }
        for (int skip = 0; skip < limit; skip++) { if (skip == 1) continue; note(skip); }
        for (int once = 0; once < limit; once++) { note(once); break; }
        outer: for (int row = 0; row < limit; row++) { for (int number : numbers) { if (number > row) continue outer; } note(row); }
        for (final String word : words) { if (word.isEmpty()) continue; note(((Supplier<String>) () -> word).get()); }
        for (int number : numbers) { numbers = new int[] {9}; note(number); }
        again: for (int number : numbers) { continue again; }
        for (long wide : numbers) note(wide);
        Object thing = 1;
        for (; !(thing instanceof String text); thing = "done") note(thing);
        note(text + (floor != limit));
    }

    static void expressions(Object maybe, int counter) {
        note(maybe == null == true);
        note(counter++ < 5);
        note(switch (counter) { case 1 -> counter++; default -> counter--; });
        switch (counter) { case 2 -> counter++; default -> note("default"); }
        Byte boxed = 1;
        boxed++;
        note(counter + " " + boxed + (Double.NaN < 1) + (Double.NaN != Double.NaN));
    }

    enum Level { LOW { int rank() { return 1; } }, HIGH; static int ranks = 2; int rank() { return ranks; } }
    record Span(int from, int to) { Span { if (from > to) throw new Error(); } int width() { return to - from; } static int none() { return 0; } }
    interface Limits { int LOW = note("low"), HIGH = LOW + 1; int TOP = HIGH + 1; default int top() { return TOP; } }

    public static void main(String[] args) {
        note(new EdgeCases().fixed + first + second);
        for (int bits = 0; bits < 4; bits++) branches(bits % 2 == 0, bits / 2 == 0);
        note(chosen(true) + promoted(true) + rounded(true) + narrowed() + trailing()[0].length + nested(true) + lazy().get() + shadowed(null));
        loops(List.of("a", "", "b"), new int[] {1, 2}, 0, 3);
        expressions(null, 0);
        note(Level.LOW.rank() + Level.HIGH.rank() + new Span(1, 4).width() + new Limits() {}.top());
    }
}
