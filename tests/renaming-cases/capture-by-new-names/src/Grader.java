import static java.lang.Math.*;
import static far.away.Beacon.Band.*;

class Grader {
    int bonus = 2;
    static class Curve { static int lifted() { return 1; } }
    <Score> String graded(int marks) { int curved = marks + bonus + Curve.lifted(); return "" + a + b + c + A + B + curved + (int) E; }
}
