import java.util.*;
import java.util.function.*;
import java.util.stream.*;

// JLS 15.27.3 and 18.5: lambda parameters whose types come only from the context.
public class Main {
    static class Barrel { int litres = 5; int length() { return litres; } Cask cask() { return new Cask(); } }
    static class Cask { int litres = 7; int length() { return litres; } }
    interface Parser<T> {
        T parsed(String text);
        default <U> Parser<U> then(Function<? super T, ? extends Parser<U>> next) { return text -> next.apply(parsed(text)).parsed(text); }
        static <V> Parser<V> just(V constant) { return text -> constant; }
    }
    static class Hook<T> { final ToIntFunction<T> action; Hook(ToIntFunction<T> action) { this.action = action; } }
    enum Gauge { ONLY(barrel -> barrel.litres); final ToIntFunction<Barrel> action; Gauge(ToIntFunction<Barrel> action) { this.action = action; } }
    static class CaskHook extends Hook<Cask> { CaskHook() { super(cask -> cask.length()); } }

    static final ToIntFunction<? super Cask> FIELD = cask -> cask.litres;
    static Function<Barrel, ToIntFunction<Cask>> returned(boolean flip) {
        return flip ? barrel -> cask -> barrel.length() + cask.length() : (barrel -> { return cask -> cask.litres; });
    }
    static <T> ToIntFunction<T> same(ToIntFunction<T> action) { return action; }
    @SafeVarargs static <T> int each(T subject, ToIntFunction<? super T>... actions) { return actions[0].applyAsInt(subject); }
    static <T> int late(ToIntFunction<T> action, Supplier<T> source) { return action.applyAsInt(source.get()); }
    static <A, B, C> C piped(Function<B, C> second, Function<A, B> first, A start) { return second.apply(first.apply(start)); }
    interface CaskAction { int acted(Cask cask); }

    public static void main(String[] args) {
        Barrel barrel = new Barrel();
        List<Barrel> barrels = new ArrayList<>(List.of(barrel, barrel));
        ToIntFunction<Cask> assigned;
        assigned = same(same(cask -> cask.length()));
        Hook<Barrel> hook = new Hook<>(it -> it.length());
        CaskAction[] actions = {cask -> cask.litres, switch (args.length) { case 0 -> cask -> cask.length(); default -> { yield cask -> 0; } }};
        System.out.println(assigned.applyAsInt(new Cask()) + hook.action.applyAsInt(barrel) + actions[1].acted(new Cask()) + FIELD.applyAsInt(new Cask()));
        System.out.println(returned(true).apply(barrel).applyAsInt(new Cask()) + Gauge.ONLY.action.applyAsInt(barrel) + new CaskHook().action.applyAsInt(new Cask()));
        System.out.println(each(barrel, it -> it.litres, it -> it.length()) + late(it -> it.length(), () -> new Cask()) + late(it -> it.litres, Barrel::new));
        System.out.println(piped(it -> it.length(), it -> it.cask(), barrel) + Main.<Cask>same(it -> it.litres).applyAsInt(new Cask()));
        barrels.sort(Comparator.comparing(it -> it.cask(), Comparator.comparingInt(it -> it.length())));
        Collections.sort(barrels, Collections.reverseOrder(Comparator.comparing(it -> it.litres)));
        System.out.println(Parser.just(barrel).then(it -> Parser.just(it.cask())).parsed("").length());
        System.out.println(barrels.stream().collect(Collectors.groupingBy(it -> it.length(),
            Collectors.collectingAndThen(Collectors.mapping(it -> it.cask(), Collectors.toList()), casks -> casks.get(0)))).get(5).litres);
        System.out.println(barrels.stream().collect(Collectors.toMap(it -> it.litres, it -> it.cask(), (left, right) -> left.length() > 0 ? left : right, TreeMap::new)).firstEntry().getValue().length());
        System.out.println(barrels.stream().reduce(new Cask(), (cask, it) -> it.litres > cask.litres ? cask : it.cask(), (left, right) -> left).length());
        System.out.println(barrels.stream().collect(Collectors.teeing(Collectors.summingInt(it -> it.litres), Collectors.toList(), (sum, all) -> all.get(0).cask())).litres);
    }
}
