//! Overload resolution (JLS 15.12.2). Every candidate that cannot be excluded with certainty is
//! retained.

use smallvec::SmallVec;

use super::Resolver;
use super::inference::Tristate;
use super::operands::Operand;
use crate::lookup::Candidate;
use crate::{Flags, Method, Type, TypeVariable};

/// The arguments and type arguments of a call.
pub(super) struct Call<'a, 'p> {
    pub arguments: &'a [Operand<'p>],
    pub type_arguments: &'a [Type],
    /// Whether the class's type arguments are inferred too, as for `new A<>()`.
    pub is_diamond: bool,
}

/// A candidate method, with its applicability and whether it is invoked with variable arity.
#[derive(Clone)]
pub(super) struct OverloadChoice {
    pub candidate: Candidate,
    pub is_varargs: bool,
    compatibility: Tristate,
}

impl OverloadChoice {
    pub(super) fn is_certain(&self) -> bool {
        self.compatibility == Tristate::Yes
    }
}

/// The parameter and result types of a method, instantiated for one call.
pub(super) struct Signature {
    /// One parameter type for each argument.
    pub parameters: SmallVec<Type, 4>,
    pub result: Type,
}

pub(super) fn accepts_arity(method: &Method, arity: usize) -> bool {
    method.parameters.len() == arity
        || (method.flags.has_any(Flags::VARARGS) && method.parameters.len() <= arity + 1)
}

impl<'p> Resolver<'p> {
    /// Returns the possibly most specific methods among `candidates`, all of which must accept the
    /// arity of `call`.
    pub(super) fn select_overloads(
        &mut self,
        candidates: &[Candidate],
        call: &Call<'_, 'p>,
        must_check: bool,
    ) -> SmallVec<OverloadChoice, 1> {
        let (program, arity) = (self.program, call.arguments.len());
        if let [candidate] = candidates
            && !must_check
            && !program.get_method(candidate.id).flags.has_any(Flags::VARARGS)
        {
            return SmallVec::from([OverloadChoice {
                candidate: candidate.clone(),
                is_varargs: false,
                compatibility: Tristate::Yes,
            }]);
        }
        let mut possible: SmallVec<OverloadChoice, 1> = SmallVec::new();
        for (allows_boxing, is_varargs) in [(false, false), (true, false), (true, true)] {
            let mut applicable: SmallVec<OverloadChoice, 2> = SmallVec::new();
            for candidate in candidates {
                let method = program.get_method(candidate.id);
                let has_matching_arity = if is_varargs {
                    method.flags.has_any(Flags::VARARGS)
                } else {
                    method.parameters.len() == arity
                };
                let compatibility = if has_matching_arity {
                    self.is_applicable(candidate, call, allows_boxing, is_varargs)
                } else {
                    Tristate::No
                };
                if compatibility != Tristate::No {
                    applicable.push(OverloadChoice {
                        candidate: candidate.clone(),
                        is_varargs,
                        compatibility,
                    });
                }
            }
            for choice in &applicable {
                let mut certain = applicable
                    .iter()
                    .filter(|other| other.is_certain() && other.candidate.id != choice.candidate.id);
                let is_less_specific = certain.any(|other| {
                    self.is_more_specific(other, choice, call) == Tristate::Yes
                        && self.is_more_specific(choice, other, call) == Tristate::No
                });
                match possible.iter_mut().find(|earlier| earlier.candidate.id == choice.candidate.id) {
                    _ if is_less_specific => {}
                    Some(earlier) => earlier.compatibility = earlier.compatibility.max(choice.compatibility),
                    None => possible.push(choice.clone()),
                }
            }
            if applicable.iter().any(OverloadChoice::is_certain) {
                break;
            }
        }
        possible
    }

    /// Returns all `candidates`. Used when none appears applicable but no missing type can declare
    /// another overload.
    pub(super) fn select_all_overloads(
        &self,
        candidates: &[Candidate],
        arity: usize,
    ) -> SmallVec<OverloadChoice, 1> {
        let choice = |candidate: &Candidate| OverloadChoice {
            candidate: candidate.clone(),
            is_varargs: self.program.get_method(candidate.id).parameters.len() != arity,
            compatibility: Tristate::Maybe,
        };
        candidates.iter().map(choice).collect()
    }

    fn is_applicable(
        &mut self,
        candidate: &Candidate,
        call: &Call<'_, 'p>,
        allows_boxing: bool,
        is_varargs: bool,
    ) -> Tristate {
        let snapshot = self.inference.take_snapshot();
        let signature = self.instantiate_signature(candidate, call, is_varargs, call.arguments.len());
        let mut compatibility = Tristate::Yes;
        for (argument, parameter) in call.arguments.iter().zip(&signature.parameters) {
            compatibility = compatibility.min(self.check_operand(argument, parameter, allows_boxing));
            if compatibility == Tristate::No {
                break;
            }
        }
        self.inference.restore_snapshot(snapshot);
        compatibility
    }

    /// Whether `first` is more specific than `second` for `call` (JLS 15.12.2.5).
    fn is_more_specific(
        &mut self,
        first: &OverloadChoice,
        second: &OverloadChoice,
        call: &Call<'_, 'p>,
    ) -> Tristate {
        let program = self.program;
        let (first_method, second_method) =
            (program.get_method(first.candidate.id), program.get_method(second.candidate.id));
        let parameter_count =
            call.arguments.len().max(first_method.parameters.len()).max(second_method.parameters.len());
        let snapshot = self.inference.take_snapshot();
        let second_types = self
            .instantiate_signature(
                &second.candidate,
                &Call { type_arguments: &[], ..*call },
                second.is_varargs,
                parameter_count,
            )
            .parameters;
        let first_types = expand_varargs(
            first_method
                .parameters
                .iter()
                .map(|ty| program.substitute_owner_arguments(ty, &first.candidate.owner))
                .collect(),
            first.is_varargs,
            parameter_count,
        );
        let compatibility = Tristate::all(first_types.iter().zip(&second_types).enumerate().map(
            |(index, (first_type, second_type))| match (
                self.inference.check_subtype(first_type, second_type),
                call.arguments.get(index),
            ) {
                (Tristate::No, Some(Operand::Function(function))) => {
                    self.is_more_specific_function(function, first_type, second_type)
                }
                (compatibility, _) => compatibility,
            },
        ));
        self.inference.restore_snapshot(snapshot);
        compatibility
    }

    /// Returns the signature of `candidate`, with fresh inference variables for omitted type arguments.
    pub(super) fn instantiate_signature(
        &mut self,
        candidate: &Candidate,
        call: &Call,
        is_varargs: bool,
        parameter_count: usize,
    ) -> Signature {
        let (program, id) = (self.program, candidate.id);
        let method = program.get_method(id);
        let mut owner = candidate.owner.clone();
        let mut inferred: SmallVec<(TypeVariable, Type), 4> = SmallVec::new();
        if call.is_diamond {
            let declared_count = program.get_class(id.class).type_parameters.len();
            inferred.extend(
                program
                    .get_class_variables(id.class)
                    .take(declared_count)
                    .map(|variable| (variable, self.inference.create_variable())),
            );
            owner = Type::Class(
                id.class,
                inferred
                    .iter()
                    .map(|(_, ty)| ty)
                    .chain(owner.arguments().iter().skip(declared_count))
                    .cloned()
                    .collect(),
            );
        }
        let declared_result = if method.is_constructor() { None } else { Some(&method.result) };
        if !method.flags.has_any(Flags::STATIC) && program.is_raw(&owner) {
            let parameters = method.parameters.iter().map(|ty| program.erase_type(ty)).collect();
            return Signature {
                parameters: expand_varargs(parameters, is_varargs, parameter_count),
                result: declared_result.map_or(owner, |ty| program.erase_type(ty)),
            };
        }
        let is_explicit = call.type_arguments.len() == method.type_parameters.len();
        for index in 0..method.type_parameters.len() {
            let explicit_type = call.type_arguments.get(index).filter(|_| is_explicit);
            let ty = explicit_type.cloned().unwrap_or_else(|| self.inference.create_variable());
            inferred
                .push((TypeVariable { class: id.class, method: Some(id.index), index: index as u32 }, ty));
        }
        let is_non_generic = inferred.is_empty() && owner.arguments().is_empty();
        let apply = |ty: &Type| match ty {
            _ if is_non_generic => ty.clone(),
            _ => ty.substitute_variables(&mut |inner| {
                let Type::Variable(variable) = inner else { return None };
                inferred
                    .iter()
                    .find(|(other, _)| other == variable)
                    .map(|(_, ty)| ty.clone())
                    .or_else(|| program.find_type_argument(*variable, &owner))
            }),
        };
        for (variable, ty) in inferred.iter().filter(|(_, ty)| matches!(ty, Type::Inferred(_))) {
            for bound in program.get_bounds(*variable) {
                self.inference.check_subtype(ty, &apply(bound));
            }
        }
        let parameters =
            expand_varargs(method.parameters.iter().map(apply).collect(), is_varargs, parameter_count);
        Signature { parameters, result: declared_result.map_or_else(|| owner.clone(), apply) }
    }
}

/// Repeats the element type of a varargs parameter, up to `parameter_count` parameters.
fn expand_varargs(
    mut parameters: SmallVec<Type, 4>,
    is_varargs: bool,
    parameter_count: usize,
) -> SmallVec<Type, 4> {
    if is_varargs {
        let element = if let Some(Type::Array(element)) = parameters.pop() {
            Type::clone(&element)
        } else {
            Type::Unknown
        };
        parameters.resize(parameter_count, element);
    }
    parameters
}
