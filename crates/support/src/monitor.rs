/// Receives the progress and notices of a long-running job, and can cancel it.
///
/// Any worker thread may call any method.
pub trait Monitor: Sync {
    /// Starts a stage of `steps` steps, and ends the previous stage.
    fn stage(&self, _title: &str, _steps: u64) {}

    /// Advances the current stage by `steps` steps.
    fn advance(&self, _steps: u64) {}

    /// Reports a non-fatal `message` for the user.
    fn notice(&self, _message: &str) {}

    /// Whether the job must stop at its next call of [`Self::check`].
    fn is_cancelled(&self) -> bool {
        false
    }

    /// Returns [`Cancelled`] if the job is cancelled. Jobs call it between steps.
    fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// A monitor that discards all reports and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Monitor for Silent {}

/// The error of a job that its [`Monitor`] cancelled.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Forwards notices and cancellation but not progress, so that a substep does not replace the current stage.
pub struct StagelessMonitor<'a>(pub &'a dyn Monitor);

impl Monitor for StagelessMonitor<'_> {
    fn notice(&self, message: &str) {
        self.0.notice(message);
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
