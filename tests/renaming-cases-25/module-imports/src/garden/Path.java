package garden;

public class Path { public int gravel() { return 6; } }
