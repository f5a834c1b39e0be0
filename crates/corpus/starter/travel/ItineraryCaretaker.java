package travel;

import java.util.Stack;

// Keeps mementos without ever looking inside them.
public class ItineraryCaretaker {
    private final Stack<ItineraryMemento> undo = new Stack<>();
    private final Stack<ItineraryMemento> redo = new Stack<>();

    public void remember(Itinerary itinerary) {
        undo.push(itinerary.toMemento());
        redo.clear();
    }

    public void undo(Itinerary itinerary) {
        redo.push(itinerary.toMemento());
        itinerary.restore(undo.pop());
    }
}
