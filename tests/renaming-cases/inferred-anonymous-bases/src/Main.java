import java.util.*;

// JLS 15.9.1, 15.9.3: an anonymous class whose supertype depends on the code around it.
public class Main {
    static class Pear { int sugar = 4; Pear twin() { return this; } }
    static class Stone { int sugar = 0; }
    static abstract class Jar<T> {
        T content;
        Jar(T content) { this.content = content; }
        T peek() { return content; }
        abstract int taste(T sample);
        class Lid { T label() { return content; } }
    }
    static class Orchard<T> {
        T best;
        class Row { int length() { return 1; } T first() { return best; } class Post { int height = 2; } }
    }
    static class Quarry { class Row { int length() { return 10; } int depth = 7; } }

    static int serve(Jar<Pear> jar) { return jar.taste(new Pear()); }

    public static void main(String[] args) {
        System.out.println(serve(new Jar<>(null) {
            { content = new Pear(); }
            int taste(Pear sample) { return peek().sugar + this.content.twin().sugar + super.peek().sugar + new Lid().label().sugar; }
            private int taste(Stone sample) { return sample.sugar; }
        }));
        var nested = new Jar<>(new Pear()) {
            int extra = 1;
            int taste(Pear sample) {
                return new Jar<>(content) { int taste(Pear again) { return content.sugar; } }.taste(sample);
            }
        };
        System.out.println(nested.extra + nested.taste(null));
        List<Pear> basket = new ArrayList<>() {{ add(new Pear()); get(0).sugar++; forEach(each -> each.sugar *= 2); }};
        System.out.println(basket.get(0).sugar);
        Map<String, Pear> cache = new LinkedHashMap<>() {
            @Override protected boolean removeEldestEntry(Map.Entry<String, Pear> eldest) { return values().iterator().next().sugar > 9; }
        };
        cache.put("a", new Pear());
        System.out.println(cache.size());

        Orchard<Pear> orchard = new Orchard<>();
        orchard.best = new Pear();
        Orchard<Pear>.Row trees = orchard.new Row() {
            class Stake extends Post { int total() { return height + first().sugar; } }
            int length() { return new Stake().total(); }
        };
        Quarry.Row blocks = new Quarry().new Row() { int length() { return depth + super.length(); } };
        System.out.println(trees.length() + " " + blocks.length());
    }
}
