mod agreement;
mod incomplete;
mod limits;

use motifs_ir::{Options, lower_sources};

const FLOW: &str = include_str!("../fixtures/Flow.java");
const SYNTHETIC: &str = include_str!("../fixtures/Synthetic.java");
const RECORDS: &str = include_str!("../fixtures/Records.java");

fn print_lowered(text: &str) -> String {
    lower_sources(&[text], Options::default()).to_string()
}

#[test]
fn lowers_values_guards_and_loops() {
    insta::assert_snapshot!(print_lowered(FLOW));
}

#[test]
fn lowers_nested_classes_lambdas_and_enums() {
    insta::assert_snapshot!(print_lowered(SYNTHETIC));
}

#[test]
fn declares_implicit_record_members() {
    insta::assert_snapshot!(print_lowered(RECORDS));
}

#[test]
fn generates_lombok_members_only_if_enabled() {
    let text = "import lombok.*; @Builder @Getter class Pizza { String dough; @Setter @With int size; }";
    insta::assert_snapshot!(lower_sources(&[text], Options { lombok: true }));
    assert!(!print_lowered(text).contains("build"));
}

#[test]
fn assigns_same_ids_for_any_thread_count() {
    let lower_with_threads = |thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        let lowered = pool.install(|| lower_sources(&[FLOW, SYNTHETIC, RECORDS], Options::default()));
        (lowered.program, lowered.names)
    };
    assert!(lower_with_threads(1) == lower_with_threads(4));
}

#[test]
fn omits_user_defined_names_from_program() {
    let text = "class Secret extends SecretBase { SecretPart secretField; \
        void secretMethod() { secretField.secretCall(\"secret\"); } }";
    let program = format!("{:?}", lower_sources(&[text], Options::default()).program);
    assert!(program.contains("Missing") && !program.to_lowercase().contains("secret"), "{program}");
}

#[test]
fn keeps_jdk_name_and_body_of_jdk_class_in_input() {
    let text =
        "package java.util; public class Observable { public void notifyObservers() {} void own() {} }";
    let program = lower_sources(&[text], Options::default()).program;
    assert_eq!(program.types[motifs_ir::TypeId(0)].jdk_name.as_deref(), Some("java.util.Observable"));
    let declared =
        program.methods.iter().take(2).map(|method| (method.jdk_name.as_deref(), method.body.is_some()));
    assert_eq!(declared.collect::<Vec<_>>(), [(Some("notifyObservers"), true), (None, true)]);
}
