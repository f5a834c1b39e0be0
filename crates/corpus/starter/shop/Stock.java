package shop;

import java.util.ArrayList;
import java.util.List;

interface StockObserver {
    void update(String item, int quantity);
}

class Reorder implements StockObserver {
    public void update(String item, int quantity) {
        if (quantity < 5) {
            System.out.println("Reordering " + item);
        }
    }
}

public class Stock {
    private final List<StockObserver> observers = new ArrayList<>();

    public void attach(StockObserver observer) { observers.add(observer); }

    public void detach(StockObserver observer) { observers.remove(observer); }

    public void setQuantity(String item, int quantity) {
        for (StockObserver observer : observers) {
            observer.update(item, quantity);
        }
    }
}
