package shop;

interface Bouquet {
    long cents();

    String describe();
}

class Tulips implements Bouquet {
    public long cents() { return 900; }

    public String describe() { return "tulips"; }
}

abstract class BouquetDecorator implements Bouquet {
    protected final Bouquet inner;

    BouquetDecorator(Bouquet inner) { this.inner = inner; }

    public long cents() { return inner.cents(); }

    public String describe() { return inner.describe(); }
}

class Ribbon extends BouquetDecorator {
    Ribbon(Bouquet inner) { super(inner); }

    public long cents() { return super.cents() + 150; }

    public String describe() { return super.describe() + " with a ribbon"; }
}

public class Bouquets {
    public static void main(String[] args) {
        System.out.println(new Ribbon(new Ribbon(new Tulips())).describe());
    }
}
