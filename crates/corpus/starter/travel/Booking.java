package travel;

public class Booking implements BookingPrototype {
    private final String route;
    private final int passengers;
    private String date;

    public Booking(String route, int passengers, String date) {
        this.route = route;
        this.passengers = passengers;
        this.date = date;
    }

    /** Commuters book the same trip again and change only the date. */
    @Override
    public BookingPrototype makeCopy() {
        return new Booking(route, passengers, date);
    }

    public void setDate(String date) {
        this.date = date;
    }
}
