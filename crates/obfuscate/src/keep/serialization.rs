//! Keeps the serialized form of each `Serializable` class whose name is kept.
//!
//! A stream that was written before renaming still finds such a class, and matches its fields by
//! name. A field that it does not find is silently left at its default value.

use rustc_hash::FxHashSet;
use semantic::{ClassId, ClassKind, Flags};

use super::context::KeepRuleContext;
use super::kept_names::Justification;
use crate::Reason;
use crate::flow::collect_type_classes;
use crate::symbols::iter_prefixes;

pub(super) fn keep_serialized_forms(context: &KeepRuleContext) {
    let program = context.program;
    let Some(serializable) = program.find_class("java/io/Serializable") else { return };
    let is_serializable =
        |class: ClassId| program.is_subclass(class, serializable) && !program.get_class(class).is_interface();
    let reads_streams = context.has_identifier(&["ObjectInputStream", "SerializationUtils"]);
    let mut visited = FxHashSet::default();
    for root in
        context.classes().filter(|&class| is_serializable(class) && is_binary_name_kept(context, class))
    {
        let justification = Justification::new(Reason::Serialization, program.get_class(root).binary_name);
        // A stream without a version is only readable by an unchanged class. That is worth its many
        // names only where the user or a file of the project names the class.
        let is_named = matches!(
            context.symbols.get_class(root).and_then(|symbol| context.get_reason(symbol)),
            Some(Reason::Requested | Reason::Mentioned)
        );
        let mut pending = vec![root];
        while let Some(class) = pending.pop() {
            if !visited.insert(class) {
                continue;
            }
            if !is_binary_name_kept(context, class) {
                context.keep_qualified_name(class, justification);
            }
            // An enum constant is written as its name alone.
            if program.get_class(class).kind == ClassKind::Enum {
                continue;
            }
            pending.extend(context.get_input_ancestors(class).filter(|&ancestor| is_serializable(ancestor)));
            let mut field_types = Vec::new();
            for field in program
                .get_field_ids(class)
                .filter(|&field| !program.get_field(field).flags.has_any(Flags::STATIC | Flags::TRANSIENT))
            {
                context.keep_field(field, justification);
                collect_type_classes(&program.get_field(field).ty, &mut field_types);
            }
            for field_type in field_types.into_iter().filter(|&class| program.get_class(class).is_input()) {
                pending.extend(
                    context.get_subtypes(field_type).iter().filter(|&&subtype| is_serializable(subtype)),
                );
            }
            let has_version = program.find_declared_fields(class, "serialVersionUID".into()).next().is_some();
            if reads_streams && is_named && !has_version && program.get_class(class).kind != ClassKind::Record
            {
                keep_default_version(context, class, justification);
            }
        }
    }
}

fn is_binary_name_kept(context: &KeepRuleContext, class: ClassId) -> bool {
    let (program, symbols) = (context.program, context.symbols);
    program.get_enclosing_classes(class).all(|class| context.is_kept(symbols.get_class(class)))
        && iter_prefixes(program.get_class(class).package)
            .all(|package| context.is_kept(symbols.get_package(package)))
}

/// The default `serialVersionUID` is a hash of the class's interfaces and of its members' names and
/// descriptors, private methods and private static or transient fields aside.
fn keep_default_version(context: &KeepRuleContext, class: ClassId, justification: Justification) {
    let program = context.program;
    let mut types = program.get_supertypes(class).iter().skip(1).collect::<Vec<_>>();
    for id in program.get_field_ids(class) {
        let field = program.get_field(id);
        if !(field.flags.has_any(Flags::PRIVATE) && field.flags.has_any(Flags::STATIC | Flags::TRANSIENT)) {
            context.keep_field(id, justification);
            types.push(&field.ty);
        }
    }
    for id in
        program.get_method_ids(class).filter(|&id| !program.get_method(id).flags.has_any(Flags::PRIVATE))
    {
        context.keep_method(id, justification);
        types.extend(program.get_method(id).parameters.iter().chain([&program.get_method(id).result]));
    }
    let mut classes = Vec::new();
    types.into_iter().for_each(|ty| collect_type_classes(&program.erase_type(ty), &mut classes));
    classes.into_iter().for_each(|class| context.keep_qualified_name(class, justification));
}
