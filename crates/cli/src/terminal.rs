//! Writes results to standard output, and progress, notices and errors to standard error.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use motifs::Monitor;
use report::{Colour, escape_control_characters};

/// Enables colour if standard output is a terminal, unless `NO_COLOR` or `CLICOLOR_FORCE` overrides that.
pub(crate) fn detect_colour_support() -> Colour {
    match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => Colour::Off,
        _ => Colour::On,
    }
}

/// The [`Monitor`] of a command, and the [`Write`] target for its results.
pub(crate) struct Terminal {
    quiet: bool,
    shows_progress: bool,
    progress: RwLock<Option<ProgressBar>>,
    stdout: Mutex<BufWriter<AutoStream<Stdout>>>,
}

impl Terminal {
    pub(crate) fn new(quiet: bool) -> Self {
        Self {
            quiet,
            shows_progress: !quiet && io::stderr().is_terminal(),
            progress: RwLock::new(None),
            // `always` strips no escape sequences, so tables and source text are written unchanged.
            stdout: Mutex::new(BufWriter::new(AutoStream::always(io::stdout()))),
        }
    }

    pub(crate) fn print_error(&self, message: &str) {
        self.set_progress_bar(None);
        self.print_message(AnsiColor::Red.on_default().bold(), "error", message);
    }

    fn print_message(&self, style: Style, kind: &str, message: &str) {
        let message = crate::hints::substitute_flags(message);
        let lines: Vec<_> = message.lines().map(escape_control_characters).collect();
        let text = format!("{style}{kind}:{style:#} {}\n", lines.join("\n"));
        let print = || {
            // Flushing keeps the two streams in order. A write error here recurs at the final flush, which
            // reports it.
            let _ = self.lock_stdout().flush();
            let _ = anstream::stderr().write_all(text.as_bytes());
        };
        match self.get_progress_bar() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn get_progress_bar(&self) -> Option<ProgressBar> {
        self.progress.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Replaces the progress bar. Dropping the previous bar clears its line.
    fn set_progress_bar(&self, bar: Option<ProgressBar>) {
        *self.progress.write().unwrap_or_else(PoisonError::into_inner) = bar;
    }

    fn lock_stdout(&self) -> MutexGuard<'_, BufWriter<AutoStream<Stdout>>> {
        self.stdout.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Monitor for Terminal {
    fn stage(&self, title: &str, steps: u64) {
        if !self.shows_progress {
            return;
        }
        self.set_progress_bar(None);
        let _ = self.lock_stdout().flush();
        let template = match steps {
            0 | 1 => "{spinner} {msg} {elapsed}",
            _ => "{spinner} {msg} [{bar:24}] {percent}% {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::new(steps)
            .with_style(style.progress_chars("=> "))
            .with_message(escape_control_characters(title).into_owned())
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        self.set_progress_bar(Some(bar));
    }

    fn advance(&self, steps: u64) {
        if self.shows_progress
            && let Some(bar) = self.get_progress_bar()
        {
            bar.inc(steps);
        }
    }

    fn notice(&self, message: &str) {
        if !self.quiet {
            self.print_message(AnsiColor::Cyan.on_default().bold(), "note", message);
        }
    }
}

impl Write for &Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.set_progress_bar(None);
        ignore_broken_pipe(self.lock_stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.set_progress_bar(None);
        ignore_broken_pipe(self.lock_stdout().flush())
    }
}

/// Ignores a pipe whose reader, such as `head`, has exited, so that the command still writes its files.
fn ignore_broken_pipe(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| match error.kind() {
        ErrorKind::BrokenPipe => Ok(()),
        kind => Err(io::Error::new(kind, format!("cannot write to standard output: {error}"))),
    })
}
