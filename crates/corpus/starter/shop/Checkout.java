package shop;

/** Everything that differs between sales regions comes from one family of products. */
public class Checkout {
    interface TaxRule { long taxOn(long cents); }
    interface Invoice { String heading(); }

    interface RegionFactory {
        TaxRule createTaxRule();
        Invoice createInvoice();
    }

    static class Vat implements TaxRule { public long taxOn(long cents) { return cents / 5; } }
    static class SalesTax implements TaxRule { public long taxOn(long cents) { return cents * 7 / 100; } }
    static class VatInvoice implements Invoice { public String heading() { return "VAT invoice"; } }
    static class Receipt implements Invoice { public String heading() { return "Receipt"; } }

    static class EuropeFactory implements RegionFactory {
        public TaxRule createTaxRule() { return new Vat(); }
        public Invoice createInvoice() { return new VatInvoice(); }
    }

    static class AmericaFactory implements RegionFactory {
        public TaxRule createTaxRule() { return new SalesTax(); }
        public Invoice createInvoice() { return new Receipt(); }
    }

    static String bill(RegionFactory region, long cents) {
        return region.createInvoice().heading() + ": " + (cents + region.createTaxRule().taxOn(cents));
    }
}
