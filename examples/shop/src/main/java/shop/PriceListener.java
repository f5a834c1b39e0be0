package shop;

public interface PriceListener {
    void priceChanged(Price price);
}
