import java.util.*;
import java.util.function.*;

// JLS 8.4.8 and 9.4.1: methods that must share a name though neither class knows the other.
public class Main {
    interface Swimmer { String travel(); }
    interface Flyer { String travel(); }
    static class Walker { public String travel() { return "walks"; } public void run() { System.out.println("ran"); } }
    static class Duck extends Walker implements Swimmer, Runnable {}
    interface Seabird extends Flyer, Diver {}
    interface Diver { CharSequence travel(); }
    static abstract class Gull implements Flyer, Glider {}
    interface Glider { Object travel(); }

    static class Holder<T> { public String stow(T cargo) { return "holder"; } String stow(Integer cargo, int twice) { return "two"; } }
    interface TextStore { String stow(String cargo); }
    static class TextHolder extends Holder<String> implements TextStore {}
    static class Middle<U> extends Holder<List<U>> {}
    static class Deep extends Middle<Double> {
        @Override public String stow(List<Double> cargo) { return "deep"; }
        public String stow(Set<Double> cargo) { return "overload"; }
    }
    static class Raw extends Holder { public String stow(Object cargo) { return "raw"; } }
    static class Erased extends Middle<Long> { public String stow(List cargo) { return "erased"; } }

    interface Picker { <T extends Comparable<T>> T choose(T left, T[] rest); }
    static class First implements Picker { public <Q extends Comparable<Q>> Q choose(Q left, Q... rest) { return left; } }
    static class Last implements Picker { public Comparable choose(Comparable left, Comparable[] rest) { return rest[0]; } }

    static class Shell<T> { class Pearl { String polish(T grit) { return "pearl"; } } }
    static class Oyster extends Shell<String> { class Black extends Pearl { String polish(String grit) { return "black"; } } }

    interface Left { String sided(); }
    interface Right { String sided(); }

    public static void main(String[] args) {
        Swimmer swimmer = new Duck();
        ((Runnable) swimmer).run();
        Seabird seabird = () -> "dives";
        Glider glider = new Gull() { public String travel() { return "glides"; } };
        System.out.println(swimmer.travel() + ((Diver) seabird).travel() + ((Flyer) seabird).travel() + glider.travel());
        System.out.println(((TextStore) new TextHolder()).stow("") + new TextHolder().stow(1, 2));
        Holder<List<Double>> deep = new Deep();
        Holder<List<Long>> erased = new Erased();
        Holder<Object> raw = new Raw();
        System.out.println(deep.stow(List.of()) + new Deep().stow(Set.of()) + erased.stow(null) + raw.stow(1));
        for (Picker picker : List.of(new First(), new Last())) System.out.println(picker.choose("p", new String[] {"q"}));
        Shell<String>.Pearl pearl = new Oyster().new Black();
        System.out.println(pearl.polish(""));
        Object both = (Left & Right) () -> "both";
        System.out.println(((Left) both).sided() + ((Right) both).sided());
    }
}
