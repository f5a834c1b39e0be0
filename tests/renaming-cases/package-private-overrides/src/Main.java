import east.*;
import west.*;

// JLS 8.4.8.1: a package-private method is overridden only from its package, even past a class outside it.
public class Main {
    public static void main(String[] args) {
        for (Elder elder : new Elder[] {new Elder(), new Cousin(), new Heir(), new Stranger(), new Opener(), new Guest()}) {
            System.out.println(elder.recite());
        }
        System.out.println(new Cousin().reciteHere() + new Heir().reciteHere());
        System.out.println(new Cousin().peek());
    }
}
