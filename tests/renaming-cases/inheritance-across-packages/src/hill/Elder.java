package hill;

public class Elder {
    int coins = 1;
    String greet() { return "elder"; }
    static class Token { int worth = 1; }
    protected static int tithe = 5;
    private int secret = 2;
    public int reveal() { return secret; }
}
