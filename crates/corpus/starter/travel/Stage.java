package travel;

public abstract class Stage {
    public interface Cases<R> {
        R onFoot(Walk walk);

        R byFerry(Crossing crossing);
    }

    public abstract <R> R match(Cases<R> cases);

    public static final class Walk extends Stage {
        public int steps;

        public <R> R match(Cases<R> cases) { return cases.onFoot(this); }
    }

    public static final class Crossing extends Stage {
        public String harbour;

        public <R> R match(Cases<R> cases) { return cases.byFerry(this); }
    }
}
