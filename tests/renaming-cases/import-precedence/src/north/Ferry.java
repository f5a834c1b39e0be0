package north;

public class Ferry { public int spanned() { return -3; } }
