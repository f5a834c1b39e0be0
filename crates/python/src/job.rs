//! Runs Rust work on worker threads while the calling thread waits without the GIL.
//!
//! Everything that needs Python runs on the calling thread: signals, warnings, progress, and calls to the
//! user's detector. Ctrl-C and thread-local settings therefore behave as in pure Python.

use std::ffi::CString;
use std::io;
use std::num::NonZeroU16;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::anyhow;
use motifs::{Cancelled, Monitor};
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyUserWarning};
use pyo3::prelude::*;
use rayon::ThreadPool;

create_exception!(motifs, MotifsError, PyException, "A Motifs operation failed.");
create_exception!(motifs, MotifsWarning, PyUserWarning, "A non-fatal notice from a Motifs operation.");

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The execution settings of a job, extracted from the Python tuple `(threads, progress)`.
#[derive(FromPyObject)]
pub(crate) struct Runner<'py>(Option<NonZeroU16>, Option<Bound<'py, PyAny>>);

/// A handle through which a job sends requests to the calling Python thread.
#[derive(Clone)]
pub(crate) struct Caller {
    requests: Sender<Request>,
    state: Arc<State>,
}

type Request = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

#[derive(Default)]
struct State {
    is_cancelled: AtomicBool,
    /// The title, the completed step count and the total step count of the current stage.
    progress: Mutex<(String, u64, u64)>,
}

impl Runner<'_> {
    /// Runs `work` on a thread pool. An exception on the calling thread is raised immediately, and cancels
    /// `work`.
    pub(crate) fn run_job<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Caller) -> anyhow::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (requests, receiver) = mpsc::channel();
        let (result_sender, result) = mpsc::channel();
        let state = Arc::new(State::default());
        let caller = Caller { requests, state: Arc::clone(&state) };
        let workers = WorkerPool::acquire_pool(py, self.0)?;
        workers.pool.spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(|| work(&caller)));
            _ = result_sender
                .send(result.unwrap_or_else(|_| Err(anyhow!("internal error: Motifs panicked"))));
        });
        self.serve_requests(py, receiver, &state)
            .inspect_err(|_| state.is_cancelled.store(true, Ordering::Relaxed))?;
        workers.release_pool(py);
        result.try_recv().expect("the job sends its result before it drops `caller`").map_err(to_python_error)
    }

    /// Executes requests until the job has dropped every [`Caller`].
    fn serve_requests(&self, py: Python<'_>, mut receiver: Receiver<Request>, state: &State) -> PyResult<()> {
        loop {
            let receiver = &mut receiver;
            let received = py.detach(move || receiver.recv_timeout(POLL_INTERVAL));
            py.check_signals()?;
            if let Some(report) = &self.1 {
                let progress = state.progress.lock().unwrap().clone();
                report.call1(progress)?;
            }
            match received {
                Ok(request) => request(py)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }
}

impl Caller {
    /// Runs `call` on the calling thread. An exception from `call` propagates to the Python caller of the
    /// job.
    pub(crate) fn call_python<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Cancelled> {
        let (reply_sender, reply_receiver) = mpsc::channel();
        _ = self.requests.send(Box::new(move |py| call(py).map(|value| _ = reply_sender.send(value))));
        reply_receiver.recv().map_err(|_| Cancelled)
    }
}

impl Monitor for Caller {
    fn stage(&self, title: &str, steps: u64) {
        *self.state.progress.lock().unwrap() = (title.to_owned(), 0, steps);
    }

    fn advance(&self, steps: u64) {
        self.state.progress.lock().unwrap().1 += steps;
    }

    fn notice(&self, message: &str) {
        let message = CString::new(report::escape_control_characters(message).as_bytes()).unwrap_or_default();
        // Stack level 2 is the user code that called the package's Python function.
        _ = self
            .requests
            .send(Box::new(move |py| PyErr::warn(py, &py.get_type::<MotifsWarning>(), &message, 2)));
    }

    fn is_cancelled(&self) -> bool {
        self.state.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Converts an error with an OS error code to an `OSError`, such as `FileNotFoundError`, and any other to a
/// `MotifsError`.
fn to_python_error(error: anyhow::Error) -> PyErr {
    let message = format!("{error:#}");
    match error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .find(|cause| cause.raw_os_error().is_some())
    {
        Some(cause) => io::Error::new(cause.kind(), message).into(),
        None => MotifsError::new_err(message),
    }
}

/// A thread pool that runs one job at a time, so that a detector's `fit` can call Motifs without a deadlock.
struct WorkerPool {
    process_id: u32,
    threads: Option<NonZeroU16>,
    pool: ThreadPool,
}

/// Locked only while the GIL is held, so it is never locked during a fork.
static IDLE_POOLS: Mutex<Vec<WorkerPool>> = Mutex::new(Vec::new());
const MAX_IDLE_POOLS: usize = 4;

impl WorkerPool {
    fn acquire_pool(_gil: Python<'_>, threads: Option<NonZeroU16>) -> PyResult<Self> {
        let process_id = std::process::id();
        let mut idle = IDLE_POOLS.lock().unwrap();
        // After a fork, as in a data loader's worker, the parent's threads do not exist.
        idle.extract_if(.., |workers| workers.process_id != process_id).for_each(std::mem::forget);
        if let Some(index) = idle.iter().position(|workers| workers.threads == threads) {
            return Ok(idle.remove(index));
        }
        let pool = motifs::thread_pool(threads)
            .map_err(|error| MotifsError::new_err(format!("cannot start the worker threads: {error}")))?;
        Ok(Self { process_id, threads, pool })
    }

    fn release_pool(self, _gil: Python<'_>) {
        let mut idle = IDLE_POOLS.lock().unwrap();
        idle.insert(0, self);
        idle.truncate(MAX_IDLE_POOLS);
    }
}
