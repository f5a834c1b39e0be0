package south;

public class Dues { public static int levy() { return 21; } }
