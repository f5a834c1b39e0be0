package game;

class Castle {
    int walls;
    int towers;
    String gate;
}

interface CastleBuilder {
    void buildWalls();
    void buildTowers();
    void buildGate();
    Castle getResult();
}

class StoneCastleBuilder implements CastleBuilder {
    private final Castle castle = new Castle();

    public void buildWalls() { castle.walls = 4; }
    public void buildTowers() { castle.towers = 2; }
    public void buildGate() { castle.gate = "portcullis"; }
    public Castle getResult() { return castle; }
}

/** The director: it knows the order of the steps, but not the material. */
public class Architect {
    Castle construct(CastleBuilder builder) {
        builder.buildWalls();
        builder.buildTowers();
        builder.buildGate();
        return builder.getResult();
    }
}
