package west;

public class Guest extends east.Opener { protected String motto() { return "guest"; } }
