//! Lambdas and method references (JLS 15.13, 15.27).

use syntax::{Field, Kind, Name, Node};

use super::calls::{CallResult, MethodLookup, are_equivalent_types};
use super::flow::iter_nested_statements;
use super::inference::Tristate;
use super::locals::Scope;
use super::names::Qualifier;
use super::operands::{Operand, PendingFunctions};
use super::overloads::{Call, accepts_arity};
use super::{Resolver, ReturnContext, create_unresolved_target, get_valid_children};
use crate::hierarchy::UnresolvedMembers;
use crate::{Arguments, Flags, MemberKind, Method, MethodId, Target, Type};

pub(super) struct Function<'p> {
    node: Node<'p>,
    scope: Scope,
    form: FunctionForm<'p>,
}

enum FunctionForm<'p> {
    /// An implicitly typed lambda, whose body is deferred until its parameter types are known.
    Implicit(Vec<Node<'p>>),
    /// An explicitly typed lambda, whose body is already resolved.
    Explicit {
        parameters: Vec<Type>,
        results: Vec<Operand<'p>>,
    },
    Reference(Reference<'p>),
}

struct Reference<'p> {
    qualifier: Qualifier,
    /// `None` for `::new`.
    identifier: Option<Node<'p>>,
    type_arguments: Arguments,
    /// All methods with the referenced name in the qualifier's type.
    overloads: MethodLookup,
}

/// The method of a functional interface, with the interface's type arguments substituted.
struct FunctionDescriptor {
    method: MethodId,
    parameters: Vec<Type>,
    result: Type,
}

impl<'p> Resolver<'p> {
    pub(super) fn resolve_lambda(&mut self, node: Node<'p>, scope: Scope) -> Box<Function<'p>> {
        let form = match node.find_child(Field::Parameters) {
            Some(list) if list.kind() == Kind::FormalParameters => {
                let names = self.resolve_formal_parameters(list, scope);
                if list
                    .children()
                    .filter_map(|parameter| parameter.find_child(Field::Type))
                    .any(|ty| self.is_inferred_type(ty))
                {
                    FunctionForm::Implicit(names)
                } else {
                    let parameters =
                        names.iter().map(|name| self.resolution_mut().types.get(name.id()).clone()).collect();
                    let inner = self.locals.add_variables(scope, &names);
                    FunctionForm::Explicit { parameters, results: self.resolve_lambda_results(node, inner) }
                }
            }
            Some(list) if list.kind() == Kind::InferredParameters => {
                FunctionForm::Implicit(get_valid_children(list).collect())
            }
            name => FunctionForm::Implicit(name.into_iter().collect()),
        };
        Box::new(Function { node, scope, form })
    }

    fn resolve_lambda_results(&mut self, lambda: Node<'p>, scope: Scope) -> Vec<Operand<'p>> {
        match lambda.find_child(Field::Body) {
            Some(block) if block.kind() == Kind::Block => {
                self.returns.push(ReturnContext::Lambda(Vec::new()));
                self.resolve_statement(block, scope);
                if let Some(ReturnContext::Lambda(results)) = self.returns.pop() {
                    results
                } else {
                    Vec::new()
                }
            }
            body => body.map(|value| self.resolve_operand(value, scope)).into_iter().collect(),
        }
    }

    pub(super) fn resolve_method_reference(&mut self, node: Node<'p>, scope: Scope) -> Box<Function<'p>> {
        let identifier = node.children().skip(1).find(|child| child.kind() == Kind::Identifier);
        let qualifier = match node.first_child() {
            Some(type_node) if identifier.is_none() => {
                Qualifier::Type(self.resolve_type_node(type_node, scope))
            }
            Some(object) => self.resolve_receiver(node, object, scope),
            None => Qualifier::Value(Type::Unknown),
        };
        let overloads = match identifier {
            Some(name) => self.lookup_receiver_methods(&qualifier, name.word(), scope, |_| true),
            None => self.lookup_constructors(qualifier.ty(), scope, |_| true, false),
        };
        let type_arguments = self.resolve_type_arguments(node, scope);
        Box::new(Function {
            node,
            scope,
            form: FunctionForm::Reference(Reference { qualifier, identifier, type_arguments, overloads }),
        })
    }

    /// Returns the function type of `interface` (JLS 9.9).
    fn get_function_descriptor(&self, interface: &Type) -> Option<FunctionDescriptor> {
        let program = self.program;
        let parts = program.collect_upper_bounds(interface);
        let method = *program.find_functional_methods(&parts).first()?;
        let has_method =
            |part: &&Type| part.class().is_some_and(|class| program.is_subclass(class, method.class));
        let part = parts.iter().find(has_method)?;
        let (class, arguments) = (part.class()?, part.arguments());
        let ground = |(argument, variable): (&Type, _)| match argument {
            Type::Wildcard(bounds) => (bounds.lower.clone().or_else(|| bounds.upper.clone()))
                .unwrap_or_else(|| program.erase_type(&Type::Variable(variable))),
            _ => argument.clone(),
        };
        let ground = Type::Class(
            class,
            arguments.iter().zip(program.get_class_variables(class)).map(ground).collect(),
        );
        let owner = program.find_supertype(&ground, method.class)?;
        let declared = program.get_method(method);
        let parameters =
            declared.parameters.iter().map(|ty| program.substitute_owner_arguments(ty, &owner)).collect();
        Some(FunctionDescriptor {
            method,
            parameters,
            result: program.substitute_owner_arguments(&declared.result, &owner),
        })
    }

    /// Checks whether `function` is compatible with `parameter` (JLS 15.12.2.1, 15.12.2.2).
    pub(super) fn check_function(&mut self, function: &Function<'p>, parameter: &Type) -> Tristate {
        let Some(descriptor) = self.get_function_descriptor(parameter) else {
            return match parameter {
                Type::Inferred(_) => Tristate::Maybe,
                Type::Primitive(_) | Type::Array(_) => Tristate::No,
                _ => {
                    if self.program.get_receiver_types(parameter).unresolved_members
                        == UnresolvedMembers::None
                    {
                        Tristate::No
                    } else {
                        Tristate::Maybe
                    }
                }
            };
        };
        let (arity, is_void) = (descriptor.parameters.len(), descriptor.result == Type::Void);
        match &function.form {
            FunctionForm::Implicit(names) => {
                (names.len() == arity && self.has_compatible_body(function.node, is_void)).into()
            }
            FunctionForm::Explicit { parameters, .. }
                if parameters.len() != arity || !self.has_compatible_body(function.node, is_void) =>
            {
                Tristate::No
            }
            FunctionForm::Explicit { parameters, results } => {
                let pairs = parameters.iter().zip(&descriptor.parameters);
                let inputs = Tristate::all(pairs.map(|(declared, expected)| {
                    match declared.is_primitive() || expected.is_primitive() {
                        true => (declared == expected).into(),
                        false => self.inference.check_same_type(declared, expected),
                    }
                }));
                let results = results.iter().filter(|_| !is_void).map(|result| match result {
                    // An `int` constant may be narrowed in a lambda result, unlike in a call argument.
                    Operand::Typed(Type::INT) => self
                        .check_operand(result, &descriptor.result, true)
                        .max(self.check_constant_narrowing(&descriptor.result)),
                    Operand::Function(_) => {
                        self.check_operand(result, &descriptor.result, true).min(Tristate::Maybe)
                    }
                    _ => self.check_operand(result, &descriptor.result, true),
                });
                Tristate::all(results).min(inputs)
            }
            FunctionForm::Reference(reference) => self.check_method_reference(reference, &descriptor),
        }
    }

    /// Whether the body of `lambda` is void-compatible if `is_void`, and value-compatible otherwise.
    fn has_compatible_body(&self, lambda: Node<'p>, is_void: bool) -> bool {
        use Kind::*;
        let Some(body) = lambda.find_child(Field::Body) else { return true };
        if body.kind() != Block {
            return !is_void
                || matches!(
                    body.kind(),
                    MethodInvocation | ObjectCreationExpression | AssignmentExpression | UpdateExpression
                );
        }
        match iter_nested_statements(body).find(|statement| statement.kind() == ReturnStatement) {
            Some(return_node) => return_node.first_child().is_none() == is_void,
            None => is_void || !self.can_complete_normally(body),
        }
    }

    fn check_constant_narrowing(&self, ty: &Type) -> Tristate {
        let is_narrow =
            self.program.unbox_type(ty).is_some_and(|primitive| primitive < crate::Primitive::Int);
        if is_narrow { Tristate::Maybe } else { Tristate::No }
    }

    fn check_method_reference(&mut self, reference: &Reference, descriptor: &FunctionDescriptor) -> Tristate {
        if reference.overloads.unresolved_members != UnresolvedMembers::None
            || reference.overloads.candidates.is_empty()
        {
            return Tristate::Maybe;
        }
        let arity = descriptor.parameters.len();
        let has_type_qualifier = reference.has_type_qualifier();
        let mut methods =
            reference.overloads.candidates.iter().map(|candidate| self.program.get_method(candidate.id));
        let has_arity = methods.any(|method| {
            let takes_receiver = has_type_qualifier && !method.flags.has_any(Flags::STATIC);
            arity.checked_sub(usize::from(takes_receiver)).is_some_and(|arity| accepts_arity(method, arity))
        });
        match self.find_exact_method(reference) {
            _ if !has_arity => Tristate::No,
            Some(method) => self.check_exact_method_reference(reference, method, descriptor),
            None => Tristate::Yes,
        }
    }

    fn check_exact_method_reference(
        &mut self,
        reference: &Reference,
        method: &Method,
        descriptor: &FunctionDescriptor,
    ) -> Tristate {
        let (program, owner) = (self.program, &reference.overloads.candidates[0].owner);
        let receiver =
            (descriptor.parameters.len() > method.parameters.len()).then(|| reference.qualifier.ty().clone());
        let parameters = receiver
            .into_iter()
            .chain(method.parameters.iter().map(|ty| program.substitute_owner_arguments(ty, owner)));
        let is_generic = |ty: &Type| ty.contains_type(&mut |part| matches!(part, Type::Variable(_)));
        let inputs = Tristate::all(descriptor.parameters.iter().zip(parameters).map(|(input, parameter)| {
            let compatibility = self.inference.check_result_conversion(input, &parameter, true);
            if input.has_inference_variable() || is_generic(&parameter) {
                compatibility.max(Tristate::Maybe)
            } else {
                compatibility
            }
        }));
        let lacks_arguments = program.is_raw(owner) || !method.type_parameters.is_empty();
        inputs.min(match &method.result {
            _ if descriptor.result == Type::Void => Tristate::Yes,
            _ if method.is_constructor() => self.inference.check_conversion(owner, &descriptor.result, true),
            Type::Void => Tristate::No,
            result
                if lacks_arguments && is_generic(result)
                    || method.name == "getClass"
                    || method.name == "clone" =>
            {
                Tristate::Maybe
            }
            result => self.inference.check_conversion(
                &program.substitute_owner_arguments(result, owner),
                &descriptor.result,
                true,
            ),
        })
    }

    /// Returns the method of `reference`, if it is an exact method reference (JLS 15.13.1).
    fn find_exact_method(&self, reference: &Reference) -> Option<&'p Method> {
        let [candidate] = &reference.overloads.candidates[..] else { return None };
        let method = self.program.get_method(candidate.id);
        let is_inferred = method.type_parameters.len() != reference.type_arguments.len()
            || (method.is_constructor() && self.program.is_raw(&candidate.owner));
        (!method.flags.has_any(Flags::VARARGS)
            && !is_inferred
            && reference.overloads.unresolved_members == UnresolvedMembers::None)
            .then_some(method)
    }

    /// Whether the functional interface `first` is more specific for `function` than the unrelated
    /// interface `second` (JLS 15.12.2.5).
    pub(super) fn is_more_specific_function(
        &mut self,
        function: &Function,
        first: &Type,
        second: &Type,
    ) -> Tristate {
        let is_related = first
            .class()
            .zip(second.class())
            .is_none_or(|(first, second)| self.program.is_subclass(second, first));
        let (false, Some(first), Some(second)) =
            (is_related, self.get_function_descriptor(first), self.get_function_descriptor(second))
        else {
            return Tristate::No;
        };
        let are_primitive: Vec<bool> = match &function.form {
            FunctionForm::Explicit { results, .. } => results
                .iter()
                .map(|result| matches!(result, Operand::Typed(ty) if ty.is_primitive()))
                .collect(),
            FunctionForm::Reference(reference) => match self.find_exact_method(reference) {
                Some(method) => vec![method.result.is_primitive()],
                None => return Tristate::No,
            },
            FunctionForm::Implicit(_) => return Tristate::No,
        };
        let has_matching_primitiveness =
            |expected| are_primitive.iter().all(|&is_primitive| is_primitive == expected);
        match (&first.result, &second.result) {
            (_, Type::Void) => Tristate::Yes,
            (Type::Void, _) => Tristate::No,
            (first, second) if first.is_primitive() != second.is_primitive() => {
                has_matching_primitiveness(first.is_primitive()).into()
            }
            (first, second) => self.inference.check_subtype(first, second),
        }
    }

    /// Whether `argument` is a function for which `first` and `second` supply the same parameter types.
    pub(super) fn have_same_parameter_types(&self, argument: &Operand, first: &Type, second: &Type) -> bool {
        let descriptors = matches!(argument, Operand::Function(_))
            .then(|| self.get_function_descriptor(first).zip(self.get_function_descriptor(second)));
        descriptors.flatten().is_some_and(|(first, second)| {
            first.parameters.len() == second.parameters.len()
                && first.parameters.iter().zip(&second.parameters).all(|(a, b)| are_equivalent_types(a, b))
        })
    }

    /// Whether `function` can be completed without solving an unconstrained inference variable.
    pub(super) fn is_function_ready(&self, function: &Function, ty: &Type) -> bool {
        match &function.form {
            _ if matches!(ty, Type::Inferred(_)) => self.inference.has_informative_bounds(ty),
            FunctionForm::Explicit { .. } => true,
            FunctionForm::Reference(reference) if self.find_exact_method(reference).is_some() => true,
            _ => self.get_function_descriptor(ty).is_none_or(|descriptor| {
                descriptor.parameters.iter().all(|ty| self.inference.has_informative_bounds(ty))
            }),
        }
    }

    /// Resolves `function` against the target type `interface`. Functions that it returns are appended
    /// to `queue`.
    pub(super) fn complete_function(
        &mut self,
        function: Function<'p>,
        interface: &Type,
        queue: &mut PendingFunctions<'p>,
    ) {
        let Function { node, scope, form } = function;
        let interface = match interface {
            Type::Inferred(variable) => self.inference.find_known_supertype(*variable).unwrap_or_default(),
            Type::Wildcard(bounds) => bounds.lower.clone().unwrap_or_default(),
            _ => interface.clone(),
        };
        let descriptor = self.get_function_descriptor(&interface);
        if descriptor.is_none() {
            self.inference.check_same_type(&interface, &Type::Unknown);
        }
        if let Type::Intersection(parts) = &interface {
            let methods = self.program.find_functional_methods(parts);
            self.resolution_mut()
                .intersection_method_pairs
                .extend(methods.array_windows().map(|&[first, second]| (first, second)));
        }
        self.set_type_with_parentheses(node, interface);
        let inputs = descriptor.as_ref().map(|descriptor| &descriptor.parameters[..]);
        if node.kind() == Kind::LambdaExpression {
            descriptor
                .as_ref()
                .inspect(|descriptor| self.set_target(node, Target::Method(descriptor.method)));
        }
        let results = match form {
            FunctionForm::Implicit(names) => {
                let mut inner = scope;
                for (index, &name) in names.iter().enumerate() {
                    let ty =
                        inputs.and_then(|inputs| inputs.get(index)).map(|ty| self.inference.solve_type(ty));
                    inner = self.declare_variable(Some(name), ty.unwrap_or_default(), inner);
                }
                self.resolve_lambda_results(node, inner)
            }
            FunctionForm::Explicit { parameters, results } => {
                parameters
                    .iter()
                    .zip(inputs.unwrap_or_default())
                    .for_each(|(declared, expected)| _ = self.inference.check_same_type(declared, expected));
                results
            }
            FunctionForm::Reference(reference) => {
                vec![self.resolve_reference_result(node, reference, inputs, scope)]
            }
        };
        for result in results {
            match descriptor.as_ref().map_or(&Type::Unknown, |descriptor| &descriptor.result) {
                Type::Void => drop(self.complete_operand(result, None)),
                expected if expected.has_inference_variable() => self.pass_argument(result, expected, queue),
                expected => drop(self.complete_operand(result, Some(expected))),
            }
        }
    }

    /// Resolves `reference` for the argument types `inputs`, and returns the result of invoking it.
    fn resolve_reference_result(
        &mut self,
        node: Node<'p>,
        reference: Reference<'p>,
        inputs: Option<&[Type]>,
        scope: Scope,
    ) -> Operand<'p> {
        let name = reference.identifier.map_or_else(|| Name::from(Method::CONSTRUCTOR), Node::word);
        if reference.identifier.is_none() && matches!(reference.qualifier.ty(), Type::Array(_)) {
            return Operand::Typed(reference.qualifier.ty().clone());
        }
        let unresolved_members = reference.overloads.unresolved_members;
        let CallResult { target, value, .. } = match inputs {
            Some(inputs) => self.apply_reference(&reference, name, inputs, scope),
            None => create_ambiguous_result(&reference.overloads),
        };
        if let Some(identifier) =
            reference.identifier.filter(|_| target.is_some() && unresolved_members != UnresolvedMembers::None)
        {
            self.mark_uncertain(identifier);
        }
        let receiver = self.program.erase_type(reference.qualifier.ty());
        let target = target.unwrap_or_else(|| {
            create_unresolved_target(MemberKind::Method, receiver.clone(), name, None, unresolved_members)
        });
        self.set_qualified_target(reference.identifier.unwrap_or(node), node, target);
        match value {
            Operand::Typed(Type::Unknown)
                if reference.identifier.is_none() && !self.program.is_raw(&receiver) =>
            {
                Operand::Typed(reference.qualifier.ty().clone())
            }
            value => {
                self.get_special_result_type(name, reference.qualifier.ty()).map_or(value, Operand::Typed)
            }
        }
    }

    fn apply_reference(
        &mut self,
        reference: &Reference<'p>,
        name: Name,
        inputs: &[Type],
        scope: Scope,
    ) -> CallResult<'p> {
        let program = self.program;
        let inputs: Vec<Type> = match self.find_exact_method(reference) {
            // The parameter types of an exact method constrain `inputs`, so they are not solved yet.
            Some(method)
                if !(reference.has_type_qualifier()
                    && !method.flags.has_any(Flags::STATIC)
                    && program.is_raw(reference.qualifier.ty())) =>
            {
                if let Some(receiver) = inputs
                    .first()
                    .filter(|_| reference.has_type_qualifier() && !method.flags.has_any(Flags::STATIC))
                {
                    self.inference.check_subtype(receiver, reference.qualifier.ty());
                }
                inputs.to_vec()
            }
            exact => {
                if let Some(receiver) = inputs.first().filter(|_| exact.is_some()) {
                    self.inference.check_subtype(receiver, reference.qualifier.ty());
                }
                inputs.iter().map(|ty| self.inference.solve_type(ty)).collect()
            }
        };
        let operands =
            |types: &[Type]| -> Vec<Operand<'p>> { types.iter().cloned().map(Operand::Typed).collect() };
        let is_diamond = reference.identifier.is_none() && program.is_raw(reference.qualifier.ty());
        let mut direct = MethodLookup {
            candidates: reference.overloads.candidates.clone(),
            unresolved_members: reference.overloads.unresolved_members,
        };
        direct.candidates.retain(|candidate| {
            let method = program.get_method(candidate.id);
            accepts_arity(method, inputs.len())
                && (!reference.has_type_qualifier() || method.flags.has_any(Flags::STATIC))
        });
        if let Some((first, rest)) = inputs.split_first().filter(|_| reference.has_type_qualifier()) {
            let type_node = reference.qualifier.ty();
            let inferred = type_node.class().filter(|_| program.is_raw(type_node)).and_then(|class| {
                match first.get_upper_bound() {
                    Type::Unknown => Some(program.create_type_with_unknown_arguments(class)),
                    _ => program.find_supertype(first, class),
                }
            });
            let receiver = Qualifier::Value(inferred.unwrap_or_else(|| type_node.clone()));
            let unbound = self.lookup_receiver_methods(&receiver, name, scope, |method| {
                !method.flags.has_any(Flags::STATIC) && accepts_arity(method, rest.len())
            });
            let mut is_applicable = |lookup: &MethodLookup, inputs: &[Type]| {
                let call = Call {
                    arguments: &operands(inputs),
                    type_arguments: &reference.type_arguments,
                    is_diamond: false,
                };
                !self.select_overloads(&lookup.candidates, &call, true).is_empty()
            };
            let is_direct = !direct.candidates.is_empty()
                && (unbound.candidates.is_empty() || is_applicable(&direct, &inputs));
            let is_unbound = !is_direct
                || (is_applicable(&unbound, rest)
                    && self.inference.check_conversion(first, type_node, false) != Tristate::No);
            if is_direct && is_unbound {
                direct.candidates.extend(unbound.candidates);
                return create_ambiguous_result(&direct);
            }
            if is_unbound {
                return self.apply_arguments(&unbound, operands(rest), &reference.type_arguments, false);
            }
        }
        self.apply_arguments(&direct, operands(&inputs), &reference.type_arguments, is_diamond)
    }
}

impl Reference<'_> {
    /// Whether this has the form `Type::method`, whose first argument may be the receiver.
    fn has_type_qualifier(&self) -> bool {
        matches!(self.qualifier, Qualifier::Type(_)) && self.identifier.is_some()
    }
}

fn create_ambiguous_result<'p>(lookup: &MethodLookup) -> CallResult<'p> {
    let targets: Vec<Target> =
        lookup.candidates.iter().map(|candidate| Target::Method(candidate.id)).collect();
    let target = (!targets.is_empty()).then(|| Target::from_targets(targets));
    CallResult { target, value: Operand::Typed(Type::Unknown), is_varargs: false }
}
