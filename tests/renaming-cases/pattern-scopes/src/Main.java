// JLS 6.3.1 and 6.3.2: where a pattern variable is in scope, and where the name is the field's.
public class Main {
    static class Coin { int worth = 1; }
    static class Note { int worth = 500; }
    static Note money = new Note();

    static int negated(Object thing) {
        if (!(thing instanceof Coin money)) return money.worth;
        return money.worth;
    }
    static int completes(Object thing) {
        if (!(thing instanceof Coin money)) { thing = null; }
        return money.worth;
    }
    static int elseLeaves(Object thing) {
        if (thing instanceof Coin money) { thing = null; } else { throw new IllegalStateException(); }
        return money.worth;
    }
    static int operators(Object thing) {
        int total = thing instanceof Coin money && money.worth > 0 ? money.worth : money.worth;
        total += !(thing instanceof Coin money) || money.worth > 9 ? money.worth : money.worth;
        return total + (thing instanceof Coin money || money.worth > 9 ? money.worth : 0);
    }
    static int loops(Object thing) {
        while (!(thing instanceof Coin money)) { thing = money.worth > 0 ? new Coin() : null; }
        return money.worth;
    }
    static int broken(Object thing) {
        while (!(thing instanceof Coin money)) { if (thing != null) break; }
        return money.worth;
    }
    static int innerBreak(Object thing) {
        do { for (;;) break; thing = new Coin(); } while (!(thing instanceof Coin money));
        return money.worth;
    }
    static int counted(Object thing) {
        int total = 0;
        for (; thing instanceof Coin money; total += money.worth) thing = money.worth;
        return total + money.worth;
    }
    static int endless(Object thing) {
        if (!(thing instanceof Coin money)) { while (true) { if (thing != null) return money.worth; } }
        return money.worth;
    }
    static int finallyLeaves(Object thing) {
        if (!(thing instanceof Coin money)) { try { thing = null; } finally { return money.worth; } }
        return money.worth;
    }
    static int switchLeaves(Object thing, int which) {
        if (!(thing instanceof Coin money)) { switch (which) { case 0: return 0; default: throw new Error(); } }
        return money.worth;
    }
    static int switchCompletes(Object thing, int which) {
        if (!(thing instanceof Coin money)) { switch (which) { case 0: return 0; case 1: throw new Error(); } }
        return money.worth;
    }

    public static void main(String[] args) {
        for (Object thing : new Object[] {new Coin(), "other"}) {
            System.out.println(negated(thing) + " " + completes(thing) + " " + operators(thing) + " " + loops(thing) + " " + broken(thing));
            System.out.println(innerBreak(thing) + " " + counted(thing) + " " + endless(thing) + " " + finallyLeaves(thing));
            System.out.println(switchLeaves(thing, 0) + " " + switchCompletes(thing, 2));
        }
        System.out.println(elseLeaves(new Coin()));
    }
}
