package shop;

public class PlainReceipt implements Receipt {
    private final int cents;

    public PlainReceipt(int cents) {
        this.cents = cents;
    }

    @Override
    public String text() {
        return "Total: " + cents + " cents";
    }
}
