package lab;

public record Protocol(double celsius, int minutes, int cycles) {
    public static ProtocolBuilder builder() {
        return new ProtocolBuilder();
    }

    public static final class ProtocolBuilder {
        private double celsius = 37;
        private int minutes = 30;
        private int cycles = 1;

        private ProtocolBuilder() {}

        public ProtocolBuilder hold(double celsius, int minutes) {
            this.celsius = celsius;
            this.minutes = minutes;
            return this;
        }

        // Each call doubles the run.
        public ProtocolBuilder twice() {
            cycles *= 2;
            return this;
        }

        public Protocol build() {
            return new Protocol(celsius, minutes, cycles);
        }
    }
}
