//! Lowers the expressions other than names, calls and conditions.

use semantic::{ConstantValue, Type};
use syntax::{Field, Kind, Node};

use super::Lowering;
use crate::flow::Flow;
use crate::symbols::TypeKey;
use crate::{Action, Constant, ValueId, ValueKind};

impl<'p> Lowering<'_, 'p> {
    pub(super) fn lower_expression(&mut self, node: Node<'p>) -> ValueId {
        match node.kind() {
            Kind::This => Flow::THIS,
            Kind::NullLiteral => Flow::NULL,
            Kind::Identifier => self.lower_name(node),
            _ => syntax::ensure_stack(|| self.lower_compound_expression(node)),
        }
    }

    /// Lowers the child `field` of `node`. The value is unknown if invalid code omits that child.
    pub(super) fn lower_child(&mut self, node: Node<'p>, field: Field) -> ValueId {
        node.find_child(field).map_or(Flow::UNKNOWN, |child| self.lower_expression(child))
    }

    fn lower_compound_expression(&mut self, node: Node<'p>) -> ValueId {
        match node.kind() {
            Kind::FieldAccess => self.lower_name(node),
            Kind::MethodInvocation => self.lower_call(node),
            Kind::ObjectCreationExpression => self.lower_creation(node),
            Kind::LambdaExpression => self.lower_lambda(node),
            Kind::MethodReference => self.lower_method_reference(node),
            Kind::ParenthesizedExpression => {
                node.first_child().map_or(Flow::UNKNOWN, |inner| self.lower_expression(inner))
            }
            Kind::ArrayAccess => {
                let element = self.lower_lvalue(node);
                self.read_lvalue(element)
            }
            Kind::ArrayCreationExpression => self.lower_array_creation(node),
            Kind::AssignmentExpression => self.lower_assignment(node),
            Kind::UpdateExpression => self.lower_update(node),
            Kind::CastExpression => self.lower_cast(node),
            Kind::BinaryExpression | Kind::UnaryExpression if is_conditional_operator(&node.word()) => {
                self.lower_boolean_value(node)
            }
            Kind::BinaryExpression => {
                let operands = [self.lower_child(node, Field::Left), self.lower_child(node, Field::Right)];
                match operands.map(|operand| self.get_constant(operand)) {
                    [Some(left), Some(right)] => {
                        self.flow.add_constant(ConstantValue::fold_binary(&node.word(), left, right))
                    }
                    _ => self.flow.add_computed(operands),
                }
            }
            Kind::UnaryExpression => {
                let operand = self.lower_child(node, Field::Operand);
                match self.get_constant(operand) {
                    Some(constant) => {
                        self.flow.add_constant(ConstantValue::fold_unary(&node.word(), constant))
                    }
                    None => self.flow.add_computed([operand]),
                }
            }
            Kind::InstanceofExpression => self.lower_instance_of(node),
            Kind::TernaryExpression => self.lower_ternary(node),
            Kind::SwitchExpression => self.lower_switch(node, true),
            Kind::ClassLiteral => {
                let class = node.first_child().and_then(|ty| self.intern_node_class(ty));
                self.flow.add_constant(Constant::Class(class))
            }
            Kind::Error | Kind::TemplateExpression => {
                node.children().for_each(|child| self.lower_statement(child));
                Flow::UNKNOWN
            }
            _ => ConstantValue::from_literal(node)
                .map_or(Flow::UNKNOWN, |constant| self.flow.add_constant(constant)),
        }
    }

    /// Returns the constant that `value` holds, if it is a constant expression.
    pub(super) fn get_constant(&self, value: ValueId) -> Option<ConstantValue> {
        match self.flow.get_kind(value)? {
            ValueKind::Constant(Constant::Int(value)) => Some(ConstantValue::Int(*value)),
            ValueKind::Constant(Constant::Number) => Some(ConstantValue::Number),
            ValueKind::Constant(Constant::String) => Some(ConstantValue::String),
            _ => None,
        }
    }

    fn lower_assignment(&mut self, node: Node<'p>) -> ValueId {
        let Some(left) = node.find_child(Field::Left) else { return Flow::UNKNOWN };
        let lvalue = self.lower_lvalue(left);
        let old_value = (node.word() != "=").then(|| self.read_lvalue(lvalue));
        let right = self.lower_child(node, Field::Right);
        let value = old_value.map_or(right, |old_value| self.flow.add_computed([old_value, right]));
        self.flow.line = node.line();
        self.write_lvalue(lvalue, value);
        self.flow.add_opaque_alias(value)
    }

    fn lower_update(&mut self, node: Node<'p>) -> ValueId {
        let Some(operand) = node.first_child() else { return Flow::UNKNOWN };
        let lvalue = self.lower_lvalue(operand);
        let old_value = self.read_lvalue(lvalue);
        let new_value = self.flow.add_computed([old_value]);
        self.flow.line = node.line();
        self.write_lvalue(lvalue, new_value);
        if operand.span().start == node.span().start { old_value } else { new_value }
    }

    fn lower_cast(&mut self, node: Node<'p>) -> ValueId {
        let (Some(operand), Some(type_node)) = (node.find_child(Field::Value), node.find_child(Field::Type))
        else {
            return Flow::UNKNOWN;
        };
        let value = self.lower_expression(operand);
        let keys = [operand, type_node].map(|node| self.unit.symbols.get_type_key(self.get_type(node)));
        let is_widening = match keys {
            [Some(TypeKey::Class(from)), Some(TypeKey::Class(to))] => self.program.is_subclass(from, to),
            [from, to] => from == to,
        };
        if is_widening { value } else { self.narrow_value(value, self.get_type(type_node)) }
    }

    /// Lowers the initializer `node` of a variable of type `ty`, which may be an array initializer `{…}`.
    pub(super) fn lower_initializer(&mut self, node: Node<'p>, ty: &Type) -> ValueId {
        if node.kind() != Kind::ArrayInitializer {
            return self.lower_expression(node);
        }
        self.flow.line = node.line();
        self.lower_array_initializer(ty, node.children())
    }

    pub(super) fn lower_array_initializer(
        &mut self,
        ty: &Type,
        elements: impl Iterator<Item = Node<'p>>,
    ) -> ValueId {
        let array = self.emit_array_creation(ty);
        for element in elements {
            let value = syntax::ensure_stack(|| self.lower_initializer(element, ty));
            self.flow.emit_effect(Action::StoreElement { array, value });
        }
        array
    }

    pub(super) fn emit_array_creation(&mut self, mut ty: &Type) -> ValueId {
        while let Type::Array(component) = ty {
            ty = component;
        }
        self.flow.emit_effect(Action::CreateArray { element: self.unit.symbols.intern_erasure(ty) })
    }

    fn lower_array_creation(&mut self, node: Node<'p>) -> ValueId {
        for length in node.children().filter(|child| child.kind() == Kind::DimensionsExpr) {
            length.children().for_each(|child| _ = self.lower_expression(child));
        }
        self.flow.line = node.line();
        self.lower_array_initializer(
            self.get_type(node),
            node.find_child(Field::Value).into_iter().flat_map(Node::children),
        )
    }
}

/// Whether `operator` compiles to conditional jumps.
pub(super) fn is_conditional_operator(operator: &str) -> bool {
    matches!(operator, "!" | "&&" | "||" | "==" | "!=" | "<" | "<=" | ">" | ">=")
}
