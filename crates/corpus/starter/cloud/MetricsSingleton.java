package cloud;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class MetricsSingleton {
    private static volatile MetricsSingleton instance;

    private final Map<String, Long> counters = new ConcurrentHashMap<>();

    private MetricsSingleton() {}

    public static MetricsSingleton getInstance() {
        if (instance == null) {
            synchronized (MetricsSingleton.class) {
                if (instance == null) {
                    instance = new MetricsSingleton();
                }
            }
        }
        return instance;
    }

    public void count(String name) {
        counters.merge(name, 1L, Long::sum);
    }
}
