package town;

import java.util.*;
import north.*;
import south.*;
import south.Bridge;
import static north.Tolls.*;
import static south.Fees.levy;
import north.Tolls.Booth.Barrier;

// JLS 6.4.1 and 7.5: single imports, then the package, then imports on demand.
public class Main {
    public static void main(String[] args) {
        System.out.println(new Bridge().spanned() + " " + new north.Bridge().spanned());
        System.out.println(new Ferry().spanned() + " " + new List().spanned());
        System.out.println(new Tunnel().spanned());
        System.out.println(levy + " " + levy() + " " + Tolls.levy(1) + " " + rebate);
        System.out.println(new levy().charged + new Booth().lane + new Barrier().lane);
        System.out.println(new ArrayList<>(Set.of(new Process().spanned())));
    }
}
