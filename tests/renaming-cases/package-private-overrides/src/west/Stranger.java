package west;

public class Stranger extends east.Elder { public String motto() { return "stranger"; } }
