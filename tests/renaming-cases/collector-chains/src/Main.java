import static java.util.Comparator.*;
import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.function.*;
import java.util.stream.*;

// JLS 18.5.2: lambda parameters that get their types from far away.
public class Main {
    record Parcel(String town, int grams, List<Stamp> stamps) {}
    record Stamp(int cents) {}
    static class Tally { int sum; void count(Parcel parcel) { sum += parcel.grams(); } Tally merge(Tally other) { sum += other.sum; return this; } }
    static abstract class Form<S extends Form<S>> { int pages; @SuppressWarnings("unchecked") S page() { pages++; return (S) this; } }
    static class Customs extends Form<Customs> { Customs sign() { return this; } }
    record Pair<A, B>(A left, B right) {
        <C> Pair<C, B> mapLeft(Function<? super A, ? extends C> change) { return new Pair<>(change.apply(left), right); }
    }

    static <A, B, C> Function<A, C> compose(Function<B, C> second, Function<A, B> first) { return first.andThen(second); }

    public static void main(String[] args) {
        List<Parcel> post = List.of(new Parcel("Ayr", 5, List.of(new Stamp(2))), new Parcel("Ely", 9, List.of(new Stamp(3))));
        post.stream().collect(groupingBy(Parcel::town, TreeMap::new, collectingAndThen(maxBy(comparingInt(one -> one.grams())), found -> found.get().stamps())))
            .forEach((town, stamps) -> System.out.println(town + stamps.get(0).cents()));
        System.out.println("" + post.stream().collect(Collector.of(Tally::new, Tally::count, (one, two) -> one.merge(two), done -> done.sum)));
        System.out.println("" + post.stream().collect(teeing(minBy(comparing(Parcel::town)), flatMapping(one -> one.stamps().stream(), toCollection(ArrayDeque::new)),
            (least, all) -> least.get().grams() + all.peekLast().cents())));
        System.out.println(post.stream().collect(toMap(one -> one.stamps().get(0), Function.identity(), (one, two) -> one, LinkedHashMap::new))
            .entrySet().stream().sorted(Map.Entry.comparingByValue(comparing(Parcel::grams, reverseOrder()))).map(Map.Entry::getKey).findFirst().get().cents());
        System.out.println(post.stream().collect(partitioningBy(one -> one.grams() > 6, mapping(Parcel::stamps, toList()))).get(true).get(0).get(0).cents());
        System.out.println(CompletableFuture.completedFuture(post.get(0)).thenCompose(one -> CompletableFuture.completedFuture(one.stamps()))
            .thenCombine(CompletableFuture.completedFuture(new Tally()), Pair::new).handle((pair, failure) -> pair.left().get(0).cents() + pair.right().sum).join());
        System.out.println(compose(stamp -> stamp.cents(), (Parcel parcel) -> parcel.stamps().get(0)).apply(post.get(1)));
        System.out.println(new Pair<>(post.get(0), new Customs()).mapLeft(Parcel::stamps).right().page().sign().page().pages);
        Form<?> form = new Customs();
        System.out.println(form.page().page().pages + Stream.iterate(new Stamp(1), last -> new Stamp(last.cents() * 2)).skip(3).findFirst().orElseThrow().cents());
        System.out.println(post.stream().<Stamp>mapMulti((one, sink) -> one.stamps().forEach(sink)).reduce(new Tally(), (tally, stamp) -> { tally.sum += stamp.cents(); return tally; }, Tally::merge).sum);
        System.out.println(Optional.of(post).map(List::iterator).map(Iterator::next).flatMap(one -> one.stamps().stream().findAny()).or(Optional::empty).get().cents());
        System.out.println(Stream.of(post).flatMap(Collection::stream).map(Parcel::stamps).flatMap(List::stream).toArray(Stamp[]::new)[1].cents());
    }
}
