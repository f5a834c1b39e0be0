package south;

public class Tunnel { public int spanned() { return 6; } }
