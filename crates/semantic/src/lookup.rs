//! Finds the members that a type declares or inherits.

use std::cell::LazyCell;

use smallvec::SmallVec;
use syntax::Name;

use crate::hierarchy::ReceiverTypes;
use crate::types::CORE_CLASSES;
use crate::{ClassId, FieldId, Flags, Method, MethodId, Program, Type};

/// Limits the traversal of a cyclic superclass chain.
const MAX_SUPERCLASSES: usize = 256;

/// A method with the parameterization of its declaring class that the receiver inherits.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub id: MethodId,
    pub owner: Type,
}

pub(crate) type Candidates = SmallVec<Candidate, 2>;

/// The location of a reference, for access checks.
#[derive(Clone, Copy)]
pub(crate) struct UseSite {
    pub package: Name,
    pub class: Option<ClassId>,
}

impl Program {
    /// Whether `subclass` inherits a member of `owner` that has `flags`.
    pub(crate) fn is_inherited(&self, flags: Flags, owner: ClassId, subclass: ClassId) -> bool {
        if owner == subclass || flags.has_any(Flags::PUBLIC | Flags::PROTECTED) {
            return true;
        }
        // A package-private member is not inherited through an intermediate class in another package.
        let superclass = |&class: &ClassId| self.get_raw_supertypes(class).first()?.class();
        let package = self.get_class(owner).package;
        !flags.has_any(Flags::PRIVATE)
            && std::iter::successors(Some(subclass), superclass)
                .take(MAX_SUPERCLASSES)
                .take_while(|&class| class != owner)
                .all(|class| self.get_class(class).package == package)
    }

    /// Whether `site` may access a member of `owner` (JLS 6.6). `receiver` is the class through which
    /// an instance member is accessed.
    pub(crate) fn is_accessible(
        &self,
        flags: Flags,
        owner: ClassId,
        receiver: Option<ClassId>,
        site: UseSite,
    ) -> bool {
        if flags.has_any(Flags::PUBLIC) {
            return true;
        }
        if flags.has_any(Flags::PRIVATE) {
            return site.class.is_some_and(|class| {
                self.get_enclosing_classes(class).last() == self.get_enclosing_classes(owner).last()
            });
        }
        let is_accessing_subclass = |class| {
            self.is_subclass(class, owner)
                && (flags.has_any(Flags::STATIC)
                    || receiver.is_none_or(|receiver| self.is_subclass(receiver, class)))
        };
        self.get_class(owner).package == site.package
            || (flags.has_any(Flags::PROTECTED)
                && site
                    .class
                    .is_some_and(|class| self.get_enclosing_classes(class).any(is_accessing_subclass)))
    }

    /// Returns the first member that `class` declares or inherits.
    fn find_first_inherited<T>(
        &self,
        class: ClassId,
        ancestors: &[ClassId],
        declared: impl Fn(ClassId) -> Option<(T, Flags)>,
    ) -> Option<T> {
        let (owner, (member, flags)) =
            ancestors.iter().find_map(|&ancestor| Some((ancestor, declared(ancestor)?)))?;
        if self.is_inherited(flags, owner, class) {
            return Some(member);
        }
        // A declaration that is not inherited still hides those of its own supertypes, but not those on
        // other inheritance paths.
        let (mut pending, mut seen) = (vec![class], rustc_hash::FxHashSet::default());
        while let Some(ancestor) = pending.pop() {
            match declared(ancestor) {
                Some((member, flags)) if self.is_inherited(flags, ancestor, class) => return Some(member),
                Some(_) => {}
                None => pending.extend(
                    self.get_raw_supertypes(ancestor)
                        .iter()
                        .rev()
                        .filter_map(Type::class)
                        .filter(|&parent| seen.insert(parent)),
                ),
            }
        }
        None
    }

    /// Finds the member type named `name` that `class` declares or inherits.
    pub fn find_member_class(&self, class: ClassId, name: Name) -> Option<ClassId> {
        let declared = |ancestor| {
            let member = *self.get_class(ancestor).member_classes.get(&name)?;
            Some((member, member.map_or(Flags::PRIVATE, |member| self.get_class(member).flags)))
        };
        let inherited = || {
            self.find_first_inherited(
                class,
                &self.get_partial_ancestor_table(class, Program::get_raw_supertypes).classes,
                declared,
            )
        };
        declared(class).map(|(member, _)| member).or_else(inherited).flatten()
    }

    /// Finds the field named `name` that `class` declares or inherits.
    pub fn find_member_field(&self, class: ClassId, name: Name) -> Option<FieldId> {
        self.find_first_inherited(class, self.get_ancestors(class), |ancestor| {
            let mut fields =
                self.find_declared_fields(ancestor, name).map(|field| (field, self.get_field(field).flags));
            fields.find(|(_, flags)| !flags.has_any(Flags::SYNTHETIC))
        })
    }

    /// Finds the field named `name` in `receiver_types`, and returns it with its substituted type.
    pub(crate) fn find_receiver_field(
        &self,
        receiver_types: &ReceiverTypes,
        name: Name,
    ) -> Option<(FieldId, Type)> {
        receiver_types.types.iter().find_map(|class_type| {
            let id = self.find_member_field(class_type.class()?, name)?;
            let field = self.get_field(id);
            let owner = if field.flags.has_any(Flags::STATIC) {
                None
            } else {
                self.find_supertype(class_type, id.class)
            };
            Some((
                id,
                owner.map_or_else(
                    || field.ty.clone(),
                    |owner| self.substitute_owner_arguments(&field.ty, &owner),
                ),
            ))
        })
    }

    /// Finds the methods named `name` that `class` declares or inherits, including overridden ones.
    pub(crate) fn find_member_methods(&self, class: ClassId, name: Name) -> impl Iterator<Item = MethodId> {
        let methods = self
            .get_ancestors(class)
            .iter()
            .flat_map(move |&ancestor| self.find_declared_methods(ancestor, name));
        // Avoids traversing the hierarchy once for each package-private override.
        let is_single_package = LazyCell::new(move || {
            let superclasses = self
                .get_ancestors(class)
                .iter()
                .filter(|&&id| id != CORE_CLASSES.object)
                .map(|&id| self.get_class(id));
            superclasses
                .filter(|superclass| !superclass.is_interface())
                .all(|superclass| superclass.package == self.get_class(class).package)
        });
        methods.filter(move |&id| {
            let flags = self.get_method(id).flags;
            let is_package_private = !flags.has_any(Flags::PUBLIC | Flags::PROTECTED | Flags::PRIVATE);
            let is_supertype_static_interface_method =
                flags.has_any(Flags::STATIC) && id.class != class && self.get_class(id.class).is_interface();
            !flags.has_any(Flags::SYNTHETIC)
                && !is_supertype_static_interface_method
                && (is_package_private && *is_single_package || self.is_inherited(flags, id.class, class))
        })
    }

    /// Finds the methods named `name` in `receiver_types` that are accessible from `site` and satisfy
    /// `predicate`, excluding overridden ones.
    pub(crate) fn find_receiver_methods(
        &self,
        receiver_types: &ReceiverTypes,
        name: Name,
        site: UseSite,
        predicate: impl Fn(&Method) -> bool,
    ) -> Candidates {
        let mut found = Candidates::new();
        for class_type in &receiver_types.types {
            let Some(class) = class_type.class() else { continue };
            // The overloads of one class are consecutive, and none of them overrides another.
            let (mut owner, mut other_class_count) = (None, 0);
            for id in self.find_member_methods(class, name) {
                if owner.replace(id.class) != Some(id.class) {
                    other_class_count = found.len();
                }
                let method = self.get_method(id);
                if !predicate(method) || !self.is_accessible(method.flags, id.class, Some(class), site) {
                    continue;
                }
                let candidate =
                    Candidate { id, owner: self.find_supertype(class_type, id.class).unwrap_or_default() };
                match found[..other_class_count].iter_mut().find(|other| {
                    other.id == id
                        || (other.id.class != id.class && self.have_same_signature(other, &candidate))
                }) {
                    Some(other) if self.should_replace_candidate(&candidate, other) => *other = candidate,
                    Some(_) => {}
                    None => found.push(candidate),
                }
            }
        }
        found
    }

    /// Whether a call binds to `later` rather than to `earlier`, which has the same signature and
    /// precedes it in lookup order.
    fn should_replace_candidate(&self, later: &Candidate, earlier: &Candidate) -> bool {
        if later.id == earlier.id || self.is_subclass(earlier.id.class, later.id.class) {
            return false;
        }
        let result = |candidate: &Candidate| {
            self.erase_member_type(&self.get_method(candidate.id).result, &candidate.owner).class()
        };
        let has_narrower_result = result(later)
            .zip(result(earlier))
            .is_some_and(|(later, earlier)| later != earlier && self.is_subclass(later, earlier));
        (self.is_subclass(later.id.class, earlier.id.class) && earlier.id.class != CORE_CLASSES.object)
            || has_narrower_result
    }

    /// Returns the single abstract method of `class`, if it is a functional interface.
    pub fn find_functional_method(&self, class: ClassId) -> Option<MethodId> {
        if !self.get_class(class).is_interface() {
            return None;
        }
        let ancestor_table = self.get_ancestor_table(class);
        let members = || ancestor_table.classes.iter().zip(&ancestor_table.types);
        let mut found: Option<Candidate> = None;
        for (&ancestor, owner) in members().filter(|(ancestor, _)| **ancestor != CORE_CLASSES.object) {
            for id in
                self.get_method_ids(ancestor).filter(|&id| self.get_method(id).flags.has_any(Flags::ABSTRACT))
            {
                let candidate = Candidate { id, owner: owner.clone() };
                let is_implemented = members().any(|(&other, owner)| {
                    (other == CORE_CLASSES.object || (other != ancestor && self.is_subclass(other, ancestor)))
                        && self.find_declared_methods(other, self.get_method(id).name).any(|id| {
                            let flags = self.get_method(id).flags;
                            flags.has_any(Flags::PUBLIC)
                                && !flags.has_any(Flags::SYNTHETIC)
                                && self
                                    .have_same_signature(&Candidate { id, owner: owner.clone() }, &candidate)
                        })
                });
                match &found {
                    _ if is_implemented => {}
                    None => found = Some(candidate),
                    Some(first)
                        if self.get_method(first.id).name == self.get_method(id).name
                            && self.have_same_signature(first, &candidate) => {}
                    Some(_) => return None,
                }
            }
        }
        found.map(|candidate| candidate.id)
    }

    /// Returns the methods that a lambda implements when its type is the intersection of `interfaces`.
    pub(crate) fn find_functional_methods(&self, interfaces: &[Type]) -> SmallVec<MethodId, 1> {
        let classes = || interfaces.iter().filter_map(Type::class);
        let is_implied = |class| classes().any(|other| other != class && self.is_subclass(other, class));
        classes()
            .filter(|&class| !is_implied(class))
            .filter_map(|class| self.find_functional_method(class))
            .collect()
    }

    /// Resolves a symbolic method reference in bytecode (JVMS 5.4.3.3).
    pub fn find_method_by_descriptor(
        &self,
        class: ClassId,
        name: Name,
        descriptor: &str,
    ) -> Option<MethodId> {
        let ancestors = self.get_ancestors(class);
        let searched = if name == Method::CONSTRUCTOR { &ancestors[..1] } else { ancestors };
        searched.iter().flat_map(|&ancestor| self.find_declared_methods(ancestor, name)).find(
            |&id| match self.get_class(id.class).header() {
                Some(header) => header.methods[id.index as usize].descriptor == descriptor,
                None => self.format_method_descriptor(id) == descriptor,
            },
        )
    }

    /// Resolves a symbolic field reference in bytecode (JVMS 5.4.3.2).
    pub fn find_field_by_descriptor(&self, class: ClassId, name: Name, descriptor: &str) -> Option<FieldId> {
        let mut fields =
            self.get_ancestors(class).iter().flat_map(|&ancestor| self.find_declared_fields(ancestor, name));
        fields.find(|id| {
            self.get_class(id.class)
                .header()
                .is_none_or(|header| header.fields[id.index as usize].descriptor == descriptor)
        })
    }

    fn format_method_descriptor(&self, id: MethodId) -> String {
        let method = self.get_method(id);
        let parameters: String = method.parameters.iter().map(|ty| self.format_type_descriptor(ty)).collect();
        format!("({parameters}){}", self.format_type_descriptor(&method.result))
    }

    fn format_type_descriptor(&self, ty: &Type) -> String {
        match self.erase_type(ty) {
            Type::Void => "V".into(),
            Type::Primitive(primitive) => char::from(primitive.descriptor()).into(),
            Type::Array(element) => format!("[{}", self.format_type_descriptor(&element)),
            erased => format!("L{};", crate::index::to_internal_name(&self.format_erased_name(&erased))),
        }
    }

    /// Formats the erasure of `ty` as in a mapping file, such as `int[]` or `a.b.Outer$Inner`.
    pub fn format_erased_name(&self, ty: &Type) -> String {
        match self.erase_type(ty) {
            Type::Void => "void".into(),
            Type::Primitive(primitive) => primitive.keyword().into(),
            Type::Class(class, _) => self.get_class(class).binary_name.to_string(),
            Type::Missing(name, _) => name.to_string(),
            Type::Array(element) => self.format_erased_name(&element) + "[]",
            _ => "java.lang.Object".into(),
        }
    }
}
