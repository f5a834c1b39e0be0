package org.bakery.till;

public class Receipt {
    private String lastLine;

    public void setFooter(String text) { lastLine = text; }

    String render(int total) { return total + " " + lastLine; }
}
