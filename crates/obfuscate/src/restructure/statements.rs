//! Rewrites of `if` and `return` statements.

use syntax::{Field, Kind, Node};

use super::{Rewrite, Writer, create_rewrite, wrap_replacement_statements};

/// Return types for which `?:` may widen or unbox one operand because of the other.
#[rustfmt::skip]
const PROMOTING_TYPES: [&str; 20] = [
    "byte", "short", "char", "long", "float", "double", "Boolean", "Byte", "Short", "Character", "Integer", "Long",
    "Float", "Double", "Number", "Object", "Comparable", "Serializable", "Constable", "ConstantDesc",
];

/// Swaps the branches, splits `&&` into two tests, or turns a method's last `if` into a guard.
pub(super) fn rewrite_if_statement(node: Node) -> Option<Rewrite> {
    let (condition, consequence) = (node.find_child(Field::Condition)?, node.find_child(Field::Consequence)?);
    if let Some(alternative) = node.find_child(Field::Alternative) {
        return create_rewrite("if (!$0) #2 else #1", [condition, consequence, alternative]);
    }
    // An empty statement after `else` has no node.
    if consequence.span().end != node.span().end {
        return None;
    }
    let test = condition.strip_parentheses();
    if test.kind() == Kind::BinaryExpression && test.word() == "&&" {
        let (left, right) = (test.find_child(Field::Left)?, test.find_child(Field::Right)?);
        return create_rewrite("if ($0) { if ($1) #2 }", [left, right, consequence]);
    }
    let (body, method) = (node.parent()?, node.parent()?.parent()?);
    let is_void =
        method.kind() == Kind::MethodDeclaration && method.find_child(Field::Type)?.kind() == Kind::VoidType;
    let is_last = node.tree().text()[node.span().end as usize..body.span().end as usize].trim_start() == "}";
    (is_void && is_last).then(|| create_rewrite("if (!$0) { return; } #1", [condition, consequence]))?
}

impl<'t> Writer<'t> {
    /// Rewrites a returned `?:` as two `return` statements, and assigns any other returned value to a
    /// variable first.
    pub(super) fn rewrite_return_statement(&mut self, node: Node<'t>) -> Option<Rewrite<'t>> {
        let value = node.first_child()?;
        let owner = node
            .ancestors()
            .find(|ancestor| matches!(ancestor.kind(), Kind::MethodDeclaration | Kind::LambdaExpression))?;
        let ty = owner.find_child(Field::Type).filter(|_| owner.find_child(Field::Dimensions).is_none())?;
        let mut words = std::iter::once(ty).chain(ty.descendants()).map(Node::word);
        let expression = value.strip_parentheses();
        if expression.kind() == Kind::TernaryExpression {
            if words.any(|word| PROMOTING_TYPES.contains(&word.as_str())) {
                return None;
            }
            let [test, consequence, alternative] = [Field::Condition, Field::Consequence, Field::Alternative]
                .map(|part| expression.find_child(part));
            return create_rewrite(
                wrap_replacement_statements(node, "if ($0) { return $1; } else { return $2; }"),
                [test?, consequence?, alternative?],
            );
        }
        // A local class could shadow the return type's name at this statement.
        if words.any(|word| self.local_types.contains(&word)) {
            return None;
        }
        let name = self.generate_unique_name();
        create_rewrite(
            wrap_replacement_statements(node, &format!("$0 {name} = $1; return {name};")),
            [ty, value],
        )
    }
}
