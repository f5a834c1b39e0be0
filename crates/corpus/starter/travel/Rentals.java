package travel;

import java.util.List;

public class Rentals {
    interface Vehicle { int seats(); }

    record Scooter() implements Vehicle { public int seats() { return 1; } }

    record Van(int rows) implements Vehicle { public int seats() { return 3 * rows; } }

    interface VehicleFactory { Vehicle create(); }

    static class ScooterFactory implements VehicleFactory {
        public Vehicle create() { return new Scooter(); }
    }

    static class VanFactory implements VehicleFactory {
        public Vehicle create() { return new Van(3); }
    }

    public static void main(String[] args) {
        for (VehicleFactory factory : List.of(new ScooterFactory(), new VanFactory())) {
            System.out.println(factory.create().seats() + " seats");
        }
    }
}
