package org.bakery.stock;

import java.util.List;
import lombok.*;

@Data
@Builder(toBuilder = true)
public class Loaf implements Priced {
    private int cents;
    private boolean sliced;
    @With private final Flour flour;
    @Singular private final List<String> toppings;

    // Lombok writes no setter where there is one already.
    public void setCents(int wanted) { cents = Math.max(wanted, 100); }
}
