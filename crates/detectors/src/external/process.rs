//! Runs a shell command with a timeout, and terminates all of its child processes.

use std::io::{Read, Seek, Write};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use support::Monitor;

use super::MAX_ANSWER_BYTES;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Returns the standard output of `command`. It inherits standard error.
pub(super) fn run_command(
    command: &str,
    environment: &[(&str, String)],
    input: &str,
    timeout: Duration,
    monitor: &dyn Monitor,
) -> Result<Vec<u8>> {
    // Files, unlike pipes, cannot block either side, in whatever order the command reads and writes.
    let (mut stdin, mut stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin
        .write_all(input.as_bytes())
        .and_then(|()| stdin.rewind())
        .context("cannot write the command's input")?;
    let mut shell = build_shell_command(command);
    shell.envs(environment.iter().cloned()).stdin(stdin).stdout(stdout.try_clone()?);
    let mut job = Job::spawn(shell).context("cannot start the command")?;
    let started = Instant::now();
    let status = loop {
        let status = job.shell.try_wait()?;
        ensure!(
            stdout.metadata()?.len() <= MAX_ANSWER_BYTES,
            "the command printed more than {} MiB",
            MAX_ANSWER_BYTES >> 20
        );
        if let Some(status) = status {
            break status;
        }
        ensure!(
            started.elapsed() < timeout,
            "the command timed out after {} s, the limit from the option `timeout`",
            timeout.as_secs_f64()
        );
        monitor.check()?;
        std::thread::sleep(POLL_INTERVAL);
    };
    drop(job);
    ensure!(status.success(), "the command failed ({status})");
    let mut output = Vec::new();
    stdout.rewind()?;
    stdout.read_to_end(&mut output)?;
    Ok(output)
}

#[cfg(unix)]
fn build_shell_command(command: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(command);
    shell
}

#[cfg(windows)]
fn build_shell_command(command: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    shell.arg("/C").raw_arg(command);
    shell
}

/// A running command, which is killed on drop.
struct Job {
    shell: Child,
    /// Leads the command's process group, and kills that group when its input closes: when the job
    /// is dropped, but also when this process is interrupted or killed.
    guard: Option<Child>,
}

impl Job {
    #[cfg(unix)]
    fn spawn(mut command: Command) -> std::io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        let mut guard = build_shell_command("read -r line; kill -s KILL 0")
            .stdin(Stdio::piped())
            .process_group(0)
            .spawn()?;
        match command.process_group(guard.id() as i32).spawn() {
            Ok(shell) => Ok(Self { shell, guard: Some(guard) }),
            Err(error) => guard.wait().and(Err(error)),
        }
    }

    #[cfg(windows)]
    fn spawn(mut command: Command) -> std::io::Result<Self> {
        Ok(Self { shell: command.spawn()?, guard: None })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        // Errors here only mean that the process has ended already.
        _ = self.shell.kill();
        // `wait` closes a child's input first.
        for child in self.guard.iter_mut().chain([&mut self.shell]) {
            _ = child.wait();
        }
    }
}
