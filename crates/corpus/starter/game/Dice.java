package game;

import java.util.Random;

// An enum singleton, so that a replay draws from one sequence.
public enum Dice {
    INSTANCE;

    private final Random random = new Random(7);

    public int roll(int sides) {
        return 1 + random.nextInt(sides);
    }
}
