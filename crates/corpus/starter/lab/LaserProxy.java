package lab;

public class LaserProxy implements Laser {
    private final ArgonLaser laser;
    private final Interlock door;

    public LaserProxy(Interlock door) {
        this.door = door;
        this.laser = new ArgonLaser();
    }

    public void fire(int milliseconds) {
        if (door.isShut()) {
            laser.fire(milliseconds);
        } else {
            System.err.println("Access denied: the door is open");
        }
    }

    public void stop() {
        laser.stop();
    }
}
