//! Lowers conditions, patterns and switches.

use semantic::ConstantValue;
use syntax::{Field, Kind, Node};

use super::Lowering;
use super::exits::{Exit, Scope};
use super::expressions::is_conditional_operator;
use crate::flow::{Flow, Label};
use crate::{Test, ValueId};

impl<'p> Lowering<'_, 'p> {
    /// Jumps to `if_true` or `if_false`. An absent condition, as in `for (;;)`, is true.
    pub(super) fn lower_condition(&mut self, node: Option<Node<'p>>, if_true: Label, if_false: Label) {
        match node {
            Some(node) => syntax::ensure_stack(|| {
                self.lower_branching_expression(node.strip_parentheses(), if_true, if_false);
            }),
            None => self.flow.emit_jump(if_true),
        }
    }

    fn lower_branching_expression(&mut self, node: Node<'p>, if_true: Label, if_false: Label) {
        match (node.kind(), node.word().as_str()) {
            (Kind::UnaryExpression, "!") => {
                self.lower_condition(node.find_child(Field::Operand), if_false, if_true);
            }
            (Kind::BinaryExpression, operator @ ("&&" | "||")) => {
                let second = self.flow.create_label();
                let (left_true, left_false) =
                    if operator == "&&" { (second, if_false) } else { (if_true, second) };
                self.lower_condition(node.find_child(Field::Left), left_true, left_false);
                self.flow.bind_label(second);
                self.lower_condition(node.find_child(Field::Right), if_true, if_false);
            }
            (Kind::BinaryExpression, operator) if is_conditional_operator(operator) => {
                self.lower_comparison(node, operator, if_true, if_false);
            }
            (Kind::TernaryExpression, _) => {
                let (first, second) = (self.flow.create_label(), self.flow.create_label());
                self.lower_condition(node.find_child(Field::Condition), first, second);
                for (label, branch) in [(first, Field::Consequence), (second, Field::Alternative)] {
                    self.flow.bind_label(label);
                    self.lower_condition(node.find_child(branch), if_true, if_false);
                }
            }
            (Kind::InstanceofExpression, _) => {
                let value = self.lower_child(node, Field::Left);
                let pattern = node.find_child(Field::Pattern);
                let type_node = node.find_child(Field::Right).or(pattern.and_then(Node::first_child));
                let (class, matched) =
                    (type_node.and_then(|ty| self.intern_node_class(ty)), self.flow.create_label());
                self.flow.emit_branch(Test::InstanceOf(value, class), matched, if_false);
                self.flow.bind_label(matched);
                if let Some(name) = node.find_child(Field::Name) {
                    let narrowed = self.flow.add_cast(value, class);
                    self.bind_variable(Some(name), narrowed);
                }
                pattern.inspect(|&pattern| self.bind_pattern(pattern, value));
                self.flow.emit_jump(if_true);
            }
            _ => {
                let value = self.lower_expression(node);
                self.emit_folded_branch(self.get_constant(value), Test::IsTrue(value), if_true, if_false);
            }
        }
    }

    fn lower_comparison(&mut self, node: Node<'p>, operator: &str, if_true: Label, if_false: Label) {
        let (left, right) = (self.lower_child(node, Field::Left), self.lower_child(node, Field::Right));
        if let (Some(left), Some(right)) = (self.get_constant(left), self.get_constant(right)) {
            return self.emit_folded_branch(
                Some(ConstantValue::fold_binary(operator, left, right)),
                Test::IsTrue(Flow::UNKNOWN),
                if_true,
                if_false,
            );
        }
        match operator {
            "==" => self.flow.emit_branch(Test::Equal(left, right), if_true, if_false),
            "!=" => self.flow.emit_branch(Test::Equal(left, right), if_false, if_true),
            "<" => self.flow.emit_branch(Test::Less(left, right), if_true, if_false),
            ">=" => self.flow.emit_branch(Test::Less(left, right), if_false, if_true),
            ">" => self.flow.emit_branch(Test::Less(right, left), if_true, if_false),
            _ => self.flow.emit_branch(Test::Less(right, left), if_false, if_true),
        }
    }

    fn emit_folded_branch(
        &mut self,
        constant: Option<ConstantValue>,
        test: Test,
        if_true: Label,
        if_false: Label,
    ) {
        match constant {
            Some(ConstantValue::Int(0)) => self.flow.emit_jump(if_false),
            Some(ConstantValue::Int(_)) => self.flow.emit_jump(if_true),
            _ => self.flow.emit_branch(test, if_true, if_false),
        }
    }

    /// Lowers the condition `node` to the value 1 or 0.
    pub(super) fn lower_boolean_value(&mut self, node: Node<'p>) -> ValueId {
        self.lower_branches(Some(node), |this, is_true_branch| this.flow.add_int(is_true_branch.into()))
    }

    /// Lowers `a ? b : c`.
    pub(super) fn lower_ternary(&mut self, node: Node<'p>) -> ValueId {
        self.lower_branches(node.find_child(Field::Condition), |this, is_true_branch| {
            this.lower_child(node, if is_true_branch { Field::Consequence } else { Field::Alternative })
        })
    }

    /// Calls `lower_branch` for each reachable outcome of `condition`, and merges the resulting values.
    pub(super) fn lower_branches(
        &mut self,
        condition: Option<Node<'p>>,
        lower_branch: impl Fn(&mut Self, bool) -> ValueId,
    ) -> ValueId {
        let [if_true, if_false, end] = [(); 3].map(|()| self.flow.create_label());
        self.lower_condition(condition, if_true, if_false);
        let mut values = smallvec::SmallVec::<ValueId, 2>::new();
        for (label, is_true_branch) in [(if_true, true), (if_false, false)] {
            self.flow.bind_label(label);
            if self.flow.is_reachable() {
                values.push(lower_branch(self, is_true_branch));
                self.flow.emit_jump(end);
            }
        }
        self.flow.bind_label(end);
        self.flow.merge_values(&values)
    }

    pub(super) fn lower_instance_of(&mut self, node: Node<'p>) -> ValueId {
        match node.find_child(Field::Right).filter(|_| node.find_child(Field::Name).is_none()) {
            Some(type_node) => {
                let (value, class) = (self.lower_child(node, Field::Left), self.intern_node_class(type_node));
                self.flow.add_instance_of(value, class)
            }
            None => self.lower_boolean_value(node),
        }
    }

    /// Assigns the variables of `pattern`. The components of a record are `Computed` from `value`.
    fn bind_pattern(&mut self, pattern: Node<'p>, value: ValueId) {
        match pattern.kind() {
            Kind::TypePattern | Kind::RecordPatternComponent => {
                let name = pattern.children().filter(|child| child.kind() == Kind::Identifier).last();
                let narrowed = name.map_or(value, |name| self.narrow_value(value, self.get_type(name)));
                self.bind_variable(name, narrowed);
            }
            Kind::Pattern | Kind::RecordPattern | Kind::RecordPatternBody => {
                for child in pattern.children() {
                    let value = if pattern.kind() == Kind::RecordPatternBody {
                        self.flow.add_computed([value])
                    } else {
                        value
                    };
                    syntax::ensure_stack(|| self.bind_pattern(child, value));
                }
            }
            _ => {}
        }
    }

    pub(super) fn lower_switch(&mut self, node: Node<'p>, has_value: bool) -> ValueId {
        let value = self.lower_child(node, Field::Condition);
        let labels = |case: Node<'p>| case.children().filter(|child| child.kind() == Kind::SwitchLabel);
        let cases = node.find_child(Field::Body).into_iter().flat_map(Node::children);
        let cases: Vec<_> = cases.map(|case| (case, self.flow.create_label())).collect();
        let end = self.flow.create_label();
        let has_default =
            cases.iter().flat_map(|&(case, _)| labels(case)).any(|label| label.word() == "default");
        let is_empty_case =
            |&&(case, _): &&(Node, Label)| case.children().all(|child| child.kind() == Kind::SwitchLabel);
        // Consecutive labels with no statement between them share one jump target.
        let targets = cases.iter().filter(|case| !is_empty_case(case)).map(|&(_, label)| label);
        let may_skip_cases =
            !has_value && !has_default || cases.last().is_some_and(|last| is_empty_case(&last));
        self.flow.emit_switch(value, targets.chain(may_skip_cases.then_some(end)));

        let exit = if has_value { Exit::Yield(Vec::new()) } else { Exit::Switch };
        self.body_state.scopes.push(Scope::Breakable { exit, end });
        for (case, label) in cases {
            self.flow.bind_label(label);
            for child in labels(case).flat_map(Node::children) {
                self.bind_pattern(child, value);
                if child.kind() == Kind::Guard {
                    let (matched, next_case) = (self.flow.create_label(), self.flow.create_label());
                    self.lower_condition(child.first_child(), matched, next_case);
                    self.flow.bind_label(matched);
                }
            }
            let is_rule = case.kind() == Kind::SwitchRule;
            for statement in case.children().filter(|child| child.kind() != Kind::SwitchLabel) {
                match statement.kind() {
                    Kind::ExpressionStatement if is_rule && has_value => self.lower_yield(statement),
                    _ => self.lower_statement(statement),
                }
            }
            if is_rule {
                self.flow.emit_jump(end);
            }
        }
        self.flow.bind_label(end);
        match self.body_state.scopes.pop() {
            Some(Scope::Breakable { exit: Exit::Yield(values), .. }) => self.flow.merge_values(&values),
            _ => Flow::UNKNOWN,
        }
    }
}
