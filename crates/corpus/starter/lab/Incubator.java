package lab;

abstract class Subject {
    private final SensorObserver[] observers = new SensorObserver[8];
    private int count;

    void addObserver(SensorObserver observer) {
        observers[count++] = observer;
    }

    protected void notifyObservers() {
        for (int i = 0; i < count; i++) {
            observers[i].changed(this);
        }
    }
}

class Incubator extends Subject {
    private double celsius;

    double celsius() { return celsius; }

    void measure(double reading) {
        celsius = reading;
        notifyObservers();
    }
}
