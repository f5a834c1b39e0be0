//! # Interpreter
//!
//! Each rule of a grammar is a class that evaluates its operands. The anchor is the abstract expression.
//!
//! ## What is looked for
//!
//! Some implementations of one operation call it on two or more operands, with the context that they
//! were given, and others answer by themselves.
//!
//! ## Variants
//!
//! - Classes, records and sealed interfaces, with or without a context parameter.
//! - Operands that a common base class keeps.
//! - One class for all binary operators, which switches on the sign.
//! - Postfix operators, which take their operands from a stack.
//! - Statements that return nothing, where there are several kinds of operator.
//!
//! ## Limits
//!
//! A tree with lists of children only is reported as a Composite, and one that is evaluated from
//! outside as a Visitor or not at all.

use design::{ConditionKind, Effect, Field, Method, Root, Source, Type};
use itertools::Itertools;

use crate::Pattern::Interpreter;
use crate::candidate::Candidate;
use crate::queries::{count_variants, find_receiver_field, meets_percentage};

pub(super) fn find(expression: Type) -> impl Iterator<Item = Candidate> {
    let operations =
        expression.operations().filter(move |method| !method.is_override() && !expression.is_container());
    operations
        .filter(|method| method.overriders().len() >= 2)
        .filter_map(|method| with_operation(method).or_else(|| on_stack(method)))
}

fn with_operation(operation: Method) -> Option<Candidate> {
    let expression = operation.owner();
    let rules = operation
        .overriders()
        .filter(|method| !method.is_abstract())
        .map(|method| (method, operands(method)));
    let (terminals, operators): (Vec<_>, Vec<_>) = rules.partition(|(_, operands)| operands.is_empty());
    let binary = operators.iter().filter(|(_, operands)| operands.len() >= 2).collect_vec();
    let (example, operands) = binary.first()?;
    let is_accept = terminals.iter().any(|(method, _)| {
        method.calls().any(|call| {
            call.receiver().parameter_index().is_some() && call.arguments().any(|value| value.is_this())
        })
    });
    // A base class may evaluate the operands for all of its subclasses.
    let served =
        |base: Type| if base.is_abstract() && !operation.is_void() { count_variants(base).max(1) } else { 1 };
    let kinds: usize = binary.iter().map(|(method, _)| served(method.owner())).sum();
    let switches = example.conditions().any(|test| test.kind() == ConditionKind::Case);
    let is_grammar = |percent| meets_percentage(operators.len(), operators.len() + terminals.len(), percent);
    let candidate = Candidate::new(Interpreter, expression, 45)
        .add_points(30, kinds >= 2)
        .add_points(10, operators.len() >= 2 || expression.all_operations().nth(1).is_none())
        .add_points(10, kinds >= 2 && !operation.is_void())
        .require(!operation.is_void() || (expression.all_operations().nth(3).is_none() && is_grammar(33)))
        .require(!is_accept && (!terminals.is_empty() || expression.lambda_sites().len() > 0))
        .require(
            kinds >= 2
                || !operation.is_void()
                    && (switches || is_grammar(50))
                    && expression.all_operations().nth(2).is_none(),
        )
        .add_roles("nonterminal expression", operators.iter().map(|(method, _)| method.owner()))
        .add_roles("terminal expression", terminals.iter().map(|(method, _)| method.owner()))
        .add_roles("context", operation.parameter_classes().filter(|ty| ty.is_input()))
        .add_evidence(
            operands[0].0,
            "{} evaluates {} and {} by calling {} on them",
            &[&example.owner(), &operands[0].1, &operands[1].1, &operation],
        )
        .add_optional_evidence(
            terminals.first().map(|(method, _)| method.owner()),
            "{} answers {} by itself",
            &[&operation],
        );
    Some(candidate)
}

/// Operators that take their operands from a stack which they are given, and terminals that only push.
fn on_stack(operation: Method) -> Option<Candidate> {
    let count = |method: Method, predicate: fn(&Effect) -> bool| {
        let is_given = |source: Source| matches!(source.root(), Root::Parameter(_));
        method.effects().filter(|effect| predicate(effect) && effect.receiver().has_source(is_given)).count()
    };
    let pops = |method: Method| count(method, |effect| effect.is_removal() && effect.value().is_constant());
    let pushing = operation.overriders().filter(|&method| count(method, |effect| effect.is_insertion()) > 0);
    let (terminals, operators): (Vec<_>, Vec<_>) = pushing.partition(|&method| pops(method) == 0);
    let (terminal, operator) = (*terminals.first()?, *operators.iter().find(|&&method| pops(method) >= 2)?);
    let candidate = Candidate::new(Interpreter, operation.owner(), 70)
        .require(operators.len() >= 2 && operation.parameters().len() <= 2)
        .add_roles("nonterminal expression", operators.iter().map(|method| method.owner()))
        .add_roles("terminal expression", terminals.iter().map(|method| method.owner()))
        .add_evidence(operator, "{} replaces its operands on the stack by its result", &[&operator])
        .add_evidence(terminal, "{} only pushes a value", &[&terminal]);
    Some(candidate)
}

/// The fields on which a method calls its own operation with its own arguments.
fn operands(method: Method) -> Vec<(Effect, Field)> {
    let recursions = method.calls().filter(|call| {
        call.is_call_to(method) && call.arguments().all(|value| value.parameter_index().is_some())
    });
    recursions
        .filter_map(|call| Some((call, find_receiver_field(call)?)))
        .unique_by(|&(_, field)| field)
        .collect()
}
