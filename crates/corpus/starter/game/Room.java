package game;

import java.util.ArrayList;
import java.util.List;

public class Room implements SceneElement {
    private final List<SceneElement> contents = new ArrayList<>();

    public void place(SceneElement element) {
        contents.add(element);
    }

    // The visitor sees the room first, then everything in it.
    @Override
    public void accept(SceneVisitor visitor) {
        visitor.visitRoom(this);
        for (SceneElement element : contents) {
            element.accept(visitor);
        }
    }
}
