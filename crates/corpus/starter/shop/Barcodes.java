package shop;

public final class Barcodes {
    private Barcodes() {}

    /** Checks the last digit of an EAN-13 code. */
    public static boolean isValid(String code) {
        if (code.length() != 13) {
            return false;
        }
        int sum = 0;
        for (int i = 0; i < 13; i++) {
            sum += Character.digit(code.charAt(i), 10) * (i % 2 == 0 ? 1 : 3);
        }
        return sum % 10 == 0;
    }
}
