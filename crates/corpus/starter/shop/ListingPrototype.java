package shop;

import java.util.ArrayList;
import java.util.List;

/** New listings start as a clone of a finished one. */
public class ListingPrototype implements Cloneable {
    private String title = "untitled";
    private List<String> tags = new ArrayList<>();

    public void rename(String title) {
        this.title = title;
    }

    @Override
    public ListingPrototype clone() {
        try {
            ListingPrototype copy = (ListingPrototype) super.clone();
            copy.tags = new ArrayList<>(tags);
            return copy;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
