//! The flow through statements and through expressions other than calls.

use semantic::{Target, Type};
use syntax::{Field, Kind, Node};

use super::collector::{FlowCollector, Values};
use crate::flow::content::Content;
use crate::flow::uses::ComparisonOperator;
use crate::flow::value::{TextOperation, ValueId, ValueKind};
use crate::syntax_queries::find_enclosing_function;

impl FlowCollector<'_> {
    /// Requires that the children of `node` have been visited.
    pub(super) fn visit_node(&mut self, node: Node) {
        let value = match node.kind() {
            Kind::StringLiteral => {
                Some(self.add_value(ValueKind::Literal(self.get_location(node)), Content::TEXT, []))
            }
            Kind::ClassLiteral => self.visit_class_literal(node),
            Kind::MethodInvocation
            | Kind::ObjectCreationExpression
            | Kind::ExplicitConstructorInvocation
            | Kind::EnumConstant => self.visit_call(node),
            Kind::MethodReference => Some(self.visit_method_reference(node)),
            Kind::LambdaExpression => Some(self.visit_lambda(node)),
            Kind::BinaryExpression => self.visit_binary_expression(node),
            Kind::AssignmentExpression => self.visit_assignment(node),
            Kind::SwitchExpression => self.visit_switch(node),
            Kind::ParenthesizedExpression => self.merge_operands(node, node.children()),
            Kind::TernaryExpression => self.merge_operands(node, node.children().skip(1)),
            Kind::CastExpression => self.merge_operands(node, node.find_child(Field::Value)),
            Kind::ArrayAccess => self.merge_operands(node, node.find_child(Field::Array)),
            Kind::ArrayCreationExpression => {
                let elements = self.merge_operands(node, node.find_child(Field::Value));
                elements.or_else(|| {
                    Some(self.add_value(ValueKind::Union, self.get_content(self.get_type(node)), []))
                })
            }
            Kind::ArrayInitializer | Kind::ElementValueArrayInitializer => {
                let elements = self.merge_operands(node, node.children());
                Some(self.add_value(ValueKind::Union, Content::all(), elements))
            }
            _ => return self.visit_statement(node),
        };
        self.node_values[node.id().index()] = value;
    }

    fn visit_statement(&mut self, node: Node) {
        match node.kind() {
            Kind::VariableDeclarator | Kind::Resource | Kind::EnhancedForStatement => {
                let variable = node.find_child(Field::Name).and_then(|name| self.get_variable(name));
                self.assign_value(variable, node.find_child(Field::Value));
            }
            Kind::InstanceofExpression => {
                self.bind_pattern_variables(node.children().skip(1), node.find_child(Field::Left));
            }
            Kind::ReturnStatement => {
                let result =
                    find_enclosing_function(node).and_then(|function| self.get_function_result(function));
                self.assign_value(result, node.first_child());
            }
            Kind::YieldStatement => {
                let is_expression = |block: &Node| {
                    block.parent().is_some_and(|switch| !matches!(self.get_type(switch), Type::Void))
                        && block.kind() == Kind::SwitchBlock
                };
                let results = node.ancestors().find(is_expression).map(|block| self.get_body_results(block));
                self.assign_value(results, node.first_child());
            }
            Kind::AnnotationTypeElementDeclaration => {
                let result = self.get_function_result(node);
                self.assign_value(result, node.find_child(Field::Value));
            }
            Kind::Annotation => self.visit_annotation(node),
            _ => {}
        }
    }

    /// The union of `operands`, if the type of `expression` needs tracing.
    fn merge_operands<'t>(
        &mut self,
        expression: Node,
        operands: impl IntoIterator<Item = Node<'t>>,
    ) -> Option<ValueId> {
        if self.get_content(self.get_type(expression)).is_empty() { None } else { self.get_union(operands) }
    }

    pub(super) fn get_body_results(&mut self, body: Node) -> ValueId {
        self.get_or_add_value(body.id(), ValueKind::Union, Content::all())
    }

    fn get_function_result(&mut self, function: Node) -> Option<ValueId> {
        match (function.kind(), self.resolution.get_target(function.id())) {
            (Kind::LambdaExpression, _) => Some(self.get_body_results(function.find_child(Field::Body)?)),
            (_, Target::Method(method)) => self.get_traced_result(*method),
            _ => None,
        }
    }

    fn visit_class_literal(&mut self, literal: Node) -> Option<ValueId> {
        let name = literal.descendants().rfind(|name| name.kind().is_identifier())?;
        let Target::Class(class) = *self.resolution.get_target(name.id()) else { return None };
        Some(self.add_value(ValueKind::ClassLiteral(class), Content::OBJECTS, []))
    }

    fn is_text(&self, expression: Node) -> bool {
        self.get_content(self.get_type(expression)).contains(Content::TEXT)
    }

    /// The text of an operand of a string operation. A number's or an object's text is unknown.
    pub(super) fn get_text_operand(&mut self, operand: Node) -> ValueId {
        if operand.kind() == Kind::CharacterLiteral {
            return self.add_value(ValueKind::Literal(self.get_location(operand)), Content::TEXT, []);
        }
        let value = if self.is_text(operand) { self.get_value(operand) } else { None };
        value.unwrap_or(ValueId::UNKNOWN)
    }

    fn concatenate_operands(&mut self, expression: Node) -> ValueId {
        let operands: Values = expression.children().map(|operand| self.get_text_operand(operand)).collect();
        self.add_text(TextOperation::Concatenate, operands)
    }

    fn visit_binary_expression(&mut self, expression: Node) -> Option<ValueId> {
        let (left, right) = (expression.find_child(Field::Left)?, expression.find_child(Field::Right)?);
        match expression.word().as_str() {
            "+" if self.is_text(expression) => return Some(self.concatenate_operands(expression)),
            "==" | "!="
                if [left, right]
                    .iter()
                    .all(|&operand| self.get_content(self.get_type(operand)) == Content::TEXT) =>
            {
                let (left, right) = (self.get_value(left), self.get_value(right));
                self.add_comparison(left, ComparisonOperator::Equals, right, expression);
            }
            _ => {}
        }
        None
    }

    fn visit_assignment(&mut self, assignment: Node) -> Option<ValueId> {
        let target = assignment.find_child(Field::Left)?.strip_parentheses();
        let is_traced_field = matches!(self.resolution.get_target(target.id()), Target::Field(_))
            && self.get_variable(target).is_some();
        if !is_traced_field && self.get_content(self.get_type(target)).is_empty() {
            return None;
        }
        let value = match assignment.word().as_str() {
            "+=" => Some(self.concatenate_operands(assignment)),
            _ => self.get_value(assignment.find_child(Field::Right)?),
        };
        if target.kind() == Kind::ArrayAccess {
            let array = self.get_value(target.find_child(Field::Array)?);
            self.add_store(array, value);
        } else {
            let variable = self.get_variable(target);
            self.add_edge(variable, value);
        }
        value
    }

    /// Makes the value of `operand` flow into each variable that `patterns` declare.
    fn bind_pattern_variables<'t>(
        &mut self,
        patterns: impl Iterator<Item = Node<'t>>,
        operand: Option<Node>,
    ) {
        for name in patterns.flat_map(|pattern| std::iter::once(pattern).chain(pattern.descendants())) {
            if *self.resolution.get_target(name.id()) == Target::Local(name.id()) {
                let variable = self.get_variable(name);
                self.assign_value(variable, operand);
            }
        }
    }

    fn visit_switch(&mut self, switch: Node) -> Option<ValueId> {
        let (selector, body) =
            (switch.find_child(Field::Condition)?.strip_parentheses(), switch.find_child(Field::Body)?);
        let case_parts = body.children().flat_map(Node::children);
        let labels =
            case_parts.clone().filter(|part| part.kind() == Kind::SwitchLabel).flat_map(Node::children);
        self.bind_pattern_variables(
            labels.clone().filter(|label| label.kind() != Kind::Guard),
            Some(selector),
        );
        if self.is_text(selector) {
            let (selector, labels) = (self.get_value(selector), self.get_union(labels));
            self.add_comparison(selector, ComparisonOperator::Equals, labels, switch);
        }
        let rule_bodies = case_parts.filter(|part| {
            part.kind() == Kind::ExpressionStatement
                && part.parent().is_some_and(|rule| rule.kind() == Kind::SwitchRule)
        });
        let rule_results = self.merge_operands(switch, rule_bodies.filter_map(Node::first_child));
        let results: Values = rule_results.into_iter().chain(self.node_values[body.id().index()]).collect();
        self.add_union(&results)
    }

    /// The elements of the program's own annotation return the arguments of all its uses.
    fn visit_annotation(&mut self, annotation: Node) {
        let Some(arguments) = annotation.find_child(Field::Arguments) else { return };
        let mut values = Values::new();
        for argument in arguments.children() {
            let (element, expression) = match argument.find_child(Field::Key) {
                Some(key) => (key, argument.find_child(Field::Value).unwrap_or(argument)),
                None => (arguments, argument),
            };
            let value = self.get_value(expression);
            if let Target::Method(element) = *self.resolution.get_target(element.id()) {
                self.add_edge(self.get_traced_result(element), value);
            }
            values.extend(value);
        }
        if let Some(value) = self.add_union(&values) {
            self.flow.uses.annotation_arguments.insert(annotation.id(), value);
        }
    }
}
