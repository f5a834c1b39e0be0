package plugins;

public class Plugin {
    public static class Bean implements Runnable { int rounds; public void run() { rounds++; } }
    static class Unlisted {}
}
