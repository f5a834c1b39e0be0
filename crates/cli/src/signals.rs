//! Removes staging directories when a signal terminates the process.

/// Makes SIGINT, SIGTERM and SIGHUP remove unfinished output before they terminate the process.
///
/// This changes process-wide state, so only a program that exists to run [`crate::run`] calls it.
/// It has no effect on platforms without Unix signals.
pub fn install_signal_handlers() {
    #[cfg(unix)]
    unix::spawn_signal_thread();
}

#[cfg(unix)]
mod unix {
    use std::ffi::c_int;
    use std::mem::MaybeUninit;
    use std::sync::mpsc;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    /// If the thread or its handlers cannot be set up, the signals keep their default action.
    pub(super) fn spawn_signal_thread() {
        let (ready_sender, ready_receiver) = mpsc::channel::<()>();
        _ = std::thread::Builder::new().name("signals".to_owned()).spawn(move || {
            let signals =
                Signals::new([SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)));
            drop(ready_sender);
            if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
                support::abort_staged_outputs();
                // The parent process must see termination by `signal`, or a shell loop would continue.
                _ = emulate_default_handler(signal);
            }
        });
        // Returns when `ready_sender` is dropped, so that no output is staged before the handlers exist.
        _ = ready_receiver.recv();
    }

    /// Whether the parent process disabled `signal`, as `nohup` does for SIGHUP.
    fn is_ignored(signal: c_int) -> bool {
        let mut action = MaybeUninit::<libc::sigaction>::zeroed();
        // SAFETY: with a null new action, `sigaction` only writes the current action to `action`,
        // a C struct for which all zero bytes are also a valid value.
        let action = unsafe {
            libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
            action.assume_init()
        };
        action.sa_sigaction == libc::SIG_IGN
    }
}
