//! Supertypes, erasure, capture and common supertypes.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::types::{CORE_CLASSES, MAX_TYPE_DEPTH};
use crate::{ClassId, Flags, Primitive, Program, Type, TypeVariable};

#[derive(Clone)]
pub(crate) struct AncestorTable {
    /// The ancestors in member lookup order, without duplicates: the class, its superclasses, then
    /// interfaces. For an interface, `Object` is last.
    pub classes: Vec<ClassId>,
    /// The parameterization of each of `classes`, in terms of the class's type variables.
    pub types: Vec<Type>,
    pub missing: Vec<Type>,
    /// The index of each of `classes`. Empty if `classes` is short enough for a linear search.
    indexes: FxHashMap<ClassId, u32>,
}

impl AncestorTable {
    fn find_index(&self, class: ClassId) -> Option<usize> {
        if self.indexes.is_empty() {
            return self.classes.iter().position(|&ancestor| ancestor == class);
        }
        self.indexes.get(&class).map(|&index| index as usize)
    }
}

/// The class types in which the members of a receiver are looked up.
pub(crate) struct ReceiverTypes {
    pub types: SmallVec<Type, 2>,
    pub unresolved_members: UnresolvedMembers,
}

/// Which members a receiver may have in addition to the resolved ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum UnresolvedMembers {
    None,
    InMissingType,
    Any,
}

impl Program {
    /// Returns `class` and all its resolved supertypes, without duplicates, superclasses first.
    pub fn get_ancestors(&self, class: ClassId) -> &[ClassId] {
        &self.get_ancestor_table(class).classes
    }

    /// Returns the missing types among the transitive supertypes of `class`.
    pub fn get_missing_ancestors(&self, class: ClassId) -> &[Type] {
        &self.get_ancestor_table(class).missing
    }

    /// Whether `class` is `ancestor`, or extends or implements it.
    pub fn is_subclass(&self, class: ClassId, ancestor: ClassId) -> bool {
        class == ancestor || self.get_ancestor_table(class).find_index(ancestor).is_some()
    }

    #[inline]
    pub(crate) fn get_ancestor_table(&self, id: ClassId) -> &AncestorTable {
        let class = self.get_class(id);
        class
            .derived
            .ancestor_table
            .get_or_init(|| self.get_owning_program(class).build_ancestor_table(id, Program::get_supertypes))
    }

    /// Returns the ancestor table of `class`, bypassing the cache while supertypes are being linked.
    pub(crate) fn get_partial_ancestor_table(
        &self,
        class: ClassId,
        get_supertypes: fn(&Program, ClassId) -> &[Type],
    ) -> Cow<'_, AncestorTable> {
        if self.is_linked {
            Cow::Borrowed(self.get_ancestor_table(class))
        } else {
            Cow::Owned(self.build_ancestor_table(class, get_supertypes))
        }
    }

    fn build_ancestor_table(
        &self,
        start: ClassId,
        get_supertypes: fn(&Program, ClassId) -> &[Type],
    ) -> AncestorTable {
        let mut found = vec![(start, self.get_this_type(start))];
        let mut seen = FxHashSet::from_iter([start]);
        let (mut missing, mut next) = (Vec::new(), 0);
        while let Some((class, ty)) = found.get(next).cloned() {
            for supertype in get_supertypes(self, class) {
                match supertype.class() {
                    Some(parent) if seen.insert(parent) => {
                        found.push((parent, self.substitute_owner_arguments(supertype, &ty)));
                    }
                    None if !missing.contains(supertype) => missing.push(supertype.clone()),
                    _ => {}
                }
            }
            next += 1;
        }
        let is_interface = |class| self.get_class(class).is_interface();
        found[1..].sort_by_key(|&(class, _)| is_interface(class) != is_interface(start));
        let (classes, types): (Vec<_>, _) = found.into_iter().unzip();
        let indexes = classes.iter().copied().zip(0..).filter(|_| classes.len() > 64).collect();
        AncestorTable { classes, types, missing, indexes }
    }

    /// Returns the type of `this` inside `class`.
    pub fn get_this_type(&self, class: ClassId) -> Type {
        Type::Class(class, self.get_class_variables(class).map(Type::Variable).collect())
    }

    /// Parameterizes `class` with `Type::Unknown` for each of its type variables.
    pub(crate) fn create_type_with_unknown_arguments(&self, class: ClassId) -> Type {
        Type::Class(class, self.get_class_variables(class).map(|_| Type::Unknown).collect())
    }

    /// Returns the type variables of `class` and of its enclosing instance classes, in argument order.
    pub(crate) fn get_class_variables(&self, class: ClassId) -> impl Iterator<Item = TypeVariable> {
        let mut is_inner = true;
        self.get_enclosing_classes(class)
            .take_while(move |&class| {
                std::mem::replace(&mut is_inner, !self.get_class(class).flags.has_any(Flags::STATIC))
            })
            .flat_map(|class| {
                (0..self.get_class(class).type_parameters.len() as u32).map(move |index| TypeVariable {
                    class,
                    method: None,
                    index,
                })
            })
    }

    pub(crate) fn is_raw(&self, ty: &Type) -> bool {
        matches!(ty, Type::Class(class, arguments) if arguments.is_empty() && self.get_class_variables(*class).next().is_some())
    }

    /// Returns the type argument that the class type `owner` supplies for `variable`.
    pub(crate) fn find_type_argument(&self, variable: TypeVariable, owner: &Type) -> Option<Type> {
        let Type::Class(class, arguments) = owner else { return None };
        let index = match variable {
            TypeVariable { method: Some(_), .. } => return None,
            _ if variable.class == *class => variable.index as usize,
            _ => self.get_class_variables(*class).position(|candidate| candidate == variable)?,
        };
        arguments.get(index).cloned()
    }

    /// Substitutes the type arguments of `owner` into `ty`, the type of one of its members. Erases `ty`
    /// if `owner` is raw.
    pub(crate) fn substitute_owner_arguments(&self, ty: &Type, owner: &Type) -> Type {
        if owner.arguments().is_empty() {
            return if self.is_raw(owner) { self.erase_type(ty) } else { ty.clone() };
        }
        ty.substitute_variables(&mut |ty| match ty {
            Type::Variable(variable) => self.find_type_argument(*variable, owner),
            _ => None,
        })
    }

    /// Returns the supertype of `ty` whose class is `ancestor`, with its type arguments.
    pub fn find_supertype(&self, ty: &Type, ancestor: ClassId) -> Option<Type> {
        match ty {
            Type::Class(class, _) if *class == ancestor => Some(ty.clone()),
            Type::Class(class, _) => {
                let ancestor_table = self.get_partial_ancestor_table(*class, Program::get_supertypes);
                let index = ancestor_table.find_index(ancestor)?;
                Some(self.substitute_owner_arguments(&ancestor_table.types[index], ty))
            }
            Type::Variable(_) | Type::Wildcard(_) | Type::Intersection(_) => self
                .get_receiver_types(ty)
                .types
                .iter()
                .find_map(|class_type| self.find_supertype(class_type, ancestor)),
            _ => None,
        }
    }

    /// Returns the erasure of `ty` (JLS 4.6). A wildcard erases to its upper bound.
    pub fn erase_type(&self, ty: &Type) -> Type {
        self.erase_member_type(ty, &Type::Unknown)
    }

    /// Returns the erasure of the member type `ty` after substituting the type arguments of `owner`.
    pub(crate) fn erase_member_type(&self, ty: &Type, owner: &Type) -> Type {
        let (mut ty, mut owner, mut dimensions) = (ty.clone(), owner, 0);
        // Bounds may be cyclic in an illegal program.
        for _ in 0..300 {
            ty = match &ty {
                Type::Class(class, _) => return Type::new_raw(*class).into_array(dimensions),
                Type::Missing(name, _) => return Type::new_missing(*name).into_array(dimensions),
                Type::Array(element) => {
                    dimensions += 1;
                    Type::clone(element)
                }
                Type::Variable(variable) => match self.find_type_argument(*variable, owner) {
                    Some(argument) => {
                        owner = &Type::Unknown;
                        argument
                    }
                    None => self.get_bounds(*variable).first().cloned().unwrap_or_else(Type::new_object),
                },
                Type::Wildcard(_) => ty.get_upper_bound(),
                Type::Intersection(parts) => parts[0].clone(),
                _ => return ty.into_array(dimensions),
            };
        }
        Type::Unknown
    }

    /// Returns the upper bounds of `ty`, expanding type variables, wildcards and intersections.
    pub(crate) fn collect_upper_bounds(&self, ty: &Type) -> SmallVec<Type, 2> {
        let mut found: SmallVec<Type, 2> = SmallVec::new();
        let mut pending: SmallVec<Type, 2> = SmallVec::from([ty.clone()]);
        for _ in 0..64 {
            match pending.pop() {
                Some(Type::Variable(variable)) => {
                    pending.extend(self.get_bounds(variable).iter().rev().cloned());
                }
                Some(Type::Wildcard(bounds)) => pending.extend(bounds.upper.clone()),
                Some(Type::Intersection(parts)) => pending.extend(parts.iter().rev().cloned()),
                Some(ty) => found.push(ty),
                None => break,
            }
        }
        if found.is_empty() {
            found.push(Type::new_object());
        }
        found
    }

    pub(crate) fn get_receiver_types(&self, ty: &Type) -> ReceiverTypes {
        let (mut types, mut unresolved_members) = (self.collect_upper_bounds(ty), UnresolvedMembers::None);
        for class_type in &mut types {
            unresolved_members = unresolved_members.max(match class_type {
                Type::Class(class, _) if self.get_missing_ancestors(*class).is_empty() => {
                    UnresolvedMembers::None
                }
                Type::Array(_) => UnresolvedMembers::None,
                Type::Class(..) | Type::Missing(..) => UnresolvedMembers::InMissingType,
                _ => UnresolvedMembers::Any,
            });
            match class_type {
                Type::Class(..) => self.apply_capture_conversion(class_type),
                _ => *class_type = Type::new_object(),
            }
        }
        ReceiverTypes { types, unresolved_members }
    }

    /// Adds to each wildcard argument of `ty` the bounds that its type parameter declares (JLS 5.1.10).
    pub(crate) fn apply_capture_conversion(&self, ty: &mut Type) {
        let Type::Class(class, arguments) = &*ty else { return };
        if !arguments.iter().any(|argument| matches!(argument, Type::Wildcard(_))) {
            return;
        }
        let capture =
            |(argument, variable): (&Type, TypeVariable)| match (argument, self.get_bounds(variable)) {
                (Type::Wildcard(wildcard), declared) if !declared.iter().all(Type::is_object) => {
                    // A bound may be another type variable whose argument is also a wildcard.
                    let variable_bounds = declared.iter().filter(|bound| matches!(bound, Type::Variable(_)));
                    let declared = declared
                        .iter()
                        .cloned()
                        .chain(variable_bounds.flat_map(|bound| self.collect_upper_bounds(bound)));
                    let declared = declared.map(|bound| self.substitute_owner_arguments(&bound, ty));
                    Type::new_wildcard(
                        Some(
                            self.compute_greatest_lower_bound(wildcard.upper.iter().cloned().chain(declared)),
                        ),
                        wildcard.lower.clone(),
                    )
                }
                _ => argument.clone(),
            };
        *ty = Type::Class(
            *class,
            arguments.iter().zip(self.get_class_variables(*class)).map(capture).collect(),
        );
    }

    /// Returns the intersection of `types`, without redundant supertypes.
    pub(crate) fn compute_greatest_lower_bound(&self, types: impl IntoIterator<Item = Type>) -> Type {
        let is_subtype = |subtype: &Type, supertype: &Type| {
            subtype == supertype
                || supertype.is_object()
                || supertype.class().is_some_and(|class| self.find_supertype(subtype, class).is_some())
        };
        let mut kept: SmallVec<Type, 2> = SmallVec::new();
        for ty in types {
            let parts =
                if let Type::Intersection(parts) = &ty { &parts[..] } else { std::slice::from_ref(&ty) };
            for part in parts {
                if !kept.iter().any(|other| is_subtype(other, part)) {
                    kept.retain(|other| !is_subtype(part, other));
                    kept.push(part.clone());
                }
            }
        }
        kept.sort_by_key(|ty| ty.class().is_some_and(|class| self.get_class(class).is_interface()));
        Type::new_intersection(kept)
    }

    /// Returns the most specific common supertype of `types` (JLS 4.10.4).
    pub(crate) fn compute_least_upper_bound(&self, types: &[Type]) -> Type {
        self.compute_least_upper_bound_at_depth(types, 0)
    }

    fn compute_least_upper_bound_at_depth(&self, types: &[Type], depth: u32) -> Type {
        let types: SmallVec<Type, 2> =
            types.iter().filter(|ty| **ty != Type::Null).map(Type::to_boxed).collect();
        let Some(first) = types.first() else { return Type::Null };
        if types.iter().all(|ty| ty == first) {
            return first.clone();
        }
        let has_bound = |ty: &Type, bound: &Type| {
            let get_bound = |ty: &Type| match ty {
                Type::Variable(variable) => self.get_bounds(*variable).first().cloned(),
                Type::Wildcard(bounds) => bounds.upper.clone(),
                _ => None,
            };
            std::iter::successors(Some(ty.clone()), get_bound)
                .take(MAX_TYPE_DEPTH as usize)
                .any(|ty| ty == *bound)
        };
        let candidates = types.iter().take(8).flat_map(|ty| [ty.clone(), ty.get_upper_bound()]);
        if let Some(candidate) =
            candidates.into_iter().find(|candidate| types.iter().all(|ty| has_bound(ty, candidate)))
        {
            return candidate;
        }
        let element = |ty: &Type| match ty {
            Type::Array(element) if !element.is_primitive() => Some(Type::clone(element)),
            _ => None,
        };
        if let Some(elements) = types.iter().map(element).collect::<Option<Vec<_>>>() {
            return self.compute_least_upper_bound_at_depth(&elements, depth).into_array(1);
        }
        if types.iter().any(|ty| {
            self.get_receiver_types(ty).unresolved_members == UnresolvedMembers::Any
                || matches!(ty, Type::Missing(..))
        }) {
            return Type::Unknown;
        }
        let ancestors = self
            .get_receiver_types(first)
            .types
            .into_iter()
            .filter_map(|class_type| class_type.class())
            .flat_map(|class| self.get_ancestors(class));
        let mut shared: Vec<ClassId> = Vec::new();
        for &class in ancestors {
            let is_implied = shared.iter().any(|&lower| self.is_subclass(lower, class));
            if !is_implied && types.iter().all(|ty| self.find_supertype(ty, class).is_some()) {
                shared.retain(|&upper| !self.is_subclass(class, upper));
                shared.push(class);
            }
        }
        if shared.iter().all(|&class| class == CORE_CLASSES.object)
            && types
                .iter()
                .all(|ty| self.get_receiver_types(ty).unresolved_members != UnresolvedMembers::None)
        {
            return Type::Unknown;
        }
        Type::new_intersection(
            shared.into_iter().map(|class| self.compute_common_parameterization(&types, class, depth)),
        )
    }

    fn compute_common_parameterization(&self, types: &[Type], class: ClassId, depth: u32) -> Type {
        let parameterizations: Vec<Type> =
            types.iter().filter_map(|ty| self.find_supertype(ty, class)).collect();
        let argument_count =
            parameterizations.iter().map(|class_type| class_type.arguments().len()).min().unwrap_or(0);
        let argument = |index: usize| {
            let arguments: Vec<Type> =
                parameterizations.iter().map(|class_type| class_type.arguments()[index].clone()).collect();
            match depth {
                _ if arguments.iter().all(|argument| *argument == arguments[0]) => arguments[0].clone(),
                0 | 1 => Type::new_wildcard(
                    Some(self.compute_least_upper_bound_at_depth(&arguments, depth + 1)),
                    None,
                ),
                _ => Type::new_wildcard(None, None),
            }
        };
        Type::Class(class, (0..argument_count).map(argument).collect())
    }

    /// Returns the primitive that `ty` is or unboxes to.
    pub(crate) fn unbox_type(&self, ty: &Type) -> Option<Primitive> {
        match ty {
            Type::Primitive(primitive) => Some(*primitive),
            Type::Class(class, _) => Primitive::from_wrapper_class(*class),
            _ => self
                .collect_upper_bounds(ty)
                .iter()
                .find_map(|bound| Primitive::from_wrapper_class(bound.class()?)),
        }
    }

    /// Returns the element type of the array or `Iterable` type `ty`.
    pub fn get_element_type(&self, ty: &Type) -> Type {
        let element = self.collect_upper_bounds(ty).into_iter().find_map(|mut bound| {
            self.apply_capture_conversion(&mut bound);
            match bound {
                Type::Array(element) => Some(element.get_upper_bound()),
                _ => Some(
                    self.find_supertype(&bound, CORE_CLASSES.iterable)?
                        .arguments()
                        .first()
                        .map_or_else(Type::new_object, Type::get_upper_bound),
                ),
            }
        });
        element.unwrap_or_default()
    }
}
