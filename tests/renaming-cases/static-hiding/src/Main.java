// JLS 8.3, 8.4.8.2 and 9.3: static members chosen by the static type, and constants inherited twice.
public class Main {
    interface Limits { int CEILING = 10; Limits NONE = new Limits() {}; }
    interface Wide extends Limits { int FLOOR = CEILING - 9; }
    interface Tall extends Limits { int CEILING = 20; }
    static class Room implements Wide, Limits {
        static String plaque() { return "room"; }
        static Room built() { return new Room(); }
        int lamps = 1;
    }
    static class Hall extends Room {
        static String plaque() { return "hall"; }
        static Hall built() { return new Hall(); }
        String lamps = "many";
        int CEILING = 30;
    }
    static class Annex extends Hall { String counted() { return lamps + ((Room) this).lamps + CEILING + FLOOR + Tall.CEILING + plaque(); } }
    static class Forward {
        static int sooner = Forward.later + 1, later = 5;
        int first = this.second + 1, second = 2;
        { third = 3; }
        int third;
    }
    static class Counter { static int issued; static class Ticket extends Counter { static class Stub extends Ticket {} } }

    public static void main(String[] args) {
        Room room = new Hall();
        System.out.println(room.plaque() + ((Hall) room).plaque() + Annex.plaque() + room.built().lamps + Annex.built().lamps);
        System.out.println(new Annex().counted() + room.CEILING + Room.NONE.CEILING);
        System.out.println(Forward.sooner + " " + new Forward().first + " " + new Forward().third);
        Counter.Ticket.Stub.Ticket.Stub.issued++;
        System.out.println(Counter.issued);
    }
}
