import java.lang.annotation.*;
import java.util.*;
import java.util.function.*;

// JLS 8.10: a component is a field, an accessor and a constructor parameter under one name.
public class Main {
    interface Tagged { String tagline(); }
    interface Measured<N> { N amount(); }
    record Parcel(String tagline, Integer amount, int... corners) implements Tagged, Measured<Integer> {
        static int shipped;
        Parcel { amount = amount + corners.length; shipped++; }
        Parcel(int amount) { this("bare", amount); }
        String tagline(int times) { return tagline.repeat(times); }
    }
    record Range(int lower, int upper) {
        Range(int lower, int upper) { this.lower = Math.min(lower, upper); this.upper = upper; }
        Range(long upper, long lower) { this((int) lower, (int) upper); }
        public int upper() { return upper + 1; }
    }
    record Lazy<T>(T get, int spent) implements Supplier<T> {}
    record Word(int length, char filler) implements CharSequence {
        public char charAt(int position) { return filler; }
        public CharSequence subSequence(int from, int until) { return new Word(until - from, filler); }
    }
    record Twin<L, R>(L former, R latter) { Twin<R, L> swapped() { return new Twin<>(latter, former); } }

    public static void main(String[] args) {
        Parcel parcel = new Parcel("box", 1, 2, 3);
        Measured<Integer> measured = parcel;
        System.out.println(((Tagged) parcel).tagline() + measured.amount() + parcel.corners()[1] + new Parcel(4).tagline(2) + Parcel.shipped);
        Range range = new Range(9L, 2L);
        ToIntFunction<Range> lower = Range::lower;
        System.out.println(lower.applyAsInt(range) + " " + range.upper() + " " + range.upper + range.equals(new Range(2, 9)));
        Supplier<Range> lazy = new Lazy<>(range, 0);
        System.out.println(lazy.get().lower() + new StringBuilder().append(new Word(3, 'z')).toString());
        System.out.println(new Twin<>(parcel, range).swapped().former().upper() + new Twin<>(parcel, range).former.tagline());
    }
}
