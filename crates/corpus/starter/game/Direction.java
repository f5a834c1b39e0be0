package game;

public enum Direction {
    NORTH(0, -1), EAST(1, 0), SOUTH(0, 1), WEST(-1, 0);

    final int dx;
    final int dy;

    Direction(int dx, int dy) {
        this.dx = dx;
        this.dy = dy;
    }

    // Relies on the clockwise order above.
    Direction turnRight() {
        return values()[(ordinal() + 1) % 4];
    }
}
