import java.lang.annotation.*;
import java.util.*;
import java.util.function.*;

// JLS 6.3, 6.4, 14: where a local name starts and ends.
public class Main {
    @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER}) @interface Sure { int degree() default 0; }
    static final int DEGREE = 1;
    static int tide = 100;
    static class Buoy { int depth = 1; class Light { int glow(@Sure Buoy.Light this) { return depth; } Light(@Sure Buoy Buoy.this) {} } }
    static class Dock implements AutoCloseable { int berth = 5; public void close() {} }
    final Dock dock = new Dock();
    static IntUnaryOperator swell = tide -> tide + Main.tide, ebb = other -> tide - other;
    static { int tide = 1; Main.tide += tide; }

    static int inSwitch(int key) {
        switch (key) {
            case 0: int before = tide; int tide; class Buoy { int depth = 2; } return before + new Buoy().depth;
            case 1: tide = 7; return tide;
            default: return new Main.Buoy().depth;
        }
    }

    public static void main(String[] args) throws Exception {
        int first = tide, tide = (tide = 2) * first, last = tide;
        for (int step = 0, limit = step + 2; step < limit; step++) last += step;
        System.out.println(last + " " + inSwitch(0) + inSwitch(1) + inSwitch(2) + swell.applyAsInt(1) + ebb.applyAsInt(1));
        Buoy early = new Buoy();
        class Buoy { int depth = first; Buoy again() { return new Buoy(); } int first() { int first = depth; return first; } }
        System.out.println(early.new Light().glow() + new Buoy().again().first());
        Main harbour = new Main();
        try (harbour.dock; Dock spare = harbour.dock; var third = spare) { System.out.println(third.berth); }
        catch (RuntimeException spare) { throw spare; }
        List<@Sure(degree = DEGREE) Dock> docks = new @Sure ArrayList<>();
        Dock @Sure(degree = Main.DEGREE) [] row = new @Sure Dock @Sure(degree = DEGREE) [1], rows @Sure(degree = DEGREE) [] = {row};
        for (@Sure(degree = DEGREE) Dock each @Sure(degree = DEGREE) [] : rows) System.out.println(each.length + docks.size());
        interface Wave { int crest(); enum Kind { ROLLER } }
        record Ripple(int crest, Wave.Kind... kinds) implements Wave { static int tide = 3; Ripple { crest += tide + kinds.length; } }
        tide: for (;;) { Runnable inner = new Runnable() { public void run() { tide: while (true) break tide; } }; inner.run(); break tide; }
        System.out.println(new Ripple(1, Wave.Kind.ROLLER).crest());
        assert tide > 0 : first;
    }
}
