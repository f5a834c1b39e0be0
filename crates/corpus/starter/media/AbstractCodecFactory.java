package media;

/** An abstract factory for the matching parts of one container format. */
public abstract class AbstractCodecFactory {
    public abstract Encoder createEncoder(int bitRate);

    public abstract Decoder createDecoder();

    public abstract Muxer createMuxer();
}
