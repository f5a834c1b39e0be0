//! Names in expressions, where a variable obscures a type and a type a package (JLS 6.5.2).

use syntax::{Field, Kind, Name, Node};

use super::locals::{Scope, ScopeEntry};
use super::{Resolver, create_unresolved_target, get_valid_children};
use crate::hierarchy::UnresolvedMembers;
use crate::index::to_internal_name;
use crate::source::{NameBinding, get_name_parts};
use crate::{ClassId, FieldId, Flags, MemberKind, Target, Type};

/// The expression or type before a dot or `::`.
#[derive(Clone)]
pub(super) enum Qualifier {
    Value(Type),
    Type(Type),
    Super(Type),
}

impl Qualifier {
    pub(super) fn ty(&self) -> &Type {
        let (Qualifier::Value(ty) | Qualifier::Type(ty) | Qualifier::Super(ty)) = self;
        ty
    }
}

enum Prefix {
    Qualifier(Qualifier),
    /// A prefix that may be a package name.
    Package(Name),
}

pub(super) fn get_binding_type(binding: NameBinding) -> Type {
    match binding {
        NameBinding::Class(class) => Type::new_raw(class),
        NameBinding::Variable(variable) => Type::Variable(variable),
        NameBinding::Missing(name) | NameBinding::Package(name) => Type::new_missing(name),
    }
}

impl<'p> Resolver<'p> {
    /// Resolves a simple name that must be a variable.
    pub(super) fn resolve_variable_name(&mut self, name: Node, scope: Scope) -> Type {
        self.find_variable(name, scope).unwrap_or_else(|| self.record_unresolved_variable(name, scope))
    }

    fn find_variable(&mut self, identifier: Node, scope: Scope) -> Option<Type> {
        let (program, name) = (self.program, identifier.word());
        let mut is_uncertain = false;
        let found = self.locals.iter_entries(scope).find_map(|entry| match entry {
            ScopeEntry::Variable(declared, declaration) if declared == name => {
                Some((Target::Local(declaration), None))
            }
            ScopeEntry::Class(class) => {
                let field = program.find_member_field(class, name);
                is_uncertain |= field.is_none() && !program.get_missing_ancestors(class).is_empty();
                field.map(|field| (Target::Field(field), Some(self.get_member_field_type(class, field))))
            }
            _ => None,
        });
        let imported = || {
            self.find_imported_field(name)
                .map(|field| (Target::Field(field), Some(program.get_field(field).ty.clone())))
        };
        let (target, ty) = found.or_else(imported)?;
        let ty = match (ty, &target) {
            (None, Target::Local(declaration)) => self.resolution_mut().types.get(*declaration).clone(),
            (ty, _) => ty.unwrap_or_default(),
        };
        if is_uncertain {
            self.mark_uncertain(identifier);
        }
        self.set_target(identifier, target);
        Some(ty)
    }

    fn get_member_field_type(&self, class: ClassId, field: FieldId) -> Type {
        let (program, declared) = (self.program, self.program.get_field(field));
        let is_as_declared = field.class == class || declared.flags.has_any(Flags::STATIC);
        let owner = if is_as_declared {
            None
        } else {
            program.find_supertype(&program.get_ancestor_table(class).types[0], field.class)
        };
        owner.map_or_else(
            || declared.ty.clone(),
            |owner| program.substitute_owner_arguments(&declared.ty, &owner),
        )
    }

    fn find_imported_field(&self, name: Name) -> Option<FieldId> {
        let program = self.program;
        let [single, on_demand] = self.collect_static_import_owners(name);
        let find = |owner: &Type| {
            let field = program.find_member_field(owner.class()?, name)?;
            let flags = program.get_field(field).flags;
            let is_in_same_file =
                program.get_class(field.class).source().is_some_and(|(file, _)| file == self.file);
            (flags.has_any(Flags::STATIC)
                && (is_in_same_file
                    || program.is_accessible(flags, field.class, None, self.get_use_site(Scope::default()))))
            .then_some(field)
        };
        let is_shadowed = single.iter().any(|owner| owner.class().is_none());
        single.iter().chain(on_demand.iter().filter(|_| !is_shadowed)).find_map(find)
    }

    /// Returns the types from which `name` may be statically imported: single imports, then on-demand
    /// imports.
    pub(super) fn collect_static_import_owners(&self, name: Name) -> [Vec<Type>; 2] {
        let imports = &self.program.scopes[self.file.index()].imports;
        let owner = |owner: &Name| {
            self.program
                .find_class_by_canonical_name(self.file, owner)
                .map_or_else(|| Type::new_missing(*owner), Type::new_raw)
        };
        [
            imports.statics.get(&name).into_iter().flatten().map(owner).collect(),
            imports.static_on_demand.iter().map(owner).collect(),
        ]
    }

    /// Finds an enclosing or statically imported type that is or extends a missing type, and may
    /// therefore declare `name`.
    pub(super) fn find_incomplete_owner(&self, name: Name, scope: Scope) -> Option<Type> {
        let program = self.program;
        let [single, on_demand] = self.collect_static_import_owners(name);
        let enclosing = scope
            .class
            .into_iter()
            .flat_map(|class| program.get_enclosing_classes(class))
            .map(|class| program.get_this_type(class));
        single
            .into_iter()
            .chain(enclosing)
            .chain(on_demand)
            .find(|ty| program.get_receiver_types(ty).unresolved_members != UnresolvedMembers::None)
    }

    /// Creates the target of a simple `name` that has no known declaration.
    pub(super) fn create_unresolved_simple_target(
        &self,
        kind: MemberKind,
        name: Name,
        arity: Option<usize>,
        scope: Scope,
    ) -> Target {
        match self.find_incomplete_owner(name, scope) {
            Some(owner) => {
                create_unresolved_target(kind, owner, name, arity, UnresolvedMembers::InMissingType)
            }
            None => create_unresolved_target(
                kind,
                scope.class.map_or_default(|class| self.program.get_this_type(class)),
                name,
                arity,
                UnresolvedMembers::Any,
            ),
        }
    }

    fn record_unresolved_variable(&mut self, name: Node, scope: Scope) -> Type {
        let target = self.create_unresolved_simple_target(MemberKind::Field, name.word(), None, scope);
        self.set_target(name, target);
        Type::Unknown
    }

    /// Resolves a `case` label that is either a constant in scope or a constant of an unknown enum.
    pub(super) fn resolve_case_of_unknown_type(&mut self, name: Node, scope: Scope) {
        match self.find_variable(name, scope) {
            Some(_) => self.mark_uncertain(name),
            None => drop(self.resolve_field(name, name, &Type::Unknown)),
        }
    }

    /// Resolves an identifier inside a syntax error, which may name a variable, a type or any member.
    pub(super) fn resolve_error_identifier(&mut self, name: Node, scope: Scope) {
        let text = name.tree().text();
        let is_qualified = text[..name.span().start as usize].trim_end().ends_with('.');
        if !is_qualified && self.find_variable(name, scope).is_some() {
            return;
        }
        let target = match self.reader.lookup_type_name(name).filter(|_| !is_qualified) {
            Some(found) => found.binding.into(),
            None if name.kind() == Kind::TypeIdentifier
                || self.program.is_used_as_type(self.file, name.word()) =>
            {
                Target::Missing(name.word())
            }
            None => create_unresolved_target(
                MemberKind::Any,
                Type::Unknown,
                name.word(),
                None,
                UnresolvedMembers::Any,
            ),
        };
        self.set_target(name, target);
    }

    /// Resolves `name` as a field of `receiver`.
    pub(super) fn resolve_field(&mut self, name: Node, qualified_node: Node, receiver: &Type) -> Type {
        self.try_resolve_field(name, qualified_node, receiver).unwrap_or_else(|unresolved_members| {
            self.set_qualified_target(
                name,
                qualified_node,
                create_unresolved_target(
                    MemberKind::Field,
                    self.program.erase_type(receiver),
                    name.word(),
                    None,
                    unresolved_members,
                ),
            );
            Type::Unknown
        })
    }

    fn try_resolve_field(
        &mut self,
        name: Node,
        qualified_node: Node,
        receiver: &Type,
    ) -> Result<Type, UnresolvedMembers> {
        let (target, ty) =
            if name.word() == "length" && matches!(self.program.erase_type(receiver), Type::Array(_)) {
                (Target::ArrayLength, Type::INT)
            } else {
                let receiver_types = self.program.get_receiver_types(receiver);
                let (field, ty) = self
                    .program
                    .find_receiver_field(&receiver_types, name.word())
                    .ok_or(receiver_types.unresolved_members)?;
                (Target::Field(field), ty)
            };
        self.set_qualified_target(name, qualified_node, target);
        Ok(ty)
    }

    /// Resolves `a.b`, `A.this` or `A.super.b` as a value.
    pub(super) fn resolve_field_access(&mut self, node: Node<'p>, scope: Scope) -> Type {
        let (Some(object), Some(name)) = (node.find_child(Field::Object), node.find_child(Field::Field))
        else {
            return Type::Unknown;
        };
        if name.kind() == Kind::This {
            let class = self.reader.read_type(object).class();
            class.inspect(|&class| self.set_qualified_target(name, node, Target::Class(class)));
            return class.map_or_default(|class| self.program.get_this_type(class));
        }
        let receiver = self.resolve_receiver(node, object, scope);
        self.resolve_field(name, node, receiver.ty())
    }

    /// Resolves the receiver of a field access, call or method reference. `A.super` is a single
    /// receiver.
    pub(super) fn resolve_receiver(
        &mut self,
        qualified_node: Node<'p>,
        object: Node<'p>,
        scope: Scope,
    ) -> Qualifier {
        let program = self.program;
        let superclass = |class: Option<ClassId>| {
            class.and_then(|class| program.get_supertypes(class).first().cloned()).unwrap_or_default()
        };
        let Some(keyword) = qualified_node.find_child_of_kind(Kind::Super) else {
            return self.resolve_qualifier(object, scope);
        };
        if keyword == object {
            return Qualifier::Super(self.set_type(keyword, superclass(scope.class)));
        }
        let qualifier_type = self.reader.read_type(object);
        let ty = self.get_qualified_super_type(qualifier_type, scope);
        Qualifier::Super(self.set_type(keyword, ty))
    }

    /// Returns the type of `Interface.super` or `Outer.super`.
    fn get_qualified_super_type(&self, qualifier_type: Type, scope: Scope) -> Type {
        let program = self.program;
        match qualifier_type.class() {
            Some(interface) if program.get_class(interface).is_interface() => scope
                .class
                .and_then(|class| program.find_supertype(&program.get_this_type(class), interface))
                .unwrap_or(qualifier_type),
            Some(outer) => program.get_supertypes(outer).first().cloned().unwrap_or_default(),
            None => qualifier_type,
        }
    }

    pub(super) fn resolve_qualifier(&mut self, node: Node<'p>, scope: Scope) -> Qualifier {
        match self.resolve_prefix(node, scope) {
            Prefix::Qualifier(qualifier) => qualifier,
            Prefix::Package(_) => self.resolve_without_packages(node, scope),
        }
    }

    fn resolve_prefix(&mut self, node: Node<'p>, scope: Scope) -> Prefix {
        let prefix = syntax::ensure_stack(|| match node.kind() {
            Kind::Identifier | Kind::TypeIdentifier => self.resolve_simple_prefix(node, scope, true),
            Kind::FieldAccess | Kind::ScopedTypeIdentifier | Kind::ScopedIdentifier => {
                let mut parts = get_valid_children(node);
                match (parts.next(), parts.next(), parts.next()) {
                    (Some(object), Some(name), None) if name.word() == "super" => {
                        let qualifier_type = self.reader.read_type(object);
                        self.set_target(name, Target::None);
                        Prefix::Qualifier(Qualifier::Super(
                            self.get_qualified_super_type(qualifier_type, scope),
                        ))
                    }
                    (Some(object), Some(name), None)
                        if name.kind().is_identifier() && object.kind() != Kind::Super =>
                    {
                        self.resolve_qualified_prefix(node, object, name, scope)
                    }
                    _ if node.kind() == Kind::FieldAccess => {
                        Prefix::Qualifier(Qualifier::Value(self.resolve_field_access(node, scope)))
                    }
                    _ => Prefix::Qualifier(Qualifier::Type(self.resolve_type_node(node, scope))),
                }
            }
            kind if kind.is_type() => Prefix::Qualifier(Qualifier::Type(self.resolve_type_node(node, scope))),
            _ => Prefix::Qualifier(Qualifier::Value(self.resolve_expression(node, scope))),
        });
        if let Prefix::Qualifier(qualifier) = &prefix {
            self.set_type(node, qualifier.ty().clone());
        }
        prefix
    }

    fn resolve_simple_prefix(&mut self, identifier: Node, scope: Scope, may_be_package: bool) -> Prefix {
        let name = identifier.word();
        if let Some(ty) = self.find_variable(identifier, scope) {
            return Prefix::Qualifier(Qualifier::Value(ty));
        }
        let binding = match self.reader.lookup_type_name(identifier) {
            Some(found) => {
                if found.is_uncertain {
                    self.mark_uncertain(identifier);
                }
                found.binding
            }
            None if may_be_package && self.program.has_package(&name) => NameBinding::Package(name),
            None if self.program.is_used_as_type(self.file, name)
                || self.find_incomplete_owner(name, scope).is_none() =>
            {
                NameBinding::Missing(name)
            }
            None => {
                return Prefix::Qualifier(Qualifier::Value(
                    self.record_unresolved_variable(identifier, scope),
                ));
            }
        };
        self.record_prefix_binding(identifier, identifier, binding)
    }

    fn record_prefix_binding(&mut self, name: Node, qualified_node: Node, binding: NameBinding) -> Prefix {
        self.set_qualified_target(name, qualified_node, binding.into());
        match binding {
            NameBinding::Package(package) => Prefix::Package(package),
            _ => Prefix::Qualifier(Qualifier::Type(get_binding_type(binding))),
        }
    }

    fn resolve_qualified_prefix(
        &mut self,
        qualified_node: Node<'p>,
        object: Node<'p>,
        name: Node,
        scope: Scope,
    ) -> Prefix {
        let qualifier = match self.resolve_prefix(object, scope) {
            Prefix::Qualifier(qualifier) => qualifier,
            Prefix::Package(package) => {
                match self.program.resolve_qualified_name(
                    self.file,
                    NameBinding::Package(package),
                    name.word(),
                ) {
                    NameBinding::Missing(_)
                        if !self.program.index.has_classes(&to_internal_name(&package)) =>
                    {
                        self.resolve_without_packages(object, scope)
                    }
                    binding => return self.record_prefix_binding(name, qualified_node, binding),
                }
            }
        };
        if let Qualifier::Type(Type::Class(class, _)) = qualifier
            && self.program.find_member_field(class, name.word()).is_none()
            && let Some(member) = self.program.find_member_class(class, name.word())
        {
            return self.record_prefix_binding(name, qualified_node, NameBinding::Class(member));
        }
        Prefix::Qualifier(Qualifier::Value(self.resolve_field(name, qualified_node, qualifier.ty())))
    }

    /// Resolves the dotted `name` again as a field access chain, after its package prefix matched no
    /// class.
    fn resolve_without_packages(&mut self, name: Node<'p>, scope: Scope) -> Qualifier {
        let mut parts = get_name_parts(name);
        let Some(Prefix::Qualifier(head)) =
            parts.next().map(|head| self.resolve_simple_prefix(head, scope, false))
        else {
            return Qualifier::Value(Type::Unknown);
        };
        parts.fold(head, |qualifier, part| {
            Qualifier::Value(self.resolve_field(part, part.parent().unwrap_or(part), qualifier.ty()))
        })
    }
}
