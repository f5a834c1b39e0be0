use std::collections::HashSet;

use anyhow::Result;
use classfile::signature::{TypeSignature, parse_method, parse_type};
use classfile::{ClassHeader, flags};
use itertools::Itertools;
use mapping::Mapping;
use rayon::prelude::*;

use super::listing::Disassembler;
use super::pairing::Pairing;
use super::program::Declaration;

/// Lists the differences between the two programs other than names, and the renamings that `mapping` lacks.
pub(crate) fn find_differences(pairing: &Pairing, mapping: &Mapping) -> Result<Vec<String>> {
    let code_differences: Vec<_> = pairing
        .originals
        .par_iter()
        .map(|(new, old)| compare_class(pairing, old, new))
        .collect::<Result<_>>()?;
    Ok(code_differences
        .into_iter()
        .flatten()
        .chain(find_missing_renamings(pairing, mapping))
        .unique()
        .collect())
}

fn compare_class(pairing: &Pairing, old_name: &str, new_name: &str) -> Result<Vec<String>> {
    let (before, after) =
        (Disassembler { pairing, is_obfuscated: false }, Disassembler { pairing, is_obfuscated: true });
    let mut differences = Vec::new();
    for (old, new) in before.list_sections(old_name)?.iter().zip(after.list_sections(new_name)?) {
        let mut lines = old.iter().zip_longest(&new).map(|pair| pair.left_and_right());
        if let Some((original, renamed)) = lines.find(|(original, renamed)| original != renamed) {
            let [original, renamed] = [original, renamed].map(|line| line.map_or("nothing", String::as_str));
            differences.push(format!(
                "{} (now in {new_name})\n    before: {original}\n    after:  {renamed}",
                old[0]
            ));
        }
    }
    let (old, new) = (before.list_overrides(old_name), after.list_overrides(new_name));
    differences.extend(old.difference(&new).map(|pair| format!("no longer: {pair}")));
    differences.extend(new.difference(&old).map(|pair| format!("newly: {pair}")));
    Ok(differences)
}

/// The original declaration and the obfuscated name, as on the two sides of a mapping line's `->`.
pub(crate) type Renaming = (String, String);

pub(crate) fn collect_renamings(mapping: &Mapping) -> HashSet<Renaming> {
    let mut lines = HashSet::new();
    for class in &mapping.classes {
        let owner = &class.original;
        lines.insert((owner.clone(), class.obfuscated.clone()));
        for field in &class.fields {
            lines.insert((format!("{owner}: {} {}", field.ty, field.original), field.obfuscated.clone()));
        }
        for method in &class.methods {
            let (result, name, parameters) =
                (&method.return_type, &method.original, method.parameters.join(","));
            lines.insert((format!("{owner}: {result} {name}({parameters})"), method.obfuscated.clone()));
        }
    }
    lines
}

/// The renamings that occur in the class files but not in `mapping`.
fn find_missing_renamings(pairing: &Pairing, mapping: &Mapping) -> Vec<String> {
    let mapped = collect_renamings(mapping);
    let mut observed = Vec::new();
    for (old, new) in pairing.iter_class_pairs().filter(|(old, _)| old.flags & flags::SYNTHETIC == 0) {
        observed.extend((old.name != new.name).then(|| (get_binary_name(old), get_binary_name(new))));
        for (original, renamed) in Declaration::iter_members(old).zip(Declaration::iter_members(new)) {
            if original.get_member().flags & flags::SYNTHETIC == 0
                && original.get_member().name != renamed.get_member().name
            {
                observed.push((format_mapping_key(original), renamed.get_member().name.clone()));
            }
        }
    }
    observed.retain(|renaming| !mapped.contains(renaming));
    observed.iter().map(|(old, new)| format!("the mapping lacks: {old} -> {new}")).collect()
}

pub(crate) fn get_binary_name(class: &ClassHeader) -> String {
    class.name.replace('/', ".")
}

pub(crate) fn format_mapping_key(declaration: Declaration) -> String {
    const VALID: &str = "javac writes valid descriptors";
    let (owner, member) = (get_binary_name(declaration.class), declaration.get_member());
    if !declaration.is_method {
        return format!(
            "{owner}: {} {}",
            format_java_type(&parse_type(&member.descriptor).expect(VALID)),
            member.name
        );
    }
    let method = parse_method(&member.descriptor).expect(VALID);
    let parameters = method.parameters.iter().map(format_java_type).join(",");
    format!("{owner}: {} {}({parameters})", format_java_type(&method.result), member.name)
}

fn format_java_type(ty: &TypeSignature) -> String {
    let keyword = match ty {
        TypeSignature::Array(element) => return format_java_type(element) + "[]",
        TypeSignature::Class(segments) => return segments[0].name.replace('/', "."),
        TypeSignature::Variable(name) => name,
        TypeSignature::Primitive(b'B') => "byte",
        TypeSignature::Primitive(b'C') => "char",
        TypeSignature::Primitive(b'D') => "double",
        TypeSignature::Primitive(b'F') => "float",
        TypeSignature::Primitive(b'I') => "int",
        TypeSignature::Primitive(b'J') => "long",
        TypeSignature::Primitive(b'S') => "short",
        TypeSignature::Primitive(b'Z') => "boolean",
        TypeSignature::Primitive(_) => "void",
    };
    keyword.to_owned()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::super::cases::run_batch;
    use super::super::program::{Libraries, Program};
    use super::*;

    const ORIGINAL: &str = "class Base { int size; void run() {} void stop() {} }
        class Sub extends Base { int count; void run() {} void halt() {} int read() { return size; } }";
    const MAPPING: &str = "Base -> A:\n int size -> a\n void run() -> b\n void stop() -> c
Sub -> B:\n int count -> d\n void run() -> b\n void halt() -> e\n int read() -> f\n";
    const RENAMED: &str = "class A { int a; void b() {} void c() {} }
        class B extends A { int d; void b() {} void e() {} int f() { return a; } }";

    #[test]
    #[ignore = "needs a JDK"]
    fn detects_renamings_that_compile_but_change_semantics() {
        let variants = [
            (RENAMED.to_owned(), None),
            (
                RENAMED.replace("int d; void b()", "int d; void g()"),
                Some("no longer: Sub.run ()V overrides Base.run"),
            ),
            (RENAMED.replace("void e()", "void c()"), Some("newly: Sub.halt ()V overrides Base.stop")),
            (RENAMED.replace("int d;", "int a;"), Some("after:  opcode 180: Sub.count")),
            (RENAMED.replace("int f()", "int g()"), Some("the mapping lacks: Sub: int read() -> g")),
        ];
        let temp_directory = tempfile::tempdir().unwrap();
        let texts = std::iter::once(ORIGINAL).chain(variants.iter().map(|(text, _)| text.as_str()));
        let mut jobs = Vec::new();
        for (index, text) in texts.enumerate() {
            let directory = temp_directory.path().join(index.to_string());
            fs::create_dir(&directory).unwrap();
            fs::write(directory.join("Code.java"), text).unwrap();
            jobs.push((directory.clone(), directory, "-".to_owned()));
        }
        run_batch("java".as_ref(), &jobs).unwrap();

        let libraries = Libraries::open(temp_directory.path(), Vec::new()).unwrap();
        let (before, mapping) =
            (Program::from_directory(&jobs[0].1, &libraries).unwrap(), MAPPING.parse().unwrap());
        for ((_, expected), (_, directory, _)) in variants.iter().zip(&jobs[1..]) {
            let after = Program::from_directory(directory, &libraries).unwrap();
            let differences = find_differences(&Pairing::new(&before, &after, &mapping).unwrap(), &mapping)
                .unwrap()
                .join("\n");
            assert!(
                expected.map_or(differences.is_empty(), |expected| differences.contains(expected)),
                "{expected:?}: {differences}"
            );
        }
    }
}
