//! Bounded retries with exponential backoff.

use std::time::{Duration, Instant};

use anyhow::Result;
use backon::{BackoffBuilder, ExponentialBuilder};

use crate::{Cancelled, Monitor};

/// Limits the attempts of an operation even if each one makes progress.
const MAX_TOTAL_ATTEMPTS: usize = 100;
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// How often, and after what delay, a request is repeated after a transient error.
#[derive(Clone, Copy, Debug)]
pub struct RetryPolicy {
    /// The maximum number of consecutive retries that receive no new data.
    pub max_retries: usize,
    /// The delay before the first retry. It doubles with each further retry.
    pub initial_delay: Duration,
    /// The longest `Retry-After` that is waited for. A longer one fails the request.
    pub max_delay: Duration,
    /// The timeout for each read from the server.
    pub read_timeout: Duration,
}

impl Default for RetryPolicy {
    fn default() -> Self {
        Self {
            max_retries: 5,
            initial_delay: Duration::from_millis(500),
            // Hugging Face applies its rate limits in windows of 5 minutes.
            max_delay: Duration::from_secs(300),
            read_timeout: Duration::from_secs(120),
        }
    }
}

/// An error after which the same request may succeed.
#[derive(Debug, thiserror::Error)]
#[error("{cause:#}")]
pub(super) struct TransientError {
    cause: anyhow::Error,
    retry_after: Option<Duration>,
}

pub(super) fn mark_transient(
    cause: impl Into<anyhow::Error>,
    retry_after: Option<Duration>,
) -> anyhow::Error {
    TransientError { cause: cause.into(), retry_after }.into()
}

impl RetryPolicy {
    /// Calls `attempt` until it returns anything but a [`TransientError`], or the retries are exhausted.
    /// The backoff restarts whenever `count_received_bytes` reaches a new maximum.
    pub(super) fn retry<T>(
        self,
        url: &str,
        monitor: &dyn Monitor,
        count_received_bytes: impl Fn() -> u64,
        mut attempt: impl FnMut() -> Result<T>,
    ) -> Result<T> {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(self.initial_delay)
            .with_max_times(self.max_retries)
            .with_jitter();
        let mut delays = backoff.build();
        let mut max_received_bytes = count_received_bytes();
        let mut attempt_count = 0;
        loop {
            monitor.check()?;
            attempt_count += 1;
            let TransientError { cause, retry_after } = match attempt() {
                Ok(value) => return Ok(value),
                Err(error) => error.downcast()?,
            };
            let received_bytes = count_received_bytes();
            if received_bytes > max_received_bytes {
                max_received_bytes = received_bytes;
                delays = backoff.build();
            }
            let retry_after = retry_after.unwrap_or_default();
            if retry_after > self.max_delay {
                return Err(cause.context(format!(
                    "Retry-After is {} s, above the limit of {} s",
                    retry_after.as_secs(),
                    self.max_delay.as_secs()
                )));
            }
            let delay = match delays.next() {
                Some(delay) if attempt_count < MAX_TOTAL_ATTEMPTS => delay.max(retry_after),
                _ => return Err(cause.context(format!("{attempt_count} attempts failed"))),
            };
            monitor.notice(&format!("{url}: {cause:#}; retrying in {:.1} s", delay.as_secs_f32()));
            sleep_unless_cancelled(delay, monitor)?;
        }
    }
}

pub(super) fn sleep_unless_cancelled(duration: Duration, monitor: &dyn Monitor) -> Result<(), Cancelled> {
    let start = Instant::now();
    while let Some(remaining) = duration.checked_sub(start.elapsed()) {
        monitor.check()?;
        std::thread::sleep(remaining.min(POLL_INTERVAL));
    }
    Ok(())
}
