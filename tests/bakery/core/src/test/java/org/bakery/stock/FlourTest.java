package org.bakery.stock;

import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class FlourTest {
    @Test
    public void coarseFlourIsWholemeal() { assertTrue(new Flour(1600).isWholemeal()); }
}
