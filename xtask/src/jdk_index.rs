use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use classfile::{ClassFile, ClassHeader, MemberHeader, Module, Nesting, flags};
use rayon::prelude::*;

use crate::tools::{capture_output, find_files, get_repository_root};

/// Regenerate the embedded index of the JDK's public API
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The home directory of a JDK. Give the newest first: older ones add what has since been removed
    #[arg(long, required = true, value_name = "DIR")]
    jdk: Vec<PathBuf>,
}

type Classes = BTreeMap<String, ClassHeader>;

pub(crate) fn regenerate_index(arguments: Arguments) -> Result<()> {
    let (mut index, mut newest_modules) = (Classes::new(), None);
    for home in &arguments.jdk {
        let (classes, modules) =
            read_public_api(home).with_context(|| format!("cannot index the JDK in {}", home.display()))?;
        classes.into_iter().for_each(|class| merge_class(&mut index, class));
        newest_modules.get_or_insert(modules);
    }
    let class_count = index.len();
    let bytes =
        classfile::jdk::encode_index(index.into_values().collect(), newest_modules.unwrap_or_default())?;
    support::write_atomically(&get_repository_root().join("crates/classfile/src/jdk.idx"), &bytes)?;
    println!("{class_count} classes, {} bytes", bytes.len());
    Ok(())
}

fn read_public_api(home: &Path) -> Result<(Vec<ClassHeader>, Vec<Module>)> {
    let image = tempfile::tempdir()?;
    let mut extract = Command::new(home.join("bin/jimage"));
    capture_output(extract.args(["extract", "--dir"]).arg(image.path()).arg(home.join("lib/modules")))?;

    let read_class = |path: &PathBuf| -> Result<_> {
        let bytes = fs::read(path)?;
        let class = ClassFile::parse(&bytes)?;
        let header = class.parse_header()?;
        Ok((class.parse_module()?, (header.name.clone(), header)))
    };
    let (modules, all_classes): (Vec<_>, Classes) =
        find_files(image.path(), "class")?.par_iter().map(read_class).collect::<Result<_>>()?;
    let modules: Vec<_> = modules.into_iter().flatten().collect();
    let exported: BTreeSet<_> =
        modules.iter().flat_map(|module| &module.exports).map(String::as_str).collect();

    let is_exported = |class: &&ClassHeader| {
        matches!(class.nesting, Nesting::TopLevel)
            && is_visible(class.flags)
            && class.name.rsplit_once('/').is_some_and(|(package, _)| exported.contains(package))
    };
    let mut pending: Vec<_> = all_classes.values().filter(is_exported).map(|class| &class.name).collect();
    let mut included = BTreeSet::new();
    while let Some(name) = pending.pop() {
        let Some(class) = all_classes.get(name).filter(|_| included.insert(name)) else { continue };
        pending.extend(class.superclass.iter().chain(&class.interfaces));
        let members = class.member_classes.iter().map(|(_, member)| member);
        pending.extend(
            members.filter(|member| all_classes.get(*member).is_some_and(|member| is_visible(member.flags))),
        );
        if let Nesting::Member { outer, .. } = &class.nesting {
            pending.push(outer);
        }
    }

    // All member classes stay listed, because an inaccessible member class still hides an inherited one.
    let strip_hidden_members = |name: &&String| {
        let mut class = all_classes[*name].clone();
        class.fields.retain(|field| is_visible(field.flags));
        class.methods.retain(|method| is_visible(method.flags));
        class
    };
    Ok((included.iter().map(strip_hidden_members).collect(), modules))
}

fn is_visible(access_flags: u16) -> bool {
    access_flags & (flags::PUBLIC | flags::PROTECTED) != 0 && access_flags & flags::SYNTHETIC == 0
}

/// Adds a class of an older JDK, or those of its members whose names the newer class lacks.
fn merge_class(index: &mut Classes, older: ClassHeader) {
    if !index.contains_key(&older.name) {
        index.insert(older.name.clone(), older);
        return;
    }
    let filter_removed = |members: Vec<MemberHeader>| -> Vec<_> {
        members.into_iter().filter(|member| !has_member(index, &older.name, &member.name)).collect()
    };
    let (fields, methods) = (filter_removed(older.fields), filter_removed(older.methods));
    let newer = index.get_mut(&older.name).expect("index contains older.name");
    newer.fields.extend(fields);
    newer.methods.extend(methods);
}

fn has_member(index: &Classes, class: &str, name: &str) -> bool {
    index.get(class).is_some_and(|class| {
        class.fields.iter().chain(&class.methods).any(|member| member.name == name)
            || class.superclass.iter().chain(&class.interfaces).any(|parent| has_member(index, parent, name))
    })
}
