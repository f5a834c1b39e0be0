mod keep;
mod levels;
mod libraries;
mod names;
mod reflection;
mod spring;
mod test_runners;

use std::collections::BTreeSet;

use motifs_obfuscate::{Level, Obfuscation, Options, ProjectContext, parse_source};
use semantic::SourceFile;

/// Plans a program whose files are separated by `---` lines.
fn plan_program(program: &str, options: &Options, context: &ProjectContext) -> Obfuscation {
    let file = |(index, text): (usize, &str)| SourceFile {
        path: format!("File{index}.java").into(),
        tree: parse_source(text.to_owned(), options),
    };
    let sources = program.split("---").enumerate().map(file).collect();
    Obfuscation::plan(sources, options, context, &support::Silent).unwrap()
}

fn render_files(obfuscation: &Obfuscation) -> Vec<String> {
    obfuscation.program().file_ids().map(|file| obfuscation.rewrite_file(file)).collect()
}

fn collect_identifiers(text: &str) -> BTreeSet<String> {
    let tree = syntax::parse(text);
    tree.nodes().filter(|node| node.kind().is_identifier()).map(|node| node.word().to_string()).collect()
}

#[track_caller]
fn assert_names_in_context(context: &ProjectContext, level: Level, program: &str, kept: &str, renamed: &str) {
    let after = render_files(&plan_program(program, &Options::new(level), context));
    let left: BTreeSet<_> = after.iter().flat_map(|text| collect_identifiers(text)).collect();
    for name in kept.split_whitespace() {
        assert!(left.contains(name), "`{name}` is expected to be kept:\n{}", after.join("\n"));
    }
    for name in renamed.split_whitespace() {
        assert!(program.contains(name), "the program has no `{name}`");
        assert!(!left.contains(name), "`{name}` is expected to be renamed:\n{}", after.join("\n"));
    }
}

/// At level `runnable`, asserts that the names in `kept` are kept and those in `renamed` are renamed.
#[track_caller]
fn assert_names(program: &str, kept: &str, renamed: &str) {
    assert_names_in_context(&ProjectContext::default(), Level::Runnable, program, kept, renamed);
}
