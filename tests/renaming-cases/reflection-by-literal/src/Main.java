import java.lang.invoke.*;
import java.util.concurrent.atomic.*;

// Names that a literal hands to reflection stay, and their neighbours go.
public class Main {
    static class Rocket {
        public int fuel = 3;
        int ballast = 4;
        volatile int pending;
        volatile long hits;
        public String ignite() { return "lift"; }
        String viaHandle(int stage) { return "stage" + stage; }
        String unmentioned() { return "quiet"; }
    }
    static class Booster extends Rocket { public String ignite() { return "boost"; } }
    static final String FIELD_NAME = "fuel";

    public static void main(String[] args) throws Throwable {
        Rocket rocket = new Booster();
        System.out.println(Rocket.class.getMethod("ignite").invoke(rocket) + " " + rocket.getClass().getField(FIELD_NAME).get(rocket));
        AtomicIntegerFieldUpdater.newUpdater(Rocket.class, "pending").incrementAndGet(rocket);
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        lookup.findVarHandle(Rocket.class, "hits", long.class).set(rocket, 6L);
        System.out.println(lookup.findVirtual(Rocket.class, "viaHandle", MethodType.methodType(String.class, int.class)).invoke(rocket, 2));
        System.out.println(rocket.pending + rocket.hits + rocket.ballast + rocket.unmentioned());
        System.out.println(((Runnable) Class.forName("plugins.Plugin$Bean").getConstructor().newInstance()) != null);
    }
}
