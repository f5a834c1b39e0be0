import java.util.*;

// JLS 14.30: components take their types from the record, with its type arguments inferred.
public class Main {
    sealed interface Tree<T> {}
    record Leaf<T>(T payload) implements Tree<T> {}
    record Fork<T>(Tree<T> former, Tree<T> latter) implements Tree<T> {}
    record Apple(int grams) { int length() { return grams; } }
    record Pair<A, B>(A former, B latter) {}
    static class Shapes { record Dot(int across, int... others) {} }
    static Apple fruit = new Apple(1000);

    static int weighed(Tree<Apple> tree) {
        return switch (tree) {
            case Leaf(var fruit) when fruit.length() > 5 -> fruit.grams() * 2;
            case Leaf(Apple(int grams)) -> grams + fruit.grams();
            case Fork(Leaf(var fruit), var rest) -> fruit.length() + weighed(rest);
            case Fork<Apple>(var former, var latter) -> weighed(former) + weighed(latter);
        };
    }

    public static void main(String[] args) {
        Tree<Apple> small = new Leaf<>(new Apple(1)), large = new Leaf<>(new Apple(9));
        System.out.println(weighed(new Fork<>(new Fork<>(small, large), small)));
        var pair = new Pair<>(new Apple(2), "text");
        if (pair instanceof Pair(var apple, var words) && apple.length() < words.length()) System.out.println(apple.grams());
        Object dot = new Shapes.Dot(1, 2, 3);
        if (!(dot instanceof Shapes.Dot(int across, int[] others))) throw new Error();
        System.out.println(across + others.length);
    }
}
