package shop;

public class ShelfLabel implements PriceListener {
    @Override
    public void priceChanged(Price price) {
        System.out.println("Now " + price.cents() + " cents");
    }
}
