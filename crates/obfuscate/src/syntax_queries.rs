//! Queries on syntax trees that the flow analysis and the keep rules share.

use semantic::{ClassId, FileId, Program};
use syntax::{Field, Kind, Node};

/// The identifiers that a declaration declares: one, or several for `int a, b;`.
pub(crate) fn get_declared_names(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let declarators = declaration.children().filter(|child| child.kind() == Kind::VariableDeclarator);
    std::iter::once(declaration).chain(declarators).filter_map(|node| node.find_child(Field::Name))
}

/// The identifiers that declare the parameters of a method, a constructor, a record or a lambda.
pub(crate) fn get_parameter_names(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let parameters = function
        .find_child(Field::Parameters)
        .into_iter()
        .flat_map(|list| std::iter::once(list).chain(list.children()));
    parameters.filter_map(|parameter| match parameter.kind() {
        Kind::Identifier => Some(parameter),
        Kind::FormalParameter | Kind::SpreadParameter => get_declared_names(parameter).next(),
        _ => None,
    })
}

pub(crate) fn has_annotation(declaration: Node, simple_name: &str) -> bool {
    let mut names = declaration.annotations().filter_map(|annotation| annotation.find_child(Field::Name));
    names.any(|name| name.find_child(Field::Name).unwrap_or(name).word() == simple_name)
}

/// The innermost method or lambda that encloses `node`.
pub(crate) fn find_enclosing_function(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors()
        .find(|ancestor| matches!(ancestor.kind(), Kind::MethodDeclaration | Kind::LambdaExpression))
}

/// The class that `node` declares, or else its innermost enclosing class.
pub(crate) fn find_enclosing_class(program: &Program, file: FileId, node: Node) -> Option<ClassId> {
    std::iter::once(node).chain(node.ancestors()).find_map(|node| match node.kind() {
        Kind::ClassBody => program.find_declared_class(file, node.parent()?.id()),
        kind if kind.is_type_declaration() || kind == Kind::Program => {
            program.find_declared_class(file, node.id())
        }
        _ => None,
    })
}

/// Whether `name` follows the convention for types, and not that for variables or constants.
pub(crate) fn is_type_like_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && (name.len() == 1 || name.contains(char::is_lowercase))
}
