package media;

import java.io.IOException;

public class UnsupportedFormatException extends IOException {
    private static final long serialVersionUID = 1L;

    public UnsupportedFormatException(String format, Throwable cause) {
        super("cannot read " + format, cause);
    }
}
