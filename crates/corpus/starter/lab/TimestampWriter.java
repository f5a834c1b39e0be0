package lab;

import java.io.FilterWriter;
import java.io.IOException;
import java.io.Writer;
import java.time.Clock;

/** Decorates any writer so that each entry of the notebook starts with the time. */
class TimestampWriter extends FilterWriter {
    private final Clock clock = Clock.systemUTC();

    TimestampWriter(Writer out) {
        super(out);
    }

    @Override
    public void write(String entry) throws IOException {
        out.write(clock.instant() + " ");
        out.write(entry);
    }
}
