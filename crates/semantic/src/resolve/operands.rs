//! Poly expressions, whose type depends on their context (JLS 15.2).
//!
//! The context-independent part of each is resolved once, into an [`Operand`]. Overload resolution can
//! then check the operand against many parameter types. Implicitly typed lambdas are queued until the
//! target type of the outermost expression is known.

use std::collections::VecDeque;

use syntax::{Field, Kind, Node};

use super::functions::Function;
use super::inference::Tristate;
use super::locals::Scope;
use super::{Resolver, get_valid_children};
use crate::{Primitive, Type};

pub(super) enum Operand<'p> {
    Typed(Type),
    /// A generic call, whose type contains inference variables.
    Generic(Type, PendingFunctions<'p>),
    Function(Box<Function<'p>>),
    /// A conditional or a `switch`.
    Branches(Node<'p>, Vec<Operand<'p>>),
}

/// Deferred lambdas and method references, each with its target type.
pub(super) type PendingFunctions<'p> = VecDeque<(Box<Function<'p>>, Type)>;

impl<'p> Resolver<'p> {
    /// Resolves an expression that has no target type.
    pub(super) fn resolve_expression(&mut self, node: Node<'p>, scope: Scope) -> Type {
        let operand = self.resolve_operand(node, scope);
        self.complete_operand(operand, None)
    }

    /// Resolves `node` as a value assigned to a variable of type `expected`.
    pub(super) fn resolve_assigned_value(&mut self, node: Node<'p>, expected: &Type, scope: Scope) {
        if matches!(node.kind(), Kind::ArrayInitializer | Kind::ElementValueArrayInitializer) {
            let element = self.program.get_element_type(expected);
            self.set_type(node, expected.clone());
            node.children().for_each(|value| {
                syntax::ensure_stack(|| self.resolve_assigned_value(value, &element, scope));
            });
        } else {
            let operand = self.resolve_operand(node, scope);
            self.complete_operand(operand, Some(expected));
        }
    }

    pub(super) fn resolve_operand(&mut self, node: Node<'p>, scope: Scope) -> Operand<'p> {
        let operand = syntax::ensure_stack(|| match node.kind() {
            Kind::ParenthesizedExpression => get_valid_children(node)
                .next()
                .map_or(Operand::Typed(Type::Unknown), |inner| self.resolve_operand(inner, scope)),
            Kind::MethodInvocation => self.resolve_method_call(node, scope),
            Kind::ObjectCreationExpression => self.resolve_object_creation(node, scope),
            Kind::LambdaExpression => Operand::Function(self.resolve_lambda(node, scope)),
            Kind::MethodReference => Operand::Function(self.resolve_method_reference(node, scope)),
            Kind::TernaryExpression => self.resolve_conditional(node, scope),
            Kind::SwitchExpression => Operand::Branches(node, self.resolve_switch_values(node, scope)),
            _ => Operand::Typed(self.resolve_standalone_expression(node, scope)),
        });
        if let Operand::Typed(ty) | Operand::Generic(ty, _) = &operand {
            self.set_type(node, ty.clone());
        }
        operand
    }

    fn resolve_conditional(&mut self, node: Node<'p>, scope: Scope) -> Operand<'p> {
        let bindings = self.resolve_condition_child(node, scope);
        let mut branches = Vec::with_capacity(2);
        let branch_fields =
            [(Field::Consequence, &bindings.when_true), (Field::Alternative, &bindings.when_false)];
        for (branch, variables) in branch_fields
            .into_iter()
            .filter_map(|(field, variables)| Some((node.find_child(field)?, variables)))
        {
            let scope = self.locals.add_variables(scope, variables);
            branches.push(self.resolve_operand(branch, scope));
        }
        match &branches[..] {
            [Operand::Typed(first), Operand::Typed(second)] => {
                match (self.program.unbox_type(first), self.program.unbox_type(second)) {
                    (Some(_), Some(_)) if first == second => Operand::Typed(first.clone()),
                    (Some(first), Some(second)) => {
                        Operand::Typed(self.get_numeric_conditional_type(node, first, second))
                    }
                    // With one unknown branch, the conditional may or may not be numeric, which affects
                    // overload resolution.
                    (Some(_), None) | (None, Some(_)) if [first, second].contains(&&Type::Unknown) => {
                        Operand::Typed(Type::Unknown)
                    }
                    _ => Operand::Branches(node, branches),
                }
            }
            _ => Operand::Branches(node, branches),
        }
    }

    /// Returns the type of a conditional whose branches have the types `first` and `second` (JLS
    /// 15.25.2).
    fn get_numeric_conditional_type(&self, node: Node<'p>, first: Primitive, second: Primitive) -> Type {
        let (narrow, wide) = (first.min(second), first.max(second));
        let int_branch = node.find_child(if first == wide { Field::Consequence } else { Field::Alternative });
        match int_branch.filter(|_| wide == Primitive::Int && narrow != wide) {
            // An `int` constant takes the other branch's type if that type can represent it.
            Some(branch) => match self.evaluate_int_constant(branch) {
                Some(value) if narrow.can_represent(value) => Type::Primitive(narrow),
                None if self.is_constant(branch) != Some(false) => Type::Unknown,
                _ => Type::INT,
            },
            None => Type::Primitive(if narrow.can_widen_to(wide) { wide } else { wide.max(Primitive::Int) }),
        }
    }

    /// Completes the outermost `operand` with the target type `expected`, and returns its type.
    pub(super) fn complete_operand(&mut self, operand: Operand<'p>, expected: Option<&Type>) -> Type {
        match (operand, expected) {
            (Operand::Typed(ty), _) => ty,
            (Operand::Branches(node, branches), _) => {
                let types: Vec<Type> = branches
                    .into_iter()
                    .map(|branch| syntax::ensure_stack(|| self.complete_operand(branch, expected)))
                    .collect();
                let ty = expected
                    .filter(|ty| **ty != Type::Unknown)
                    .cloned()
                    .unwrap_or_else(|| self.compute_common_type(&types));
                self.set_type_with_parentheses(node, ty)
            }
            (Operand::Generic(ty, queue), _) => {
                expected.inspect(|expected| _ = self.inference.check_result_conversion(&ty, expected, true));
                self.complete_pending_functions(queue);
                self.inference.solve_type(&ty)
            }
            (Operand::Function(function), _) => {
                let ty = expected.cloned().unwrap_or_default();
                self.complete_pending_functions(PendingFunctions::from([(function, ty.clone())]));
                ty
            }
        }
    }

    fn compute_common_type(&self, types: &[Type]) -> Type {
        let primitives: Option<Vec<Primitive>> = types.iter().map(|ty| self.program.unbox_type(ty)).collect();
        match primitives.and_then(|all| all.iter().min().copied().zip(all.iter().max().copied())) {
            _ if types.array_windows().all(|[first, second]| first == second) => {
                types.first().cloned().unwrap_or_default()
            }
            Some((narrow, wide))
                if narrow == wide || (narrow != Primitive::Boolean && wide > Primitive::Int) =>
            {
                Type::Primitive(wide)
            }
            Some((narrow, _)) if narrow != Primitive::Boolean => Type::Unknown,
            _ => self.program.compute_least_upper_bound(types),
        }
    }

    pub(super) fn set_type_with_parentheses(&mut self, node: Node, ty: Type) -> Type {
        for wrapper in node.ancestors().take_while(|outer| outer.kind() == Kind::ParenthesizedExpression) {
            self.set_type(wrapper, ty.clone());
        }
        self.set_type(node, ty)
    }

    /// Checks whether `operand` is compatible with `parameter`. The caller must roll back the inference
    /// bounds that this adds.
    pub(super) fn check_operand(
        &mut self,
        operand: &Operand<'p>,
        parameter: &Type,
        allows_boxing: bool,
    ) -> Tristate {
        match operand {
            Operand::Typed(ty) => self.inference.check_conversion(ty, parameter, allows_boxing),
            Operand::Generic(ty, _) => self.inference.check_result_conversion(ty, parameter, allows_boxing),
            Operand::Function(function) => self.check_function(function, parameter),
            Operand::Branches(_, branches) => {
                Tristate::all(branches.iter().map(|branch| {
                    syntax::ensure_stack(|| self.check_operand(branch, parameter, allows_boxing))
                }))
            }
        }
    }

    /// Constrains `operand` to `parameter` permanently, and appends its deferred functions to `queue`.
    pub(super) fn pass_argument(
        &mut self,
        operand: Operand<'p>,
        parameter: &Type,
        queue: &mut PendingFunctions<'p>,
    ) {
        match operand {
            Operand::Typed(ty) => drop(self.inference.check_conversion(&ty, parameter, true)),
            Operand::Generic(ty, mut pending) => {
                self.inference.check_result_conversion(&ty, parameter, true);
                queue.append(&mut pending);
            }
            Operand::Function(function) => queue.push_back((function, parameter.clone())),
            Operand::Branches(node, branches) => {
                self.set_type_with_parentheses(node, parameter.clone());
                branches
                    .into_iter()
                    .for_each(|branch| syntax::ensure_stack(|| self.pass_argument(branch, parameter, queue)));
            }
        }
    }

    /// Completes the functions in `queue`, starting with those whose parameter types are constrained.
    pub(super) fn complete_pending_functions(&mut self, mut queue: PendingFunctions<'p>) {
        /// Keeps the time linear for a call with thousands of lambdas.
        const MAX_LOOKAHEAD: usize = 16;
        loop {
            let ready = (queue.len() > 1).then(|| {
                queue
                    .iter()
                    .take(MAX_LOOKAHEAD)
                    .position(|(function, ty)| self.is_function_ready(function, ty))
            });
            let Some((function, ty)) = queue.remove(ready.flatten().unwrap_or(0)) else { return };
            let mut nested = PendingFunctions::new();
            syntax::ensure_stack(|| self.complete_function(*function, &ty, &mut nested));
            nested.into_iter().rev().for_each(|pending| queue.push_front(pending));
        }
    }
}
