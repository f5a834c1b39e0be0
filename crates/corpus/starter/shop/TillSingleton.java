package shop;

/** There is one till, so receipt numbers never repeat. */
public class TillSingleton {
    private static TillSingleton instance;
    private int receipts;

    private TillSingleton() {}

    public static TillSingleton getInstance() {
        if (instance == null) {
            instance = new TillSingleton();
        }
        return instance;
    }

    public int nextReceipt() {
        return ++receipts;
    }
}
