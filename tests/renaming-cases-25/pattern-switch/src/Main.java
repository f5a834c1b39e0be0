// JLS 6.3.4 and 14.11: bindings belong to one case, and enum constants may be qualified.
public class Main {
    sealed interface Playable permits Suit, Joker, Blank {}
    enum Suit implements Playable { HEARTS, SPADES; int trumps() { return ordinal(); } }
    static final class Joker implements Playable { int trumps() { return 9; } Object hidden = "ace"; }
    static final class Blank implements Playable { int trumps() { return -1; } }
    static Blank card = new Blank();

    static int ruled(Playable playable) {
        return switch (playable) {
            case null -> card.trumps();
            case Suit.HEARTS -> 100;
            case Suit card -> card.trumps();
            case Joker card when card.hidden instanceof String secret && !secret.isEmpty() -> card.trumps() + secret.length();
            case Joker _, Blank _ -> card.trumps();
        };
    }
    static int grouped(Object thing) {
        switch (thing) {
            case Joker card: return card.trumps();
            case Suit suit when suit == Suit.SPADES: int bonus = card.trumps(); return bonus;
            case null, default: bonus = 5; return bonus + card.trumps();
        }
    }
    static int constants(Suit suit) { return switch (suit) { case HEARTS -> 1; case Suit other -> other.trumps(); }; }

    public static void main(String[] args) {
        for (Playable playable : new Playable[] {null, Suit.HEARTS, Suit.SPADES, new Joker(), card}) {
            System.out.println(ruled(playable) + " " + grouped(playable));
        }
        System.out.println(constants(Suit.SPADES));
    }
}
