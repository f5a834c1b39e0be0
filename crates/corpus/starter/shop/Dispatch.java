package shop;

interface Parcel {
    String label();
}

class Envelope implements Parcel {
    public String label() { return "envelope"; }
}

class Crate implements Parcel {
    public String label() { return "crate"; }
}

public abstract class Dispatch {
    /** The factory method: each kind of dispatch picks its own packaging. */
    protected abstract Parcel createParcel();

    public void send(String address) {
        Parcel parcel = createParcel();
        System.out.println("Sending one " + parcel.label() + " to " + address);
    }
}

class LetterDispatch extends Dispatch {
    protected Parcel createParcel() { return new Envelope(); }
}

class FreightDispatch extends Dispatch {
    protected Parcel createParcel() { return new Crate(); }
}
