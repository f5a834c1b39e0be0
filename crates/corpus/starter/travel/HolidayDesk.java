package travel;

import java.time.LocalDate;

public class HolidayDesk {
    static class Flights {
        boolean book(String city, LocalDate day) { return day.getDayOfMonth() != 13; }
    }

    static class Hotels {
        void reserve(String city, int nights) { System.out.println(nights + " nights in " + city); }
    }

    static class Cars {
        void hire(String city) { System.out.println("car in " + city); }
    }

    static class BookingFacade {
        Flights flights = new Flights();
        Hotels hotels = new Hotels();
        Cars cars = new Cars();

        void bookHoliday(String city, LocalDate day, int nights) {
            if (flights.book(city, day)) {
                hotels.reserve(city, nights);
                cars.hire(city);
            }
        }
    }

    public static void main(String[] args) {
        new BookingFacade().bookHoliday("Porto", LocalDate.now(), 4);
    }
}
