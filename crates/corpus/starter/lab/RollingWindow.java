package lab;

class RollingWindow {
    private final double[] values;
    private int seen;

    RollingWindow(int size) {
        values = new double[size];
    }

    void add(double value) {
        values[seen++ % values.length] = value;
    }

    /** The highest of the latest readings. */
    double peak() {
        double peak = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < Math.min(seen, values.length); i++) {
            peak = Math.max(peak, values[i]);
        }
        return peak;
    }
}
