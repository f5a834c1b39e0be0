package shop;

public class PercentOff implements Discount {
    private final int percent;

    public PercentOff(int percent) {
        this.percent = percent;
    }

    @Override
    public int apply(int cents) {
        return cents * (100 - percent) / 100;
    }
}
