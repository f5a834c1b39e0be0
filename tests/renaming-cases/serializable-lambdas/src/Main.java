import java.io.*;
import java.util.*;
import java.util.function.*;

// Serialized forms hold the new names on both sides of a round trip.
public class Main {
    interface Rule<T> extends Serializable { int scored(T subject); }
    static class Card implements Serializable {
        private static final long serialVersionUID = 1;
        int pips = 7;
        transient int cached = 1;
        int doubled() { return pips * 2; }
    }
    static class Joker extends Card { Object readResolve() { return new Card(); } }
    record Hand(Card best, List<Card> others) implements Serializable {}
    public static class Deck implements Externalizable {
        int dealt;
        public void writeExternal(ObjectOutput sink) throws IOException { sink.writeInt(dealt + 1); }
        public void readExternal(ObjectInput source) throws IOException { dealt = source.readInt(); }
    }

    @SuppressWarnings("unchecked")
    static <T> T copied(T original) throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var sink = new ObjectOutputStream(bytes)) { sink.writeObject(original); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        Card card = new Card();
        Rule<Card> byReference = Card::doubled, byLambda = other -> other.pips + card.pips;
        System.out.println(copied(byReference).scored(card) + " " + copied(byLambda).scored(card));
        System.out.println(copied((Supplier<Card> & Serializable) Card::new).get().pips + " " + copied(card).cached);
        System.out.println(copied(new Hand(new Joker(), List.of(card))).best().cached + " " + copied(new Deck()).dealt);
    }
}
