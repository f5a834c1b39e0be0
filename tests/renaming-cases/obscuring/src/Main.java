import java.util.List;

// JLS 6.4.2: a variable obscures a type, and a type obscures a package.
public class Main {
    static class Gauge {
        static int reading = 1;
        static int probe() { return 10; }
        static class Dial { static int notch = 5; }
    }
    static class Meter {
        int reading = 2;
        int probe() { return 20; }
        Knob Dial = new Knob();
    }
    static class Knob { int notch = 6; }

    static int asVariable(Meter Gauge) {
        Gauge typed = null;
        Gauge.Dial nested = new Gauge.Dial();
        return Gauge.reading + Gauge.probe() + Gauge.Dial.notch + ((Gauge) typed).reading + nested.notch;
    }

    public static void main(String[] args) {
        System.out.println(asVariable(new Meter()));
        System.out.println(Gauge.reading + Gauge.probe() + Gauge.Dial.notch);
        System.out.println(depot.Crane.lifted);
        {
            Yard depot = new Yard();
            depot.Crane asType = new depot.Crane();
            System.out.println(depot.Crane.lifted + " " + asType.lifted);
        }
        List<String> String = List.of("x");
        String joined = String.get(0);
        System.out.println(joined + String.size());
    }
    static class Yard { Hoist Crane = new Hoist(); }
    static class Hoist { int lifted = 8; }
}
