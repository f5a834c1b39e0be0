package game;

// How a guard moves is chosen by whoever places it, and can change in play.
public class Guard {
    private Movement movement;
    private Position position = Position.ORIGIN;

    public Guard(Movement movement) {
        this.movement = movement;
    }

    public void retrain(Movement movement) {
        this.movement = movement;
    }

    public void takeTurn(Position intruder) {
        position = movement.nextStep(position, intruder);
    }
}
