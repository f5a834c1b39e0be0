//! In each Java snippet, a marker comment gives the expected target of the next identifier, as in
//! `/*A.f(int)*/f(1)`. A trailing `?` marks an uncertain reference.

mod calls;
mod declarations;
mod incomplete;
mod scopes;

use motifs_semantic::{FileId, Inputs, MethodId, Program, SourceFile, Target};
use syntax::Tree;

fn build_program(files: &[(&str, &str)]) -> Program {
    let sources = files
        .iter()
        .map(|&(path, text)| SourceFile { path: path.into(), tree: syntax::parse(text) })
        .collect();
    Program::new(Inputs { sources, lombok: true, ..Inputs::default() })
}

fn assert_targets(text: &str) {
    assert_targets_in_files(&[("Main.java", text)]);
}

fn assert_targets_in_files(files: &[(&str, &str)]) {
    let program = build_program(files);
    assert!(
        program.files().iter().any(|file| !file.tree.comments().is_empty()),
        "expected at least one marker comment"
    );
    for file in program.file_ids() {
        assert_eq!(program.get_tree(file).errors(), []);
        assert_markers(&program, file);
    }
}

fn assert_markers(program: &Program, file: FileId) {
    let (tree, resolution) = (program.get_tree(file), program.resolve_file(file));
    let identifiers = || tree.nodes().filter(|node| node.kind().is_identifier());
    for node in identifiers().filter(|node| node.word() != "var") {
        assert_ne!(
            *resolution.get_target(node.id()),
            Target::None,
            "{} on line {}",
            node.text(),
            node.line()
        );
    }
    for comment in tree.comments() {
        let node = identifiers()
            .find(|node| node.span().start == comment.end)
            .expect("expected an identifier after the marker comment");
        let uncertainty_suffix =
            if resolution.uncertain_references().contains(&node.id()) { "?" } else { "" };
        let actual = format!(
            "/*{}{uncertainty_suffix}*/",
            format_target(program, tree, resolution.get_target(node.id()))
        );
        assert_eq!(actual, tree.text()[comment.range()], "{} on line {}", node.text(), node.line());
    }
}

fn format_target(program: &Program, tree: &Tree, target: &Target) -> String {
    match target {
        Target::Class(class) => program.get_class(*class).binary_name.to_string(),
        Target::Field(field) => {
            format!("{}.{}", program.get_class(field.class).simple_name, program.get_field(*field).name)
        }
        Target::Method(method) => format_signature(program, *method),
        Target::Local(name) | Target::Label(name) => format!("line {}", tree.get_node(*name).line()),
        Target::TypeParameter(variable) => {
            format!("{} variable", if variable.method.is_some() { "method" } else { "class" })
        }
        Target::Package(name) => format!("package {name}"),
        Target::Missing(name) => format!("missing {name}"),
        Target::Multiple(all) => {
            all.iter().map(|target| format_target(program, tree, target)).collect::<Vec<_>>().join(" | ")
        }
        Target::Unresolved(member) => {
            if member.is_in_missing_type { "in missing type" } else { "unresolved" }.to_owned()
        }
        other => format!("{other:?}"),
    }
}

fn format_signature(program: &Program, id: MethodId) -> String {
    let method = program.get_method(id);
    let simple = |ty| program.format_erased_name(ty).rsplit('.').next().unwrap().to_owned();
    let parameters: Vec<_> = method.parameters.iter().map(simple).collect();
    format!("{}.{}({})", program.get_class(id.class).simple_name, method.name, parameters.join(","))
}
