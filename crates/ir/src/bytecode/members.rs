//! Lowers the instructions that reference a field or a method.

use classfile::code::InvokeKind;
use classfile::{Constant as PoolConstant, DynamicRef, Error, MemberRef, MethodHandle};

use super::interpret::{Exit, Frame, Values};
use super::synthetic::{FieldRole, MethodRole, ParameterRole};
use super::{Lowering, MethodLocation, descriptor};
use crate::flow::{Flow, Idiom};
use crate::symbols::TypeKey;
use crate::{Action, Call, Constant, Create, Dispatch, FieldId, MethodId, TypeId, ValueId, ValueKind};

/// The maximum nesting depth of inlined lambdas and accessors.
const MAX_INLINING_DEPTH: usize = 32;

/// A resolved method reference of the constant pool.
#[derive(Clone, Copy)]
pub(super) struct Callee {
    owner: Option<TypeId>,
    declared: Option<semantic::MethodId>,
    /// `None` for a method that is inlined.
    id: Option<MethodId>,
    idiom: Option<Idiom>,
}

impl<'a> Lowering<'a, '_> {
    fn resolve_field(&mut self, field: MemberRef<'a>) -> Option<semantic::FieldId> {
        let owner = self.intern_class(field.owner)?;
        let TypeKey::Class(owner) = self.unit.symbols.types.keys[owner] else { return None };
        self.classes.program.find_field_by_descriptor(owner, field.name.into(), field.descriptor)
    }

    fn intern_missing_field(&mut self, field: MemberRef<'a>) -> Option<FieldId> {
        let owner = self.intern_class(field.owner)?;
        self.unit.symbols.intern_missing_field(self.unit.symbols.types.keys[owner], field.name.into())
    }

    pub(super) fn is_hidden_field(&mut self, field: MemberRef<'a>) -> bool {
        self.resolve_field(field).is_some_and(|field| self.classes.get_field_role(field) == FieldRole::Hidden)
    }

    pub(super) fn lower_field_read(&mut self, object: Option<ValueId>, field: MemberRef<'a>) -> ValueId {
        let Some(declared) = self.resolve_field(field) else {
            return self
                .intern_missing_field(field)
                .map_or(Flow::UNKNOWN, |field| self.flow.add_field_read(object, field));
        };
        let is_external = !self.classes.program.get_class(declared.class).is_input();
        match self.classes.get_field_role(declared) {
            FieldRole::Hidden => Flow::UNKNOWN,
            FieldRole::Outer => self.lower_outer_instance(field.descriptor),
            // A primitive class literal, such as `int.class`.
            _ if field.name == "TYPE" && field.owner.starts_with("java/lang/") => {
                self.flow.add_constant(Constant::Class(None))
            }
            _ if is_external && let Some(constant) = self.unit.symbols.infer_constant(declared) => {
                self.flow.add_constant(constant)
            }
            FieldRole::Declared | FieldRole::Captured => {
                self.flow.add_field_read(object, self.unit.symbols.intern_field(declared))
            }
        }
    }

    pub(super) fn lower_outer_instance(&mut self, ty: &'a str) -> ValueId {
        let class = descriptor::parse_class_name(ty).and_then(|class| self.intern_class(class));
        class.map_or(Flow::UNKNOWN, |class| self.flow.add_value(ValueKind::Outer(class)))
    }

    pub(super) fn lower_field_write(
        &mut self,
        object: Option<ValueId>,
        field: MemberRef<'a>,
        value: ValueId,
    ) {
        let stored = match self.resolve_field(field).map(|field| (field, self.classes.get_field_role(field)))
        {
            Some((field, FieldRole::Declared)) => Some(self.unit.symbols.intern_field(field)),
            Some((_, FieldRole::Hidden)) => return self.flow.discard_array_creation(value),
            Some((_, FieldRole::Outer | FieldRole::Captured)) => None,
            None => self.intern_missing_field(field),
        };
        if let Some(field) = stored {
            self.flow.emit_store(object, field, value);
        }
    }

    fn resolve_callee(&mut self, method: MemberRef<'a>) -> Callee {
        if let Some(&callee) = self.methods.get(&method) {
            return callee;
        }
        let owner = self.intern_class(method.owner);
        let lookup_class = owner.or_else(|| self.intern_class("java/lang/Object"));
        let (classes, symbols) = (self.classes, &mut self.unit.symbols);
        let lookup_class = lookup_class.map(|class| symbols.types.keys[class]);
        let resolved = match lookup_class {
            Some(TypeKey::Class(class)) => {
                classes.program.find_method_by_descriptor(class, method.name.into(), method.descriptor)
            }
            _ => None,
        };
        let declared = resolved.and_then(|resolved| classes.resolve_alias(resolved));
        let (id, idiom) = match declared {
            Some(declared) if *classes.get_method_role(declared) == MethodRole::Inlined => (None, None),
            Some(declared) => {
                // An obfuscator may rename a covariant `iterator`, but not its bridge.
                let iterator_methods =
                    classes.program.find_declared_methods(declared.class, "iterator".into());
                let bridges = iterator_methods
                    .filter(|&bridge| bridge != declared && classes.resolve_alias(bridge) == Some(declared));
                (
                    Some(symbols.intern_method(declared)),
                    resolved.into_iter().chain(bridges).find_map(|id| symbols.find_idiom(id)),
                )
            }
            None => {
                let arity = descriptor::parse_parameters(method.descriptor).count();
                let iterates = method.name == "iterator" && method.descriptor == "()Ljava/util/Iterator;";
                let id = lookup_class
                    .and_then(|class| symbols.intern_missing_method(class, method.name.into(), arity));
                (id, iterates.then_some(Idiom::Iterator))
            }
        };
        *self.methods.entry(method).or_insert(Callee { owner, declared, id, idiom })
    }

    pub(super) fn lower_invoke(
        &mut self,
        frame: &mut Frame,
        caller: usize,
        method: MemberRef<'a>,
        kind: InvokeKind,
    ) -> Result<(), Error> {
        let arguments = frame.pop_arguments(method.descriptor);
        let receiver = (kind != InvokeKind::Static).then(|| frame.pop(1));
        let callee = self.resolve_callee(method);
        if method.name == semantic::Method::CONSTRUCTOR {
            match receiver.filter(|&object| self.flow.is_placeholder(object)) {
                Some(object) => {
                    let created = self.emit_creation(callee, &arguments);
                    self.flow.fill_placeholder(object, created);
                }
                None => {
                    let (arguments, _) = self.split_constructor_arguments(callee, &arguments);
                    self.emit_call(callee, Dispatch::Constructor, receiver, &arguments);
                }
            }
            return Ok(());
        }
        let result = match self.find_inlined_method(callee) {
            Some(location) => self.inline_method(
                location,
                receiver.into_iter().chain(arguments).collect(),
                Exit::ResumeCaller,
            )?,
            None => {
                self.emit_call(callee, self.classify_dispatch(caller, callee, kind), receiver, &arguments)
            }
        };
        frame.push(result, descriptor::count_slots(descriptor::parse_return_type(method.descriptor)));
        Ok(())
    }

    fn classify_dispatch(&self, caller: usize, callee: Callee, kind: InvokeKind) -> Dispatch {
        let is_declared_by_caller =
            || callee.declared.is_some_and(|method| method.class == self.classes.ids[caller]);
        match kind {
            InvokeKind::Static => Dispatch::Static,
            InvokeKind::Special if !is_declared_by_caller() => Dispatch::Super,
            _ => Dispatch::Virtual,
        }
    }

    fn find_inlined_method(&self, callee: Callee) -> Option<MethodLocation> {
        let method = callee.declared.filter(|_| callee.id.is_none())?;
        Some(MethodLocation {
            class: self.classes.find_class_index(method.class)?,
            method: method.index as usize,
        })
    }

    fn inline_method(
        &mut self,
        location: MethodLocation,
        arguments: Values,
        exit: Exit,
    ) -> Result<ValueId, Error> {
        // The only accessors with exception handlers initialize a switch map or load a class literal.
        let is_support_method = exit == Exit::ResumeCaller
            && self.classes.read_code(location)?.is_some_and(|code| !code.handlers.is_empty());
        if is_support_method || self.depth == MAX_INLINING_DEPTH || self.budget == 0 {
            return Ok(Flow::UNKNOWN);
        }
        self.depth += 1;
        let result = syntax::ensure_stack(|| self.interpret_method(location, &arguments, exit));
        self.depth -= 1;
        result
    }

    fn emit_call(
        &mut self,
        callee: Callee,
        dispatch: Dispatch,
        receiver: Option<ValueId>,
        arguments: &[ValueId],
    ) -> ValueId {
        let symbols = &mut self.unit.symbols;
        let receiver_type = match callee.declared {
            _ if receiver.is_none() || callee.owner.is_none() => None,
            Some(method) if symbols.is_jdk_class(method.class, "java.lang.Object") => {
                Some(symbols.intern_class(method.class))
            }
            _ => callee.owner,
        };
        let candidates = Box::default();
        let call = Call {
            method: callee.id,
            candidates,
            dispatch,
            receiver,
            receiver_type,
            arguments: arguments.into(),
        };
        self.flow.emit_invocation(Action::Call(call), callee.idiom)
    }

    fn emit_creation(&mut self, callee: Callee, arguments: &[ValueId]) -> ValueId {
        let Some(ty) = callee.owner else { return Flow::UNKNOWN };
        let (arguments, captures) = self.split_constructor_arguments(callee, arguments);
        let create =
            Create { ty, constructor: callee.id, arguments: arguments[..].into(), captures: captures.into() };
        self.flow.emit_invocation(Action::Create(create), callee.idiom)
    }

    /// Splits `jvm_arguments` into the source-level arguments and the captured variables.
    fn split_constructor_arguments(
        &mut self,
        callee: Callee,
        jvm_arguments: &[ValueId],
    ) -> (Values, Vec<(FieldId, ValueId)>) {
        let (mut arguments, mut captures) = (Values::new(), Vec::new());
        let Some(constructor) = callee.declared else { return (jvm_arguments.into(), captures) };
        let MethodRole::Constructor(roles) = self.classes.get_method_role(constructor) else {
            let declared = self.classes.program.get_method(constructor).parameters.len();
            return (jvm_arguments[jvm_arguments.len().saturating_sub(declared)..].into(), captures);
        };
        for (role, &argument) in roles.iter().zip(jvm_arguments) {
            match *role {
                ParameterRole::Declared => arguments.push(argument),
                ParameterRole::Captured { field: index } => {
                    let field = semantic::FieldId { class: constructor.class, index };
                    captures.push((self.unit.symbols.intern_field(field), argument));
                }
                ParameterRole::Outer | ParameterRole::Hidden => {}
            }
        }
        (arguments, captures)
    }

    pub(super) fn lower_invoke_dynamic(
        &mut self,
        class: usize,
        site: DynamicRef<'a>,
        arguments: Values,
    ) -> Result<ValueId, Error> {
        let classes = self.classes;
        if let (false, Some(file)) = (self.bootstraps.contains_key(&class), classes.get_file(class)) {
            self.bootstraps.insert(class, file.parse_bootstrap_methods()?);
        }
        let bootstrap =
            self.bootstraps.get(&class).and_then(|bootstraps| bootstraps.get(usize::from(site.bootstrap)));
        let Some(bootstrap) = bootstrap else { return Ok(Flow::UNKNOWN) };
        match (bootstrap.method.member.owner, &bootstrap.arguments[..]) {
            (
                "java/lang/invoke/LambdaMetafactory",
                &[
                    PoolConstant::MethodType(erased),
                    PoolConstant::MethodHandle(target),
                    PoolConstant::MethodType(instantiated),
                    ..,
                ],
            ) => self.lower_lambda(class, site, [erased, instantiated], target, arguments),
            ("java/lang/runtime/SwitchBootstraps", _) => {
                Ok(arguments.first().copied().unwrap_or(Flow::UNKNOWN))
            }
            _ => Ok(self.flow.add_computed(&arguments[..])),
        }
    }

    fn lower_lambda(
        &mut self,
        class: usize,
        site: DynamicRef<'a>,
        [erased, instantiated]: [&'a str; 2],
        target: MethodHandle<'a>,
        mut arguments: Values,
    ) -> Result<ValueId, Error> {
        let Some(owner) = descriptor::parse_class_name(descriptor::parse_return_type(site.descriptor)) else {
            return Ok(Flow::UNKNOWN);
        };
        let implemented = self.resolve_callee(MemberRef { owner, name: site.name, descriptor: erased });
        let (lambda, saved_state) =
            self.flow.begin_lambda(implemented.owner, implemented.declared.and(implemented.id));
        for (index, ty) in (0..).zip(descriptor::parse_parameters(instantiated)) {
            let parameter = self.flow.add_value(ValueKind::LambdaParameter(lambda, index));
            let narrowed = descriptor::parse_class_name(ty)
                .filter(|&name| name != "java/lang/Object")
                .and_then(|name| self.intern_class(name));
            arguments.push(self.flow.add_cast(parameter, narrowed));
        }
        let (callee, has_result) =
            (self.resolve_callee(target.member), descriptor::parse_return_type(erased) != "V");
        if let Some(location) = self.find_inlined_method(callee) {
            self.inline_method(location, arguments, Exit::Return { has_result })?;
        } else {
            let result = self.emit_handle_call(class, callee, target.kind, &arguments);
            self.flow.emit_return(has_result.then_some(result));
        }
        Ok(self.flow.end_lambda(lambda, saved_state))
    }

    fn emit_handle_call(
        &mut self,
        class: usize,
        callee: Callee,
        handle_kind: u8,
        arguments: &[ValueId],
    ) -> ValueId {
        match (handle_kind, arguments) {
            (8, _) => self.emit_creation(callee, arguments),
            (5 | 7 | 9, [receiver, rest @ ..]) => {
                let kind = if handle_kind == 7 { InvokeKind::Special } else { InvokeKind::Virtual };
                self.emit_call(callee, self.classify_dispatch(class, callee, kind), Some(*receiver), rest)
            }
            _ => self.emit_call(callee, Dispatch::Static, None, arguments),
        }
    }
}
