package north;

public class Tolls {
    public static int levy = -10, rebate = 11;
    public static int levy(int axles) { return 12 + axles; }
    public static class Booth {
        public int lane = 100;
        public static class Barrier { public int lane = 200; }
    }
}
