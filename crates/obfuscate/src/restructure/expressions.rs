use syntax::{Field, Kind, Node};

use super::{Rewrite, create_rewrite};

/// Swaps the operands of a comparison whose evaluation order is irrelevant, or rewrites `a != b` as `!(a ==
/// b)`.
pub(super) fn rewrite_comparison(node: Node) -> Option<Rewrite> {
    let (left, right) = (node.find_child(Field::Left)?, node.find_child(Field::Right)?);
    let mirrored = match node.word().as_str() {
        "!=" => return create_rewrite("!($0 == $1)", [left, right]),
        "==" => "==",
        "<" => ">",
        ">" => "<",
        "<=" => ">=",
        ">=" => "<=",
        _ => return None,
    };
    let is_literal = |operand: Node| operand.kind().is_number() || operand.kind() == Kind::NullLiteral;
    // Any other operand might need parentheses on the other side.
    let is_primary = matches!(left.kind(), Kind::Identifier | Kind::FieldAccess | Kind::MethodInvocation);
    (is_primary && is_literal(right)).then(|| create_rewrite(format!("$1 {mirrored} $0"), [left, right]))?
}

/// Turns `i++` into `++i` where its value is not used.
pub(super) fn rewrite_update_expression(node: Node) -> Option<Rewrite> {
    let (operand, parent) = (node.first_child()?, node.parent()?);
    // An expression statement after a switch rule's `->` can be the value of the switch expression.
    let is_statement =
        parent.kind() == Kind::ExpressionStatement && parent.parent()?.kind() != Kind::SwitchRule;
    let is_unused = is_statement || node.field() == Some(Field::Update);
    is_unused.then(|| create_rewrite(format!("{}$0", node.word()), [operand]))?
}
