package lab;

import java.util.Arrays;

abstract class AverageStrategy {
    abstract double of(double[] readings);
}

class MeanStrategy extends AverageStrategy {
    double of(double[] readings) { return Arrays.stream(readings).sum() / readings.length; }
}

class MedianStrategy extends AverageStrategy {
    double of(double[] readings) {
        double[] sorted = Arrays.copyOf(readings, readings.length);
        Arrays.sort(sorted);
        return sorted[sorted.length / 2];
    }
}

public class Summary {
    static void print(double[] readings, AverageStrategy strategy) {
        System.out.println("Typical reading: " + strategy.of(readings));
    }

    public static void main(String[] args) {
        double[] readings = {7.1, 7.3, 12.9};
        print(readings, new MeanStrategy());
        print(readings, new MedianStrategy());
    }
}
