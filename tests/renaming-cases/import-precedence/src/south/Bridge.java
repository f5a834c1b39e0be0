package south;

public class Bridge { public int spanned() { return 2; } }
