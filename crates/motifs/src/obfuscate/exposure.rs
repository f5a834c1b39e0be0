//! Finds the renamed names that are still readable in string literals and copied files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mapping::Mapping;
use obfuscate::{Level, Obfuscation};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use semantic::SourceFile;
use syntax::Kind;

use super::resources::is_service_file;
use super::selection::{CopiedFile, Usage};

/// Shorter names, such as `x` and `id`, occur in any text and reveal nothing.
const MIN_NAME_LENGTH: usize = 3;

/// How many renamed names occur as a whole word in a string literal or a copied text file.
/// Names are simple names of at least three characters, and each spelling counts once.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exposure {
    pub renamed_type_count: usize,
    /// The names of fields and methods that are not also the name of a renamed type.
    pub renamed_member_count: usize,
    /// Sorted by name.
    pub types: Vec<ExposedName>,
    /// Sorted by name.
    pub members: Vec<ExposedName>,
}

/// A renamed name and one of its occurrences.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExposedName {
    pub name: String,
    /// A file of the input.
    pub path: PathBuf,
    pub line: u32,
}

/// Maps each renamed name to whether it is the name of a type.
type RenamedNames<'a> = FxHashMap<&'a str, bool>;
/// Maps each name that occurs in a file to its first line.
type Occurrences<'a> = FxHashMap<&'a str, u32>;

pub(super) fn find_exposed_names(
    obfuscation: &Obfuscation,
    level: Level,
    mapping: &Mapping,
    copied_files: &[CopiedFile],
) -> Result<Exposure> {
    let names = collect_renamed_names(mapping);
    // These levels replace the text of strings.
    let sources = if level.is_paper_based() { &[] } else { obfuscation.program().files() };
    let in_sources = sources.par_iter().map(|source| Ok((&*source.path, search_literals(source, &names))));
    let in_copied_files = copied_files
        .par_iter()
        .filter(|copied| copied.usage != Usage::Licence && !is_service_file(&copied.file.relative_path))
        .map(|copied| {
            let path = &*copied.file.path;
            Ok((path, search_file(path, &names).with_context(|| format!("cannot read {}", path.display()))?))
        });
    let occurrences_by_file: Vec<Result<_>> = in_sources.chain(in_copied_files).collect();

    let mut first_occurrences = BTreeMap::new();
    for result in occurrences_by_file {
        let (path, occurrences) = result?;
        for (name, line) in occurrences {
            first_occurrences.entry(name).or_insert((path, line));
        }
    }
    let (types, members) = first_occurrences
        .into_iter()
        .map(|(name, (path, line))| ExposedName { name: name.to_owned(), path: path.to_owned(), line })
        .partition(|exposed| names[exposed.name.as_str()]);
    let renamed_type_count = names.values().filter(|&&is_type| is_type).count();
    Ok(Exposure {
        renamed_type_count,
        renamed_member_count: names.len() - renamed_type_count,
        types,
        members,
    })
}

fn collect_renamed_names(mapping: &Mapping) -> RenamedNames<'_> {
    let mut names = RenamedNames::default();
    for class in &mapping.classes {
        let fields = class.fields.iter().map(|field| (&field.original, &field.obfuscated));
        let methods = class.methods.iter().map(|method| (&method.original, &method.obfuscated));
        for (original, _) in fields.chain(methods).filter(|(original, obfuscated)| original != obfuscated) {
            names.entry(original).or_insert(false);
        }
        let simple_name = get_simple_name(&class.original);
        if simple_name != get_simple_name(&class.obfuscated) {
            names.insert(simple_name, true);
        }
    }
    names.retain(|name, _| name.chars().count() >= MIN_NAME_LENGTH);
    names
}

/// Returns `Local` for `shop.Cart$1Local`, and an empty string for an anonymous class.
fn get_simple_name(binary_name: &str) -> &str {
    let last_part = binary_name.rsplit(['.', '$']).next().unwrap_or(binary_name);
    last_part.trim_start_matches(|character: char| character.is_ascii_digit())
}

fn search_literals<'a>(source: &SourceFile, names: &RenamedNames<'a>) -> Occurrences<'a> {
    let mut occurrences = Occurrences::default();
    for literal in source.tree.nodes().filter(|node| node.kind() == Kind::StringLiteral) {
        for (index, part) in literal.text().split('\\').enumerate() {
            // The letter of an escape such as `\n` is not part of the next word.
            let unescaped = part.strip_prefix(['n', 't', 'r']).filter(|_| index > 0);
            for name in find_names(unescaped.unwrap_or(part), names) {
                occurrences.entry(name).or_insert_with(|| literal.line());
            }
        }
    }
    occurrences
}

/// Skips a binary file, which is recognized by a NUL byte near its start.
fn search_file<'a>(path: &Path, names: &RenamedNames<'a>) -> std::io::Result<Occurrences<'a>> {
    let mut occurrences = Occurrences::default();
    let mut reader = BufReader::new(File::open(path)?);
    if reader.fill_buf()?.contains(&0) {
        return Ok(occurrences);
    }
    for (line, line_number) in reader.split(b'\n').zip(1..) {
        for name in find_names(&String::from_utf8_lossy(&line?), names) {
            occurrences.entry(name).or_insert(line_number);
        }
    }
    Ok(occurrences)
}

fn find_names<'a>(text: &str, names: &RenamedNames<'a>) -> impl Iterator<Item = &'a str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter_map(|word| Some(*names.get_key_value(word)?.0))
}
