package game;

import game.desert.Dune;
import game.desert.Oasis;
import game.desert.Scorpion;

// The level generator asks a kit for pieces and never learns which biome it is building.
final class DesertKit implements BiomeKit {
    @Override
    public Terrain ground() {
        return new Dune();
    }

    @Override
    public Monster enemy(int level) {
        return new Scorpion(level);
    }

    @Override
    public Shelter restingPlace() {
        return new Oasis();
    }
}
