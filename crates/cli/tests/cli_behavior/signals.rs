//! Termination by a signal while an output is staged.

use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_secs(120);

/// Starts `obfuscate` on `file_count` files with `action` as the disposition of `signal`, and waits until the
/// first entry of its output is staged. The command blocks before its commit, because its mapping is a named
/// pipe without a reader.
fn start_blocked_command(
    directory: &Path,
    file_count: usize,
    signal: i32,
    action: libc::sighandler_t,
) -> Child {
    for index in 0..file_count {
        let source = format!("package p{index}.a.b; class Cart {{}}");
        fs::create_dir_all(directory.join("src")).unwrap();
        fs::write(directory.join(format!("src/Cart{index}.java")), source).unwrap();
    }
    assert!(Command::new("mkfifo").arg(directory.join("pipe")).status().unwrap().success());
    let mut command = Command::new(env!("CARGO_BIN_EXE_motifs"));
    command.args(["obfuscate", "--threads=8", "src", "--out", "out", "--mapping", "pipe"]);
    // SAFETY: `signal` is async-signal-safe, so it may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, action);
            Ok(())
        });
    }
    let child = command.current_dir(directory).stdout(Stdio::null()).spawn().unwrap();
    let start = Instant::now();
    let has_staged_entry = |name: &String| {
        name.starts_with(".motifs-")
            && fs::read_dir(directory.join(name).join("new"))
                .is_ok_and(|mut entries| entries.next().is_some())
    };
    while !list_names(directory).iter().any(has_staged_entry) {
        assert!(start.elapsed() < TIMEOUT, "no staging directory appeared");
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

fn send_signal(child: &Child, signal: i32) {
    // SAFETY: `kill` accesses no memory, and the ID is that of a child that has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

fn list_names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn removes_staging_directory_on_signal() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let temp_directory = tempfile::tempdir().unwrap();
        let mut child = start_blocked_command(temp_directory.path(), 1, signal, libc::SIG_DFL);
        send_signal(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(list_names(temp_directory.path()), ["pipe", "src"]);
    }
}

/// Worker threads must not create entries during the removal, or the staging directory would remain.
#[test]
fn removes_staging_directory_while_threads_write_to_it() {
    for _ in 0..3 {
        let temp_directory = tempfile::tempdir().unwrap();
        let mut child = start_blocked_command(temp_directory.path(), 500, libc::SIGTERM, libc::SIG_DFL);
        send_signal(&child, libc::SIGTERM);
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert_eq!(list_names(temp_directory.path()), ["pipe", "src"]);
    }
}

#[test]
fn continues_after_signal_that_parent_ignores() {
    let temp_directory = tempfile::tempdir().unwrap();
    let mut child = start_blocked_command(temp_directory.path(), 1, libc::SIGHUP, libc::SIG_IGN);
    send_signal(&child, libc::SIGHUP);
    let pipe = temp_directory.path().join("pipe");
    // On another thread, because opening the pipe would block forever if the command had ended.
    std::thread::spawn(move || fs::read(pipe));
    assert!(child.wait().unwrap().success());
    assert_eq!(list_names(temp_directory.path()), ["out", "pipe", "src"]);
}
