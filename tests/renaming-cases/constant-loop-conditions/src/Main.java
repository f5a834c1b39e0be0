// JLS 6.3.2, 14.22: whether a pattern variable or a field is meant depends on what can complete.
public class Main {
    static final boolean FOREVER = true;
    static class Bell { int rings = 1; }
    static class Horn { int rings = 2; }
    static Horn signal = new Horn();

    static int afterConstantLoop(Object any) {
        if (!(any instanceof Bell signal)) { while (FOREVER) { if (any != null) return -1; } }
        return signal.rings;
    }
    static int afterComparison(Object any) {
        if (!(any instanceof Bell signal)) { for (; 1 < 2; ) { if (any != null) return -1; } }
        return signal.rings;
    }
    static int afterVariableLoop(Object any, boolean again) {
        if (!(any instanceof Bell signal)) { while (again) { again = false; } }
        return signal.rings;
    }
    static int afterFinally(Object any) {
        if (!(any instanceof Bell signal)) { try { any = null; } finally { throw new IllegalStateException(); } }
        return signal.rings;
    }
    static int afterSwallowedBreak(Object any) {
        while (!(any instanceof Bell signal)) { inner: for (;;) { any = new Bell(); break inner; } }
        return signal.rings;
    }

    public static void main(String[] args) {
        Bell bell = new Bell();
        System.out.println(afterConstantLoop(bell) + " " + afterComparison(bell) + " " + afterVariableLoop(bell, true));
        System.out.println(afterFinally(bell) + " " + afterSwallowedBreak("x"));
    }
}
