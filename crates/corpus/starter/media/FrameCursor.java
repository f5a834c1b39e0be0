package media;

import java.util.Enumeration;
import java.util.Iterator;

/** The capture driver hands out an Enumeration, and the rest of the player wants an Iterator. */
final class FrameCursor<T> implements Iterator<T> {
    private final Enumeration<T> frames;

    FrameCursor(Enumeration<T> frames) {
        this.frames = frames;
    }

    public boolean hasNext() {
        return frames.hasMoreElements();
    }

    public T next() {
        return frames.nextElement();
    }
}
