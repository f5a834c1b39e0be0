use std::process::Command;

#[test]
#[ignore = "needs a JDK, and the motifs binary built"]
fn preserves_bytecode_and_output_of_renaming_cases() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/renaming-cases");
    let output =
        Command::new(env!("CARGO_BIN_EXE_xtask")).args(["oracle", "--cases", cases]).output().unwrap();
    let combined_output = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&combined_output));
}
