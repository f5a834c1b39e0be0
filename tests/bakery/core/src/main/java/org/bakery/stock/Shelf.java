package org.bakery.stock;

import java.io.InputStream;
import lombok.Cleanup;
import lombok.SneakyThrows;

public class Shelf {
    @SneakyThrows
    public static String caption(String file) {
        @Cleanup InputStream contents = Shelf.class.getResourceAsStream(file);
        return new String(contents.readAllBytes(), "UTF-8").strip();
    }
}
