import java.util.*;

// JLS 6.3 and 6.4.1: type parameters, member types and supertypes that share a name.
public class Main {
    static class Token { int worth() { return 1; } }
    static class Chip { int worth() { return 2; } }
    static class Purse<Token extends Chip> {
        int spend(Token coin) { return coin.worth(); }
        <Token extends Main.Token> int swap(Token coin) { return coin.worth(); }
        <String> Purse(String anything, java.lang.String label) {}
    }
    static class Till<Integer extends Token> { int ring(Integer coin) { return coin.worth(); } }
    static class Stack extends Token { static class Token { int worth() { return 3; } } int top() { return new Token().worth() + worth(); } }
    static class Tray extends Stack { Token spare = new Token(); }
    static class Shelf<Token extends Chip> extends Stack { int lift(Token coin) { return coin.worth(); } }
    interface Marked { class Mark { int inked = 4; } }
    interface Stamped extends Marked {}
    static class Letter implements Marked, Stamped { Mark mark = new Letter.Mark(); }
    static class Chain<Link extends Comparable<Link>> implements Comparable<Chain.Knot> {
        static class Knot { int turns = 5; }
        public int compareTo(Knot knot) { return knot.turns; }
    }
    static <Later extends List<Sooner>, Sooner extends Chip> int forward(Later chips) { return chips.get(0).worth(); }

    public static void main(String[] args) {
        Purse<Chip> purse = new <Object>Purse<Chip>(1, "");
        System.out.println(purse.spend(new Chip()) + " " + purse.swap(new Token()) + " " + new Till<>().ring(new Token()));
        System.out.println(new Stack().top() + " " + new Tray().spare.worth() + " " + new Letter().mark.inked + " " + new Stamped.Mark().inked);
        System.out.println(new Chain<String>().compareTo(new Chain.Knot()) + forward(List.of(new Chip())) + new Shelf<>().lift(new Chip()));
    }
}
