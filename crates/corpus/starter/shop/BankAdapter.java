package shop;

/** Lets the till charge cards through the bank's older terminal library. */
public class BankAdapter implements PaymentGateway {
    private final LegacyTerminal terminal;

    public BankAdapter(LegacyTerminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public boolean charge(String card, long cents) {
        return terminal.submitTransaction(card, cents / 100.0, "SALE") == 0;
    }

    @Override
    public void refund(String card, long cents) {
        terminal.submitTransaction(card, cents / 100.0, "VOID");
    }
}
