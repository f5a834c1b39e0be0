package vale;

public class Middle extends hill.Elder { protected int dowry = tithe * 2; }
