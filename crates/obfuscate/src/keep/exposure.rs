//! Keeps the names by which a library can bind a class that reaches it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use semantic::{ClassId, ClassKind, Flags, Method, MethodId, Type};

use super::context::KeepRuleContext;
use super::kept_names::Justification;
use super::tokens::strip_accessor_prefix;
use crate::Reason;
use crate::flow::{
    Exposure, FlowGraph, StringEvaluator, TraceMode, Tracer, ValueId, ValueKind, ValueLayout,
    collect_type_classes,
};

/// Methods that data-binding libraries call by convention.
#[rustfmt::skip]
const CONVERSION_HOOKS: [&str; 14] = [
    "build", "builder", "newBuilder", "valueOf", "of", "fromString", "fromValue", "parse", "newInstance", "getInstance",
    "beforeMarshal", "afterMarshal", "beforeUnmarshal", "afterUnmarshal",
];

pub(super) struct ExposedClasses<'a> {
    context: &'a KeepRuleContext<'a>,
    layout: &'a ValueLayout<'a>,
    graph: &'a FlowGraph,
    evaluator: StringEvaluator<'a>,
    tracers: FxHashMap<Exposure, Tracer<'a>>,
    /// The exposures that have been applied to a class together with its subtypes and their supertypes.
    hierarchies: FxHashSet<(ClassId, Exposure)>,
    /// The exposure of each class whose members a library can reach.
    exposures: FxHashMap<ClassId, Exposure>,
    /// The keys of `exposures`, in the order in which they were added.
    visible_classes: Vec<ClassId>,
    /// The classes that a library finds by an annotation.
    annotated_classes: Vec<ClassId>,
    implemented_interfaces: FxHashSet<ClassId>,
    pending: Vec<(ClassId, Exposure)>,
}

impl<'a> ExposedClasses<'a> {
    pub(super) fn new(context: &'a KeepRuleContext, layout: &'a ValueLayout, graph: &'a FlowGraph) -> Self {
        Self {
            context,
            layout,
            graph,
            evaluator: StringEvaluator::new(context.program, graph),
            tracers: FxHashMap::default(),
            hierarchies: FxHashSet::default(),
            exposures: FxHashMap::default(),
            visible_classes: Vec::new(),
            annotated_classes: Vec::new(),
            implemented_interfaces: FxHashSet::default(),
            pending: Vec::new(),
        }
    }

    pub(super) fn visible_classes(&self) -> &[ClassId] {
        &self.visible_classes
    }

    pub(super) fn add_annotated_class(&mut self, class: ClassId) {
        self.annotated_classes.push(class);
    }

    /// The annotated classes, with their subtypes and the supertypes of those.
    pub(super) fn find_annotated_classes(&self) -> Vec<ClassId> {
        let subtypes =
            self.annotated_classes.iter().unique().flat_map(|&class| self.context.get_subtypes(class));
        subtypes.unique().flat_map(|&subtype| self.context.get_input_ancestors(subtype)).unique().collect()
    }

    pub(super) fn expose_class(&mut self, class: ClassId, exposure: Exposure, justification: Justification) {
        self.pending.push((class, exposure));
        self.expose_pending(justification);
    }

    /// Exposes each class that `value` can hold. Calls `justify` only if there is one that is new.
    pub(super) fn expose_value(
        &mut self,
        value: ValueId,
        exposure: Exposure,
        justify: impl FnOnce() -> Justification,
    ) {
        self.queue_value(Some(value), exposure);
        if !self.pending.is_empty() {
            self.expose_pending(justify());
        }
    }

    /// Exposes the classes that `ty` names, and those that `value`, of that type, can hold.
    pub(super) fn expose_type(
        &mut self,
        ty: &Type,
        value: Option<ValueId>,
        exposure: Exposure,
        justification: Justification,
    ) {
        self.queue_type(ty, value, exposure);
        self.expose_pending(justification);
    }

    pub(super) fn expose_field_value(
        &mut self,
        id: semantic::FieldId,
        exposure: Exposure,
        justification: Justification,
    ) {
        self.expose_type(
            &self.context.program.get_field(id).ty,
            self.layout.get_field(id),
            exposure,
            justification,
        );
    }

    pub(super) fn expose_result(&mut self, id: MethodId, exposure: Exposure, justification: Justification) {
        self.expose_type(
            &self.context.program.get_method(id).result,
            self.layout.get_result(id),
            exposure,
            justification,
        );
    }

    /// Exposes what a method takes and returns.
    pub(super) fn expose_signature(
        &mut self,
        id: MethodId,
        exposure: Exposure,
        justification: Justification,
    ) {
        self.queue_signature(id, exposure);
        self.expose_pending(justification);
    }

    /// A library that implements an interface derives its behavior from the names and types of its methods.
    pub(super) fn expose_implemented_interface(&mut self, interface: ClassId, justification: Justification) {
        self.keep_implemented_interface(interface, justification);
        self.expose_pending(justification);
    }

    fn queue_value(&mut self, value: Option<ValueId>, exposure: Exposure) {
        let Some(value) = value else { return };
        let tracer =
            self.tracers.entry(exposure).or_insert_with(|| Tracer::new(self.graph, TraceMode::Objects));
        for origin in tracer.find_origins(value) {
            match self.graph.kind(origin) {
                ValueKind::Instance(class) => self.pending.push((class, exposure)),
                ValueKind::ClassLiteral(class) if self.context.program.get_class(class).is_input() => {
                    self.pending.push((class, exposure));
                }
                ValueKind::ClassByName => {
                    let (classes, _) = self.evaluator.find_loaded_classes(origin);
                    let classes =
                        classes.into_iter().filter(|&class| self.context.program.get_class(class).is_input());
                    self.pending.extend(classes.map(|class| (class, exposure)));
                }
                _ => {}
            }
        }
    }

    fn queue_type(&mut self, ty: &Type, value: Option<ValueId>, exposure: Exposure) {
        let program = self.context.program;
        let mut classes = Vec::new();
        collect_type_classes(ty, &mut classes);
        classes.extend(program.erase_type(ty).class());
        self.pending.extend(
            classes
                .into_iter()
                .filter(|&class| program.get_class(class).is_input())
                .map(|class| (class, exposure)),
        );
        self.queue_value(value, exposure);
    }

    fn queue_signature(&mut self, id: MethodId, exposure: Exposure) {
        let method = self.context.program.get_method(id);
        self.queue_type(&method.result, self.layout.get_result(id), exposure);
        for (ty, parameter) in method.parameters.iter().zip(self.layout.get_parameters(id)) {
            self.queue_type(ty, Some(parameter), exposure);
        }
    }

    fn expose_pending(&mut self, justification: Justification) {
        let context = self.context;
        while let Some((class, exposure)) = self.pending.pop() {
            if !self.hierarchies.insert((class, exposure)) {
                continue;
            }
            let subtypes = context.get_subtypes(class);
            let has_implementation =
                subtypes.iter().any(|&subtype| !context.program.get_class(subtype).is_interface());
            let is_annotation = context.program.get_class(class).kind == ClassKind::Annotation;
            if is_annotation || !has_implementation && exposure.contains(Exposure::ENTRY_POINTS) {
                self.keep_implemented_interface(class, justification);
            }
            for &subtype in subtypes {
                if exposure.contains(Exposure::CLASS_NAME)
                    && !context.program.get_class(subtype).simple_name.is_empty()
                {
                    context.keep_qualified_name(subtype, justification);
                }
                for owner in context.get_input_ancestors(subtype) {
                    self.expose_members(owner, exposure, justification);
                }
            }
        }
    }

    fn keep_implemented_interface(&mut self, interface: ClassId, justification: Justification) {
        let (context, program) = (self.context, self.context.program);
        for owner in context.get_input_ancestors(interface) {
            if !self.implemented_interfaces.insert(owner) {
                continue;
            }
            for method in program
                .get_method_ids(owner)
                .filter(|&id| program.get_method(id).flags.has_any(Flags::ABSTRACT))
            {
                context.keep_method(method, justification);
                context.keep_parameters(method, Reason::DataBinding, |_| true);
                if program.get_class(owner).kind != ClassKind::Annotation {
                    self.queue_signature(method, Exposure::PROPERTIES);
                }
            }
            // A hand-written part of the implementation is found by this suffix.
            for implementation in
                context.find_classes_named(&format!("{}Impl", program.get_class(owner).simple_name))
            {
                context.keep_simple_name(owner, justification);
                context.keep_simple_name(implementation, justification);
            }
        }
    }

    /// Keeps the members that `class` itself declares, and queues the classes of its properties.
    fn expose_members(&mut self, class: ClassId, exposure: Exposure, justification: Justification) {
        let (context, program) = (self.context, self.context.program);
        let previous = self.exposures.entry(class).or_insert_with(|| {
            self.visible_classes.push(class);
            Exposure::empty()
        });
        if previous.contains(exposure) {
            return;
        }
        *previous |= exposure;
        let nested = exposure & Exposure::PROPERTIES;
        let is_exposed_public = |flags: Flags, is_setter: bool| {
            flags.has_any(Flags::PUBLIC)
                && (exposure.contains(Exposure::PUBLIC_MEMBERS)
                    || exposure.contains(Exposure::ENTRY_POINTS)
                        && (is_setter || flags.has_any(Flags::STATIC)))
        };
        for id in program.get_field_ids(class) {
            let field = program.get_field(id);
            if exposure.contains(Exposure::FIELDS) && !field.flags.has_any(Flags::STATIC) {
                context.keep_field(id, justification);
                if !field.flags.has_any(Flags::TRANSIENT) {
                    self.queue_type(&field.ty, self.layout.get_field(id), nested);
                }
            } else if is_exposed_public(field.flags, false) {
                context.keep_field(id, justification);
            }
        }
        for id in program.get_method_ids(class) {
            let method = program.get_method(id);
            if method.is_constructor() {
                // A constructor's parameters are matched with the properties by name.
                if exposure.contains(Exposure::ACCESSORS) {
                    context.keep_parameters(id, Reason::DataBinding, |name| self.has_property(class, &name));
                }
            } else if exposure.contains(Exposure::ACCESSORS) && self.is_accessor(class, method) {
                context.keep_method(id, justification);
                let types = method
                    .parameters
                    .iter()
                    .map(|ty| (ty, None))
                    .chain([(&method.result, self.layout.get_result(id))]);
                for (ty, value) in types.filter(|_| !method.flags.has_any(Flags::STATIC)).collect_vec() {
                    self.queue_type(ty, value, nested);
                }
            } else if is_exposed_public(method.flags, method.name.starts_with("set")) {
                context.keep_method(id, justification);
            }
        }
        // A property's type can be a type argument of the superclass, as it is in a type token.
        if !nested.is_empty() {
            let is_generic_class =
                |ty: &&Type| ty.class().is_some_and(|class| !program.get_class(class).is_interface());
            for argument in
                program.get_supertypes(class).iter().filter(is_generic_class).flat_map(Type::arguments)
            {
                self.queue_type(argument, None, nested);
            }
        }
    }

    fn is_accessor(&self, class: ClassId, method: &Method) -> bool {
        let is_fluent = method.parameters.len() == 1 && method.result.class() == Some(class);
        CONVERSION_HOOKS.contains(&method.name.as_str())
            || !method.flags.has_any(Flags::STATIC)
                && method.parameters.len() <= 1
                && (is_fluent
                    || strip_accessor_prefix(&method.name).is_some()
                    || self.context.program.find_member_field(class, method.name).is_some())
    }

    fn has_property(&self, class: ClassId, name: &str) -> bool {
        let program = self.context.program;
        self.context.get_input_ancestors(class).any(|owner| {
            let accessors =
                program.get_methods(owner).iter().filter_map(|method| strip_accessor_prefix(&method.name));
            program
                .get_fields(owner)
                .iter()
                .map(|field| field.name.as_str())
                .chain(accessors)
                .any(|other| other.eq_ignore_ascii_case(name))
        })
    }
}
