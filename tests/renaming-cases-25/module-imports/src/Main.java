import module java.base;
import module java.sql;
import java.sql.Date;
import garden.*;

// JLS 7.5.5: a module's types are imported last, after those imported on demand.
public class Main {
    static class Seed implements Supplier<Integer> { public Integer get() { return 4; } int sprouted() { return 5; } }

    static void main() {
        Map<String, Seed> beds = new TreeMap<>(Map.of("bed", new Seed()));
        System.out.println(beds.values().stream().mapToInt(seed -> seed.get() + seed.sprouted()).sum());
        System.out.println(new Path().gravel() + " " + new Date(0).getTime() + " " + Instant.ofEpochSecond(60).getEpochSecond());
        System.out.println(List.of(new Seed()).reversed().getFirst().sprouted());
    }
}
