package cloud;

import java.util.logging.Handler;
import java.util.logging.LogRecord;
import org.example.syslog.SyslogClient;

public class SyslogAdapter extends Handler {
    private final SyslogClient adaptee = new SyslogClient("localhost", 514);

    @Override
    public void publish(LogRecord record) {
        int severity = record.getLevel().intValue() >= 900 ? 3 : 6;
        adaptee.send(severity, record.getMessage());
    }

    @Override
    public void flush() {
        adaptee.drain();
    }

    @Override
    public void close() {
        adaptee.disconnect();
    }
}
