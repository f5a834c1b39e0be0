//! End-to-end tests of `bench`, `train`, `predict`, `sample` and `fetch`.

mod commands;
mod fetch;
mod inputs;
mod outputs;

use std::path::Path;
use std::process::Command;

struct CommandResult {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

fn run_motifs(directory: &Path, arguments: &[&str]) -> CommandResult {
    let mut command = Command::new(env!("CARGO_BIN_EXE_motifs"));
    // These tests connect only to their own mock server, which must not be reached through a proxy.
    command.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1");
    let output = command.args(arguments).current_dir(directory).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    CommandResult { status: output.status.code(), stdout, stderr }
}

/// Runs `line`, whose arguments are separated by spaces, in `directory`.
fn run_line(directory: &Path, line: &str) -> CommandResult {
    run_motifs(directory, &line.split(' ').collect::<Vec<_>>())
}

impl CommandResult {
    #[track_caller]
    fn assert_success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    fn assert_failure(self, expected_parts: &[&str]) -> String {
        assert_eq!(self.status, Some(2), "{}", self.stderr);
        assert!(
            expected_parts.iter().all(|part| self.stderr.contains(part)),
            "{expected_parts:?} in: {}",
            self.stderr
        );
        self.stdout
    }
}
