//! Source and bytecode lower to the same program.

use std::fs;
use std::process::Command;

use motifs_ir::lower_class_files;

use crate::{FLOW, RECORDS, SYNTHETIC, print_lowered};

fn compile_classes(text: &str, release: &str) -> Vec<Vec<u8>> {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("Input.java"), text).unwrap();
    let mut javac = Command::new("javac");
    javac.args(["--release", release, "-d", "classes", "Input.java"]).current_dir(&directory);
    assert!(javac.status().expect("javac is on the PATH").success());
    let classes = fs::read_dir(directory.path().join("classes")).unwrap();
    classes.map(|class| fs::read(class.unwrap().path()).unwrap()).collect()
}

#[track_caller]
fn assert_same_lowering(text: &str, release: &str) {
    let (source, bytecode) =
        (print_lowered(text), lower_class_files(&compile_classes(text, release)).unwrap().to_string());
    for (source, bytecode) in source.lines().zip(bytecode.lines()) {
        assert_eq!(source, bytecode);
    }
    assert_eq!(source, bytecode);
}

#[test]
#[ignore = "needs a JDK"]
fn matches_bytecode_compiled_for_java_17() {
    let without_imports = |text: &'static str| {
        text.rsplit_once("import java").map_or(text, |(_, rest)| rest.split_once(';').unwrap().1)
    };
    let imports = "import java.io.*; import java.util.*; import java.util.function.*;";
    assert_same_lowering(
        &[imports, without_imports(FLOW), without_imports(SYNTHETIC), RECORDS].concat(),
        "17",
    );
}

/// Java 8 needs accessors for private members, and concatenates with a `StringBuilder`.
#[test]
#[ignore = "needs a JDK"]
fn matches_bytecode_compiled_for_java_8() {
    assert_same_lowering(
        &format!("{SYNTHETIC} class Text {{ String of(Object a, int b) {{ return a + \"-\" + b; }} }}"),
        "8",
    );
}

#[test]
#[ignore = "needs a JDK"]
fn lowers_corrupted_class_files_without_panic() {
    let classes = compile_classes(SYNTHETIC, "8");
    let mut lowered_count = 0;
    for (index, class) in classes.iter().enumerate() {
        for offset in (8..class.len()).step_by(7) {
            let mut corrupted = classes.clone();
            corrupted[index][offset] ^= 1 << (offset % 8);
            lowered_count += usize::from(lower_class_files(&corrupted).is_ok());
        }
    }
    assert!(
        lowered_count > 100,
        "only {lowered_count} corrupted programs were lowered, expected more than 100"
    );
}
