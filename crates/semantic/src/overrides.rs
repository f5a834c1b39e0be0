//! Override relations between methods (JLS 8.4.8, 9.4.1).

use crate::lookup::Candidate;
use crate::{ClassId, Flags, MethodId, Program, Type};

impl Program {
    /// Returns every supertype method that `id` overrides, directly or transitively, nearest first. If
    /// a parameter type is unknown, possibly overridden methods are included.
    pub fn find_overridden_methods(&self, id: MethodId) -> Vec<MethodId> {
        let method = self.get_method(id);
        if method.flags.has_any(Flags::STATIC | Flags::PRIVATE) || method.is_constructor() {
            return Vec::new();
        }
        let ancestor_table = self.get_ancestor_table(id.class);
        let overriding = Candidate { id, owner: ancestor_table.types[0].clone() };
        let mut found: Vec<MethodId> = Vec::new();
        for (&ancestor, owner) in ancestor_table.classes.iter().zip(&ancestor_table.types).skip(1) {
            for other in
                self.find_declared_methods(ancestor, method.name).filter(|&other| self.is_overridable(other))
            {
                let flags = self.get_method(other).flags;
                // A package-private method can be overridden from another package, through an
                // intermediate override that widens its access.
                let is_in_same_package =
                    |class| self.get_class(class).package == self.get_class(ancestor).package;
                let is_reachable = flags.has_any(Flags::PUBLIC | Flags::PROTECTED)
                    || is_in_same_package(id.class)
                    || found.iter().any(|intermediate| is_in_same_package(intermediate.class));
                if is_reachable
                    && self.have_same_signature(&overriding, &Candidate { id: other, owner: owner.clone() })
                {
                    found.push(other);
                }
            }
        }
        found
    }

    /// Returns the pairs of override-equivalent methods that `class` inherits from unrelated
    /// supertypes. The first is a superclass or interface method, and the second an interface method.
    pub fn find_inherited_overrides(&self, class: ClassId) -> Vec<(MethodId, MethodId)> {
        let mut pairs = Vec::new();
        // Type arguments for an abstract superclass can make two of its methods override-equivalent.
        let parent = self.get_supertypes(class).first();
        let superclass = parent.and_then(Type::class);
        let may_merge = parent.is_some_and(|parent| !parent.arguments().is_empty())
            && superclass.is_some_and(|superclass| {
                self.get_class(superclass).is_input()
                    && self.get_class(superclass).flags.has_any(Flags::ABSTRACT)
            });
        if !may_merge
            && self.get_supertypes(class).iter().filter(|supertype| !supertype.is_object()).count() < 2
        {
            return pairs;
        }
        let ancestor_table = self.get_ancestor_table(class);
        let ancestors = || ancestor_table.classes.iter().copied().zip(&ancestor_table.types).skip(1);

        for (interface, interface_type) in
            ancestors().filter(|&(ancestor, _)| self.get_class(ancestor).is_interface())
        {
            let is_implemented_by_superclass =
                !may_merge && superclass.is_some_and(|superclass| self.is_subclass(superclass, interface));
            let unrelated: Vec<_> = ancestors()
                .filter(|&(other, _)| self.get_class(other).is_interface() || !is_implemented_by_superclass)
                .filter(|&(other, _)| {
                    !self.is_subclass(other, interface) && !self.is_subclass(interface, other)
                })
                .collect();
            for id in
                self.get_method_ids(interface).filter(|&id| !unrelated.is_empty() && self.is_overridable(id))
            {
                let required = Candidate { id, owner: interface_type.clone() };
                for &(other, owner) in &unrelated {
                    let matching =
                        self.find_declared_methods(other, self.get_method(id).name).filter(|&other| {
                            self.is_overridable(other)
                                && self.have_same_signature(
                                    &Candidate { id: other, owner: owner.clone() },
                                    &required,
                                )
                        });
                    pairs.extend(matching.map(|other| (other, id)));
                }
            }
        }
        pairs
    }

    fn is_overridable(&self, id: MethodId) -> bool {
        !self.get_method(id).flags.has_any(Flags::STATIC | Flags::PRIVATE | Flags::SYNTHETIC)
    }

    /// Whether the same-named methods `first` and `second` are override-equivalent. Methods with equal
    /// erasures count as equivalent, because they would otherwise be a name clash.
    pub(crate) fn have_same_signature(&self, first: &Candidate, second: &Candidate) -> bool {
        let (first_parameters, second_parameters) =
            (&self.get_method(first.id).parameters, &self.get_method(second.id).parameters);
        let have_same_erasures = |first_owner: &Type, second_owner: &Type| {
            first_parameters.iter().zip(second_parameters).all(|(a, b)| {
                may_be_same_type(
                    &self.erase_member_type(a, first_owner),
                    &self.erase_member_type(b, second_owner),
                )
            })
        };
        let is_generic = !first.owner.arguments().is_empty() || !second.owner.arguments().is_empty();
        first_parameters.len() == second_parameters.len()
            && (have_same_erasures(&first.owner, &second.owner)
                || (is_generic && have_same_erasures(&Type::Unknown, &Type::Unknown)))
    }
}

fn may_be_same_type(first: &Type, second: &Type) -> bool {
    match (first, second) {
        (Type::Unknown, other) | (other, Type::Unknown) => !other.is_primitive(),
        (Type::Array(first), Type::Array(second)) => may_be_same_type(first, second),
        (Type::Missing(first, _), Type::Missing(second, _)) => may_be_same_missing_type(first, second),
        _ => first == second,
    }
}

/// Whether one name is a dotted suffix of the other. A missing type is qualified in a file that imports
/// it by name, and unqualified in a file of its own package.
pub(crate) fn may_be_same_missing_type(first: &str, second: &str) -> bool {
    let (short, long) = if first.len() <= second.len() { (first, second) } else { (second, first) };
    let normalize_separator = |byte: u8| if byte == b'$' { b'.' } else { byte };
    let (qualifier, end) = long.as_bytes().split_at(long.len() - short.len());
    qualifier.last().is_none_or(|&last| normalize_separator(last) == b'.')
        && end.iter().map(|&byte| normalize_separator(byte)).eq(short.bytes().map(normalize_separator))
}
