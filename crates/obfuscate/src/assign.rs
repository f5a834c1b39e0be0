//! Groups the symbols that share a name, propagates keep reasons to the groups, and generates the new names.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use semantic::{Nesting, Program};

use crate::keep::{Affixes, KeptNames};
use crate::names::{NameGenerator, NameStyle};
use crate::references::FileReferences;
use crate::symbols::{Entity, Symbol, SymbolGroups, Symbols};
use crate::{Level, ProjectContext, Reason, Role};

/// The new name or keep reason of every symbol.
#[derive(Default)]
pub(crate) struct Assignment {
    /// For each symbol, the representative of its group.
    representatives: Vec<Symbol>,
    /// `names` and `reasons` are set for representatives only.
    names: Vec<Option<Box<str>>>,
    reasons: Vec<Option<Reason>>,
    /// The name pools, indexed by slot. A pool is empty if the level does not rename its role.
    pub locals: Vec<String>,
    pub type_parameters: Vec<String>,
    /// The new stem of each file that declares no type. Empty unless types are renamed.
    pub typeless_file_names: FxHashMap<semantic::FileId, String>,
}

impl Assignment {
    pub(crate) fn get_new_name(&self, symbol: Symbol) -> Option<&str> {
        self.names[self.representatives[symbol.index()].index()].as_deref()
    }

    pub(crate) fn get_keep_reason(&self, symbol: Symbol) -> Option<Reason> {
        self.reasons[self.representatives[symbol.index()].index()]
    }
}

pub(crate) struct Assigner<'a> {
    pub program: &'a Program,
    pub symbols: &'a Symbols,
    pub file_references: &'a [FileReferences],
    pub project_context: &'a ProjectContext,
    pub level: Level,
}

impl Assigner<'_> {
    pub(crate) fn assign_names(&self, kept_names: &KeptNames, style: NameStyle, seed: u64) -> Assignment {
        let symbols = self.symbols;
        let mut groups = self.build_symbol_groups();
        kept_names.paired_symbols.iter().for_each(|&(first, second)| groups.merge_groups(first, second));
        let mut reasons = vec![None; symbols.len()];
        for (symbol, reason) in kept_names.iter() {
            let first = &mut reasons[groups.find_representative(symbol).index()];
            *first = Some(first.map_or(reason, |other| reason.min(other)));
        }
        let mut first_by_key = FxHashMap::default();
        let same_name_pairs =
            symbols.iter().filter(|(_, entity)| kept_names.roles_paired_by_name.contains(&entity.role()));
        let same_name_pairs = same_name_pairs
            .filter(|&(symbol, _)| reasons[groups.find_representative(symbol).index()].is_none())
            .map(|(symbol, entity)| {
                (
                    symbol,
                    *first_by_key
                        .entry((entity.role(), entity.get_simple_name(self.program)))
                        .or_insert(symbol),
                )
            })
            .collect_vec();
        for &(first, second) in
            self.file_references.iter().flat_map(|references| &references.overloads).chain(&same_name_pairs)
        {
            if [first, second]
                .iter()
                .all(|&symbol| reasons[groups.find_representative(symbol).index()].is_none())
            {
                groups.merge_groups(first, second);
            }
        }
        let representatives =
            symbols.iter().map(|(symbol, _)| groups.find_representative(symbol)).collect_vec();
        let mut assignment = Assignment {
            representatives,
            names: vec![None; symbols.len()],
            reasons,
            ..Assignment::default()
        };
        self.generate_names(&mut assignment, kept_names, style, seed);
        assignment
    }

    fn build_symbol_groups(&self) -> SymbolGroups {
        let (program, symbols) = (self.program, self.symbols);
        let mut groups = SymbolGroups::new(symbols);
        for references in self.file_references {
            let external = references
                .external_links
                .iter()
                .filter_map(|&(symbol, name)| Some((symbol, symbols.get_external(name)?)));
            references
                .linked_symbols
                .iter()
                .copied()
                .chain(external)
                .for_each(|(first, second)| groups.merge_groups(first, second));
        }
        self.merge_duplicate_classes(&mut groups);

        // An external name could refer to a declaration with the same spelling, so both get the same new
        // name.
        let external_targets: FxHashSet<_> =
            (self.file_references.iter().flat_map(|references| &references.external_names))
                .map(|external| (external.name.as_str(), external.target_role))
                .collect();
        for (symbol, entity) in symbols.iter().filter(|_| !external_targets.is_empty()) {
            let name = entity.get_simple_name(program);
            let has_target_role = |role| external_targets.contains(&(name, role));
            let is_package = entity.role() == Role::Package;
            if has_target_role(None)
                || has_target_role(Some(entity.role()))
                || (is_package && has_target_role(Some(Role::Class)))
            {
                groups.merge_groups(
                    symbol,
                    symbols.get_external(name.into()).expect("every external name has a symbol"),
                );
            }
        }
        groups
    }

    /// Merges classes with the same binary name in several source roots, and their members, since they are
    /// interchangeable. Also merges local classes with the same name in one class, which preserves the
    /// indexes that the compiler gives them.
    fn merge_duplicate_classes(&self, groups: &mut SymbolGroups) {
        let (program, symbols) = (self.program, self.symbols);
        let mut first_by_key = FxHashMap::default();
        for (symbol, entity) in symbols.iter() {
            let Entity::Class(id) = entity else { continue };
            let class = program.get_class(id);
            if let (Nesting::Local, Some(outer)) = (class.nesting, class.outer) {
                let key = (program.get_class(outer).binary_name, Some(class.simple_name));
                groups.merge_groups(symbol, first_by_key.entry(key).or_insert((symbol, id)).0);
            }
            let (first_symbol, first) =
                *first_by_key.entry((class.binary_name, None)).or_insert((symbol, id));
            if first != id {
                groups.merge_groups(symbol, first_symbol);
            }
        }
        let mut first_members = FxHashMap::default();
        let duplicated_classes: FxHashSet<_> = program
            .input_classes()
            .iter()
            .map(|&id| program.get_class(id).binary_name)
            .duplicates()
            .collect();
        for (symbol, entity) in symbols.iter().filter(|_| !duplicated_classes.is_empty()) {
            let owner = match entity {
                Entity::Field(id) => program.get_class(id.class).binary_name,
                Entity::Method(id) => program.get_class(id.class).binary_name,
                _ => continue,
            };
            if duplicated_classes.contains(&owner) {
                groups.merge_groups(
                    symbol,
                    *first_members
                        .entry((owner, entity.role(), entity.get_simple_name(program)))
                        .or_insert(symbol),
                );
            }
        }
    }

    fn generate_names(
        &self,
        assignment: &mut Assignment,
        kept_names: &KeptNames,
        style: NameStyle,
        seed: u64,
    ) {
        let (program, symbols, level) = (self.program, self.symbols, self.level);
        let used_names = self.collect_used_names();
        let is_in_use = |name: &str, role| {
            used_names.contains(name)
                || matches!(role, Role::Class | Role::TypeParameter)
                    && classfile::jdk::is_simple_class_name(name)
        };
        let is_kept_path_component = |&(symbol, entity): &(Symbol, Entity)| {
            matches!(entity.role(), Role::Class | Role::Package)
                && assignment.get_keep_reason(symbol).is_some()
        };
        let mut names = NameGenerator::new(
            style,
            &is_in_use,
            symbols.iter().filter(is_kept_path_component).map(|(_, entity)| entity.get_simple_name(program)),
        );

        // Applies to `Short` only: in the other styles all names can share a prefix, so one glob could
        // reserve them all.
        if matches!(style, NameStyle::Neutral(crate::Naming::Short)) {
            names.reserved_patterns = &kept_names.reserved_patterns;
        }

        // Locals are the most frequent names, so they get the shortest.
        let mut generate_pool = |role, count: fn(&FileReferences) -> u32| {
            let size = self
                .file_references
                .iter()
                .map(count)
                .max()
                .filter(|_| level.renames_role(role))
                .unwrap_or(0);
            (0..size).map(|_| names.generate_name(role)).collect_vec()
        };
        assignment.locals = generate_pool(Role::Variable, FileReferences::count_local_slots);
        assignment.type_parameters =
            generate_pool(Role::TypeParameter, |references| references.type_parameter_slot_count);

        let mut renamed = symbols
            .iter()
            .filter(|&(symbol, _)| {
                assignment.representatives[symbol.index()] == symbol
                    && assignment.get_keep_reason(symbol).is_none()
            })
            .filter(|(_, entity)| level.renames_role(entity.role()) && entity.is_named(program))
            .map(|(symbol, entity)| (symbol, entity.role()))
            .collect_vec();
        renamed.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        renamed.sort_by_key(|&(_, role)| role != Role::Package);
        let mut group_affixes = FxHashMap::<Symbol, Affixes>::default();
        for (symbol, &affixes) in &kept_names.affixes {
            group_affixes.entry(assignment.representatives[symbol.index()]).or_default().extend(affixes);
        }
        for (symbol, role) in renamed {
            let name = match group_affixes.get(&symbol) {
                Some(affixes) => {
                    let original = symbols.get_entity(symbol).get_simple_name(program);
                    let suffix_start = original.len() - affixes.suffix_length;
                    names.generate_name_with_affixes(
                        role,
                        &original[..affixes.prefix_length],
                        &original[suffix_start..],
                    )
                }
                None => names.generate_name(role),
            };
            assignment.names[symbol.index()] = Some(name.into());
        }
        for &file in symbols
            .files()
            .iter()
            .filter(|&&file| level.renames_role(Role::Class) && program.get_file_classes(file).is_empty())
        {
            assignment.typeless_file_names.insert(file, names.generate_name(Role::Class));
        }
    }

    /// Collects every identifier of the program, and every library name that is visible to it without a
    /// qualifier.
    fn collect_used_names(&self) -> FxHashSet<&str> {
        let program = self.program;
        let mut used_names: FxHashSet<&str> =
            program.files().iter().flat_map(|file| file.tree.words()).map(|word| word.as_str()).collect();
        used_names.extend(self.symbols.iter().map(|(_, entity)| entity.get_simple_name(program)));
        let imported = self.file_references.iter().flat_map(|references| &references.imported_classes);
        let visible_classes =
            program.input_classes().iter().chain(imported).flat_map(|&class| program.get_ancestors(class));
        for &class in visible_classes.filter(|&&class| self.symbols.get_class(class).is_none()).unique() {
            used_names.extend(program.get_fields(class).iter().map(|field| field.name.as_str()));
            used_names.extend(program.get_methods(class).iter().map(|method| method.name.as_str()));
        }
        let class_path = &self.project_context.class_path;
        for name in (0..class_path.len()).map(|index| class_path.get_name(index)) {
            used_names.extend(name.split('/').next().into_iter().chain(name.rsplit(['/', '$']).next()));
        }
        used_names
    }
}
