//! Standalone expressions, whose type does not depend on their context.

use syntax::{Field, Kind, Node};

use super::locals::Scope;
use super::{Resolver, get_valid_children};
use crate::source::count_dimensions;
use crate::types::CORE_CLASSES;
use crate::{Primitive, Target, Type};

impl<'p> Resolver<'p> {
    pub(super) fn resolve_standalone_expression(&mut self, node: Node<'p>, scope: Scope) -> Type {
        match node.kind() {
            Kind::Identifier => self.resolve_variable_name(node, scope),
            Kind::FieldAccess => self.resolve_field_access(node, scope),
            Kind::This => {
                scope.class.inspect(|&class| self.set_target(node, Target::Class(class)));
                scope.class.map_or_default(|class| self.program.get_ancestor_table(class).types[0].clone())
            }
            Kind::StringLiteral => {
                self.resolve_statements(node, scope);
                Type::new_string()
            }
            Kind::CharacterLiteral => Type::Primitive(Primitive::Char),
            Kind::True | Kind::False => Type::BOOLEAN,
            Kind::NullLiteral => Type::Null,
            kind if kind.is_number() => Type::Primitive(get_number_literal_type(node)),
            Kind::ClassLiteral => {
                match node.first_child().map_or_default(|ty| self.resolve_type_node(ty, scope)) {
                    Type::Void => Type::new_generic(CORE_CLASSES.class, Type::new_raw(CORE_CLASSES.void)),
                    ty => Type::new_generic(CORE_CLASSES.class, self.program.erase_type(&ty).to_boxed()),
                }
            }
            Kind::AssignmentExpression => self.resolve_assignment(node, scope),
            Kind::CastExpression => self.resolve_cast(node, scope),
            Kind::ArrayAccess => {
                let array = self.resolve_child_expression(node, Field::Array, scope);
                node.find_children(Field::Index)
                    .for_each(|index| self.resolve_assigned_value(index, &Type::INT, scope));
                self.program.get_element_type(&array)
            }
            Kind::ArrayCreationExpression => self.resolve_array_creation(node, scope),
            Kind::UpdateExpression => get_valid_children(node)
                .next()
                .map_or_default(|variable| self.resolve_expression(variable, scope)),
            Kind::InstanceofExpression | Kind::UnaryExpression | Kind::BinaryExpression
                if matches!(node.word().as_str(), "" | "!" | "&&" | "||") =>
            {
                if node.word().is_empty() == (node.kind() == Kind::InstanceofExpression) {
                    self.resolve_condition(node, scope);
                }
                Type::BOOLEAN
            }
            Kind::UnaryExpression => {
                let operand = self.resolve_child_expression(node, Field::Operand, scope);
                self.promote_numeric_types(&operand, &Type::INT)
            }
            Kind::BinaryExpression => self.resolve_binary_expression(node, scope),
            Kind::Annotation | Kind::MarkerAnnotation => {
                self.resolve_annotation(node, scope);
                Type::Unknown
            }
            kind if kind.is_type() => self.resolve_type_node(node, scope),
            kind => {
                match self.program.find_declared_class(self.file, node.id()).filter(|_| kind.is_type_body()) {
                    Some(class) => self.resolve_class_body(class, node, scope),
                    None => drop(self.resolve_error_node(node, scope)),
                }
                Type::Unknown
            }
        }
    }

    fn resolve_child_expression(&mut self, parent: Node<'p>, field: Field, scope: Scope) -> Type {
        parent.find_child(field).map_or_default(|operand| self.resolve_expression(operand, scope))
    }

    fn resolve_assignment(&mut self, node: Node<'p>, scope: Scope) -> Type {
        let variable = self.resolve_child_expression(node, Field::Left, scope);
        if let Some(value) = node.find_child(Field::Right) {
            let operand = self.resolve_operand(value, scope);
            self.complete_operand(operand, (node.word() == "=").then_some(&variable));
        }
        variable
    }

    fn resolve_cast(&mut self, node: Node<'p>, scope: Scope) -> Type {
        let parts: Vec<Type> =
            node.find_children(Field::Type).map(|ty| self.resolve_type_node(ty, scope)).collect();
        let ty = Type::new_intersection(parts);
        if let Some(value) = node.find_child(Field::Value) {
            let is_function =
                matches!(value.strip_parentheses().kind(), Kind::LambdaExpression | Kind::MethodReference);
            let operand = self.resolve_operand(value, scope);
            self.complete_operand(operand, is_function.then_some(&ty));
        }
        ty
    }

    fn resolve_array_creation(&mut self, node: Node<'p>, scope: Scope) -> Type {
        let mut ty = Type::Unknown;
        for part in node.children() {
            match part.kind() {
                Kind::DimensionsExpr => {
                    ty = ty.into_array(1);
                    self.resolve_statements(part, scope);
                }
                Kind::ArrayInitializer => self.resolve_assigned_value(part, &ty, scope),
                Kind::Dimensions => {
                    ty = ty.into_array(count_dimensions(node));
                    self.resolve_nested_annotations(part, scope);
                }
                kind if kind.is_type() => ty = self.resolve_type_node(part, scope),
                _ => self.resolve_nested_annotations(part, scope),
            }
        }
        // The JVM allows 255 dimensions, and deeper types would be costly to handle.
        if node.children().nth(256).is_some() { Type::Unknown } else { ty }
    }

    fn resolve_binary_expression(&mut self, node: Node<'p>, scope: Scope) -> Type {
        let left = self.resolve_child_expression(node, Field::Left, scope);
        let right = self.resolve_child_expression(node, Field::Right, scope);
        let is_string = |ty: &Type| self.program.erase_type(ty).class() == Some(CORE_CLASSES.string);
        let is_boolean = |ty: &Type| self.program.unbox_type(ty) == Some(Primitive::Boolean);
        match node.word().as_str() {
            "==" | "!=" | "<" | ">" | "<=" | ">=" => Type::BOOLEAN,
            "+" if is_string(&left) || is_string(&right) => Type::new_string(),
            "&" | "|" | "^" if is_boolean(&left) || is_boolean(&right) => Type::BOOLEAN,
            "<<" | ">>" | ">>>" => self.promote_numeric_types(&left, &Type::INT),
            _ => self.promote_numeric_types(&left, &right),
        }
    }

    /// Binary numeric promotion (JLS 5.6).
    fn promote_numeric_types(&self, left: &Type, right: &Type) -> Type {
        let operands = self.program.unbox_type(left).zip(self.program.unbox_type(right));
        operands.map_or(Type::Unknown, |(left, right)| Type::Primitive(left.max(right).max(Primitive::Int)))
    }
}

fn get_number_literal_type(literal: Node) -> Primitive {
    let is_floating =
        matches!(literal.kind(), Kind::DecimalFloatingPointLiteral | Kind::HexFloatingPointLiteral);
    match literal.text().as_bytes().last() {
        Some(b'f' | b'F') if is_floating => Primitive::Float,
        _ if is_floating => Primitive::Double,
        Some(b'l' | b'L') => Primitive::Long,
        _ => Primitive::Int,
    }
}
