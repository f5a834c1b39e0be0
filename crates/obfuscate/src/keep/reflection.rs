//! The queries that the rules about reflection share.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use semantic::{ClassId, FieldId, MethodId};

use super::context::KeepRuleContext;
use super::exposure::ExposedClasses;
use super::kept_names::Justification;
use super::tokens::spell_property;
use crate::flow::{
    Exposure, FlowGraph, Location, MethodFilter, NameKind, NameRead, StringEvaluator, StringPattern,
    TraceMode, Tracer, ValueId, ValueKind,
};
use crate::names::set_initial_case;
use crate::symbols::{Entity, Symbol};
use crate::{Reason, Role};

/// The program's classes to which a reflection call can be applied.
#[derive(Default)]
pub(super) struct Subjects {
    pub classes: Vec<ClassId>,
    /// `classes` with their supertypes, sorted.
    pub member_owners: Vec<ClassId>,
    /// Whether the call can also be applied to classes that the analysis cannot identify.
    pub is_open: bool,
    /// Whether the classes come from code that merges unrelated flows.
    pub is_merged: bool,
    /// Whether any of them is the class of an object, and not one that the program spells out.
    pub has_instances: bool,
}

impl Subjects {
    pub(super) fn may_declare_members(&self, class: ClassId) -> bool {
        self.is_open || self.member_owners.binary_search(&class).is_ok()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ReadFilter {
    /// Fields, properties and parameters.
    Fields,
    /// All but the names of classes with merged subjects. Where both a name's use and its subject lie
    /// in general-purpose code, nothing relates any one class to that use.
    Unmerged,
}

pub(super) struct ReflectionAnalysis<'a> {
    pub context: &'a KeepRuleContext<'a>,
    pub graph: &'a FlowGraph,
    pub evaluator: StringEvaluator<'a>,
    reflected_text: FxHashSet<ValueId>,
    kept_name_tracers: FxHashMap<ReadFilter, Tracer<'a>>,
    subjects: FxHashMap<Option<ValueId>, Rc<Subjects>>,
    kept_reads: FxHashSet<(Option<ValueId>, NameKind, MethodFilter)>,
    pairings: FxHashSet<(Role, [Option<ValueId>; 2])>,
}

impl<'a> ReflectionAnalysis<'a> {
    pub(super) fn new(context: &'a KeepRuleContext, graph: &'a FlowGraph) -> Self {
        Self {
            context,
            graph,
            evaluator: StringEvaluator::new(context.program, graph),
            reflected_text: graph.find_reflected_text(),
            kept_name_tracers: FxHashMap::default(),
            subjects: FxHashMap::default(),
            kept_reads: FxHashSet::default(),
            pairings: FxHashSet::default(),
        }
    }

    /// The call whose result is `origin`, if that is a reflected name.
    pub(super) fn get_name_read(&self, origin: ValueId) -> Option<&'a NameRead> {
        let ValueKind::ReflectedName { file, index } = self.graph.kind(origin) else { return None };
        Some(&self.graph.file_uses(file).name_reads[index as usize])
    }

    /// The reflected names from which `value` is computed, or `None` as for [`Tracer::find_local_origins`].
    pub(super) fn find_name_reads(&self, value: ValueId) -> Option<Vec<&'a NameRead>> {
        if !self.may_be_reflected(value) {
            return Some(Vec::new());
        }
        let parts = Tracer::find_local_origins(self.graph, TraceMode::TextParts, value)?;
        Some(parts.into_iter().filter_map(|part| self.get_name_read(part)).collect())
    }

    pub(super) fn may_be_reflected(&self, value: ValueId) -> bool {
        self.reflected_text.contains(&value)
    }

    /// Keeps the reflected names from which `value` is computed and that pass `filter`. All calls together take linear time.
    pub(super) fn keep_names_in(
        &mut self,
        value: ValueId,
        filter: ReadFilter,
        used_at: Location,
        exposed: &mut ExposedClasses,
    ) {
        let tracer = self
            .kept_name_tracers
            .entry(filter)
            .or_insert_with(|| Tracer::new(self.graph, TraceMode::TextParts));
        for part in tracer.find_origins(value) {
            let Some(read) = self.get_name_read(part) else { continue };
            let is_accepted = match read.kind {
                NameKind::Field | NameKind::Member | NameKind::Parameter => true,
                _ if filter == ReadFilter::Fields => false,
                NameKind::Method => true,
                _ => !self.get_subjects(read.subject).is_merged,
            };
            if is_accepted {
                self.keep_read_names(read, used_at, exposed);
            }
        }
    }

    /// Keeps the reflected names in `value`, on whose spelling the code at `used_at` depends.
    pub(super) fn keep_used_names(
        &mut self,
        value: ValueId,
        used_at: Location,
        exposed: &mut ExposedClasses,
    ) {
        match self.find_name_reads(value) {
            Some(reads) => reads.into_iter().for_each(|read| self.keep_read_names(read, used_at, exposed)),
            None => self.keep_names_in(value, ReadFilter::Unmerged, used_at, exposed),
        }
    }

    pub(super) fn get_subjects(&mut self, subject: Option<ValueId>) -> Rc<Subjects> {
        if let Some(subjects) = self.subjects.get(&subject) {
            return Rc::clone(subjects);
        }
        let context = self.context;
        let mut subjects = Subjects::default();
        let origins = subject.map(|value| {
            Tracer::find_local_origins(self.graph, TraceMode::Objects, value).unwrap_or_else(|| {
                subjects.is_merged = true;
                Tracer::new(self.graph, TraceMode::Objects).find_origins(value)
            })
        });
        for origin in origins.unwrap_or_default() {
            match self.graph.kind(origin) {
                ValueKind::Instance(class) => {
                    subjects.classes.extend(context.get_subtypes(class));
                    subjects.has_instances = true;
                }
                ValueKind::ClassLiteral(class) => subjects.classes.push(class),
                ValueKind::ClassByName => {
                    let (classes, is_open) = self.evaluator.find_loaded_classes(origin);
                    subjects.classes.extend(classes);
                    subjects.is_open |= is_open;
                }
                _ => subjects.is_open = true,
            }
        }
        subjects.classes = subjects
            .classes
            .into_iter()
            .filter(|&class| context.program.get_class(class).is_input())
            .sorted_unstable()
            .dedup()
            .collect();
        subjects.member_owners = subjects
            .classes
            .iter()
            .flat_map(|&class| context.get_input_ancestors(class))
            .sorted_unstable()
            .dedup()
            .collect();
        Rc::clone(self.subjects.entry(subject).or_insert(subjects.into()))
    }

    /// Keeps every name that `read` can return, because the code at `used_at` depends on its spelling.
    pub(super) fn keep_read_names(
        &mut self,
        read: &NameRead,
        used_at: Location,
        exposed: &mut ExposedClasses,
    ) {
        if self.kept_reads.insert((read.subject, read.kind, read.filter)) {
            let [read_at, used_at] =
                [read.location, used_at].map(|location| self.context.format_location(location));
            let justification =
                Justification::new(Reason::Reflection, format!("read at {read_at}, used at {used_at}"));
            let subjects = self.get_subjects(read.subject);
            self.keep_all_names(&subjects, read.kind, read.filter, justification, exposed);
        }
    }

    /// Keeps all names of `kind` in the identified `subjects`.
    pub(super) fn keep_all_names(
        &self,
        subjects: &Subjects,
        kind: NameKind,
        filter: MethodFilter,
        justification: Justification,
        exposed: &mut ExposedClasses,
    ) {
        self.keep_subject_names(subjects, kind, filter, &|_| true, justification);
        // A binder that walks fields also walks the objects in them.
        if matches!(kind, NameKind::Field | NameKind::Member) {
            // `ReadFilter::Unmerged` can miss the class names that such a binder writes.
            let exposure =
                if subjects.is_merged { Exposure::FIELDS | Exposure::CLASS_NAME } else { Exposure::FIELDS };
            subjects.classes.iter().for_each(|&class| exposed.expose_class(class, exposure, justification));
        }
    }

    /// Keeps the names of `kind` in the identified `subjects` that pass `predicate`.
    pub(super) fn keep_subject_names(
        &self,
        subjects: &Subjects,
        kind: NameKind,
        filter: MethodFilter,
        predicate: &dyn Fn(&str) -> bool,
        justification: Justification,
    ) {
        let (context, program) = (self.context, self.context.program);
        for &id in &subjects.classes {
            let class = program.get_class(id);
            if matches!(kind, NameKind::Package | NameKind::Class) && class.package.split('.').any(predicate)
            {
                context.keep_package(class.package, justification);
            }
            match kind {
                NameKind::Class if predicate(&class.simple_name) => {
                    context.keep_qualified_name(id, justification);
                }
                NameKind::SimpleName if predicate(&class.simple_name) => {
                    context.keep_simple_name(id, justification);
                }
                _ => {}
            }
        }
        for &class in &subjects.member_owners {
            if matches!(kind, NameKind::Field | NameKind::Member) {
                let fields =
                    program.get_field_ids(class).filter(|&field| predicate(&program.get_field(field).name));
                fields.for_each(|field| context.keep_field(field, justification));
            }
            for method in
                program.get_method_ids(class).filter(|&method| filter.accepts(program.get_method(method)))
            {
                match kind {
                    NameKind::Method | NameKind::Member if predicate(&program.get_method(method).name) => {
                        context.keep_method(method, justification);
                    }
                    NameKind::Parameter => {
                        context.keep_parameters(method, Reason::Reflection, |name| predicate(&name));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Keeps the members of `subjects` that match `pattern`.
    ///
    /// `has_class_name` says that the wildcard is a class's simple name, as in `"visit" + type.getSimpleName()`.
    pub(super) fn keep_matching_members(
        &self,
        subjects: &Subjects,
        kind: NameKind,
        filter: MethodFilter,
        pattern: &StringPattern,
        has_class_name: bool,
        justification: Justification,
    ) {
        let (context, program) = (self.context, self.context.program);
        let is_class_name = |name: &str| {
            !name.is_empty()
                && (classfile::jdk::is_simple_class_name(name)
                    || context.find_classes_named(name).next().is_some())
        };
        for (symbol, entity) in self.find_matching_members(subjects, kind, filter, pattern) {
            let computed_part = pattern.get_computed_part(entity.get_simple_name(program));
            if has_class_name && computed_part.is_some_and(|name| !is_class_name(name)) {
                continue;
            }
            context.keep(symbol, justification);
            if has_class_name {
                keep_class_in_wildcard(context, computed_part, justification);
            }
            // The wildcard in `"get" + name` is often a field's name.
            if let (Entity::Method(method), Some(property)) = (entity, computed_part)
                && matches!(pattern.get_affixes().0, "get" | "set" | "is")
                && let Some(field) =
                    program.find_member_field(method.class, set_initial_case(property, false).into())
            {
                context.keep_field(field, justification);
            }
        }
    }

    /// The fields or methods of `subjects` whose names match `pattern`.
    fn find_matching_members(
        &self,
        subjects: &Subjects,
        kind: NameKind,
        filter: MethodFilter,
        pattern: &StringPattern,
    ) -> Vec<(Symbol, Entity)> {
        let context = self.context;
        let mut members = match pattern.as_exact() {
            Some(name) if kind == NameKind::Member => {
                let properties = name.split('.').flat_map(spell_property);
                properties.flat_map(|spelling| context.find_named(&spelling)).collect()
            }
            _ => context.find_matching(pattern),
        };
        members.retain(|&(_, entity)| match entity {
            Entity::Field(FieldId { class, .. }) => {
                kind != NameKind::Method && subjects.may_declare_members(class)
            }
            Entity::Method(id @ MethodId { class, .. }) => {
                kind != NameKind::Field
                    && subjects.may_declare_members(class)
                    && filter.accepts(context.program.get_method(id))
            }
            _ => false,
        });
        members
    }

    /// Records that a name of `kind` from one of `subjects` is matched with an equal name from the other.
    pub(super) fn pair_by_name(&mut self, kind: NameKind, subjects: [Option<ValueId>; 2]) {
        let (context, program) = (self.context, self.context.program);
        let roles: &[Role] = match kind {
            NameKind::Field => &[Role::Field],
            NameKind::Method => &[Role::Method],
            NameKind::Member => &[Role::Field, Role::Method],
            _ => &[],
        };
        for &role in roles {
            if !self.pairings.insert((role, subjects)) {
                continue;
            }
            let [first, second] = subjects.map(|subject| self.get_subjects(subject));
            let mut kept_names = context.kept_names_mut();
            if !kept_names.roles_paired_by_name.contains(&role) {
                kept_names.roles_paired_by_name.push(role);
            }
            if subjects[0] == subjects[1] || first.is_merged || second.is_merged {
                continue;
            }
            let mut first_symbols = FxHashMap::default();
            for &class in first.member_owners.iter().merge(&second.member_owners).dedup() {
                let fields = program.get_field_ids(class).filter_map(|id| context.symbols.get_field(id));
                let methods = program.get_method_ids(class).filter_map(|id| context.symbols.get_method(id));
                for symbol in fields.chain(methods) {
                    let entity = context.symbols.get_entity(symbol);
                    if entity.role() == role && entity.is_named(program) {
                        kept_names.paired_symbols.push((
                            symbol,
                            *first_symbols.entry(entity.get_simple_name(program)).or_insert(symbol),
                        ));
                    }
                }
            }
        }
    }
}

/// Whether `pattern` matches `binary_name`, its canonical form, or the name of its array class.
pub(super) fn matches_class_name(pattern: &StringPattern, binary_name: &str) -> bool {
    let element =
        pattern.as_exact().and_then(|name| name.trim_start_matches('[').strip_prefix('L')?.strip_suffix(';'));
    element == Some(binary_name)
        || pattern.matches(binary_name)
        || binary_name.contains('$') && pattern.matches(&binary_name.replace('$', "."))
}

/// The classes whose simple name is compatible with `pattern`, which describes a qualified name.
pub(super) fn find_class_candidates(context: &KeepRuleContext, pattern: &StringPattern) -> Vec<ClassId> {
    let Some(name) = pattern.as_exact() else { return context.classes().collect() };
    let last_part = crate::symbols::get_last_segment(name.trim_end_matches([';', '[', ']']));
    let innermost = last_part.rsplit('$').next().unwrap_or(last_part).trim_start_matches(char::is_numeric);
    // The descriptor of an array of a class in the unnamed package has no dot.
    let element = last_part.trim_start_matches('[').strip_prefix('L');
    [last_part, innermost]
        .into_iter()
        .chain(element)
        .flat_map(|name| context.find_classes_named(name))
        .collect()
}

/// Keeps the parts of the name of `id` that `pattern` spells.
pub(super) fn keep_spelled_parts(
    context: &KeepRuleContext,
    id: ClassId,
    pattern: &StringPattern,
    justification: Justification,
) {
    let program = context.program;
    let is_spelled = |name: &str| !pattern.has_open_start() || pattern.contains_text(name);
    context.keep_simple_name(id, justification);
    for outer in
        program.get_enclosing_classes(id).filter(|&outer| is_spelled(&program.get_class(outer).simple_name))
    {
        context.keep_simple_name(outer, justification);
    }
    let package = program.get_class(id).package;
    if is_spelled(crate::symbols::get_last_segment(&package)) {
        context.keep_package(package, justification);
    }
}

/// A name that is computed from a class's name is found only while that class keeps its own.
pub(super) fn keep_class_in_wildcard(
    context: &KeepRuleContext,
    computed_part: Option<&str>,
    justification: Justification,
) {
    if let Some(simple_name) =
        computed_part.and_then(|name| name.rsplit(['.', '$']).next()).filter(|name| !name.is_empty())
    {
        context
            .find_classes_named(simple_name)
            .for_each(|class| context.keep_simple_name(class, justification));
    }
}
