package shop;

public interface Receipt {
    String text();
}
