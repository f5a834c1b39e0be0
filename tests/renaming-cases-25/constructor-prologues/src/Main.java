import java.util.function.*;

// JLS 8.8.7: statements before `super(...)`, whose locals stay in scope after it.
public class Main {
    static class Vessel {
        final int volume;
        Vessel(IntSupplier source) { volume = source.getAsInt() + lining(); }
        int lining() { return 0; }
    }
    static class Flask extends Vessel {
        final int glaze;
        Flask(Object order) {
            if (!(order instanceof Integer volume)) throw new IllegalArgumentException();
            int padded = volume + 1;
            this.glaze = padded * 100;
            class Mould { int poured() { return padded; } }
            super(() -> new Mould().poured());
            System.out.println(volume + " " + this.volume + " " + padded);
        }
        Flask() { var fallback = 2; this(fallback); }
        int lining() { return glaze; }
    }

    public static void main(String[] args) { System.out.println(new Flask().volume); }
}
