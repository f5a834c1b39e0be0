package org.bakery.stock;

import lombok.RequiredArgsConstructor;

@RequiredArgsConstructor
public class Flour {
    private final int milling;

    public boolean isWholemeal() { return milling > 1000; }
}
