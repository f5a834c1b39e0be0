package north;

public class Bridge { public int spanned() { return 1; } }
// Not accessible, so the import on demand does not bring it in.
class Tunnel { public int spanned() { return -1; } }
