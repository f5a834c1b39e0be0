// JLS 7.3: an implicit class with an instance `main`, which imports all of `java.base`.
int visits = 1;
record Guest(String nickname, int nights) {}
interface Greeter { String greeted(Guest guest); }

List<Guest> booked() { return Stream.of("ann", "bob").map(nickname -> new Guest(nickname, visits++)).toList(); }

class Desk implements Comparable<Desk> {
    int queued = visits;
    public int compareTo(Desk other) { return queued - other.queued; }
}

void main() {
    Greeter greeter = guest -> guest.nickname() + guest.nights();
    booked().forEach(guest -> IO.println(greeter.greeted(guest)));
    IO.println(Collections.max(List.of(new Desk())).queued);
}
