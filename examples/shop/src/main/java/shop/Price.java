package shop;

import java.util.ArrayList;
import java.util.List;

/** The price of one article, in cents. */
public class Price {
    private final List<PriceListener> listeners = new ArrayList<>();
    private int cents;

    public void watch(PriceListener listener) {
        listeners.add(listener);
    }

    public void unwatch(PriceListener listener) {
        listeners.remove(listener);
    }

    public void set(int cents) {
        this.cents = cents;
        for (PriceListener listener : listeners) {
            listener.priceChanged(this);
        }
    }

    public int cents() {
        return cents;
    }
}
