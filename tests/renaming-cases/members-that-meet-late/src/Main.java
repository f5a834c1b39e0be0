// JLS 8.3, 8.4.8.1, 9.9: members whose relation shows only in a later subclass or an intersection.
public class Main {
    static int made;
    int serial = ++made;
    class Cover extends Main { private String serial = "cover"; }
    class Wrapper extends Cover { int seen = serial; }

    interface Sink<T> { String drain(T value); }
    static class Gutter { public String drain(Integer litres) { return "gutter"; } }
    static abstract class Roof<T> extends Gutter implements Sink<T> {}
    static class Porch extends Roof<Integer> {}

    interface Knocks { String knock(); }
    interface Rings { String ring(Porch at); }
    interface Quiet extends Knocks { default String knock() { return "quiet"; } }

    static class Span<L extends Gutter, U extends L> { U upper; }

    public static void main(String[] args) {
        System.out.println(new Main().new Wrapper().seen);
        Sink<Integer> sink = new Porch();
        System.out.println(sink.drain(1));
        var visitor = (Knocks & Quiet & Rings) at -> at.drain(2);
        System.out.println(visitor.knock() + visitor.ring(new Porch()));
        Span<?, ?> span = new Span<>();
        System.out.println(span.upper == null || span.upper.drain(3).isEmpty());
    }
}
