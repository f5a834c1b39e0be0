//! Assigns an index to every entity that has one name throughout the program.

use std::hash::{Hash, Hasher};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use semantic::{ClassId, FieldId, FileId, MethodId, Program};
use syntax::{Name, Tree};

use crate::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Symbol(u32);

impl Symbol {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Entity {
    /// The last segment of this dotted name.
    Package(Name),
    Class(ClassId),
    Field(FieldId),
    Method(MethodId),
    /// Every entity with this name that neither the program nor the JDK declares.
    External(Name, Role),
}

impl Entity {
    pub(crate) fn role(self) -> Role {
        match self {
            Entity::Package(_) => Role::Package,
            Entity::Class(_) => Role::Class,
            Entity::Field(_) => Role::Field,
            Entity::Method(_) => Role::Method,
            Entity::External(_, role) => role,
        }
    }

    pub(crate) fn get_simple_name(self, program: &Program) -> &'static str {
        match self {
            Entity::Package(name) => get_last_segment(name.as_str()),
            Entity::Class(id) => program.get_class(id).simple_name.as_str(),
            Entity::Field(id) => program.get_field(id).name.as_str(),
            Entity::Method(id) => program.get_method(id).name.as_str(),
            Entity::External(name, _) => name.as_str(),
        }
    }

    /// False for anonymous classes and constructors.
    pub(crate) fn is_named(self, program: &Program) -> bool {
        !matches!(self.get_simple_name(program), "" | semantic::Method::CONSTRUCTOR)
    }

    /// Such as `a.b.Outer$Inner.member`.
    pub(crate) fn format_qualified_name(self, program: &Program) -> String {
        match self {
            Entity::Package(name) | Entity::External(name, _) => name.to_string(),
            Entity::Class(id) => program.get_class(id).binary_name.to_string(),
            Entity::Field(FieldId { class, .. }) | Entity::Method(MethodId { class, .. }) => {
                format!("{}.{}", program.get_class(class).binary_name, self.get_simple_name(program))
            }
        }
    }
}

/// Symbols are ordered by the structure of the code, not by name. New names are assigned from this order, so
/// they do not reveal the alphabetical order of the original names.
#[derive(Default)]
pub(crate) struct Symbols {
    entities: Vec<Entity>,
    /// For each class: the index of its symbol, which its fields' symbols follow, and the index of its first
    /// method.
    classes: FxHashMap<ClassId, (u32, u32)>,
    /// The declared packages and all prefixes of their names.
    packages: FxHashMap<Name, Symbol>,
    declared_packages: FxHashSet<Name>,
    external_names: FxHashMap<Name, Symbol>,
    files: Vec<FileId>,
}

impl Symbols {
    pub(crate) fn new(program: &Program) -> Self {
        let mut files = program.file_ids().collect_vec();
        if files.len() > 1 {
            files.par_sort_by_cached_key(|&file| compute_fingerprint(program.get_tree(file)));
            // Members are computed lazily. This computes them in parallel before the sequential loop below.
            program.input_classes().par_iter().for_each(|&class| _ = program.get_fields(class));
        }
        let mut symbols = Self::default();
        for &file in &files {
            symbols.add_package(program.get_package(file));
            for &class in program.get_file_classes(file) {
                let class_index = symbols.entities.len() as u32;
                symbols.entities.push(Entity::Class(class));
                symbols.entities.extend(program.get_field_ids(class).map(Entity::Field));
                symbols.classes.insert(class, (class_index, symbols.entities.len() as u32));
                symbols.entities.extend(program.get_method_ids(class).map(Entity::Method));
            }
        }
        Self { files, ..symbols }
    }

    fn add_package(&mut self, package: Name) {
        if !package.is_empty() && self.declared_packages.insert(package) {
            for prefix in iter_prefixes(package) {
                self.packages
                    .entry(prefix)
                    .or_insert_with(|| push_entity(&mut self.entities, Entity::Package(prefix)));
            }
        }
    }

    pub(crate) fn add_external(&mut self, name: Name, role: Role) -> Symbol {
        *self
            .external_names
            .entry(name)
            .or_insert_with(|| push_entity(&mut self.entities, Entity::External(name, role)))
    }

    /// The files, in the order of their symbols.
    pub(crate) fn files(&self) -> &[FileId] {
        &self.files
    }

    pub(crate) fn len(&self) -> usize {
        self.entities.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Symbol, Entity)> + Clone {
        (0..).map(Symbol).zip(self.entities.iter().copied())
    }

    pub(crate) fn get_entity(&self, symbol: Symbol) -> Entity {
        self.entities[symbol.index()]
    }

    pub(crate) fn get_package(&self, name: Name) -> Option<Symbol> {
        self.packages.get(&name).copied()
    }

    /// The package with the dotted `name`, if a source file declares it.
    pub(crate) fn find_declared_package(&self, name: &str) -> Option<Name> {
        Name::from_existing(name).filter(|name| self.declared_packages.contains(name))
    }

    pub(crate) fn get_class(&self, id: ClassId) -> Option<Symbol> {
        self.classes.get(&id).map(|&(class_index, _)| Symbol(class_index))
    }

    pub(crate) fn get_field(&self, id: FieldId) -> Option<Symbol> {
        self.classes.get(&id.class).map(|&(class_index, _)| Symbol(class_index + 1 + id.index))
    }

    pub(crate) fn get_method(&self, id: MethodId) -> Option<Symbol> {
        self.classes.get(&id.class).map(|&(_, first)| Symbol(first + id.index))
    }

    pub(crate) fn get_external(&self, name: Name) -> Option<Symbol> {
        self.external_names.get(&name).copied()
    }
}

fn push_entity(entities: &mut Vec<Entity>, entity: Entity) -> Symbol {
    entities.push(entity);
    Symbol(entities.len() as u32 - 1)
}

/// Hashes the node kinds and then the identifiers of `tree`. The second hash only orders files with equal
/// structure.
fn compute_fingerprint(tree: &Tree) -> (u64, u64) {
    let (mut structure, mut names) = (FxHasher::default(), FxHasher::default());
    tree.nodes().for_each(|node| structure.write_u8(node.kind() as u8));
    tree.words().iter().for_each(|word| word.as_str().hash(&mut names));
    (structure.finish(), names.finish())
}

/// `a`, `a.b` and `a.b.c` for `a.b.c`, and nothing for the unnamed package.
pub(crate) fn iter_prefixes(dotted_name: Name) -> impl Iterator<Item = Name> {
    let text = dotted_name.as_str();
    text.match_indices('.')
        .map(move |(end, _)| Name::from(&text[..end]))
        .chain((!text.is_empty()).then_some(dotted_name))
}

pub(crate) fn get_last_segment(dotted_name: &str) -> &str {
    dotted_name.rsplit('.').next().unwrap_or(dotted_name)
}

/// A union-find structure over the symbols that share one name.
pub(crate) struct SymbolGroups {
    parents: Vec<u32>,
}

impl SymbolGroups {
    pub(crate) fn new(symbols: &Symbols) -> Self {
        Self { parents: (0..symbols.len() as u32).collect() }
    }

    /// Returns the lowest symbol in the group of `symbol`.
    pub(crate) fn find_representative(&mut self, symbol: Symbol) -> Symbol {
        let mut index = symbol.0;
        while self.parents[index as usize] != index {
            self.parents[index as usize] = self.parents[self.parents[index as usize] as usize];
            index = self.parents[index as usize];
        }
        Symbol(index)
    }

    pub(crate) fn merge_groups(&mut self, first: Symbol, second: Symbol) {
        let (first, second) = (self.find_representative(first), self.find_representative(second));
        self.parents[first.max(second).index()] = first.min(second).0;
    }
}
