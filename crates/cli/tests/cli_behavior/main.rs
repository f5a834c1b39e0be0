//! Behaviour common to all commands: streams, exit statuses, colour, threads and suggestions.

#[cfg(unix)]
mod signals;

use std::process::{Command, Output};

const SHOP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/shop");

fn create_command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_motifs"));
    command
        .args(arguments.split_whitespace())
        .current_dir(SHOP)
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR_FORCE");
    command
}

/// Runs `command`, and returns its exit status, standard output and standard error.
fn run_command(command: &mut Command) -> (i32, String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn exits_with_2_and_empty_stdout_on_error() {
    for arguments in ["", "detect missing", "detect src --threads 0", "detect src --nonsense"] {
        let (status, stdout, stderr) = run_command(&mut create_command(arguments));
        assert_eq!((status, stdout.as_str()), (2, ""), "{arguments}");
        assert!(!stderr.is_empty(), "{arguments}");
    }
}

#[test]
fn suggests_correction_for_mistyped_name() {
    for (arguments, expected) in [
        ("detcet src", "'detect'"),
        ("detect src --patern Observer", "'--pattern'"),
        ("detect src --pattern Obsever", "'Observer'"),
        ("bench --level misleadng", "'misleading'"),
        ("bench --detector structur", "'structure'"),
    ] {
        let (_, _, stderr) = run_command(&mut create_command(arguments));
        assert!(stderr.contains(expected), "{arguments}: {stderr}");
    }
}

#[test]
fn accepts_option_values_in_any_case() {
    let (status, stdout, _) =
        run_command(&mut create_command("detect src --pattern OBSERVER --pattern abstract-factory"));
    assert!(status == 0 && stdout.contains("shop.PriceListener"), "{stdout}");
}

#[test]
fn omits_colour_and_progress_when_piped() {
    let (status, stdout, stderr) = run_command(&mut create_command("detect src"));
    assert_eq!((status, stderr.as_str()), (0, ""));
    assert!(!stdout.contains('\u{1b}'));
}

#[test]
fn prefers_no_color_over_forced_colour() {
    let mut command = create_command("detect src");
    assert!(run_command(command.env("CLICOLOR_FORCE", "1")).1.contains('\u{1b}'));
    assert!(!run_command(command.env("NO_COLOR", "1")).1.contains('\u{1b}'));
}

#[test]
fn writes_same_report_for_any_thread_count() {
    let run_with_threads = |threads: u8| {
        run_command(&mut create_command(&format!("detect src --format html --threads {threads}")))
    };
    assert!(
        run_with_threads(1).1.contains("shop.PriceListener") && run_with_threads(1) == run_with_threads(5)
    );
}

#[test]
fn exits_quietly_on_closed_pipe() {
    for arguments in ["detect src --format html", "completions zsh", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            run_command(create_command(arguments).stdout(writer)),
            (0, String::new(), String::new()),
            "{arguments}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn fails_on_full_disk() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let (status, _, stderr) = run_command(create_command("detect src").stdout(full));
    assert!(status == 2 && stderr.contains("cannot write to standard output"), "{stderr}");
}

#[test]
fn includes_options_and_values_in_completions() {
    let (_, script, _) = run_command(&mut create_command("completions bash"));
    assert!(script.contains("--min-confidence") && script.contains("ChainOfResponsibility"));
}

#[test]
fn runs_repeatedly_in_one_process() {
    let run = |line: &str| motifs_cli::run(line.split(' ').map(Into::into));
    assert_eq!(
        ["motifs -j1 detect missing", "motifs -j2 detect missing", "motifs --version"].map(run),
        [2, 2, 0]
    );
}

#[test]
fn refuses_to_replace_input_or_current_directory() {
    let temp_directory = tempfile::tempdir().unwrap();
    let run = |arguments| run_command(create_command(arguments).current_dir(temp_directory.path()));
    let (status, _, stderr) = run("sample --out .");
    assert!(status == 2 && stderr.contains("current directory"), "{stderr}");
    std::fs::write(temp_directory.path().join("A.java"), "class A {}").unwrap();
    std::fs::write(temp_directory.path().join("names.txt"), "B -> A:").unwrap();
    for arguments in ["detect . --out A.java", "detect . --mapping names.txt --out ./names.txt"] {
        let (status, _, stderr) = run(arguments);
        assert!(status == 2 && stderr.contains("overwrite the input"), "{arguments}: {stderr}");
    }
}
