package media;

import java.util.EventListener;

/** Observes a player. Calls arrive on the audio thread. */
public interface PlaybackListener extends EventListener {
    void started(PlaybackEvent event);

    void paused(PlaybackEvent event);

    void finished(PlaybackEvent event);
}
