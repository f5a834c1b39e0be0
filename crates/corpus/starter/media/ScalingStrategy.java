package media;

/** Interchangeable algorithms for resizing a picture. */
@FunctionalInterface
public interface ScalingStrategy {
    int[] scale(int[] pixels, int width, double factor);
}
