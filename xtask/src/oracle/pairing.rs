//! Matches each class of the obfuscated program to its class in the original program.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use classfile::{ClassFile, ClassHeader, Nesting};
use mapping::Mapping;

use super::program::{Declaration, Program};

/// Two compilations whose classes correspond one to one, with equal member counts.
pub(crate) struct Pairing<'p> {
    pub(crate) before: &'p Program<'p>,
    pub(crate) after: &'p Program<'p>,
    /// Maps each obfuscated class name to the original name.
    pub(crate) originals: BTreeMap<String, String>,
}

impl<'p> Pairing<'p> {
    /// Only top-level classes are paired by the mapping. Nested classes and members are paired by
    /// position, which javac derives from the order of the source, so the mapping can be checked too.
    pub(crate) fn new(before: &'p Program, after: &'p Program, mapping: &Mapping) -> Result<Self> {
        let to_internal_name = |name: &str| name.replace('.', "/");
        let new_names: HashMap<_, _> = mapping
            .classes
            .iter()
            .map(|class| (to_internal_name(&class.original), to_internal_name(&class.obfuscated)))
            .collect();
        let top_level = before.classes.iter().filter(|(_, class)| class.header.nesting == Nesting::TopLevel);
        let mut pending: Vec<_> =
            top_level.map(|(name, _)| (name.clone(), new_names.get(name).unwrap_or(name).clone())).collect();
        let mut originals = BTreeMap::new();
        while let Some((old_name, new_name)) = pending.pop() {
            ensure!(
                after.classes.contains_key(&new_name),
                "{old_name} should now be {new_name}, which is missing"
            );
            if let Some(other) = originals.insert(new_name.clone(), old_name.clone()) {
                ensure!(other == old_name, "both {other} and {old_name} became {new_name}");
                continue;
            }
            let (old, new) = (&before.classes[&old_name], &after.classes[&new_name]);
            let (old_file, new_file) = (ClassFile::parse(&old.bytes)?, ClassFile::parse(&new.bytes)?);
            let (old_nested, new_nested) =
                (list_nested_classes(&old_file, before)?, list_nested_classes(&new_file, after)?);
            let format_member_counts = |class: &ClassHeader, nested_count: usize| {
                format!(
                    "{} fields, {} methods and {nested_count} nested classes",
                    class.fields.len(),
                    class.methods.len()
                )
            };
            let (old_counts, new_counts) = (
                format_member_counts(&old.header, old_nested.len()),
                format_member_counts(&new.header, new_nested.len()),
            );
            ensure!(
                old_counts == new_counts,
                "{old_name} had {old_counts}, but as {new_name} it has {new_counts}"
            );
            pending.extend(old_nested.into_iter().zip(new_nested));
        }
        let (paired_count, old_count, new_count) =
            (originals.len(), before.classes.len(), after.classes.len());
        ensure!(
            paired_count == old_count && paired_count == new_count,
            "{old_count} classes became {new_count}, of which {paired_count} pair up"
        );
        Ok(Self { before, after, originals })
    }

    /// The `(original, obfuscated)` header of each class.
    pub(crate) fn iter_class_pairs(&self) -> impl Iterator<Item = (&'p ClassHeader, &'p ClassHeader)> {
        self.originals
            .iter()
            .map(|(new, old)| (&self.before.classes[old].header, &self.after.classes[new].header))
    }

    /// The original declaration of an obfuscated member. A library member is returned unchanged.
    pub(crate) fn find_original(&self, declaration: Declaration<'p>) -> Declaration<'p> {
        let class = self.originals.get(&declaration.class.name).map(|old| &self.before.classes[old].header);
        Declaration { class: class.unwrap_or(declaration.class), ..declaration }
    }
}

/// The classes that are nested directly in the class of `file`.
fn list_nested_classes(file: &ClassFile, program: &Program) -> Result<Vec<String>> {
    let class_name = file.parse_header()?.name;
    let is_directly_nested = |name: &&str| match program.classes.get(*name).map(|class| &class.header.nesting)
    {
        Some(Nesting::Member { outer, .. }) => *outer == class_name,
        Some(Nesting::Local { outer, .. } | Nesting::Anonymous { outer }) => {
            outer.as_ref() == Some(&class_name)
        }
        Some(Nesting::TopLevel) | None => false,
    };
    Ok(file.list_nested_class_names().into_iter().filter(is_directly_nested).map(str::to_owned).collect())
}
