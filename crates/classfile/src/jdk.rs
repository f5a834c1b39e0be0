//! The JDK's public API, embedded. `cargo xtask jdk-index` regenerates it.
//!
//! The index contains the public and protected classes and members of exported packages, and the supertypes
//! through which they inherit. `member_classes` may name classes that are not in the index.
//!
//! Names are searched without deserialization, and headers are decompressed one small block at a time, so a
//! run decodes only the classes that it uses.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::sync::{LazyLock, OnceLock};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use crate::{ClassHeader, Module, Nesting};

const CLASSES_PER_BLOCK: usize = 8;
const VALID_INDEX_MESSAGE: &str = "the embedded JDK index is valid";

static INDEX: LazyLock<Index> =
    LazyLock::new(|| postcard::from_bytes(include_bytes!("jdk.idx")).expect(VALID_INDEX_MESSAGE));
static DECOMPRESSED_BLOCKS: LazyLock<Vec<OnceLock<Vec<u8>>>> =
    LazyLock::new(|| vec![OnceLock::new(); INDEX.blocks.len()]);

/// Returns the number of classes. Class indexes follow the order of the internal names.
pub fn count_classes() -> usize {
    INDEX.class_names.len()
}

pub fn find_class(internal_name: &str) -> Option<usize> {
    INDEX.class_names.binary_search(internal_name).ok()
}

pub fn get_class_name(index: usize) -> &'static str {
    str::from_utf8(INDEX.class_names.get(index)).expect(VALID_INDEX_MESSAGE)
}

pub fn decode_header(index: usize) -> ClassHeader {
    let block = index / CLASSES_PER_BLOCK;
    let decompressed = DECOMPRESSED_BLOCKS[block].get_or_init(|| {
        let mut bytes = Vec::new();
        DeflateDecoder::new(INDEX.blocks.get(block)).read_to_end(&mut bytes).expect(VALID_INDEX_MESSAGE);
        bytes
    });
    let headers: Table = postcard::from_bytes(decompressed).expect(VALID_INDEX_MESSAGE);
    postcard::from_bytes(headers.get(index % CLASSES_PER_BLOCK)).expect(VALID_INDEX_MESSAGE)
}

/// Whether `internal_name` is a package, such as `java/util`, or a package prefix, such as `java`.
pub fn has_package(internal_name: &str) -> bool {
    let prefix = format!("{internal_name}/");
    let (Ok(next) | Err(next)) = INDEX.class_names.binary_search(&prefix);
    next < count_classes() && get_class_name(next).starts_with(&prefix)
}

/// Whether any class has a field or method of this name.
pub fn is_member_name(name: &str) -> bool {
    INDEX.member_names.binary_search(name).is_ok()
}

pub fn is_simple_class_name(name: &str) -> bool {
    INDEX.simple_names.binary_search(name).is_ok()
}

/// Returns the internal names of the packages that `import module` imports: the exports of `module` and of
/// the modules that it requires transitively. Empty if `module` is not a JDK module.
pub fn list_module_packages(module: &str) -> Vec<&'static str> {
    let Ok(index) = INDEX.module_names.binary_search(module) else { return Vec::new() };
    str::from_utf8(INDEX.module_packages.get(index)).expect(VALID_INDEX_MESSAGE).split_whitespace().collect()
}

/// Serializes an index of `classes` and `modules`.
pub fn encode_index(mut classes: Vec<ClassHeader>, mut modules: Vec<Module>) -> anyhow::Result<Vec<u8>> {
    modules.sort_by(|a, b| a.name.cmp(&b.name));
    classes.sort_by(|a, b| a.name.cmp(&b.name));
    let members = classes.iter().flat_map(|class| class.fields.iter().chain(&class.methods));
    let member_names: BTreeSet<_> = members.map(|member| &member.name).collect();
    let simple_names: BTreeSet<_> = classes.iter().map(get_simple_name).collect();
    let mut blocks = Vec::new();
    for block in classes.chunks(CLASSES_PER_BLOCK) {
        let headers: Vec<_> = block.iter().map(postcard::to_vec).collect::<Result<_, _>>()?;
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&Table::encode(headers)?)?;
        blocks.push(encoder.finish()?);
    }
    Ok([
        Table::encode(classes.iter().map(|class| &class.name))?,
        Table::encode(member_names)?,
        Table::encode(simple_names)?,
        Table::encode(modules.iter().map(|module| &module.name))?,
        Table::encode(
            modules
                .iter()
                .map(|module| Vec::from_iter(collect_exported_packages(module, &modules)).join(" ")),
        )?,
        Table::encode(blocks)?,
    ]
    .concat())
}

fn collect_exported_packages<'m>(module: &'m Module, modules: &'m [Module]) -> BTreeSet<&'m str> {
    let required = modules.iter().filter(|other| module.requires_transitively.contains(&other.name));
    required
        .flat_map(|other| collect_exported_packages(other, modules))
        .chain(module.exports.iter().map(String::as_str))
        .collect()
}

fn get_simple_name(class: &ClassHeader) -> &str {
    match &class.nesting {
        Nesting::Member { simple_name, .. } => simple_name,
        _ => class.name.rsplit('/').next().unwrap_or_default(),
    }
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Index<'a> {
    class_names: Table<'a>,
    member_names: Table<'a>,
    simple_names: Table<'a>,
    module_names: Table<'a>,
    /// The packages of each module, separated by spaces.
    module_packages: Table<'a>,
    blocks: Table<'a>,
}

/// A list of byte strings with zero-copy access.
#[derive(Serialize, Deserialize)]
struct Table<'a> {
    /// The start offset of each item and the end offset of the last, as little-endian `u32`s.
    bounds: &'a [u8],
    items: &'a [u8],
}

impl<'a> Table<'a> {
    fn encode(parts: impl IntoIterator<Item: AsRef<[u8]>>) -> anyhow::Result<Vec<u8>> {
        let (mut bounds, mut items) = (0u32.to_le_bytes().to_vec(), Vec::new());
        for part in parts {
            items.extend_from_slice(part.as_ref());
            bounds.extend(u32::try_from(items.len())?.to_le_bytes());
        }
        Ok(postcard::to_vec(&Table { bounds: &bounds, items: &items })?)
    }

    fn len(&self) -> usize {
        self.bounds.len() / 4 - 1
    }

    fn get(&self, index: usize) -> &'a [u8] {
        let bound = |index: usize| u32::from_le_bytes(self.bounds.as_chunks().0[index]) as usize;
        &self.items[bound(index)..bound(index + 1)]
    }

    /// Returns the index of `text` in a sorted table, or its insertion index as the error.
    fn binary_search(&self, text: &str) -> Result<usize, usize> {
        let starts = &self.bounds.as_chunks::<4>().0[..self.len()];
        starts.binary_search_by(|start| {
            let index = starts.element_offset(start).expect("the search yields elements of its slice");
            self.get(index).cmp(text.as_bytes())
        })
    }
}
