package travel;

import java.util.Properties;

public class ExchangeRates {
    private final Properties rates = new Properties();

    private ExchangeRates() {
        rates.setProperty("CHF", "1.04");
    }

    /** The class loader creates the singleton on first use. */
    private static class SingletonHolder {
        static final ExchangeRates INSTANCE = new ExchangeRates();
    }

    public static ExchangeRates instance() {
        return SingletonHolder.INSTANCE;
    }

    public double toEuros(String currency, double amount) {
        return amount * Double.parseDouble(rates.getProperty(currency, "1"));
    }
}
