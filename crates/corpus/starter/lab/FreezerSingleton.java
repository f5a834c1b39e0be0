package lab;

import java.io.Serializable;

class FreezerSingleton implements Serializable {
    private static final long serialVersionUID = 1L;
    private static FreezerSingleton singleton;

    private final String[] shelves;

    private FreezerSingleton(int size) {
        shelves = new String[size];
    }

    static synchronized FreezerSingleton getSingleton() {
        if (singleton != null) {
            return singleton;
        }
        singleton = new FreezerSingleton(12);
        return singleton;
    }

    void store(int shelf, String sample) {
        shelves[shelf] = sample;
    }

    // Deserialising must not make a second instance.
    private Object readResolve() {
        return getSingleton();
    }
}
