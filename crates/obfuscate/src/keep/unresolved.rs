//! Keeps the names to which an unresolved reference or override could refer.

use itertools::Itertools;
use semantic::{ClassId, FileId, Flags, MemberKind, Type, Unresolved};
use syntax::Name;

use super::context::KeepRuleContext;
use super::kept_names::Justification;
use super::lombok::is_lombok_type;
use crate::Reason;
use crate::references::KeepRuleInputs;
use crate::symbols::{Entity, get_last_segment, iter_prefixes};
use crate::syntax_queries::{has_annotation, is_type_like_name};

pub(super) fn keep_unresolved_names(context: &KeepRuleContext) {
    for class in context.classes() {
        keep_possible_overrides(context, class);
        keep_unmatched_overrides(context, class);
    }
    for member in context.files().flat_map(|(_, inputs)| &inputs.unresolved_members).unique() {
        keep_possible_targets(context, member);
    }
    for (file, inputs) in context.files() {
        inputs
            .shared_packages
            .iter()
            .dedup()
            .for_each(|&package| context.keep_package(package, Reason::SharedPackage));
        for &node in &inputs.uncertain_references {
            context.keep_identifier(file, context.program.get_tree(file).get_node(node), Reason::Unresolved);
        }
        // A qualifier such as `R` in `R.id` looks like a field to the resolver.
        let qualifiers = inputs
            .unresolved_members
            .iter()
            .filter(|member| member.kind != MemberKind::Method && is_type_like_name(&member.name));
        let qualifiers = qualifiers.filter(|member| {
            member.receiver.class().is_some_and(|class| context.symbols.get_class(class).is_some())
        });
        for name in inputs.missing_types.iter().copied().chain(qualifiers.map(|member| member.name)) {
            keep_for_missing_type(context, file, inputs, name);
        }
    }
}

/// A method can override one that is only in another version of the JDK or of a library, or that is generated.
fn keep_unmatched_overrides(context: &KeepRuleContext, class: ClassId) {
    let program = context.program;
    for method in program.get_method_ids(class) {
        if context
            .get_declaration(method)
            .is_some_and(|(_, declaration)| has_annotation(declaration, "Override"))
            && program.find_overridden_methods(method).is_empty()
            && program.get_record_components(class).all(|(_, accessor)| accessor != method)
        {
            context.keep_method(method, Reason::MissingSupertype);
        }
    }
}

/// Inherited methods count too: they may implement a missing interface.
fn keep_possible_overrides(context: &KeepRuleContext, class: ClassId) {
    let program = context.program;
    let missing = program.get_missing_ancestors(class);
    let Some(first) = missing.first() else { return };
    let justification = Justification::new(Reason::MissingSupertype, program.format_erased_name(first));
    let may_share_package = missing.iter().any(|ty| may_be_generated(context, ty));
    for id in context.get_input_ancestors(class).flat_map(|owner| program.get_method_ids(owner)) {
        let flags = program.get_method(id).flags;
        if !flags.has_any(Flags::STATIC | Flags::PRIVATE)
            && (may_share_package || flags.has_any(Flags::PUBLIC | Flags::PROTECTED))
        {
            context.keep_method(id, justification);
        }
    }
}

fn keep_possible_targets(context: &KeepRuleContext, member: &Unresolved) {
    if member.is_in_missing_type && !may_be_generated(context, &member.receiver) {
        return;
    }
    let has_matching_arity = |method: &semantic::Method| {
        member.arity.is_none_or(|arity| {
            arity as usize == method.parameters.len() || method.flags.has_any(Flags::VARARGS)
        })
    };
    for (symbol, entity) in context.find_named(&member.name) {
        let is_possible_target = match (entity, member.kind) {
            (Entity::Field(_), MemberKind::Field) | (_, MemberKind::Any) => true,
            (Entity::Method(id), MemberKind::Method) => has_matching_arity(context.program.get_method(id)),
            _ => false,
        };
        if is_possible_target {
            context.keep(symbol, Reason::Unresolved);
        }
    }
}

/// Whether a type is or extends a missing one that may lie in one of the program's own packages, as
/// generated code does. Such a type may in turn extend the program's classes.
fn may_be_generated(context: &KeepRuleContext, ty: &Type) -> bool {
    match ty {
        Type::Missing(name, _) => {
            !name.starts_with(char::is_lowercase) || find_input_package(context, *name).is_some()
        }
        Type::Class(class, _) => {
            context.program.get_missing_ancestors(*class).iter().any(|ty| may_be_generated(context, ty))
        }
        _ => true,
    }
}

fn find_input_package(context: &KeepRuleContext, dotted: Name) -> Option<Name> {
    iter_prefixes(dotted).filter_map(|prefix| context.symbols.find_declared_package(&prefix)).last()
}

/// A missing type cannot be moved, so its package is kept. A generator may also have named it after
/// one of the program's classes, as with `AutoValue_Order` or `OrderBuilder`.
fn keep_for_missing_type(context: &KeepRuleContext, file: FileId, inputs: &KeepRuleInputs, name: Name) {
    let program = context.program;
    let justification = Justification::new(Reason::Unresolved, name);
    let first = name.split('.').next().unwrap_or_default();
    let is_unqualified = !first.starts_with(char::is_lowercase) && !program.has_package(first);
    if let Some(package) = find_input_package(context, name) {
        context.keep_package(package, justification);
    } else if is_unqualified && !inputs.imports.packages.iter().any(|package| is_lombok_type(package, first))
    {
        let packages = inputs
            .imports
            .packages
            .iter()
            .filter_map(|package| context.symbols.find_declared_package(package));
        packages
            .chain([program.get_package(file)])
            .for_each(|package| context.keep_package(package, justification));
    } else {
        return;
    }
    let simple = get_last_segment(&name);
    let starts = simple.char_indices().filter(|&(_, letter)| letter.is_uppercase()).map(|(index, _)| index);
    let ends = simple
        .char_indices()
        .filter(|&(_, letter)| !letter.is_lowercase())
        .map(|(index, _)| index)
        .chain([simple.len()]);
    for (start, end) in starts.take(16).cartesian_product(ends.take(32)).filter(|(start, end)| start < end) {
        context
            .find_classes_named(&simple[start..end])
            .for_each(|class| context.keep_simple_name(class, justification));
    }
}
