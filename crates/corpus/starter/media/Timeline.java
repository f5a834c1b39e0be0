package media;

import java.util.ArrayDeque;
import java.util.Deque;

record Snapshot(long start, long end) {}

class Clip {
    private long start;
    private long end;

    void trim(long newStart, long newEnd) {
        start = newStart;
        end = newEnd;
    }

    Snapshot capture() { return new Snapshot(start, end); }

    void rollBack(Snapshot snapshot) {
        start = snapshot.start();
        end = snapshot.end();
    }
}

public class Timeline {
    private final Clip clip = new Clip();
    private final Deque<Snapshot> history = new ArrayDeque<>();

    public void trim(long start, long end) {
        history.push(clip.capture());
        clip.trim(start, end);
    }

    public void undo() {
        if (!history.isEmpty()) {
            clip.rollBack(history.pop());
        }
    }
}
