package game;

/** A spawner decides when a monster appears; this subclass decides which. */
public class GoblinCamp extends Spawner {
    @Override
    protected Monster spawn(int level) {
        return new Goblin(level * 10);
    }
}
