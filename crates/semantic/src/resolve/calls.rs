//! Calls of methods and constructors (JLS 15.9, 15.12).

use syntax::{Field, Kind, Name, Node};

use super::locals::Scope;
use super::names::Qualifier;
use super::operands::{Operand, PendingFunctions};
use super::overloads::{Call, OverloadChoice, accepts_arity};
use super::{Resolver, create_unresolved_target, get_valid_children};
use crate::hierarchy::{ReceiverTypes, UnresolvedMembers};
use crate::lookup::{Candidate, Candidates, UseSite};
use crate::types::CORE_CLASSES;
use crate::{Arguments, ClassId, Flags, MemberKind, Method, Target, Type};

/// The candidate methods of a call, before overload resolution.
pub(super) struct MethodLookup {
    pub candidates: Candidates,
    pub unresolved_members: UnresolvedMembers,
}

impl MethodLookup {
    pub(super) fn merge_lookup(&mut self, other: MethodLookup) {
        self.unresolved_members = self.unresolved_members.max(other.unresolved_members);
        for candidate in other.candidates {
            if !self.candidates.iter().any(|known| known.id == candidate.id) {
                self.candidates.push(candidate);
            }
        }
    }
}

/// The result of resolving a call. `target` is `None` if no known method is a candidate.
pub(super) struct CallResult<'p> {
    pub target: Option<Target>,
    pub value: Operand<'p>,
    pub is_varargs: bool,
}

impl<'p> Resolver<'p> {
    pub(super) fn resolve_method_call(&mut self, node: Node<'p>, scope: Scope) -> Operand<'p> {
        let receiver =
            node.find_child(Field::Object).map(|object| self.resolve_receiver(node, object, scope));
        let type_arguments = self.resolve_type_arguments(node, scope);
        let arguments = self.resolve_arguments(node, scope);
        let Some(identifier) = node.find_child(Field::Name) else {
            return self.resolve_with_unknown_callee(arguments);
        };
        let (name, arity) = (identifier.word(), arguments.len());
        let lookup = match &receiver {
            Some(receiver) => {
                self.lookup_receiver_methods(receiver, name, scope, |method| accepts_arity(method, arity))
            }
            None => self.lookup_methods_in_scope(name, &arguments, scope),
        };
        let CallResult { target, mut value, is_varargs } =
            self.apply_arguments(&lookup, arguments, &type_arguments, false);
        if let Some(target) = &target {
            // A missing type cannot overload a parameterless method of `Object`.
            let is_object_method = arity == 0
                && lookup.candidates.iter().all(|candidate| candidate.id.class == CORE_CLASSES.object);
            if lookup.unresolved_members != UnresolvedMembers::None
                && !is_object_method
                && !self.is_determined_by_arity(target, arity, receiver.is_some())
            {
                self.mark_uncertain(identifier);
            }
            let receiver = receiver.as_ref().map(|receiver| receiver.ty().clone());
            if is_object_method
                && let Some(ty) = self.get_special_result_type(
                    name,
                    &receiver.or(scope.class.map(Type::new_raw)).unwrap_or_default(),
                )
            {
                value = Operand::Typed(ty);
            }
        }
        let target = target.unwrap_or_else(|| match &receiver {
            Some(receiver) => create_unresolved_target(
                MemberKind::Method,
                self.program.erase_type(receiver.ty()),
                name,
                Some(arity),
                lookup.unresolved_members,
            ),
            None => self.create_unresolved_simple_target(MemberKind::Method, name, Some(arity), scope),
        });
        self.set_qualified_target(identifier, node, target);
        self.record_varargs_call(node, is_varargs);
        value
    }

    /// Whether `target` is a parameterless method in a qualified call. No overload in a missing type
    /// can be more specific than it.
    fn is_determined_by_arity(&self, target: &Target, arity: usize, is_qualified: bool) -> bool {
        is_qualified
            && arity == 0
            && matches!(target, Target::Method(method) if self.program.get_method(*method).parameters.is_empty())
    }

    /// Returns the result type that the language defines for `getClass()` and for `clone()` on an
    /// array.
    pub(super) fn get_special_result_type(&self, name: Name, receiver: &Type) -> Option<Type> {
        match (name.as_str(), self.program.erase_type(receiver)) {
            ("getClass", erased) => {
                Some(Type::new_generic(CORE_CLASSES.class, Type::new_wildcard(Some(erased), None)))
            }
            ("clone", Type::Array(_)) => Some(receiver.get_upper_bound()),
            _ => None,
        }
    }

    fn record_varargs_call(&mut self, call: Node, is_varargs: bool) {
        if is_varargs {
            self.resolution_mut().varargs_calls.push(call.id());
        }
    }

    pub(super) fn resolve_type_arguments(&mut self, call: Node<'p>, scope: Scope) -> Arguments {
        let list = call.find_child_of_kind(Kind::TypeArguments);
        list.inspect(|&list| self.resolve_nested_annotations(list, scope));
        self.reader.read_type_arguments(list)
    }

    fn resolve_arguments(&mut self, call: Node<'p>, scope: Scope) -> Vec<Operand<'p>> {
        call.find_child(Field::Arguments)
            .into_iter()
            .flat_map(get_valid_children)
            .map(|argument| self.resolve_operand(argument, scope))
            .collect()
    }

    pub(super) fn lookup_receiver_methods(
        &self,
        receiver: &Qualifier,
        name: Name,
        scope: Scope,
        predicate: impl Fn(&Method) -> bool,
    ) -> MethodLookup {
        let receiver_types = self.program.get_receiver_types(receiver.ty());
        let mut site = self.get_use_site(scope);
        if name == "clone" && matches!(self.program.erase_type(receiver.ty()), Type::Array(_)) {
            site = UseSite { package: self.program.get_class(CORE_CLASSES.object).package, class: None };
        } else if let Qualifier::Super(Type::Class(class, _)) = receiver {
            // A call through `super` can access protected members as if it were inside the superclass.
            let is_usable =
                |method: &Method| predicate(method) && method.flags.has_any(Flags::PUBLIC | Flags::PROTECTED);
            let lookup = |candidates| MethodLookup {
                candidates,
                unresolved_members: receiver_types.unresolved_members,
            };
            let mut all = lookup(self.program.find_receiver_methods(&receiver_types, name, site, &predicate));
            all.merge_lookup(lookup(self.program.find_receiver_methods(
                &receiver_types,
                name,
                UseSite { class: Some(*class), ..site },
                is_usable,
            )));
            return all;
        }
        MethodLookup {
            candidates: self.program.find_receiver_methods(&receiver_types, name, site, predicate),
            unresolved_members: receiver_types.unresolved_members,
        }
    }

    /// Searches the innermost class that has a method named `name`, or else the static imports (JLS
    /// 15.12.1).
    fn lookup_methods_in_scope(
        &mut self,
        name: Name,
        arguments: &[Operand<'p>],
        scope: Scope,
    ) -> MethodLookup {
        let (program, site, arity) = (self.program, self.get_use_site(scope), arguments.len());
        let mut unresolved_members = UnresolvedMembers::None;
        for class in scope.class.into_iter().flat_map(|class| program.get_enclosing_classes(class)) {
            let ancestor_table = program.get_ancestor_table(class);
            if !ancestor_table.missing.is_empty() {
                unresolved_members = UnresolvedMembers::InMissingType;
            }
            let is_member = |id: crate::MethodId| {
                !program.get_class(class).is_interface()
                    || id.class != CORE_CLASSES.object
                    || program.get_method(id).flags.has_any(Flags::PUBLIC)
            };
            if program.find_member_methods(class, name).any(is_member) {
                let receiver_types =
                    ReceiverTypes { types: [ancestor_table.types[0].clone()].into(), unresolved_members };
                return MethodLookup {
                    candidates: program.find_receiver_methods(&receiver_types, name, site, |method| {
                        accepts_arity(method, arity)
                    }),
                    unresolved_members,
                };
            }
        }
        let [mut single, on_demand] = self.collect_static_import_owners(name).map(|owners| {
            let mut lookup = MethodLookup { candidates: Candidates::new(), unresolved_members };
            for receiver_types in owners.iter().map(|owner| program.get_receiver_types(owner)) {
                let candidates = program.find_receiver_methods(&receiver_types, name, site, |method| {
                    method.flags.has_any(Flags::STATIC) && accepts_arity(method, arity)
                });
                lookup.merge_lookup(MethodLookup {
                    candidates,
                    unresolved_members: receiver_types.unresolved_members,
                });
            }
            lookup
        });
        // As in javac, an applicable single-static import takes precedence over on-demand imports, even
        // more specific ones.
        let call = Call { arguments, type_arguments: &[], is_diamond: false };
        let applicable = self.select_overloads(&single.candidates, &call, true);
        if !applicable.iter().any(OverloadChoice::is_certain) {
            let is_ambiguous = !applicable.is_empty() && !on_demand.candidates.is_empty();
            single.merge_lookup(on_demand);
            single.unresolved_members =
                if is_ambiguous { UnresolvedMembers::Any } else { single.unresolved_members };
        }
        single
    }

    /// Selects among the overloads in `lookup`, and checks `arguments` against the selected signature.
    pub(super) fn apply_arguments(
        &mut self,
        lookup: &MethodLookup,
        arguments: Vec<Operand<'p>>,
        type_arguments: &[Type],
        is_diamond: bool,
    ) -> CallResult<'p> {
        let call = Call { arguments: &arguments, type_arguments, is_diamond };
        let is_complete = lookup.unresolved_members == UnresolvedMembers::None;
        let mut choices = self.select_overloads(&lookup.candidates, &call, !is_complete);
        if choices.is_empty() && is_complete {
            choices = self.select_all_overloads(&lookup.candidates, arguments.len());
        }
        let Some((first, others)) = choices.split_first() else {
            return CallResult {
                target: None,
                value: self.resolve_with_unknown_callee(arguments),
                is_varargs: false,
            };
        };
        let mut signature =
            self.instantiate_signature(&first.candidate, &call, first.is_varargs, arguments.len());
        for other in others {
            self.merge_signatures(&mut signature, first, other, &call);
        }
        let mut queue = PendingFunctions::new();
        let mut is_unchecked = false;
        for (argument, parameter) in arguments.into_iter().zip(&signature.parameters) {
            self.inference.is_unchecked = false;
            self.pass_argument(argument, parameter, &mut queue);
            is_unchecked |= self.inference.is_unchecked;
        }
        let method = self.program.get_method(first.candidate.id);
        let result = match signature.result {
            Type::Unknown => Type::Unknown,
            result if is_unchecked && (is_diamond || !method.is_constructor()) => {
                self.program.erase_type(if is_diamond { &result } else { &method.result })
            }
            result => result,
        };
        let value = if result.has_inference_variable() {
            Operand::Generic(result, queue)
        } else {
            self.complete_pending_functions(queue);
            Operand::Typed(result)
        };
        let targets = choices.iter().map(|choice| Target::Method(choice.candidate.id));
        let target = if others.is_empty() {
            Target::Method(first.candidate.id)
        } else {
            Target::Multiple(targets.collect())
        };
        CallResult { target: Some(target), value, is_varargs: first.is_varargs }
    }

    /// Replaces with `Type::Unknown` each type in `signature`, the signature of `first`, that differs
    /// in the signature of `other`.
    fn merge_signatures(
        &mut self,
        signature: &mut super::overloads::Signature,
        first: &OverloadChoice,
        other: &OverloadChoice,
        call: &Call<'_, 'p>,
    ) {
        let snapshot = self.inference.take_snapshot();
        let [first_signature, other_signature] = [first, other].map(|choice| {
            self.instantiate_signature(&choice.candidate, call, choice.is_varargs, call.arguments.len())
        });
        let differing: Vec<usize> = (0..call.arguments.len())
            .filter(|&index| {
                !are_equivalent_types(&first_signature.parameters[index], &other_signature.parameters[index])
            })
            .collect();
        let parameter_matches: Vec<bool> = differing
            .iter()
            .map(|&index| {
                self.have_same_parameter_types(
                    &call.arguments[index],
                    &first_signature.parameters[index],
                    &other_signature.parameters[index],
                )
            })
            .collect();
        self.inference.restore_snapshot(snapshot);
        for (index, has_same_parameter_types) in differing.into_iter().zip(parameter_matches) {
            if !has_same_parameter_types {
                self.inference
                    .check_same_type(&std::mem::take(&mut signature.parameters[index]), &Type::Unknown);
            }
        }
        if !are_equivalent_types(&first_signature.result, &other_signature.result) {
            signature.result = match (&first_signature.result, &other_signature.result) {
                (Type::Class(class, arguments), Type::Class(same, _))
                    if class == same && signature.result != Type::Unknown =>
                {
                    Type::Class(*class, arguments.iter().map(|_| Type::Unknown).collect())
                }
                _ => Type::Unknown,
            };
        }
    }

    fn resolve_with_unknown_callee(&mut self, arguments: Vec<Operand<'p>>) -> Operand<'p> {
        for argument in arguments {
            self.complete_operand(argument, Some(&Type::Unknown));
        }
        Operand::Typed(Type::Unknown)
    }

    pub(super) fn lookup_constructors(
        &self,
        ty: &Type,
        scope: Scope,
        predicate: impl Fn(&Method) -> bool,
        is_subclassing: bool,
    ) -> MethodLookup {
        let program = self.program;
        let Some(class) = ty.class() else {
            return MethodLookup {
                candidates: Candidates::new(),
                unresolved_members: program.get_receiver_types(ty).unresolved_members,
            };
        };
        let is_usable = |&id: &crate::MethodId| {
            let flags = program.get_method(id).flags;
            let is_accessible = (is_subclassing && flags.has_any(Flags::PROTECTED))
                || program.is_accessible(flags, class, Some(class), self.get_use_site(scope));
            is_accessible && !flags.has_any(Flags::SYNTHETIC) && predicate(program.get_method(id))
        };
        let constructors = program.find_declared_methods(class, Method::CONSTRUCTOR.into()).filter(is_usable);
        MethodLookup {
            candidates: constructors.map(|id| Candidate { id, owner: ty.clone() }).collect(),
            unresolved_members: UnresolvedMembers::None,
        }
    }

    /// Resolves the arguments of the constructor call `node`, and sets its target.
    fn resolve_constructor_arguments(
        &mut self,
        node: Node<'p>,
        ty: &Type,
        is_diamond: bool,
        scope: Scope,
    ) -> Operand<'p> {
        let type_arguments = self.resolve_type_arguments(node, scope);
        let arguments = self.resolve_arguments(node, scope);
        let arity = arguments.len();
        let is_subclassing = node.kind() != Kind::ObjectCreationExpression
            || node.find_child_of_kind(Kind::ClassBody).is_some();
        let lookup = self.lookup_constructors(
            ty,
            scope,
            |constructor| accepts_arity(constructor, arity),
            is_subclassing,
        );
        let CallResult { target, value, is_varargs } =
            self.apply_arguments(&lookup, arguments, &type_arguments, is_diamond);
        let value = match (&target, ty.class()) {
            (Some(_), _) if is_diamond && !matches!(value, Operand::Typed(Type::Unknown)) => value,
            (_, Some(class)) if is_diamond => {
                Operand::Typed(self.program.create_type_with_unknown_arguments(class))
            }
            _ => Operand::Typed(ty.clone()),
        };
        let missing = || {
            create_unresolved_target(
                MemberKind::Method,
                self.program.erase_type(ty),
                Method::CONSTRUCTOR.into(),
                Some(arity),
                lookup.unresolved_members,
            )
        };
        self.set_target(node, target.unwrap_or_else(missing));
        self.record_varargs_call(node, is_varargs);
        value
    }

    pub(super) fn resolve_object_creation(&mut self, node: Node<'p>, scope: Scope) -> Operand<'p> {
        let Some(type_node) = node.find_child(Field::Type) else { return Operand::Typed(Type::Unknown) };
        node.children()
            .filter(|child| child.kind().is_annotation())
            .for_each(|annotation| self.resolve_annotation(annotation, scope));
        self.resolve_nested_annotations(type_node, scope);
        let mut ty = match crate::source::find_outer_instance(node)
            .map(|outer| self.resolve_expression(outer, scope))
        {
            Some(outer) => self.reader.read_member_type(type_node, &outer).unwrap_or_else(|| {
                crate::source::get_name_parts(type_node).take(1).for_each(|name| self.mark_uncertain(name));
                self.reader.read_type(type_node)
            }),
            None => self.reader.read_type(type_node),
        };
        let is_diamond = crate::source::is_diamond(type_node);
        if let Some(class) = ty.class().filter(|_| is_diamond) {
            ty = self.program.get_this_type(class);
        }
        let is_interface = ty.class().is_some_and(|class| self.program.get_class(class).is_interface());
        let value = if is_interface {
            self.resolve_constructor_arguments(node, &Type::new_object(), false, scope)
        } else {
            self.resolve_constructor_arguments(node, &ty, is_diamond, scope)
        };
        let Some(anonymous) = self.resolve_anonymous_class(node, scope) else {
            return if is_interface { Operand::Typed(ty) } else { value };
        };
        let base = self.program.get_anonymous_base(anonymous);
        let is_base_known = base.class().is_some() && !base.has_unknown_part();
        let value = match ty.class().filter(|_| is_diamond) {
            Some(class) if is_interface => {
                Operand::Generic(self.inference.create_inferred_type(class), PendingFunctions::new())
            }
            _ if is_interface => Operand::Typed(ty),
            _ => value,
        };
        if let Operand::Typed(base) | Operand::Generic(base, _) = &value {
            self.set_type(type_node, base.clone());
        }
        if is_diamond && !is_base_known {
            return value;
        }
        self.complete_operand(value, Some(base));
        Operand::Typed(self.program.get_this_type(anonymous))
    }

    fn resolve_anonymous_class(&mut self, node: Node<'p>, scope: Scope) -> Option<ClassId> {
        let class = self.program.find_declared_class(self.file, node.id())?;
        self.resolve_class_body(class, node, scope);
        Some(class)
    }

    pub(super) fn resolve_enum_constant(&mut self, node: Node<'p>, class: ClassId, scope: Scope) {
        node.annotations().for_each(|annotation| self.resolve_annotation(annotation, scope));
        self.resolve_constructor_arguments(node, &Type::new_raw(class), false, scope);
        self.resolve_anonymous_class(node, scope);
    }

    pub(super) fn resolve_constructor_call(&mut self, node: Node<'p>, scope: Scope) {
        node.find_child(Field::Object).map(|outer| self.resolve_expression(outer, scope));
        let is_this = node.find_child(Field::Constructor).is_some_and(|keyword| keyword.kind() == Kind::This);
        let ty = scope.class.and_then(|class| {
            if is_this {
                Some(self.program.get_this_type(class))
            } else {
                self.program.get_supertypes(class).first().cloned()
            }
        });
        self.resolve_constructor_arguments(node, &ty.unwrap_or_default(), false, scope);
    }
}

/// Whether `first` and `second` are equal up to the identity of their inference variables.
pub(super) fn are_equivalent_types(first: &Type, second: &Type) -> bool {
    let anonymous = |ty: &Type| {
        ty.substitute_variables(&mut |inner| matches!(inner, Type::Inferred(_)).then_some(Type::Inferred(0)))
    };
    first == second || anonymous(first) == anonymous(second)
}
