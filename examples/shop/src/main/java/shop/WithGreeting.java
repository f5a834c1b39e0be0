package shop;

public class WithGreeting implements Receipt {
    private final Receipt receipt;

    public WithGreeting(Receipt receipt) {
        this.receipt = receipt;
    }

    @Override
    public String text() {
        return receipt.text().concat(". Thank you!");
    }
}
