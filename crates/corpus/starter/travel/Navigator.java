package travel;

import java.util.List;

public class Navigator {
    record Leg(double kilometres, double minutes, double toll) {}

    interface CostStrategy {
        double cost(Leg leg);
    }

    static final CostStrategy SHORTEST = Leg::kilometres;
    static final CostStrategy FASTEST = Leg::minutes;
    static final CostStrategy CHEAPEST = leg -> leg.toll() + 0.12 * leg.kilometres();

    private final CostStrategy strategy;

    Navigator(CostStrategy strategy) {
        this.strategy = strategy;
    }

    /** The same route has another cost under each strategy. */
    double costOf(List<Leg> route) {
        double total = 0;
        for (Leg leg : route) {
            total += strategy.cost(leg);
        }
        return total;
    }
}
