package game;

public class ScoreBoard implements MatchObserver {
    private final Match subject;
    private int shown;

    public ScoreBoard(Match subject) {
        this.subject = subject;
        subject.registerObserver(this);
    }

    // The match only says that something changed, so the board pulls what it needs.
    @Override
    public void update() {
        shown = subject.getScore();
        System.out.println("Score: " + shown);
    }

    public void close() {
        subject.removeObserver(this);
    }
}
