package cloud;

import java.io.IOException;

public abstract class ConnectionFactory {
    private int opened;

    public final Connection open(String host) throws IOException {
        Connection connection = createConnection(host);
        connection.handshake();
        opened++;
        return connection;
    }

    public int opened() {
        return opened;
    }

    // Subclasses supply plain, TLS or tunnelled connections.
    protected abstract Connection createConnection(String host) throws IOException;
}
