package org.bakery.stock;

public interface Priced {
    int getCents();

    default int dozen() { return 12 * getCents(); }
}
