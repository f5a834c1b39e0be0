//! Evaluation of constant expressions (JLS 15.29), for name resolution and for lowering.

use syntax::{Field, Kind, Node};

use super::Resolver;
use crate::{Flags, Target};

/// The value of a constant expression, without its exact type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantValue {
    /// An integral value of any numeric type in the range of `int`, a `char`, or a `boolean` as 0 or 1.
    Int(i32),
    /// Any other number, or a value that is not known.
    Number,
    String,
}

impl ConstantValue {
    /// Evaluates `expression`, or returns `None` if it is not constant. `evaluate_name` is called for each
    /// simple or qualified name. A cast does not change its operand's value.
    pub fn evaluate<'t>(
        expression: Node<'t>,
        evaluate_name: &mut impl FnMut(Node<'t>) -> Option<Self>,
    ) -> Option<Self> {
        let node = expression.strip_parentheses();
        let mut evaluate_child =
            |field| syntax::ensure_stack(|| Self::evaluate(node.find_child(field)?, evaluate_name));
        match node.kind() {
            Kind::CastExpression => evaluate_child(Field::Value),
            Kind::UnaryExpression => Some(Self::fold_unary(&node.word(), evaluate_child(Field::Operand)?)),
            Kind::BinaryExpression => Some(Self::fold_binary(
                &node.word(),
                evaluate_child(Field::Left)?,
                evaluate_child(Field::Right)?,
            )),
            Kind::TernaryExpression => {
                let condition = evaluate_child(Field::Condition)?;
                let (if_true, if_false) =
                    (evaluate_child(Field::Consequence)?, evaluate_child(Field::Alternative)?);
                Some(if condition == Self::Int(0) { if_false } else { if_true })
            }
            Kind::Identifier | Kind::FieldAccess => evaluate_name(node),
            _ => Self::from_literal(node),
        }
    }

    /// Returns `Int` if `value` is integral and in the range of `int`, otherwise `Number`.
    pub fn from_number(value: f64) -> Self {
        if f64::from(value as i32) == value { Self::Int(value as i32) } else { Self::Number }
    }

    /// Returns the value of `node`, or `None` if it is not a primitive or string literal.
    pub fn from_literal(node: Node) -> Option<Self> {
        let parse_integer = |prefix_length: usize, radix| {
            let text = node.text().get(prefix_length..)?.replace('_', "");
            let digits = text.trim_end_matches(['l', 'L']);
            let value = u64::from_str_radix(digits, radix).ok()?;
            Some(if digits.len() < text.len() {
                Self::from_number(value as i64 as f64)
            } else {
                Self::Int(value as i32)
            })
        };
        let value = match node.kind() {
            Kind::True => Some(Self::Int(1)),
            Kind::False => Some(Self::Int(0)),
            Kind::StringLiteral => Some(Self::String),
            Kind::DecimalIntegerLiteral | Kind::OctalIntegerLiteral => {
                parse_integer(0, if node.text().starts_with('0') { 8 } else { 10 })
            }
            Kind::HexIntegerLiteral => parse_integer(2, 16),
            Kind::BinaryIntegerLiteral => parse_integer(2, 2),
            Kind::DecimalFloatingPointLiteral => node
                .text()
                .replace('_', "")
                .trim_end_matches(['f', 'F', 'd', 'D'])
                .parse()
                .ok()
                .map(Self::from_number),
            Kind::HexFloatingPointLiteral => None,
            Kind::CharacterLiteral => parse_character(node.text()).map(|code| Self::Int(code as i32)),
            _ => return None,
        };
        Some(value.unwrap_or(Self::Number))
    }

    /// Applies the unary `operator` to `operand`.
    pub fn fold_unary(operator: &str, operand: Self) -> Self {
        match (operator, operand) {
            ("!", Self::Int(value)) => Self::Int((value == 0).into()),
            ("-", Self::Int(value)) => Self::Int(value.wrapping_neg()),
            ("~", Self::Int(value)) => Self::Int(!value),
            _ => operand,
        }
    }

    /// Applies the binary `operator`. The result is exact for `int` and `boolean` operands, and is
    /// `Number` if it overflows or is fractional.
    pub fn fold_binary(operator: &str, left: Self, right: Self) -> Self {
        let (Self::Int(left), Self::Int(right)) = (left, right) else {
            return if operator == "+" && [left, right].contains(&Self::String) {
                Self::String
            } else {
                Self::Number
            };
        };
        let value = match operator {
            "+" => left.checked_add(right),
            "-" => left.checked_sub(right),
            "*" => left.checked_mul(right),
            // The operands may have been `double`s.
            "/" => left.checked_div(right).filter(|quotient| quotient * right == left),
            "%" => left.checked_rem(right),
            "<<" => left.checked_shl(right as u32),
            ">>" => left.checked_shr(right as u32),
            ">>>" => (left as u32).checked_shr(right as u32).map(|value| value as i32),
            "&" | "&&" => Some(left & right),
            "|" | "||" => Some(left | right),
            "^" => Some(left ^ right),
            "==" => Some((left == right).into()),
            "!=" => Some((left != right).into()),
            "<" => Some((left < right).into()),
            "<=" => Some((left <= right).into()),
            ">" => Some((left > right).into()),
            ">=" => Some((left >= right).into()),
            _ => None,
        };
        value.map_or(Self::Number, Self::Int)
    }
}

fn parse_character(literal: &str) -> Option<u32> {
    let text = literal.strip_circumfix('\'', '\'')?;
    let Some(escape) = text.strip_prefix('\\') else { return text.chars().next().map(u32::from) };
    match escape.chars().next()? {
        'u' => u32::from_str_radix(escape.trim_start_matches('u'), 16).ok(),
        '0'..='7' => u32::from_str_radix(escape, 8).ok(),
        letter => Some("btnfrs".find(letter).map_or(letter.into(), |index| [8, 9, 10, 12, 13, 32][index])),
    }
}

/// The kind of entity that a name in a resolved expression refers to.
enum ReferenceKind<'p> {
    /// A type, a package, or a node that is not a name.
    NoValue,
    Variable,
    /// A final variable with this initializer.
    Final(Node<'p>),
    /// A library's constant, or a name that did not resolve.
    Unknown,
}

impl<'p> Resolver<'p> {
    /// Whether `expression` is constant, or `None` if that depends on an unknown value.
    pub(super) fn is_constant(&self, expression: Node<'p>) -> Option<bool> {
        let mut is_certain = true;
        let mut evaluate_name = |name: Node<'p>| {
            for node in iter_subtree(name) {
                match self.classify_reference(node) {
                    _ if !is_name(node) => return None,
                    ReferenceKind::NoValue => {}
                    ReferenceKind::Variable => return None,
                    // The names in an initializer may be in another file, or not resolved yet.
                    ReferenceKind::Final(initializer) => {
                        ConstantValue::evaluate(initializer, &mut |name| {
                            is_certain = false;
                            iter_subtree(name).all(is_name).then_some(ConstantValue::Number)
                        })?;
                    }
                    ReferenceKind::Unknown => is_certain = false,
                }
            }
            Some(ConstantValue::Number)
        };
        if ConstantValue::evaluate(expression, &mut evaluate_name).is_none() {
            return Some(false);
        }
        is_certain.then_some(true)
    }

    /// Returns the value of a decimal literal, or of a constant initialized with one.
    pub(super) fn evaluate_int_constant(&self, expression: Node<'p>) -> Option<i32> {
        let literal = match self.classify_reference(expression.strip_parentheses()) {
            ReferenceKind::Final(value) => value,
            _ => expression,
        };
        // Other expressions are excluded, because their values are not always exact.
        let is_signed_decimal = iter_subtree(literal.strip_parentheses())
            .all(|node| matches!(node.kind(), Kind::DecimalIntegerLiteral | Kind::UnaryExpression));
        match ConstantValue::evaluate(literal, &mut |_| None)? {
            ConstantValue::Int(value) if is_signed_decimal => Some(value),
            _ => None,
        }
    }

    fn classify_reference(&self, node: Node<'p>) -> ReferenceKind<'p> {
        let program = self.program;
        let initializer = |declarator: Node<'p>| {
            declarator.find_child(Field::Value).map_or(ReferenceKind::Variable, ReferenceKind::Final)
        };
        match self
            .reader
            .resolution
            .as_ref()
            .map_or(&Target::None, |resolution| resolution.get_target(node.id()))
        {
            Target::Field(id) if program.get_field(*id).flags.has_any(Flags::FINAL) => {
                let declarator = program.get_class(id.class).source().zip(program.get_field(*id).node);
                declarator.map_or(ReferenceKind::Unknown, |((file, _), node)| {
                    initializer(program.get_tree(file).get_node(node))
                })
            }
            Target::Local(name) => {
                let is_final = |declarator: &Node| {
                    declarator.kind() == Kind::VariableDeclarator
                        && declarator.parent().is_some_and(|declaration| declaration.has_modifier("final"))
                };
                node.tree()
                    .get_node(*name)
                    .parent()
                    .filter(is_final)
                    .map_or(ReferenceKind::Variable, initializer)
            }
            Target::Field(_) | Target::ArrayLength => ReferenceKind::Variable,
            Target::Unresolved(_) => ReferenceKind::Unknown,
            Target::None if node.kind() == Kind::Identifier => ReferenceKind::Unknown,
            _ => ReferenceKind::NoValue,
        }
    }
}

fn iter_subtree(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::once(node).chain(node.descendants())
}

fn is_name(node: Node) -> bool {
    matches!(node.kind(), Kind::Identifier | Kind::FieldAccess)
}
