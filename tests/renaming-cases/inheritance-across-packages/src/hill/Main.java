package hill;

// JLS 8.2: what is package-private is not inherited through a class of another package.
public class Main {
    static int coins = 100;
    static int secret = 200;
    static String greet() { return "outer"; }
    static class Token { int worth = 50; }

    static class Youngest extends vale.Middle {
        String report() { return coins + " " + greet() + " " + new Token().worth + " " + secret + " " + dowry + " " + ((Elder) this).coins; }
    }

    public static void main(String[] args) { System.out.println(new Youngest().report() + new Elder().reveal()); }
}
