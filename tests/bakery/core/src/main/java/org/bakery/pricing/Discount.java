package org.bakery.pricing;

/** Providers are listed in a service file. */
public interface Discount {
    int reduce(int amount);

    class Rounding implements Discount {
        public int reduce(int amount) { return amount / 10 * 10; }
    }
}
