//! Measures which of the declarations that ProGuard renames are also renamed by Motifs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use classfile::code::Operation;
use classfile::{ClassFile, ClassHeader, Nesting, flags};
use itertools::Itertools;

use super::compare::{collect_renamings, format_mapping_key, get_binary_name};
use super::pairing::Pairing;
use super::program::{Declaration, Program};
use crate::tools::capture_output;

/// Renames everything except what the JVM itself calls by name.
pub(crate) const RULES: &str = "
-dontshrink -dontoptimize -dontpreverify -dontwarn -dontnote
-keepattributes Signature,InnerClasses,EnclosingMethod
-keepclassmembers class * { public static void main(java.lang.String[]); }
-keepclasseswithmembernames class * { native <methods>; }
-keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
-keepclassmembers class * implements java.io.Serializable {
    static final long serialVersionUID;
    private static final java.io.ObjectStreamField[] serialPersistentFields;
    private void writeObject(java.io.ObjectOutputStream);
    private void readObject(java.io.ObjectInputStream);
    private void readObjectNoData();
    java.lang.Object writeReplace();
    java.lang.Object readResolve();
}
";

/// The named declarations that ProGuard renames, excluding enum constants.
#[derive(Default)]
pub(crate) struct Coverage {
    pub(crate) renamed: usize,
    pub(crate) kept: Vec<String>,
    /// Methods that override a library's through a bridge. ProGuard keeps only the bridge's name, but
    /// in source the two are one method.
    pub(crate) bridged_count: usize,
}

pub(crate) fn measure_coverage(pairing: &Pairing, work_directory: &Path) -> Result<Coverage> {
    let proguard_names: HashMap<_, _> =
        collect_renamings(&run_proguard(pairing.before, work_directory)?.parse()?).into_iter().collect();
    let is_renamed_by_proguard =
        |key: &str, old_name: &str| proguard_names.get(key).is_some_and(|new_name| new_name != old_name);
    let library_bound = find_library_bound_methods(pairing.before)?;
    let mut coverage = Coverage::default();
    let mut record_declaration = |key: String, is_renamed: bool| match is_renamed {
        _ if library_bound.contains(&key) => coverage.bridged_count += 1,
        true => coverage.renamed += 1,
        false => coverage.kept.push(key),
    };
    for (old, new) in pairing.iter_class_pairs().filter(|(old, _)| old.flags & flags::SYNTHETIC == 0) {
        let key = get_binary_name(old);
        if get_simple_name(old).is_some() && is_renamed_by_proguard(&key, &key) {
            record_declaration(key, get_simple_name(old) != get_simple_name(new));
        }
        for (original, renamed_member) in Declaration::iter_members(old).zip(Declaration::iter_members(new)) {
            let (member, key) = (original.get_member(), format_mapping_key(original));
            if member.flags & (flags::SYNTHETIC | flags::ENUM) == 0
                && is_renamed_by_proguard(&key, &member.name)
            {
                record_declaration(key, member.name != renamed_member.get_member().name);
            }
        }
    }
    coverage.kept.sort();
    Ok(coverage)
}

/// The methods that a chain of overrides and bridges connects to a library method.
fn find_library_bound_methods(program: &Program) -> Result<HashSet<String>> {
    let mut edges = Vec::new();
    for (name, class) in &program.classes {
        edges.extend(program.find_overrides(name));
        let file = ClassFile::parse(&class.bytes)?;
        let methods = Declaration::iter_members(&class.header).filter(|member| member.is_method);
        for bridge in methods.filter(|method| method.get_member().flags & flags::BRIDGE != 0) {
            let Some(code) = file.parse_code(&file.methods[bridge.index])? else { continue };
            for instruction in code.decode_instructions()? {
                if let Operation::Invoke { method, .. } = instruction.operation {
                    edges.extend(program.resolve_reference(method).map(|target| (bridge, target)));
                }
            }
        }
    }
    let directed_edges = edges.iter().flat_map(|&(first, second)| [(first, second), (second, first)]);
    let neighbours = directed_edges
        .clone()
        .map(|(from, to)| (format_mapping_key(from), format_mapping_key(to)))
        .into_group_map();
    let in_library = directed_edges.filter(|(from, _)| !program.classes.contains_key(&from.class.name));
    let mut pending: Vec<_> = in_library.map(|(from, _)| format_mapping_key(from)).collect();
    let mut library_bound = HashSet::new();
    while let Some(method) = pending.pop() {
        if library_bound.insert(method.clone()) {
            pending.extend_from_slice(&neighbours[&method]);
        }
    }
    Ok(library_bound)
}

fn get_simple_name(class: &ClassHeader) -> Option<&str> {
    match &class.nesting {
        Nesting::TopLevel => class.name.rsplit('/').next(),
        Nesting::Member { simple_name, .. } | Nesting::Local { simple_name, .. } => Some(simple_name),
        Nesting::Anonymous { .. } => None,
    }
}

/// Returns ProGuard's mapping. Its library input is only the supertypes, since they determine the kept names.
fn run_proguard(program: &Program, work_directory: &Path) -> Result<String> {
    let ancestors = program.classes.keys().flat_map(|name| program.collect_ancestors(name));
    let supertypes: BTreeSet<_> = ancestors.map(|class| &class.name).collect();
    for name in supertypes {
        let (directory, bytes) = match program.classes.get(name) {
            Some(class) => ("program", Some(class.bytes.clone())),
            None => ("libraries", program.libraries.read_class_bytes(name)),
        };
        let mut bytes = bytes.with_context(|| format!("--proguard needs a JDK with jmods, for {name}"))?;
        // Debian's ProGuard rejects class file versions after Java 13, so lower the major version to 55.
        bytes[7] = bytes[7].min(55);
        let path = work_directory.join(format!("{directory}/{name}.class"));
        fs::create_dir_all(path.parent().unwrap_or(work_directory))?;
        fs::write(path, bytes)?;
    }
    let files = "-injars program -libraryjars libraries -printmapping mapping.txt";
    let options = "-ignorewarnings -dontskipnonpubliclibraryclassmembers";
    fs::write(work_directory.join("rules.pro"), format!("{files}\n{options}{RULES}"))?;
    capture_output(Command::new("proguard").arg("@rules.pro").current_dir(work_directory))?;
    Ok(fs::read_to_string(work_directory.join("mapping.txt"))?)
}
