//! The supertypes, fields and methods of source classes.

use syntax::{Field as NodeField, Kind, Name, Node};

use super::declare::{get_type_parameter_names, get_type_parameter_nodes, is_field, read_modifier_flags};
use super::{TypeReader, collect_member_nodes, count_dimensions, get_class_body, get_declared_name, lombok};
use crate::model::Members;
use crate::types::CORE_CLASSES;
use crate::{
    Class, ClassId, ClassKind, Field, Flags, Generated, Method, Nesting, Program, Type, TypeParameter,
};

pub(crate) fn read_supertypes(program: &Program, id: ClassId, with_arguments: bool) -> Vec<Type> {
    let class = program.get_class(id);
    let Some((file, node)) = class.source() else { return vec![Type::new_object()] };
    let node = program.get_tree(file).get_node(node);
    let mut reader = TypeReader::new(program, file);
    reader.reads_arguments = with_arguments;
    let mut read_clause =
        |kind| node.find_child_of_kind(kind).map_or_default(|list| reader.read_type_list(list));
    let interfaces = [read_clause(Kind::SuperInterfaces), read_clause(Kind::ExtendsInterfaces)].concat();
    let first = match node.kind() {
        Kind::EnumDeclaration => vec![Type::new_generic(CORE_CLASSES.enumeration, Type::new_raw(id))],
        Kind::RecordDeclaration => vec![Type::new_raw(CORE_CLASSES.record)],
        Kind::AnnotationTypeDeclaration => vec![Type::new_object(), Type::new_raw(CORE_CLASSES.annotation)],
        Kind::EnumConstant => vec![class.outer.map_or_else(Type::new_object, Type::new_raw)],
        Kind::ObjectCreationExpression => match read_anonymous_base(&mut reader, node) {
            base if base.class().is_some_and(|base| program.get_class(base).is_interface()) => {
                vec![Type::new_object(), base]
            }
            base => vec![base],
        },
        _ if id == CORE_CLASSES.object => Vec::new(),
        _ => vec![read_clause(Kind::Superclass).pop().unwrap_or_else(Type::new_object)],
    };
    let normalize_supertype = |ty: Type| match ty {
        // Decompilers emit `class a implements a`, where the supertype is a different class named `a`.
        Type::Class(parent, arguments) if parent == id => Type::Missing(class.simple_name, arguments),
        Type::Class(..) | Type::Missing(..) => ty,
        _ => Type::new_missing(""),
    };
    first.into_iter().chain(interfaces).map(normalize_supertype).collect()
}

/// Approximates the supertype of an anonymous class without resolving the enclosing code.
fn read_anonymous_base(reader: &mut TypeReader, creation: Node) -> Type {
    let Some(type_node) = creation.find_child(NodeField::Type) else { return Type::Unknown };
    let program = reader.program;
    let mut base = reader.read_type(type_node);
    if super::find_outer_instance(creation).is_some() {
        // In `outer.new Inner() {}`, `Inner` is a member of the type of `outer`, which is not resolved
        // yet.
        let name = super::get_name_parts(type_node).next().map_or_default(Node::word);
        let is_inner = |class: &Class| {
            class.simple_name == name
                && class.nesting == Nesting::Member
                && !class.flags.has_any(Flags::STATIC)
        };
        let mut inner = program.input_classes().iter().filter(|&&class| is_inner(program.get_class(class)));
        base = match (inner.next(), inner.next()) {
            (Some(&class), None) => return program.create_type_with_unknown_arguments(class),
            _ => Type::new_missing(name),
        };
    }

    base.class()
        .filter(|_| super::is_diamond(type_node))
        .map_or(base, |class| program.create_type_with_unknown_arguments(class))
}

pub(crate) fn read_members(program: &Program, id: ClassId) -> Members {
    let class = program.get_class(id);
    let Some((file, node)) = class.source() else { return lombok::build_builder_members(program, id) };
    let declaration = program.get_tree(file).get_node(node);
    let mut reader = TypeReader::new(program, file);
    let bounds = read_type_parameters(&mut reader, declaration)
        .into_iter()
        .map(|parameter| parameter.bounds)
        .collect();
    let mut fields = read_fields(&mut reader, id, declaration);
    let components: Vec<Type> =
        get_parameter_nodes(declaration).zip(&fields).map(|(_, field)| field.ty.clone()).collect();
    let mut methods: Vec<Method> = (class.method_nodes.iter())
        .map(|&node| read_method(&mut reader, class, program.get_tree(file).get_node(node), declaration))
        .collect();
    if program.lombok {
        lombok::add_members(program, id, &mut fields, &mut methods);
    }
    add_implicit_methods(program, id, declaration, &components, &mut methods);
    Members::new(bounds, fields, methods)
}

pub(super) fn read_fields(reader: &mut TypeReader, id: ClassId, declaration: Node) -> Vec<Field> {
    let constant = Flags::PUBLIC | Flags::STATIC | Flags::FINAL;
    let implied = if reader.program.get_class(id).is_interface() { constant } else { Flags::default() };
    let field =
        |node: Node, flags, ty| Field { name: get_declared_name(node), flags, ty, node: Some(node.id()) };
    let mut fields = Vec::new();
    for component in get_parameter_nodes(declaration) {
        let named = component.find_child_of_kind(Kind::VariableDeclarator).unwrap_or(component);
        fields.push(field(named, Flags::PRIVATE | Flags::FINAL, reader.read_declared_type(component)));
    }
    for member in collect_member_nodes(get_class_body(declaration)) {
        if member.kind() == Kind::EnumConstant {
            fields.push(field(member, constant | Flags::ENUM, Type::new_raw(id)));
        } else if is_field(member.kind()) {
            let (flags, ty) = (read_modifier_flags(member) | implied, reader.read_declared_type(member));
            fields.extend(member.find_children(NodeField::Declarator).map(|declarator| {
                field(declarator, flags, ty.clone().into_array(count_dimensions(declarator)))
            }));
        }
    }
    fields
}

fn get_parameter_nodes(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let list = declaration.find_child(NodeField::Parameters).into_iter().flat_map(Node::children);
    list.filter(|parameter| matches!(parameter.kind(), Kind::FormalParameter | Kind::SpreadParameter))
}

fn get_varargs_flag(declaration: Node) -> Flags {
    if get_parameter_nodes(declaration).any(|parameter| parameter.kind() == Kind::SpreadParameter) {
        Flags::VARARGS
    } else {
        Flags::default()
    }
}

fn read_type_parameters(reader: &mut TypeReader, declaration: Node) -> Vec<TypeParameter> {
    let parameter = |(node, name): (Node, Name)| TypeParameter {
        name,
        bounds: node.find_child_of_kind(Kind::TypeBound).map_or_default(|bound| reader.read_type_list(bound)),
    };
    get_type_parameter_nodes(declaration).zip(get_type_parameter_names(declaration)).map(parameter).collect()
}

fn read_method(reader: &mut TypeReader, class: &Class, node: Node, class_node: Node) -> Method {
    let is_constructor =
        matches!(node.kind(), Kind::ConstructorDeclaration | Kind::CompactConstructorDeclaration);
    let parameter_owner = if node.kind() == Kind::CompactConstructorDeclaration { class_node } else { node };
    let mut flags = read_modifier_flags(node) | get_varargs_flag(parameter_owner);
    if class.is_interface() {
        flags |= if flags.has_any(Flags::PRIVATE) { Flags::default() } else { Flags::PUBLIC };
        flags |= if node.find_child(NodeField::Body).is_some() { Flags::default() } else { Flags::ABSTRACT };
    } else if is_constructor && class.kind == ClassKind::Enum {
        flags |= Flags::PRIVATE;
    }
    Method {
        name: if is_constructor { Method::CONSTRUCTOR.into() } else { get_declared_name(node) },
        flags,
        type_parameters: read_type_parameters(reader, node),
        parameters: get_parameter_nodes(parameter_owner)
            .map(|parameter| reader.read_declared_type(parameter))
            .collect(),
        result: if is_constructor { Type::Void } else { reader.read_declared_type(node) },
        node: Some(node.id()),
        generated: None,
    }
}

pub(super) fn create_generated_method(
    name: impl Into<Name>,
    flags: Flags,
    parameters: Vec<Type>,
    result: Type,
    kind: Generated,
) -> Method {
    Method {
        name: name.into(),
        flags,
        type_parameters: Vec::new(),
        parameters,
        result,
        node: None,
        generated: Some(kind),
    }
}

fn add_implicit_methods(
    program: &Program,
    id: ClassId,
    declaration: Node,
    components: &[Type],
    methods: &mut Vec<Method>,
) {
    let class = program.get_class(id);
    let access = if class.kind == ClassKind::Enum { Flags::PRIVATE } else { class.flags.get_access_flags() };
    if class.kind == ClassKind::Record {
        let declared_count = methods.len();
        for ((index, ty), component) in (0..).zip(components).zip(get_parameter_nodes(declaration)) {
            let name = get_declared_name(
                component.find_child_of_kind(Kind::VariableDeclarator).unwrap_or(component),
            );
            if !methods[..declared_count]
                .iter()
                .any(|method| method.name == name && method.parameters.is_empty())
            {
                methods.push(create_generated_method(
                    name,
                    Flags::PUBLIC,
                    Vec::new(),
                    ty.clone(),
                    Generated::Accessor(index),
                ));
            }
        }
        if !methods.iter().any(|method| method.is_constructor() && method.parameters == components) {
            let kind = Generated::Constructor((0..components.len() as u32).collect());
            methods.push(create_generated_method(
                Method::CONSTRUCTOR,
                access | get_varargs_flag(declaration),
                components.to_vec(),
                Type::Void,
                kind,
            ));
        }
    } else if !class.is_interface() && !methods.iter().any(Method::is_constructor) {
        methods.push(create_generated_method(
            Method::CONSTRUCTOR,
            access,
            Vec::new(),
            Type::Void,
            Generated::DefaultConstructor,
        ));
    }
    if class.kind == ClassKind::Enum {
        let flags = Flags::PUBLIC | Flags::STATIC;
        methods.push(create_generated_method(
            "values",
            flags,
            Vec::new(),
            Type::new_raw(id).into_array(1),
            Generated::EnumValues,
        ));
        methods.push(create_generated_method(
            "valueOf",
            flags,
            vec![Type::new_string()],
            Type::new_raw(id),
            Generated::EnumValueOf,
        ));
    }
}
