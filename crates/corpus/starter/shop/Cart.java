package shop;

import java.util.ArrayList;
import java.util.List;

public class Cart {
    private List<String> items = new ArrayList<>();

    public void add(String item) {
        items.add(item);
    }

    public Memento save() {
        return new Memento(new ArrayList<>(items));
    }

    public void restore(Memento memento) {
        items = new ArrayList<>(memento.items);
    }

    /** Opaque to everyone but the cart. */
    public static final class Memento {
        private final List<String> items;

        private Memento(List<String> items) {
            this.items = items;
        }
    }
}
