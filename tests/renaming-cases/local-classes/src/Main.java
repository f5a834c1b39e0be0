import java.util.function.*;

// JLS 6.3 and 14.3: a local class or variable is in scope from its declaration on.
public class Main {
    static class Tool { int edge() { return 1; } }
    static int width = 50;

    static int early() {
        int before = new Tool().edge();
        class Tool extends Main.Tool { int edge() { return 2; } Tool again() { return new Tool(); } }
        return before * 10 + new Tool().again().edge();
    }

    static int twice(int seedling) {
        int total = 0;
        { class Tool { int edge() { return seedling; } } total += new Tool().edge(); }
        { class Tool { int edge() { return seedling * 2; } } total += new Tool().edge(); }
        Supplier<Integer> lazy = () -> { class Tool { int edge() { return 100; } } return new Tool().edge(); };
        return total + lazy.get();
    }

    static int declarators() {
        int before = width, width = (width = 2) + width, after = width;
        return before + after;
    }

    static int groups(int which) {
        switch (which) {
            case 0: width++; int width; class Tool { int edge() { return 7; } } width = new Tool().edge(); return width;
            default: width = 8; return width + new Tool().edge();
        }
    }

    static int statics() {
        record Span(int start, int finish) { int covered() { return finish - start; } }
        enum Taste { SOUR; int sting() { return 3; } }
        interface Shaper { int shaped(Span span); }
        Shaper shaper = span -> span.covered() + Taste.SOUR.sting();
        return shaper.shaped(new Span(1, 5));
    }

    public static void main(String[] args) {
        System.out.println(early() + " " + twice(3) + " " + declarators() + " " + groups(0) + " " + groups(1) + " " + statics());
        for (int width : new int[] {width}) System.out.println(width);
        for (int step = width, width = 0; width < 1; width++) System.out.println(step + width);
        try (AutoCloseable width = null) { System.out.println(width); } catch (Exception ignored) { width = 0; } finally { System.out.println(width); }
    }
}
