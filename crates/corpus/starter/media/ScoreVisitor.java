package media;

public interface ScoreVisitor<R> {
    R visitNote(Note note);

    R visitRest(Rest rest);

    R visitChord(Chord chord);

    R visitRepeat(Repeat repeat);
}
