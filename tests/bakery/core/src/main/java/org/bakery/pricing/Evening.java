package org.bakery.pricing;

public class Evening implements Discount {
    public int reduce(int amount) { return amount / 2; }
}
