//! The `motifs` command: arguments, files and progress.

mod choice;
mod commands;
mod encoding;
mod examples;
mod hints;
mod signals;
mod terminal;

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroU16;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use clap::Parser;

pub use crate::signals::install_signal_handlers;
use crate::terminal::Terminal;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 2;

/// Runs the command line `arguments`, program name first, and returns the exit status.
///
/// It never exits the process and changes no global state, so a host program may call it repeatedly.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(message) => {
            // If the stream is closed, the error cannot be reported anywhere.
            let _ = message.print();
            return if message.use_stderr() { FAILURE } else { SUCCESS };
        }
    };
    let terminal = Terminal::new(cli.quiet);
    match cli.run_command(&terminal) {
        Ok(()) => SUCCESS,
        Err(error) => {
            terminal.print_error(&format!("{error:#}"));
            FAILURE
        }
    }
}

/// Finds design patterns in Java by what the code does, and measures how much of a detector's
/// score is only name reading
#[derive(Parser)]
#[command(name = "motifs", bin_name = "motifs", version, after_help = examples::OVERVIEW)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,

    /// Number of worker threads; results do not depend on it [default: one per core]
    #[arg(long, short = 'j', value_name = "N", global = true, help_heading = "Global options")]
    #[arg(value_parser = parse_thread_count)]
    threads: Option<NonZeroU16>,

    /// Show no progress and no notices, only results and errors
    #[arg(long, short, global = true, help_heading = "Global options")]
    quiet: bool,
}

impl Cli {
    fn run_command(self, terminal: &Terminal) -> Result<()> {
        let pool = motifs::thread_pool(self.threads)
            .map_err(|cause| anyhow!("cannot start the worker threads: {cause}; try a lower --threads"))?;
        let mut out = terminal;
        let job = AssertUnwindSafe(|| pool.install(|| self.command.run(terminal, &mut out)));
        catch_unwind(job)
            .map_err(|_| anyhow!("internal error: Motifs panicked; see the message above"))??;
        Ok(out.flush()?)
    }
}

fn parse_thread_count(text: &str) -> Result<NonZeroU16, &'static str> {
    let count = text.parse().ok().filter(|count: &NonZeroU16| count.get() <= 1024);
    count.ok_or("expected an integer from 1 to 1024")
}
