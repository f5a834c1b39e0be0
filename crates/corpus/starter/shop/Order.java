package shop;

import java.util.ArrayList;
import java.util.List;

public final class Order {
    private final String customer;
    private final List<String> items;
    private final boolean giftWrapped;

    private Order(Builder builder) {
        customer = builder.customer;
        items = List.copyOf(builder.items);
        giftWrapped = builder.giftWrapped;
    }

    /** Collects an order's parts, then builds it in one step. */
    public static class Builder {
        private String customer = "guest";
        private final List<String> items = new ArrayList<>();
        private boolean giftWrapped;

        public Builder customer(String name) {
            customer = name;
            return this;
        }

        public Builder item(String code) {
            items.add(code);
            return this;
        }

        public Builder giftWrapped() {
            giftWrapped = true;
            return this;
        }

        public Order build() {
            return new Order(this);
        }
    }
}
