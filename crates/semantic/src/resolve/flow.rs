//! Reachability analysis (JLS 14.22), which determines the scope of pattern variables and whether a
//! lambda body is value-compatible.

use syntax::{Field, Kind, Node};

use super::Resolver;

impl<'p> Resolver<'p> {
    pub(super) fn can_complete_normally(&self, statement: Node<'p>) -> bool {
        let completes = |inner| self.can_complete_normally(inner);
        let child_completes = |field| statement.find_child(field).is_none_or(completes);
        syntax::ensure_stack(|| match statement.kind() {
            Kind::ReturnStatement
            | Kind::ThrowStatement
            | Kind::BreakStatement
            | Kind::ContinueStatement
            | Kind::YieldStatement => false,
            Kind::Block | Kind::SwitchBlockStatementGroup | Kind::SwitchRule | Kind::FinallyClause => {
                statement.children().last().is_none_or(completes)
            }
            Kind::LabeledStatement => {
                statement.children().last().is_none_or(completes) || has_break(statement)
            }
            Kind::IfStatement => child_completes(Field::Consequence) || child_completes(Field::Alternative),
            Kind::WhileStatement | Kind::ForStatement => {
                !self.is_infinite_loop(statement) || has_break(statement)
            }
            Kind::DoStatement => {
                let continues =
                    || iter_nested_statements(statement).any(|inner| inner.kind() == Kind::ContinueStatement);
                (!self.is_infinite_loop(statement) && (child_completes(Field::Body) || continues()))
                    || has_break(statement)
            }
            Kind::SynchronizedStatement | Kind::CatchClause => child_completes(Field::Body),
            Kind::TryStatement | Kind::TryWithResourcesStatement => {
                let mut catches = statement.children().filter(|child| child.kind() == Kind::CatchClause);
                (child_completes(Field::Body) || catches.any(completes))
                    && statement.find_child_of_kind(Kind::FinallyClause).is_none_or(completes)
            }
            Kind::SwitchExpression => self.can_switch_complete_normally(statement),
            _ => true,
        })
    }

    fn can_switch_complete_normally(&self, switch: Node<'p>) -> bool {
        let cases = || switch.find_child(Field::Body).into_iter().flat_map(Node::children);
        let mut labels = cases().flat_map(Node::children).filter(|label| label.kind() == Kind::SwitchLabel);
        let is_exhaustive = labels.any(|label| {
            label.word() == "default"
                || label.children().any(|case| matches!(case.kind(), Kind::Pattern | Kind::NullLiteral))
        });
        !is_exhaustive
            || cases().any(|case| case.kind() == Kind::SwitchRule && self.can_complete_normally(case))
            || cases().last().is_some_and(|last| self.can_complete_normally(last))
            || has_break(switch)
    }

    /// Whether the condition of `loop_node` is absent or constant `true`. Only a `do` loop may have a
    /// constant `false` condition, so any other constant condition is `true`.
    fn is_infinite_loop(&self, loop_node: Node<'p>) -> bool {
        loop_node.find_child(Field::Condition).is_none_or(|condition| {
            condition.strip_parentheses().kind() == Kind::True
                || loop_node.kind() != Kind::DoStatement && self.is_constant(condition) == Some(true)
        })
    }
}

/// Whether a `break` inside the loop, switch or labeled `statement` exits that statement.
pub(super) fn has_break(statement: Node) -> bool {
    use Kind::*;
    iter_nested_statements(statement).filter(|inner| inner.kind() == BreakStatement).any(|break_node| {
        let label = break_node.first_child().map(Node::word);
        let is_target = |outer: &Node| match label {
            Some(label) => {
                outer.kind() == LabeledStatement
                    && outer.first_child().is_some_and(|name| name.word() == label)
            }
            None => matches!(
                outer.kind(),
                WhileStatement | ForStatement | EnhancedForStatement | DoStatement | SwitchExpression
            ),
        };
        break_node.ancestors().find(is_target) == Some(statement)
    })
}

/// Returns the descendants of `node`, without entering lambdas and class bodies.
pub(super) fn iter_nested_statements(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending: Vec<Node> = node.children().collect();
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        if next.kind() != Kind::LambdaExpression && !next.kind().is_type_body() {
            pending.extend(next.children());
        }
        Some(next)
    })
}
