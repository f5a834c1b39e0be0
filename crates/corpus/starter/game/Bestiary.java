package game;

import java.util.HashMap;
import java.util.Map;

// A registry of prototypes: loading a creature is slow, and copying one is quick.
public class Bestiary {
    private static final Map<String, Creature> PROTOTYPES = new HashMap<>();

    static {
        PROTOTYPES.put("wolf", new Wolf());
        PROTOTYPES.put("bat", new Bat());
    }

    public static Creature summon(String kind) throws CloneNotSupportedException {
        return (Creature) PROTOTYPES.get(kind).clone();
    }
}
