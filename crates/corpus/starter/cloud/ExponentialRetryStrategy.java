package cloud;

public class ExponentialRetryStrategy implements RetryStrategy {
    private static final long LONGEST_WAIT = 30_000;

    @Override
    public long millisBefore(int attempt) {
        return Math.min(LONGEST_WAIT, (long) (100 * Math.pow(2, attempt)));
    }
}
