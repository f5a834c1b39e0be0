package shop;

interface DiscountStrategy {
    long apply(long cents);
}

class HalfPrice implements DiscountStrategy {
    public long apply(long cents) { return cents / 2; }
}

class Voucher implements DiscountStrategy {
    public long apply(long cents) { return Math.max(0, cents - 500); }
}

public class Pricing {
    private DiscountStrategy strategy = new HalfPrice();

    public void setStrategy(DiscountStrategy strategy) {
        this.strategy = strategy;
    }

    public long total(long cents) {
        return strategy.apply(cents);
    }
}
