package depot;

public class Crane { public static int lifted = 7; }
