package shop;

public class Voucher implements Discount {
    @Override
    public int apply(int cents) {
        return Math.max(0, cents - 500);
    }
}
