package cloud;

import java.time.Duration;

public interface RequestBuilder {
    RequestBuilder path(String path);

    RequestBuilder header(String name, String value);

    RequestBuilder timeout(Duration limit);

    SignedRequest build();
}
