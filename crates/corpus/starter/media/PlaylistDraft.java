package media;

public class PlaylistDraft {
    private String title;
    private int crossfadeSeconds;
    private boolean shuffled;

    public PlaylistDraft titled(String title) {
        this.title = title;
        return this;
    }

    public PlaylistDraft crossfade(int seconds) {
        this.crossfadeSeconds = seconds;
        return this;
    }

    public PlaylistDraft shuffled(boolean shuffled) {
        this.shuffled = shuffled;
        return this;
    }

    public Playlist finish() {
        if (title == null) {
            throw new IllegalStateException("a playlist needs a title");
        }
        return new Playlist(title, crossfadeSeconds, shuffled);
    }
}
