package travel;

abstract class AbstractTravelFactory {
    abstract Seat createSeat();

    abstract Meal createMeal();

    static AbstractTravelFactory forFare(String fare) {
        return fare.equals("first") ? new FirstClassFactory() : new EconomyFactory();
    }
}

class FirstClassFactory extends AbstractTravelFactory {
    Seat createSeat() { return new Recliner(); }

    Meal createMeal() { return new Dinner(3); }
}

class EconomyFactory extends AbstractTravelFactory {
    Seat createSeat() { return new Bench(); }

    Meal createMeal() { return new Sandwich(); }
}

public class TicketOffice {
    public static void main(String[] args) {
        AbstractTravelFactory factory = AbstractTravelFactory.forFare(args[0]);
        System.out.println("Booked " + factory.createSeat() + " with " + factory.createMeal());
    }
}
