//! Names that the language, the JVM or the JDK finds by their spelling.

use semantic::{ClassId, ClassKind, Flags, Generated, Method, MethodId, Program, Type};
use syntax::{Field, Kind};

use super::context::KeepRuleContext;
use crate::flow::collect_type_classes;
use crate::symbols::Entity;
use crate::syntax_queries::has_annotation;
use crate::{Level, Reason};

pub(super) fn keep_conventional_names(context: &KeepRuleContext, level: Level) {
    let (program, is_runnable) = (context.program, level == Level::Runnable);
    let uses_management =
        is_runnable && context.has_identifier(&["ObjectName", "registerMBean", "StandardMBean"]);
    for class in context.classes() {
        // A tool or a preview API of the JDK can be patched in under new names. The standard API cannot.
        let is_standard = || {
            ["java.", "javax.", "org."]
                .iter()
                .any(|root| program.get_class(class).binary_name.starts_with(root))
        };
        if class.is_jdk() && (!is_runnable || is_standard()) {
            keep_jdk_class(context, class);
        }
        for id in program.get_method_ids(class) {
            if let Some(reason) = find_method_reason(program, id, is_runnable) {
                context.keep_method(id, reason);
            }
        }
        for id in program.get_field_ids(class) {
            let field = program.get_field(id);
            if field.flags.has_any(Flags::STATIC)
                && matches!(field.name.as_str(), "serialVersionUID" | "serialPersistentFields")
            {
                context.keep_field(id, Reason::Serialization);
            } else if is_runnable && field.flags.has_any(Flags::ENUM) {
                context.keep_field(id, Reason::EnumConstant);
            }
        }
        if is_runnable {
            keep_native_links(context, class);
            keep_looked_up_class(context, class, uses_management);
        }
    }
    keep_module_providers(context);
}

fn keep_jdk_class(context: &KeepRuleContext, class: ClassId) {
    let (program, visible) = (context.program, Flags::PUBLIC | Flags::PROTECTED);
    context.keep_qualified_name(class, Reason::Jdk);
    program
        .get_field_ids(class)
        .filter(|&id| program.get_field(id).flags.has_any(visible))
        .for_each(|id| context.keep_field(id, Reason::Jdk));
    program
        .get_method_ids(class)
        .filter(|&id| program.get_method(id).flags.has_any(visible))
        .for_each(|id| context.keep_method(id, Reason::Jdk));
}

fn find_method_reason(program: &Program, id: MethodId, is_runnable: bool) -> Option<Reason> {
    let method = program.get_method(id);
    let has_parameters = |types: &[&str]| {
        method.parameters.iter().map(|ty| program.format_erased_name(ty)).eq(types.iter().copied())
    };
    let is_hook =
        |is_hook: bool| (is_hook && !method.flags.has_any(Flags::STATIC)).then_some(Reason::Serialization);
    match (method.name.as_str(), &method.generated) {
        (_, Some(Generated::EnumValues | Generated::EnumValueOf)) => Some(Reason::Language),
        ("value", _) if program.get_class(id.class).kind == ClassKind::Annotation => {
            (!is_runnable || is_repeatable_container(program, method)).then_some(Reason::Language)
        }
        // In code from before Java 1.4, `assert(x);` calls this method yet reads as a statement.
        ("assert", _) if is_runnable => Some(Reason::Language),
        ("main", _) => is_launcher_entry_point(program, id).then_some(Reason::EntryPoint),
        ("premain" | "agentmain", _) => method.flags.has_any(Flags::STATIC).then_some(Reason::EntryPoint),
        ("writeObject", _) => is_hook(has_parameters(&["java.io.ObjectOutputStream"])),
        ("readObject", _) => is_hook(has_parameters(&["java.io.ObjectInputStream"])),
        ("readObjectNoData" | "readResolve" | "writeReplace", _) => is_hook(has_parameters(&[])),
        _ => None,
    }
}

/// The element through which a repeated annotation is stored must be called `value` (JLS 9.6.3).
fn is_repeatable_container(program: &Program, element: &Method) -> bool {
    let Type::Array(repeated) = &element.result else { return false };
    let Some((file, node)) = repeated.class().and_then(|class| program.get_class(class).source()) else {
        return false;
    };
    has_annotation(program.get_tree(file).get_node(node), "Repeatable")
}

/// JLS 12.1.4.
pub(crate) fn is_launcher_entry_point(program: &Program, main: MethodId) -> bool {
    let method = program.get_method(main);
    let takes_arguments =
        matches!(&method.parameters[..], [only] if program.format_erased_name(only) == "java.lang.String[]");
    method.result == Type::Void
        && !method.flags.has_any(Flags::PRIVATE)
        && (takes_arguments || method.parameters.is_empty())
}

/// A native function's symbol contains its class, its name and, if overloaded, its parameter types, and
/// native code reaches the fields of its class by name.
fn keep_native_links(context: &KeepRuleContext, class: ClassId) {
    let program = context.program;
    let mut linked = Vec::new();
    for id in program.get_method_ids(class).filter(|&id| program.get_method(id).flags.has_any(Flags::NATIVE))
    {
        context.keep_method(id, Reason::Native);
        linked.push(class);
        program
            .get_method(id)
            .parameters
            .iter()
            .for_each(|ty| collect_type_classes(&program.erase_type(ty), &mut linked));
    }
    if !linked.is_empty() {
        program.get_field_ids(class).for_each(|field| context.keep_field(field, Reason::Native));
    }
    linked.into_iter().for_each(|class| context.keep_qualified_name(class, Reason::Native));
}

/// Resource bundles are found by name and locale, and JMX pairs `X` with `XMBean`.
fn keep_looked_up_class(context: &KeepRuleContext, id: ClassId, uses_management: bool) {
    let program = context.program;
    let class = program.get_class(id);
    if !class.simple_name.is_empty()
        && !class.flags.has_any(Flags::ABSTRACT)
        && context.has_ancestor(id, |name| name == "java.util.ResourceBundle")
    {
        context.keep_qualified_name(id, Reason::Reflection);
    }
    let managed =
        class.simple_name.strip_suffix("MBean").or_else(|| class.simple_name.strip_suffix("MXBean"));
    let is_managed = |managed: &&str| {
        uses_management
            || context
                .get_subtypes(id)
                .iter()
                .any(|&subtype| program.get_class(subtype).simple_name == **managed)
    };
    if let Some(managed) = managed.filter(|_| class.is_interface()).filter(is_managed) {
        context.keep_simple_name(id, Reason::Reflection);
        context
            .find_classes_named(managed)
            .for_each(|class| context.keep_simple_name(class, Reason::Reflection));
        let operations = context.get_input_ancestors(id).flat_map(|class| program.get_method_ids(class));
        operations.for_each(|method| context.keep_method(method, Reason::Reflection));
    }
}

fn keep_module_providers(context: &KeepRuleContext) {
    let program = context.program;
    for file in program.file_ids() {
        let Some(module) = program.get_tree(file).root().find_child_of_kind(Kind::ModuleDeclaration) else {
            continue;
        };
        for provider in module.descendants().filter(|node| node.field() == Some(Field::Provider)) {
            if let Some(Entity::Class(class)) =
                context.get_entity_at(file, provider.find_child(Field::Name).unwrap_or(provider))
            {
                program
                    .find_declared_methods(class, "provider".into())
                    .for_each(|method| context.keep_method(method, Reason::EntryPoint));
            }
        }
    }
}
