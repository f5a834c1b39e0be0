//! The queries that the keep rules share, and the operations through which they keep names.

use std::cell::{OnceCell, RefCell, RefMut};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use semantic::{ClassId, FieldId, FileId, MethodId, Program};
use syntax::{Name, Node};

use super::kept_names::{Affixes, Justification, KeptNames};
use crate::Reason;
use crate::flow::{Location, StringPattern};
use crate::references::{FileReferences, KeepRuleInputs, NameBinding};
use crate::symbols::{Entity, Symbol, Symbols, iter_prefixes};
use crate::syntax_queries::get_parameter_names;

pub(super) struct KeepRuleContext<'a> {
    pub program: &'a Program,
    pub symbols: &'a Symbols,
    pub file_references: &'a [FileReferences],
    kept_names: RefCell<KeptNames>,
    symbols_by_name: OnceCell<FxHashMap<&'static str, Vec<Symbol>>>,
    /// The keys of `symbols_by_name`, sorted.
    sorted_names: OnceCell<Vec<&'static str>>,
    subtypes: OnceCell<FxHashMap<ClassId, Vec<ClassId>>>,
}

impl<'a> KeepRuleContext<'a> {
    pub(super) fn new(
        program: &'a Program,
        symbols: &'a Symbols,
        file_references: &'a [FileReferences],
    ) -> Self {
        Self {
            program,
            symbols,
            file_references,
            kept_names: RefCell::default(),
            symbols_by_name: OnceCell::new(),
            sorted_names: OnceCell::new(),
            subtypes: OnceCell::new(),
        }
    }

    pub(super) fn into_kept_names(self) -> KeptNames {
        self.kept_names.into_inner()
    }

    pub(super) fn kept_names_mut(&self) -> RefMut<'_, KeptNames> {
        self.kept_names.borrow_mut()
    }

    pub(super) fn is_kept(&self, symbol: Option<Symbol>) -> bool {
        symbol.is_some_and(|symbol| self.kept_names.borrow().symbols.contains_key(&symbol))
    }

    pub(super) fn get_reason(&self, symbol: Symbol) -> Option<Reason> {
        self.kept_names.borrow().get_reason_and_cause(symbol).map(|(reason, _)| reason)
    }

    pub(super) fn keep(&self, symbol: impl Into<Option<Symbol>>, justification: impl Into<Justification>) {
        let justification = justification.into();
        if let Some(symbol) = symbol.into() {
            let symbols = &mut self.kept_names_mut().symbols;
            symbols.entry(symbol).and_modify(|old| *old = justification.min(*old)).or_insert(justification);
        }
    }

    pub(super) fn keep_field(&self, id: FieldId, justification: impl Into<Justification>) {
        self.keep(self.symbols.get_field(id), justification);
    }

    pub(super) fn keep_method(&self, id: MethodId, justification: impl Into<Justification>) {
        self.keep(self.symbols.get_method(id), justification);
    }

    pub(super) fn keep_simple_name(&self, id: ClassId, justification: impl Into<Justification>) {
        self.keep(self.symbols.get_class(id), justification);
    }

    /// Keeps the names of the class, of the classes around it and of its package.
    pub(super) fn keep_qualified_name(&self, id: ClassId, justification: impl Into<Justification> + Copy) {
        if self.symbols.get_class(id).is_some() {
            self.program
                .get_enclosing_classes(id)
                .for_each(|class| self.keep_simple_name(class, justification));
            self.keep_package(self.program.get_class(id).package, justification);
        }
    }

    /// Subpackages are renamed within `package`, so a scan of it still finds them.
    pub(super) fn keep_package(&self, package: Name, justification: impl Into<Justification> + Copy) {
        iter_prefixes(package).for_each(|prefix| self.keep(self.symbols.get_package(prefix), justification));
    }

    /// Keeps the fields and methods called `name` that `class` declares or inherits.
    pub(super) fn keep_members_named(
        &self,
        class: ClassId,
        name: &str,
        justification: impl Into<Justification> + Copy,
    ) {
        let Some(name) = Name::from_existing(name) else { return };
        for owner in self.get_input_ancestors(class) {
            self.program
                .find_declared_fields(owner, name)
                .for_each(|field| self.keep_field(field, justification));
            self.program
                .find_declared_methods(owner, name)
                .for_each(|method| self.keep_method(method, justification));
        }
    }

    /// Keeps the declaration that `identifier` declares or refers to.
    pub(super) fn keep_identifier(&self, file: FileId, identifier: Node, reason: Reason) {
        match self.file_references[file.index()].get_binding(identifier.id()) {
            NameBinding::Symbol(symbol) => self.keep(symbol, reason),
            NameBinding::Local(declaration) => self.kept_names_mut().locals.push((file, declaration, reason)),
            _ => {}
        }
    }

    /// Keeps the parameters of `method` whose names pass `predicate`.
    pub(super) fn keep_parameters(&self, method: MethodId, reason: Reason, predicate: impl Fn(Name) -> bool) {
        if let Some((file, declaration)) = self.get_declaration(method) {
            for name in get_parameter_names(declaration).filter(|name| predicate(name.word())) {
                self.keep_identifier(file, name, reason);
            }
        }
    }

    /// Makes the new name of `symbol` match `pattern`, which matches its original name up to the case
    /// of the first letter.
    pub(super) fn keep_matching(
        &self,
        symbol: Symbol,
        pattern: &StringPattern,
        justification: impl Into<Justification>,
    ) {
        let (prefix, suffix) = pattern.get_affixes();
        let name = self.symbols.get_entity(symbol).get_simple_name(self.program);
        if pattern.count_wildcards() == 1
            && prefix.len() + suffix.len() < name.len()
            && name.is_char_boundary(prefix.len())
        {
            let affixes = Affixes { prefix_length: prefix.len(), suffix_length: suffix.len() };
            self.kept_names_mut().affixes.entry(symbol).or_default().extend(affixes);
        } else {
            self.keep(symbol, justification);
        }
    }

    pub(super) fn get_entity_at(&self, file: FileId, node: Node) -> Option<Entity> {
        match self.file_references[file.index()].get_binding(node.id()) {
            NameBinding::Symbol(symbol) => Some(self.symbols.get_entity(symbol)),
            _ => None,
        }
    }

    pub(super) fn get_declaration(&self, method: MethodId) -> Option<(FileId, Node<'a>)> {
        let (file, _) = self.program.get_class(method.class).source()?;
        Some((file, self.program.get_tree(file).get_node(self.program.get_method(method).node?)))
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (FileId, &'a KeepRuleInputs)> + use<'a> {
        self.program.file_ids().zip(self.file_references.iter().map(|references| &references.keep_inputs))
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = ClassId> + use<'a> {
        self.program.input_classes().iter().copied()
    }

    /// Whether any file contains one of `words` as an identifier.
    pub(super) fn has_identifier(&self, words: &[&str]) -> bool {
        let words = words.iter().filter_map(|word| Name::from_existing(word)).collect_vec();
        !words.is_empty()
            && self
                .program
                .files()
                .iter()
                .any(|file| file.tree.words().iter().any(|word| words.contains(word)))
    }

    fn get_symbols_by_name(&self) -> &FxHashMap<&'static str, Vec<Symbol>> {
        self.symbols_by_name.get_or_init(|| {
            let mut symbols_by_name = FxHashMap::<_, Vec<_>>::default();
            for (symbol, entity) in self.symbols.iter() {
                symbols_by_name.entry(entity.get_simple_name(self.program)).or_default().push(symbol);
            }
            symbols_by_name
        })
    }

    /// The declarations with the simple name `name`.
    pub(super) fn find_named(&self, name: &str) -> impl Iterator<Item = (Symbol, Entity)> + use<'_, 'a> {
        let symbols = self.get_symbols_by_name().get(name).into_iter().flatten();
        symbols.map(|&symbol| (symbol, self.symbols.get_entity(symbol)))
    }

    pub(super) fn find_classes_named(&self, name: &str) -> impl Iterator<Item = ClassId> + use<'_, 'a> {
        self.find_named(name)
            .filter_map(|(_, entity)| if let Entity::Class(class) = entity { Some(class) } else { None })
    }

    /// The declarations whose simple name matches `pattern`.
    pub(super) fn find_matching(&self, pattern: &StringPattern) -> Vec<(Symbol, Entity)> {
        if let Some(name) = pattern.as_exact() {
            return self.find_named(name).collect();
        }
        let names = self
            .sorted_names
            .get_or_init(|| self.get_symbols_by_name().keys().copied().sorted_unstable().collect());
        let (prefix, suffix) = pattern.get_affixes();
        let candidates = names[names.partition_point(|name| *name < prefix)..]
            .iter()
            .take_while(|name| name.starts_with(prefix));
        candidates
            .filter(|name| name.ends_with(suffix) && pattern.matches(name))
            .flat_map(|name| self.find_named(name))
            .collect()
    }

    /// `class` and its supertypes, as far as they are the program's.
    pub(super) fn get_input_ancestors(
        &self,
        class: ClassId,
    ) -> impl Iterator<Item = ClassId> + Clone + use<'a> {
        let program = self.program;
        program
            .get_ancestors(class)
            .iter()
            .copied()
            .filter(move |&ancestor| program.get_class(ancestor).is_input())
    }

    /// The program's classes that are, extend or implement `class`.
    pub(super) fn get_subtypes(&self, class: ClassId) -> &[ClassId] {
        let subtypes = self.subtypes.get_or_init(|| {
            let mut subtypes = FxHashMap::<_, Vec<_>>::default();
            for subtype in self.classes() {
                for &ancestor in self.program.get_ancestors(subtype) {
                    subtypes.entry(ancestor).or_default().push(subtype);
                }
            }
            subtypes
        });
        subtypes.get(&class).map_or(&[], Vec::as_slice)
    }

    /// Whether a supertype of `class`, found or missing, has a dotted name that passes `predicate`.
    pub(super) fn has_ancestor(&self, class: ClassId, predicate: impl Fn(&str) -> bool) -> bool {
        let program = self.program;
        program.get_ancestors(class)[1..]
            .iter()
            .any(|&ancestor| predicate(&program.get_class(ancestor).binary_name))
            || program
                .get_missing_ancestors(class)
                .iter()
                .any(|ty| predicate(&program.format_erased_name(ty)))
    }

    /// `path:line`.
    pub(super) fn format_location(&self, Location { file, node }: Location) -> String {
        format!(
            "{}:{}",
            self.program.files()[file.index()].path.display(),
            self.program.get_tree(file).get_node(node).line()
        )
    }
}
