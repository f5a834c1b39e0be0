package cloud;

import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;

public final class HealthFeed {
    private final Set<Consumer<Boolean>> subscribers = new CopyOnWriteArraySet<>();
    private boolean healthy = true;

    /** Returns what to run to unsubscribe. */
    public Runnable subscribe(Consumer<Boolean> subscriber) {
        subscribers.add(subscriber);
        return () -> subscribers.remove(subscriber);
    }

    void report(boolean nowHealthy) {
        if (nowHealthy != healthy) {
            healthy = nowHealthy;
            subscribers.forEach(subscriber -> subscriber.accept(nowHealthy));
        }
    }
}
