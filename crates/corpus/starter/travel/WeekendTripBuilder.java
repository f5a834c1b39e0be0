package travel;

/** Builds a two-night trip, one part at a time. */
class WeekendTripBuilder extends TripBuilder {
    private Trip trip = new Trip();

    @Override
    void addTransport(String city) {
        trip.setTransport("night train to " + city);
    }

    @Override
    void addLodging() {
        trip.setLodging("guest house");
        trip.setNights(2);
    }

    @Override
    Trip build() {
        Trip finished = trip;
        trip = new Trip();
        return finished;
    }
}
