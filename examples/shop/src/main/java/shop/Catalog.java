package shop;

import java.util.HashMap;
import java.util.Map;

public final class Catalog {
    private static Catalog shared;
    private final Map<String, Price> prices = new HashMap<>();

    private Catalog() {}

    public static synchronized Catalog get() {
        if (shared == null) {
            shared = new Catalog();
        }
        return shared;
    }

    public void list(String article, Price price) {
        prices.put(article, price);
    }

    public int centsFor(String article) {
        return prices.get(article).cents();
    }
}
