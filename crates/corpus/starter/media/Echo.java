package media;

/** Adds a delayed copy of any source to itself. Effects stack in any order. */
public class Echo implements AudioSource {
    private final AudioSource source;
    private final float[] delayLine;
    private int position;

    public Echo(AudioSource source, int delay) {
        this.source = source;
        this.delayLine = new float[delay];
    }

    @Override
    public float nextSample() {
        float sample = source.nextSample() + 0.4f * delayLine[position];
        delayLine[position] = sample;
        position = (position + 1) % delayLine.length;
        return sample;
    }

    @Override
    public int sampleRate() {
        return source.sampleRate();
    }
}
