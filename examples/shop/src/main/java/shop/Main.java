package shop;

public class Main {
    public static void main(String[] arguments) {
        Price price = new Price();
        price.watch(new ShelfLabel());
        price.set(400);
        Catalog.get().list("tea", price);

        Order order = new Order.Draft().article("tea").quantity(3).place();
        Till till = new Till(new Voucher());
        till.use(new PercentOff(10));
        System.out.println(new WithGreeting(till.charge(order)).text());
    }
}
