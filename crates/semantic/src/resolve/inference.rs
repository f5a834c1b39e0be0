//! Subtyping and the inference of type arguments (JLS 4.10, 18), over types that may be unknown.

use smallvec::SmallVec;

use crate::overrides::may_be_same_missing_type;
use crate::types::{CORE_CLASSES, MAX_TYPE_DEPTH};
use crate::{ClassId, Flags, Primitive, Program, Type};

/// A three-valued result. `Maybe` means that it depends on an unknown type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tristate {
    No,
    Maybe,
    Yes,
}

impl Tristate {
    /// Returns the conjunction of `results`. It does not short-circuit, because each check may add
    /// bounds.
    pub(super) fn all(results: impl IntoIterator<Item = Tristate>) -> Tristate {
        results.into_iter().fold(Tristate::Yes, Tristate::min)
    }
}

impl From<bool> for Tristate {
    fn from(value: bool) -> Tristate {
        if value { Tristate::Yes } else { Tristate::No }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BoundKind {
    Lower,
    Equal,
    Upper,
}

#[derive(Default)]
struct Variable {
    bounds: SmallVec<(BoundKind, Type), 2>,
    solution: Option<Type>,
    is_being_solved: bool,
}

/// The inference variables of one file.
pub(super) struct Inference<'p> {
    program: &'p Program,
    variables: Vec<Variable>,
    /// The variable of each added bound, in order, so that a speculative check can be rolled back.
    trail: Vec<u32>,
    depth: u32,
    step_count: u32,
    /// Set when a raw type was converted to a parameterized type (unchecked conversion).
    pub is_unchecked: bool,
}

pub(super) struct Snapshot {
    variables: usize,
    trail: usize,
}

/// Subtyping is undecidable in Java, so each top-level check is limited to this many steps.
const MAX_STEPS: u32 = 20_000;

impl<'p> Inference<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        Inference {
            program,
            variables: Vec::new(),
            trail: Vec::new(),
            depth: 0,
            step_count: 0,
            is_unchecked: false,
        }
    }

    pub(super) fn create_variable(&mut self) -> Type {
        self.variables.push(Variable::default());
        Type::Inferred(self.variables.len() as u32 - 1)
    }

    /// Parameterizes `class` with a fresh inference variable for each type variable.
    pub(super) fn create_inferred_type(&mut self, class: ClassId) -> Type {
        Type::Class(class, self.program.get_class_variables(class).map(|_| self.create_variable()).collect())
    }

    pub(super) fn take_snapshot(&self) -> Snapshot {
        Snapshot { variables: self.variables.len(), trail: self.trail.len() }
    }

    /// Removes the bounds and variables added since `snapshot`. No variable may have been solved since
    /// then.
    pub(super) fn restore_snapshot(&mut self, snapshot: Snapshot) {
        for variable in self.trail.drain(snapshot.trail..) {
            self.variables[variable as usize].bounds.pop();
        }
        self.variables.truncate(snapshot.variables);
    }

    /// Checks whether `value` converts to `parameter`, including by boxing or unboxing if
    /// `allows_boxing` (JLS 5.3).
    pub(super) fn check_conversion(
        &mut self,
        value: &Type,
        parameter: &Type,
        allows_boxing: bool,
    ) -> Tristate {
        match (value, parameter) {
            (Type::Unknown, _) | (_, Type::Unknown) => {
                self.check_subtype(value, parameter).min(Tristate::Maybe)
            }
            (Type::Void, _) => Tristate::No,
            (Type::Primitive(from), Type::Primitive(to)) => from.can_widen_to(*to).into(),
            (Type::Primitive(_), _) | (_, Type::Primitive(_)) if !allows_boxing => Tristate::No,
            (Type::Primitive(_), _) => self.check_subtype(&value.to_boxed(), parameter),
            (_, Type::Primitive(to)) => match self.program.unbox_type(value) {
                None if value.get_upper_bound() == Type::Unknown => Tristate::Maybe,
                from => from.is_some_and(|from| from.can_widen_to(*to)).into(),
            },
            (Type::Class(..), _) => {
                let mut value = value.clone();
                self.program.apply_capture_conversion(&mut value);
                self.check_reference_conversion(&value, parameter)
            }
            _ => self.check_reference_conversion(value, parameter),
        }
    }

    /// Checks whether the `result` type of a generic call converts to `parameter` (JLS 18.5.2.1).
    pub(super) fn check_result_conversion(
        &mut self,
        result: &Type,
        parameter: &Type,
        allows_boxing: bool,
    ) -> Tristate {
        match (result, parameter) {
            (Type::Inferred(_), Type::Primitive(_)) if !allows_boxing => Tristate::No,
            (Type::Inferred(variable), Type::Primitive(to)) => {
                let known = self.variables[*variable as usize]
                    .bounds
                    .iter()
                    .find_map(|(_, bound)| self.program.unbox_type(bound));
                known.map_or_else(
                    || self.check_same_type(result, &parameter.to_boxed()).min(Tristate::Maybe),
                    |from: Primitive| from.can_widen_to(*to).into(),
                )
            }
            _ => self.check_conversion(result, parameter, allows_boxing),
        }
    }

    fn check_reference_conversion(&mut self, value: &Type, parameter: &Type) -> Tristate {
        if let Type::Class(class, arguments) = parameter
            && !arguments.iter().all(|argument| matches!(argument, Type::Wildcard(bounds) if bounds.lower.is_none() && bounds.upper.as_ref().is_none_or(Type::is_object)))
            && value.arguments().is_empty()
            && self.program.find_supertype(value, *class).is_some_and(|class_type| class_type.arguments().is_empty())
        {
            self.is_unchecked = true;
        }
        self.check_subtype(value, parameter)
    }

    fn run_with_limits(&mut self, types: [&Type; 2], check: impl FnOnce(&mut Self) -> Tristate) -> Tristate {
        self.step_count = if self.depth == 0 { 0 } else { self.step_count + 1 };
        if self.depth > 4 * MAX_TYPE_DEPTH || self.step_count > MAX_STEPS {
            for variable in
                collect_inference_variables(types[0]).into_iter().chain(collect_inference_variables(types[1]))
            {
                self.insert_bound(variable, BoundKind::Equal, &Type::Unknown);
            }
            return Tristate::Maybe;
        }
        self.depth += 1;
        let compatibility = check(self);
        self.depth -= 1;
        compatibility
    }

    pub(super) fn check_subtype(&mut self, subtype: &Type, supertype: &Type) -> Tristate {
        if *subtype == Type::Null || (supertype.is_object() && !subtype.is_primitive()) {
            return (!supertype.is_primitive()).into();
        }
        self.run_with_limits([subtype, supertype], |this| {
            this.check_subtype_without_limits(subtype, supertype)
        })
    }

    fn check_subtype_without_limits(&mut self, subtype: &Type, supertype: &Type) -> Tristate {
        match (subtype, supertype) {
            (Type::Unknown, _) | (_, Type::Unknown) => {
                collect_inference_variables(subtype).into_iter().for_each(|variable| {
                    _ = self.incorporate_bound(variable, BoundKind::Upper, &Type::Unknown);
                });
                self.add_unknown_bounds(supertype, BoundKind::Lower)
            }
            _ if subtype == supertype => Tristate::Yes,
            (Type::Inferred(lower), Type::Inferred(upper)) => self
                .incorporate_bound(*lower, BoundKind::Upper, supertype)
                .min(self.incorporate_bound(*upper, BoundKind::Lower, subtype)),
            (Type::Inferred(variable), _) => self.incorporate_bound(*variable, BoundKind::Upper, supertype),
            (_, Type::Inferred(variable)) => self.incorporate_bound(*variable, BoundKind::Lower, subtype),
            (Type::Primitive(from), Type::Primitive(to)) => from.can_widen_to(*to).into(),
            (Type::Primitive(_) | Type::Void, _) | (_, Type::Primitive(_) | Type::Void | Type::Null) => {
                Tristate::No
            }
            (_, Type::Intersection(parts)) => {
                Tristate::all(parts.iter().map(|part| self.check_subtype(subtype, part)))
            }
            (_, Type::Wildcard(bounds)) => bounds
                .lower
                .as_ref()
                .map_or(Tristate::Maybe, |lower| self.check_subtype(subtype, lower).max(Tristate::Maybe)),
            (Type::Wildcard(_), _) => self.check_subtype(&subtype.get_upper_bound(), supertype),
            (Type::Variable(variable), _) => {
                self.check_any_subtype(self.program.get_bounds(*variable), supertype)
            }
            (Type::Intersection(parts), _) => self.check_any_subtype(parts, supertype),
            (Type::Array(subtype), Type::Array(supertype))
                if subtype.is_primitive() || supertype.is_primitive() =>
            {
                (subtype == supertype).into()
            }
            (Type::Array(subtype), Type::Array(supertype)) => self.check_subtype(subtype, supertype),
            (Type::Array(_), Type::Class(class, _)) => {
                [CORE_CLASSES.cloneable, CORE_CLASSES.serializable].contains(class).into()
            }
            (Type::Class(class, _), Type::Class(ancestor, expected)) => {
                match self.program.find_supertype(subtype, *ancestor) {
                    Some(class_type) => self.check_type_arguments(class_type.arguments(), expected),
                    None if self.program.get_missing_ancestors(*class).is_empty() => Tristate::No,
                    None => self.check_incomplete_subtype(supertype),
                }
            }
            (Type::Missing(..), Type::Class(..)) => self.check_incomplete_subtype(supertype),
            (Type::Missing(first, actual), Type::Missing(second, expected))
                if may_be_same_missing_type(first, second) =>
            {
                self.check_type_arguments(actual, expected)
            }
            (Type::Missing(..), Type::Missing(..)) => self.add_unknown_bounds(supertype, BoundKind::Equal),
            (Type::Class(class, _), Type::Missing(name, _)) => match self
                .program
                .get_missing_ancestors(*class)
            {
                [] => Tristate::No,
                [..] if self.program.get_missing_ancestors(*class).contains(&Type::new_missing(*name))
                    && supertype.arguments().is_empty() =>
                {
                    Tristate::Yes
                }
                _ => self.add_unknown_bounds(supertype, BoundKind::Equal),
            },
            _ => Tristate::No,
        }
    }

    /// Checks whether a type with missing supertypes can be a subtype of `supertype`.
    fn check_incomplete_subtype(&mut self, supertype: &Type) -> Tristate {
        if supertype.class().is_some_and(|class| self.program.get_class(class).flags.has_any(Flags::FINAL)) {
            Tristate::No
        } else {
            self.add_unknown_bounds(supertype, BoundKind::Equal)
        }
    }

    /// Adds `Type::Unknown` as a bound of each inference variable in `ty`.
    fn add_unknown_bounds(&mut self, ty: &Type, direct_bound: BoundKind) -> Tristate {
        let bound = if matches!(ty, Type::Inferred(_)) { direct_bound } else { BoundKind::Equal };
        collect_inference_variables(ty)
            .into_iter()
            .for_each(|variable| _ = self.incorporate_bound(variable, bound, &Type::Unknown));
        Tristate::Maybe
    }

    fn check_any_subtype(&mut self, candidates: &[Type], supertype: &Type) -> Tristate {
        let certain = candidates.iter().find(|ty| {
            supertype.class().is_some_and(|class| self.program.find_supertype(ty, class).is_some())
        });
        match certain {
            Some(candidate) => self.check_subtype(candidate, supertype),
            None => candidates
                .iter()
                .map(|candidate| self.check_subtype(candidate, supertype))
                .max()
                .unwrap_or(Tristate::No),
        }
    }

    /// Inference is approximate, so the result is `No` only for exact type arguments.
    fn check_type_arguments(&mut self, actual: &[Type], expected: &[Type]) -> Tristate {
        Tristate::all(actual.iter().zip(expected).map(|(actual, expected)| {
            match self.check_containment(actual, expected) {
                Tristate::No if !self.has_exact_bounds(actual) => Tristate::Maybe,
                compatibility => compatibility,
            }
        }))
    }

    fn has_exact_bounds(&self, ty: &Type) -> bool {
        let Type::Inferred(variable) = ty else { return is_exact(ty) };
        let mut bounds = self.variables[*variable as usize].bounds.iter();
        bounds.all(|(_, bound)| matches!(bound, Type::Inferred(_)) || is_exact(bound))
    }

    /// Checks whether the type argument `expected` contains `actual` (JLS 4.5.1).
    fn check_containment(&mut self, actual: &Type, expected: &Type) -> Tristate {
        let Type::Wildcard(bounds) = expected else { return self.check_same_type(actual, expected) };
        let below_upper =
            bounds.upper.as_ref().map_or(Tristate::Yes, |upper| self.check_subtype(actual, upper));
        let above_lower = match (&bounds.lower, actual) {
            (None, _) => Tristate::Yes,
            (Some(lower), Type::Wildcard(actual)) if actual.lower.is_some() => {
                Tristate::all(actual.lower.iter().map(|actual| self.check_subtype(lower, actual)))
            }
            (Some(lower), _) => self.check_subtype(lower, actual),
        };
        below_upper.min(above_lower)
    }

    pub(super) fn check_same_type(&mut self, first: &Type, second: &Type) -> Tristate {
        self.run_with_limits([first, second], |this| match (first, second) {
            (Type::Unknown, other) | (other, Type::Unknown) => {
                this.add_unknown_bounds(other, BoundKind::Equal)
            }
            _ if first == second => Tristate::Yes,
            (Type::Inferred(a), Type::Inferred(b)) => this
                .incorporate_bound(*a, BoundKind::Equal, second)
                .min(this.incorporate_bound(*b, BoundKind::Equal, first)),
            (Type::Inferred(variable), other) | (other, Type::Inferred(variable)) => {
                this.incorporate_bound(*variable, BoundKind::Equal, other)
            }
            (Type::Class(a, _), Type::Class(b, _)) if a == b => {
                this.check_pairwise_same(first.arguments(), second.arguments())
            }
            (Type::Missing(a, _), Type::Missing(b, _)) if may_be_same_missing_type(a, b) => {
                this.check_pairwise_same(first.arguments(), second.arguments())
            }
            (Type::Array(a), Type::Array(b)) => this.check_same_type(a, b),
            (Type::Wildcard(a), Type::Wildcard(b)) => {
                let pairs = a.upper.iter().zip(&b.upper).chain(a.lower.iter().zip(&b.lower));
                Tristate::all(pairs.map(|(a, b)| this.check_same_type(a, b))).max(Tristate::Maybe)
            }
            _ if is_exact(first) && is_exact(second) => Tristate::No,
            _ => Tristate::Maybe,
        })
    }

    fn check_pairwise_same(&mut self, first: &[Type], second: &[Type]) -> Tristate {
        Tristate::all(first.iter().zip(second).map(|(first, second)| self.check_same_type(first, second)))
    }

    /// Returns whether the bound is new.
    fn insert_bound(&mut self, variable: u32, kind: BoundKind, ty: &Type) -> bool {
        let bounds = &mut self.variables[variable as usize].bounds;
        // A variable may have thousands of other variables as bounds, as in a long list of generic
        // calls.
        let search_start = if matches!(ty, Type::Inferred(_)) { bounds.len().saturating_sub(16) } else { 0 };
        let is_new = !bounds[search_start..].iter().any(|(old_kind, old)| *old_kind == kind && old == ty);
        if is_new {
            bounds.push((kind, ty.clone()));
            self.trail.push(variable);
        }
        is_new
    }

    /// Adds a bound, and incorporates it with the existing bounds of `variable` (JLS 18.3).
    fn incorporate_bound(&mut self, variable: u32, kind: BoundKind, ty: &Type) -> Tristate {
        let bound_count = self.variables[variable as usize].bounds.len();
        if !self.insert_bound(variable, kind, ty) {
            return if *ty == Type::Unknown { Tristate::Maybe } else { Tristate::Yes };
        }
        let mut compatibility = Tristate::Yes;
        for index in 0..bound_count {
            let (other_kind, other) = &self.variables[variable as usize].bounds[index];
            // Proper types propagate through bounds between variables, so those bounds need no
            // transitive closure.
            if matches!((ty, other), (Type::Inferred(_), Type::Inferred(_)))
                || (kind, *other_kind) == (BoundKind::Lower, BoundKind::Lower)
            {
                continue;
            }
            let (other_kind, other) = (*other_kind, other.clone());
            compatibility = compatibility.min(match (kind, other_kind) {
                (BoundKind::Equal, BoundKind::Equal) => self.check_same_type(ty, &other),
                (BoundKind::Upper, BoundKind::Upper) => self.unify_supertype_arguments(ty, &other),
                (BoundKind::Lower, _) | (_, BoundKind::Upper) => self.check_subtype(ty, &other),
                _ => self.check_subtype(&other, ty),
            });
        }
        compatibility
    }

    /// Unifies the type arguments of two upper bounds, because a type cannot have two parameterizations
    /// of one class as supertypes.
    fn unify_supertype_arguments(&mut self, first: &Type, second: &Type) -> Tristate {
        for (ty, other) in [(first, second), (second, first)] {
            let Some(class_type) = other
                .class()
                .filter(|_| !other.arguments().is_empty())
                .and_then(|class| self.program.find_supertype(ty, class))
            else {
                continue;
            };
            for pair in class_type.arguments().iter().zip(other.arguments()) {
                match pair {
                    (Type::Wildcard(_), Type::Wildcard(_)) => {}
                    (wildcard @ Type::Wildcard(_), exact) | (exact, wildcard) => {
                        self.check_containment(exact, wildcard);
                    }
                }
            }
            break;
        }
        Tristate::Yes
    }

    /// Whether every inference variable in `ty` has a bound other than `Object` or another variable.
    pub(super) fn has_informative_bounds(&self, ty: &Type) -> bool {
        collect_inference_variables(ty).into_iter().all(|variable| {
            let variable = &self.variables[variable as usize];
            variable.bounds.iter().any(|(_, bound)| !matches!(bound, Type::Inferred(_)) && !bound.is_object())
        })
    }

    /// Returns a known bound of `variable`, preferably an equality, to use as a lambda's target type.
    pub(super) fn find_known_supertype(&self, variable: u32) -> Option<Type> {
        let bounds = self.variables[variable as usize].bounds.iter();
        let known = bounds.filter(|(_, bound)| !matches!(bound, Type::Inferred(_)) && !bound.is_object());
        known
            .min_by_key(|(kind, bound)| (*bound == Type::Unknown, *kind != BoundKind::Equal))
            .map(|(_, bound)| bound.clone())
    }

    /// Solves every inference variable in `ty` (JLS 18.4).
    pub(super) fn solve_type(&mut self, ty: &Type) -> Type {
        if !ty.has_inference_variable() {
            return ty.clone();
        }
        ty.substitute_variables(&mut |inner| match inner {
            Type::Inferred(variable) => Some(syntax::ensure_stack(|| self.solve_variable(*variable))),
            _ => None,
        })
    }

    fn solve_variable(&mut self, index: u32) -> Type {
        let variable = &mut self.variables[index as usize];
        if let Some(solution) = &variable.solution {
            return solution.clone();
        }
        if std::mem::replace(&mut variable.is_being_solved, true) {
            return Type::new_wildcard(None, None);
        }
        let bounds: Vec<(BoundKind, Type)> = variable
            .bounds
            .iter()
            .filter(|(_, bound)| !matches!(bound, Type::Inferred(_)))
            .cloned()
            .collect();
        let filter_by_kind =
            |expected| bounds.iter().filter(move |(kind, _)| *kind == expected).map(|(_, bound)| bound);
        let equal = filter_by_kind(BoundKind::Equal).min_by_key(|bound| {
            (**bound == Type::Unknown, matches!(bound, Type::Wildcard(_)), bound.has_inference_variable())
        });
        let solution = if let Some(equal) = equal {
            self.solve_type(equal)
        } else if filter_by_kind(BoundKind::Lower).next().is_some() {
            let lower: Vec<Type> =
                filter_by_kind(BoundKind::Lower).map(|bound| self.solve_type(bound)).collect();
            self.program.compute_least_upper_bound(&lower)
        } else if filter_by_kind(BoundKind::Upper).any(|bound| *bound == Type::Unknown) {
            Type::Unknown
        } else {
            let upper: Vec<Type> =
                filter_by_kind(BoundKind::Upper).map(|bound| self.solve_type(bound)).collect();
            self.program.compute_greatest_lower_bound(upper)
        };
        // Truncates a solution that is deeper than `MAX_TYPE_DEPTH`.
        let solution = solution.substitute_variables(&mut |_| None);
        self.variables[index as usize].solution = Some(solution.clone());
        self.incorporate_bound(index, BoundKind::Equal, &solution);
        solution
    }

    /// Infers the type arguments of the raw type `record` from `matched_type` (JLS 18.5.5).
    pub(super) fn infer_record_pattern_type(&mut self, matched_type: &Type, record: Type) -> Type {
        let program = self.program;
        let Some(class) = record.class().filter(|_| program.is_raw(&record)) else { return record };
        let inferred_type = self.create_inferred_type(class);
        for class_type in program.get_receiver_types(matched_type).types {
            if let Some(supertype) =
                class_type.class().and_then(|ancestor| program.find_supertype(&inferred_type, ancestor))
            {
                self.check_pairwise_same(supertype.arguments(), class_type.arguments());
            }
        }
        let fallback =
            if *matched_type == Type::Unknown { Type::Unknown } else { Type::new_wildcard(None, None) };
        let argument = |variable: &Type| {
            if self.has_informative_bounds(variable) { self.solve_type(variable) } else { fallback.clone() }
        };
        Type::Class(class, inferred_type.arguments().iter().map(argument).collect())
    }
}

/// Whether `ty` contains none of the types that inference uses as approximations, such as `Object` and
/// wildcards.
fn is_exact(ty: &Type) -> bool {
    !ty.contains_type(&mut |part| {
        part.is_object() || !matches!(part, Type::Class(..) | Type::Array(_) | Type::Primitive(_))
    })
}

fn collect_inference_variables(ty: &Type) -> SmallVec<u32, 4> {
    let mut found = SmallVec::new();
    ty.contains_type(&mut |inner| {
        if let Type::Inferred(variable) = inner {
            found.push(*variable);
        }
        false
    });
    found
}
