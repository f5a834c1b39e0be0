package game;

interface Steering {
    double turn();

    boolean firing();
}

class Joystick {
    int rawAxis;
    int buttons;

    int readAxis() { return rawAxis; }

    boolean isPressed(int button) { return (buttons >> button & 1) == 1; }
}

// A class adapter: it inherits the device and answers in the game's terms.
class JoystickAdapter extends Joystick implements Steering {
    public double turn() { return readAxis() / 32768.0; }

    public boolean firing() { return isPressed(0); }
}

public class Controls {
    public static void main(String[] args) {
        Steering steering = new JoystickAdapter();
        System.out.println("Turning by " + steering.turn());
    }
}
