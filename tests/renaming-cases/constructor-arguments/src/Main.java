import java.util.function.*;

// JLS 8.8.7.1, 8.9.2, 15.9.5: the scope in which a constructor's arguments are read.
public class Main {
    static int level = 1;
    static String describe() { return "outer"; }

    static class Tank {
        int level = 20;
        final String note;
        Tank(int start, Supplier<String> source) { note = start + source.get(); }
        <T extends Tank> Tank(T model, Function<T, String> read) { note = read.apply(model); }
        String describe() { return "tank"; }
    }
    static class Boiler extends Tank {
        String brand = "b";
        Boiler() { super(new Object() { int level = 3; int twice() { return level * 2; } }.twice(), Main::describe); }
        Boiler(Boiler model) { <Boiler>super(model, other -> other.brand); }
    }
    class Pipe { int bore = 4; }
    static class Elbow extends Pipe { Elbow(Main plant) { plant.super(); bore++; } }
    enum Valve {
        OPEN(Valve.WIDE, flow -> flow.level) { int setting() { return limit + helper(); } int helper() { return WIDE; } },
        SHUT(0, flow -> 0);
        static final int WIDE = 9;
        final int limit;
        final ToIntFunction<Tank> gauge;
        Valve(int limit, ToIntFunction<Tank> gauge) { this.limit = limit; this.gauge = gauge; }
        int setting() { return limit; }
    }

    public static void main(String[] args) {
        Tank tank = new Tank(level, () -> describe()) { String describe() { return level + note; } };
        System.out.println(tank.describe() + " " + new Boiler().note + " " + new Boiler(new Boiler()).note);
        System.out.println(new Elbow(new Main()).bore + " " + Valve.OPEN.setting() + " " + Valve.OPEN.gauge.applyAsInt(tank));
    }
}
