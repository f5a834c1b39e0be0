package east;

public class Opener extends Elder { protected String motto() { return "opener"; } }
