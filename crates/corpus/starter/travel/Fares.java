package travel;

public class Fares {
    abstract static class Fare {
        abstract double price();
    }

    static class BaseFare extends Fare {
        double price() { return 80; }
    }

    static class LuggageDecorator extends Fare {
        private final Fare fare;
        private final int bags;

        LuggageDecorator(Fare fare, int bags) {
            this.fare = fare;
            this.bags = bags;
        }

        double price() { return fare.price() + 25 * bags; }
    }

    static class InsuranceDecorator extends Fare {
        private final Fare fare;

        InsuranceDecorator(Fare fare) { this.fare = fare; }

        double price() { return fare.price() * 1.05; }
    }

    static Fare familyFare() {
        return new InsuranceDecorator(new LuggageDecorator(new BaseFare(), 3));
    }
}
