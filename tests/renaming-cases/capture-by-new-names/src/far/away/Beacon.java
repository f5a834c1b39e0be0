package far.away;

public class Beacon {
    public enum Band { a, b, c, A, B }
    static int strength = 4;
    public static int signal(int boost) { int doubled = boost * 2; return far.away.Beacon.strength + doubled + Band.a.ordinal(); }
}
