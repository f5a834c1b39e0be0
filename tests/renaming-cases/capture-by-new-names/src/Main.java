import java.awt.Point;
import java.awt.Color;
import java.awt.geom.AffineTransform;
import java.util.*;
import java.util.function.*;

// Short new names meet short kept ones: inherited JDK fields, enum constants and qualified packages.
public class Main {
    enum Grade { a, b, c, d, e, f, A, B, C }
    static class Marker extends Point {
        int one = 1, two = 2, three = 3, four = 4, five = 5, six = 6, seven = 7, eight = 8, nine = 9, ten = 10;
        int f11, f12, f13, f14, f15, f16, f17, f18, f19, f20, f21, f22, f23, f24, f25, f26, f27, f28 = 28;
        int located() { return x * 100 + y + one + ten + f28; }
    }
    static int crowded() {
        int v01 = 1, v02 = 2, v03 = 3, v04 = 4, v05 = 5, v06 = 6, v07 = 7, v08 = 8, v09 = 9, v10 = 10, v11 = 11, v12 = 12, v13 = 13, v14 = 14;
        int v15 = 15, v16 = 16, v17 = 17, v18 = 18, v19 = 19, v20 = 20, v21 = 21, v22 = 22, v23 = 23, v24 = 24, v25 = 25, v26 = 26;
        return new Point(1000, 2000) {
            int summed() {
                return x + y + v01 + v02 + v03 + v04 + v05 + v06 + v07 + v08 + v09 + v10 + v11 + v12 + v13
                    + v14 + v15 + v16 + v17 + v18 + v19 + v20 + v21 + v22 + v23 + v24 + v25 + v26;
            }
        }.summed();
    }
    static int outerOne() { return 1; }
    static int outerTwo(int operand) { return operand; }
    static int outerField = 5;
    static class Base { int baseOne() { return 10; } int baseTwo(long operand) { return 20; } int baseField = 50; }
    class Derived extends Base implements Extra {
        int ownField = 500;
        int mixed(int parameter) {
            int local = 7;
            IntUnaryOperator nested = argument -> argument + local + parameter;
            return outerOne() + outerTwo(2) + baseOne() + baseTwo(3) + outerField + baseField + ownField + extraOne() + EXTRA + nested.applyAsInt(1);
        }
    }
    interface Extra { int EXTRA = 9000; default int extraOne() { return 100; } }

    public static void main(String[] args) {
        Marker marker = new Marker();
        marker.move(3, 4);
        System.out.println(marker.located() + " " + (marker.x + marker.y) + " " + crowded() + " " + new Main().new Derived().mixed(2));
        System.out.println(new Grader().graded(1) + " " + far.away.Beacon.signal(marker.two));
    }
}
