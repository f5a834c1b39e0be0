package media;

public class ImageReaderFactory {
    public ImageReader createReader(String extension) {
        switch (extension.toLowerCase()) {
            case "png":
                return new PngReader();
            case "jpg":
            case "jpeg":
                return new JpegReader();
            case "gif":
                return new GifReader();
            default:
                throw new IllegalArgumentException("no reader for " + extension);
        }
    }
}
