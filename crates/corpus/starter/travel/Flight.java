package travel;

import java.beans.PropertyChangeListener;
import java.beans.PropertyChangeSupport;

/** Departure boards and phones observe a flight's gate. */
public class Flight {
    private final PropertyChangeSupport observers = new PropertyChangeSupport(this);
    private String gate = "unassigned";

    public void addObserver(PropertyChangeListener observer) {
        observers.addPropertyChangeListener(observer);
    }

    public void moveTo(String newGate) {
        String oldGate = gate;
        gate = newGate;
        observers.firePropertyChange("gate", oldGate, newGate);
    }
}
