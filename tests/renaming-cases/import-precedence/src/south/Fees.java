package south;

public class Fees extends Dues {
    public static int levy = 20;
    public static class levy { public int charged = 22; }
}
