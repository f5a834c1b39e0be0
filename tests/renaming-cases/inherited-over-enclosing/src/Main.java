import java.util.*;

// JLS 6.4.1 and 15.12.1: inherited members come before enclosing ones, but private ones are not inherited.
public class Main {
    static int tally = 1, stash = 2, modCount = 3;
    static String greet() { return "outer"; }
    static String whisper() { return "outer whisper"; }
    static int size() { return -1; }
    static class Entry { int slot = 9; }
    static class Pebble { int grams = 1; }

    static class Parent {
        int tally = 10;
        private int stash = 20;
        String greet() { return "parent"; }
        private String whisper() { return "parent whisper"; }
        class Pebble { int grams = 2; }
    }
    static class Child extends Parent {
        String report() { return tally + " " + stash + " " + super.stash + greet() + whisper() + super.whisper() + new Pebble().grams; }
    }
    interface Quiet { static String greet() { return "interface"; } int tally = 30; }
    static class Speaker implements Quiet { String report() { return greet() + tally + Quiet.greet(); } }

    public static void main(String[] args) {
        System.out.println(new Child().report() + new Speaker().report());
        int tally = 100, stash = 200;
        System.out.println(new Parent() { int added() { return tally + stash; } }.added());
        System.out.println(new ArrayList<String>() { int added() { add("x"); return size() + modCount + Main.size(); } }.added());
        new TreeMap<String, Pebble>() {
            {
                put("k", new Pebble());
                for (Object each : entrySet()) System.out.println(((Map.Entry<?, ?>) each).getKey());
            }
        };
        new AbstractMap<String, Pebble>() {
            public Set<Entry<String, Pebble>> entrySet() { return Set.of(new SimpleEntry<>("j", new Pebble())); }
            { for (Entry<String, Pebble> each : entrySet()) System.out.println(each.getValue().grams); }
        };
        System.out.println(new Entry().slot + modCount);
    }
}
