package shop;

/** One call for the storefront, in place of three subsystems. */
public class OrderFacade {
    private final Warehouse warehouse = new Warehouse();
    private final Billing billing = new Billing();
    private final Courier courier = new Courier();

    public String placeOrder(String item, String card, String address) {
        warehouse.reserve(item);
        billing.charge(card, warehouse.priceOf(item));
        return courier.ship(item, address);
    }

    public void cancelOrder(String item, String trackingCode) {
        courier.recall(trackingCode);
        warehouse.release(item);
    }
}
