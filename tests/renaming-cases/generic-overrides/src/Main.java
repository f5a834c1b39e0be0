import java.util.*;
import java.util.function.*;

// JLS 8.4.2, 8.4.8, 9.4.1: signatures that are the same only after substitution or erasure.
public class Main {
    static class Clay { int mass = 2; }
    static class Kiln<T> {
        class Shelf<U> { String stack(T lower, U upper) { return "shelf"; } }
        <V extends T> String glaze(V item) { return "kiln"; }
        String fire(List<T> batch, T[] spare) { return "kiln"; }
        String cool(T item) { return "kiln"; }
        String cool(int minutes) { return "timer"; }
    }
    static class Pottery extends Kiln<Clay> {
        class Rack extends Shelf<String> { String stack(Clay lower, String upper) { return "rack"; } }
        <W extends Clay> String glaze(W item) { return "pottery" + item.mass; }
        @SuppressWarnings("rawtypes") String fire(List batch, Clay... spare) { return "pottery"; }
    }
    @SuppressWarnings("rawtypes") static class Old extends Kiln { String cool(Object item) { return "old"; } }
    interface Cools<T> { String cool(T item); }
    static class Open<T> { public String cool(T item) { return "open"; } }
    static class Yard extends Open<Clay> implements Cools<Clay> {}
    interface Left { Object shape(); }
    interface Right { Clay shape(); }
    interface Both extends Left, Right {}
    interface Turns { default String spin() { return "turns"; } static String make() { return "static"; } }
    interface Whirls { default String spin() { return "whirls"; } private String hum() { return "hum"; } default String sound() { return hum(); } }
    static class Wheel implements Turns, Whirls {
        public String spin() { Supplier<String> other = Whirls.super::spin; return Turns.super.spin() + other.get(); }
        String make() { return "instance"; }
        String hum() { return "wheel"; }
    }
    interface Weighed { int mass(); }
    record Lump(int mass) implements Weighed {}
    interface Titled { String name(); }
    enum Glaze implements Titled { CELADON }
    interface Sized { int size(); }
    static class Crate extends ArrayList<Clay> implements Sized {}
    @interface Mark { int grade(); }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) {
        Kiln<Clay> kiln = new Pottery();
        Kiln<Clay>.Shelf<String> shelf = new Pottery().new Rack();
        System.out.println(shelf.stack(null, "") + kiln.glaze(new Clay()) + kiln.fire(null, null) + ((Kiln<Clay>) new Old()).cool(null) + kiln.cool(1));
        Cools<Clay> cools = new Yard();
        Both both = Clay::new;
        System.out.println(cools.cool(null) + both.shape().mass + (((Left) both).shape() != null));
        System.out.println(new Wheel().spin() + new Wheel().make() + Turns.make() + new Wheel().sound() + new Wheel().hum());
        Weighed weighed = new Lump(3);
        Titled titled = Glaze.CELADON;
        Sized sized = new Crate();
        Mark mark = new Mark() { public int grade() { return 1; } public Class<Mark> annotationType() { return Mark.class; } };
        System.out.println(weighed.mass() + titled.name() + sized.size() + mark.grade());
    }
}
