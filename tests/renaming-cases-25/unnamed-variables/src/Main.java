import java.util.*;
import java.util.function.*;

// JLS 6.1: `_` declares nothing, however often it stands in one scope.
public class Main {
    record Point(int across, int upward) {}
    static int opened;
    static AutoCloseable gate() { opened++; return () -> opened *= 10; }

    public static void main(String[] args) {
        var _ = gate();
        int _ = opened, _ = opened++;
        for (var _ : List.of(1, 2)) opened++;
        try (var _ = gate(); var _ = gate()) { opened++; } catch (Exception _) { opened = 0; }
        BiFunction<Point, Point, Integer> constant = (_, _) -> 3, latter = (_, point) -> point.upward();
        Object thing = new Point(4, 5);
        if (thing instanceof Point(int across, _) && thing instanceof Point(var _, int _)) System.out.println(across);
        System.out.println(opened + constant.apply(null, null) + latter.apply(null, (Point) thing));
    }
}
