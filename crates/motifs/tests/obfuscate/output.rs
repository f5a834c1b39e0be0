use std::sync::atomic::{AtomicBool, Ordering};

use motifs::obfuscate::{Level, Options, Output, obfuscate_project};
use motifs::{Monitor, Silent};

use crate::{Fixture, assert_fails, read_files};

fn create_cart_fixture() -> Fixture {
    Fixture::with_files(&[(
        "shop/Cart.java",
        "package shop; class Cart { int total; int count; int limit; }",
    )])
}

fn obfuscate_into(fixture: &Fixture, directory: &str, mapping: Option<&str>) -> anyhow::Result<()> {
    let output = Output {
        directory: fixture.resolve_path(directory),
        mapping: mapping.map(|path| fixture.resolve_path(path)),
    };
    obfuscate_project(&fixture.create_project(), &Options::new(Level::Runnable), &output, &Silent).map(drop)
}

#[test]
fn rejects_output_inside_input_and_mapping_inside_output() {
    let fixture = create_cart_fixture();
    let before = read_files(fixture.0.path());
    for directory in ["in", "in/out", "", "elsewhere/../in/shop"] {
        assert_fails(obfuscate_into(&fixture, directory, None), "overlaps the input");
    }
    assert_fails(obfuscate_into(&fixture, "out", Some("in/mapping.txt")), "overlaps the input");
    assert_fails(obfuscate_into(&fixture, "out", Some("out/mapping.txt")), "reveals the original names");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(fixture.resolve_path("in"), fixture.resolve_path("link")).unwrap();
        assert_fails(obfuscate_into(&fixture, "link/out", None), "overlaps the input");
    }
    assert_eq!(read_files(fixture.0.path()), before);
}

#[test]
fn replaces_only_unmodified_earlier_output() {
    let fixture = create_cart_fixture();
    let first = fixture.obfuscate_files();
    assert_eq!(fixture.obfuscate_files(), first);
    fixture.write_file("in/shop/Cart.java", "class Cart {}");
    assert_eq!(fixture.obfuscate_files().len(), 1);

    fixture.write_file("out/A.java", "edited by hand");
    assert_fails(obfuscate_into(&fixture, "out", None), "contains A.java");
    fixture.write_file("unrelated/thesis.tex", "years of work");
    assert_fails(obfuscate_into(&fixture, "unrelated", None), "contains thesis.tex");
    assert_fails(obfuscate_into(&fixture, "unrelated/thesis.tex", None), "is not a directory");
    assert_fails(obfuscate_into(&fixture, "fresh", Some("unrelated/thesis.tex")), "is not a mapping");
    assert_eq!(read_files(&fixture.resolve_path("unrelated"))["thesis.tex"], b"years of work");
}

#[test]
fn keeps_earlier_output_after_cancellation_or_error() {
    struct CancellingMonitor(AtomicBool);
    impl Monitor for CancellingMonitor {
        fn stage(&self, title: &str, _steps: u64) {
            self.0.store(title == "writing", Ordering::Relaxed);
        }
        fn is_cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }
    let fixture = create_cart_fixture();
    fixture.obfuscate_files();
    fixture.write_file("file", "");
    let before = read_files(fixture.0.path());
    let options = Options { seed: 1, ..Options::new(Level::Runnable) };
    let stopped = obfuscate_project(
        &fixture.create_project(),
        &options,
        &Output::new(fixture.resolve_path("out")),
        &CancellingMonitor(false.into()),
    );
    assert_fails(stopped, "cancelled");
    assert_fails(obfuscate_into(&fixture, "out", Some("file/mapping.txt")), "cannot write");
    assert_eq!(read_files(fixture.0.path()), before);
    assert_eq!(std::fs::read_dir(fixture.0.path()).unwrap().count(), 4);
}

#[test]
fn writes_same_output_for_any_thread_count() {
    let fixture = Fixture::with_files(&[]);
    for number in 0..40 {
        let next = (number + 1) % 40;
        fixture.write_file(
            &format!("in/Step{number}.java"),
            format!("class Step{number} {{ Step{next} next; void go(int n) {{ next.go(n); }} }}"),
        );
    }
    let obfuscate_with_threads = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| fixture.obfuscate_files())
    };
    assert_eq!(obfuscate_with_threads(1), obfuscate_with_threads(4));
}
