package media;

public final class SoundCard {
    private static final SoundCard ONLY = new SoundCard();

    private float volume = 0.5f;

    private SoundCard() {
        System.out.println("Opening the device");
    }

    public static SoundCard get() {
        return ONLY;
    }

    public void setVolume(float volume) {
        this.volume = Math.max(0, Math.min(1, volume));
    }
}
