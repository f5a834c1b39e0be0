package shop;

public final class Order {
    private final String article;
    private final int quantity;

    private Order(String article, int quantity) {
        this.article = article;
        this.quantity = quantity;
    }

    public int cents() {
        return quantity * Catalog.get().centsFor(article);
    }

    public static final class Draft {
        private String article;
        private int quantity = 1;

        public Draft article(String article) {
            this.article = article;
            return this;
        }

        public Draft quantity(int quantity) {
            this.quantity = quantity;
            return this;
        }

        public Order place() {
            return new Order(article, quantity);
        }
    }
}
