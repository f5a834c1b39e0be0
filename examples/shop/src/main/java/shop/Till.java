package shop;

public class Till {
    private Discount discount;

    public Till(Discount discount) {
        this.discount = discount;
    }

    public void use(Discount discount) {
        this.discount = discount;
    }

    public Receipt charge(Order order) {
        return new PlainReceipt(discount.apply(order.cents()));
    }
}
