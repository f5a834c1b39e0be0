import java.util.*;
import java.util.function.*;

// JLS 15.12.2: the chosen overload decides whose `shade` the next call means.
public class Main {
    static class Red { String shade() { return "red "; } }
    static class Green { String shade() { return "green "; } }
    static class Blue { String shade() { return "blue "; } }

    static Red widen(long number) { return new Red(); }
    static Green widen(Integer number) { return new Green(); }
    static Blue widen(int... numbers) { return new Blue(); }

    static Red narrow(char letter) { return new Red(); }
    static Green narrow(int number) { return new Green(); }
    static Blue narrow(double number) { return new Blue(); }

    static Red specific(Object thing) { return new Red(); }
    static Green specific(CharSequence text) { return new Green(); }
    static Blue specific(String text) { return new Blue(); }

    static <T> Red generic(Collection<T> items) { return new Red(); }
    static <T extends Number> Green generic(List<T> items) { return new Green(); }
    static <T> Blue generic(T[] items) { return new Blue(); }

    static Red spread(Object... things) { return new Red(); }
    static Green spread(String first, Object... things) { return new Green(); }
    static Blue spread(int[] numbers) { return new Blue(); }

    static Red lambda(Runnable action) { return new Red(); }
    static Green lambda(Supplier<String> action) { return new Green(); }
    static Blue lambda(UnaryOperator<String> action) { return new Blue(); }

    static Red result(ToIntFunction<String> action) { return new Red(); }
    static Green result(Function<String, String> action) { return new Green(); }

    public static void main(String[] args) {
        byte small = 1;
        char letter = 'c';
        Integer boxed = 2;
        Character wrapped = 'w';
        boolean flip = args.length == 0;
        System.out.println(widen(1).shade() + widen(boxed).shade() + widen().shade() + widen(wrapped).shade() + widen(boxed + 1).shade());
        System.out.println(narrow(letter).shade() + narrow(+letter).shade() + narrow(small).shade() + narrow(1L).shade() + narrow(letter++).shade());
        System.out.println(narrow(flip ? letter : 0).shade() + narrow(flip ? letter : small).shade() + narrow(1 << 2L).shade() + narrow(letter += 1.5).shade());
        System.out.println(specific(null).shade() + specific(new StringBuilder()).shade() + specific(1).shade() + specific(1 + "").shade());
        System.out.println(specific(flip ? "a" : new StringBuilder()).shade() + specific(List.of("a").get(0)).shade() + specific((Object) "a").shade());
        System.out.println(generic(List.of("a")).shade() + generic(List.of(1)).shade() + generic(args).shade() + generic(Set.of(1)).shade());
        System.out.println(spread(1, 2).shade() + spread(new int[0]).shade() + spread(args).shade() + spread().shade());
        System.out.println(lambda(() -> {}).shade() + lambda(() -> "s").shade() + lambda(text -> text).shade() + lambda(() -> "s".trim()).shade());
        System.out.println(lambda(() -> System.out.print("")).shade() + lambda(() -> { throw new Error(); }).shade());
        System.out.println(result((String text) -> text.length()).shade() + result((String text) -> text.trim()).shade() + result(String::length).shade());
    }
}
