//! Calls, creations, lambdas and method references.

use std::mem;

use itertools::Itertools;
use semantic::{Flags, Target, Type};
use syntax::{Field, Kind, Node};

use super::{Lowering, iter_parameter_names};
use crate::flow::{Flow, Idiom};
use crate::symbols::FieldKey;
use crate::{Action, Call, Create, Dispatch, FieldId, LambdaId, MethodId, TypeId, ValueId, ValueKind};

/// The resolved target of a call.
#[derive(Default)]
struct Callee {
    method: Option<MethodId>,
    candidates: Box<[MethodId]>,
    idiom: Option<Idiom>,
}

impl<'p> Lowering<'_, 'p> {
    fn resolve_callee(&mut self, node: Node, arity: usize) -> Callee {
        let (target, symbols) = (self.get_target(node), &mut self.unit.symbols);
        match target {
            &Target::Method(id) => Callee {
                method: Some(symbols.intern_method(id)),
                idiom: symbols.find_idiom(id),
                ..Callee::default()
            },
            Target::Unresolved(member) => {
                let owner = symbols.get_type_key(&member.receiver);
                Callee {
                    method: owner.and_then(|owner| symbols.intern_missing_method(owner, member.name, arity)),
                    ..Callee::default()
                }
            }
            _ => Callee {
                candidates: iter_target_methods(target).map(|id| symbols.intern_method(id)).collect(),
                ..Callee::default()
            },
        }
    }

    /// Lowers the arguments of `call`. The trailing arguments of a variable-arity call are packed into an
    /// array.
    fn lower_arguments(&mut self, call: Node<'p>) -> Box<[ValueId]> {
        let mut argument_nodes = call.find_child(Field::Arguments).into_iter().flat_map(Node::children);
        let spread = match *self.get_target(call) {
            Target::Method(id) if self.resolution.is_varargs_call(call.id()) => {
                self.program.get_method(id).parameters.split_last()
            }
            _ => None,
        };
        let fixed = argument_nodes.by_ref().take(spread.map_or(usize::MAX, |(_, fixed)| fixed.len()));
        let mut arguments: Vec<_> = fixed.map(|argument| self.lower_expression(argument)).collect();
        if let Some((array, _)) = spread {
            self.flow.line = call.line();
            // For `T...` the compiler infers `T`. It is inferred here only if all arguments have the same
            // class.
            let is_generic =
                matches!(array, Type::Array(component) if matches!(**component, Type::Variable(_)));
            let inferred = argument_nodes
                .clone()
                .map(|argument| self.program.erase_type(self.get_type(argument)))
                .all_equal_value();
            let inferred = inferred.ok().filter(|ty| is_generic && ty.class().is_some());
            arguments.push(self.lower_array_initializer(inferred.as_ref().unwrap_or(array), argument_nodes));
        }
        arguments.into()
    }

    pub(super) fn lower_call(&mut self, node: Node<'p>) -> ValueId {
        let target = self.get_target(node);
        let (receiver, receiver_type) =
            match (node.find_child(Field::Object), iter_target_methods(target).next(), target) {
                (Some(object), ..) => {
                    (self.lower_receiver(node, object), self.resolve_receiver_type(node, object))
                }
                (None, Some(id), _) => {
                    let (receiver, class) =
                        self.resolve_implicit_receiver(id.class, self.program.get_method(id).flags);
                    (Some(receiver), Some(self.unit.symbols.intern_class(class)))
                }
                (None, None, Target::Unresolved(member)) => (
                    self.infer_unresolved_receiver(member),
                    self.unit.symbols.intern_erasure(&member.receiver),
                ),
                _ => (None, None),
            };
        let arguments = self.lower_arguments(node);
        self.flow.line = node.find_child(Field::Name).unwrap_or(node).line();
        let result = self.emit_call(node, receiver, receiver_type, arguments);
        match *target {
            Target::Method(id) => self.add_generic_cast(result, &self.program.get_method(id).result, node),
            _ => result,
        }
    }

    fn resolve_receiver_type(&mut self, call: Node, qualifier: Node) -> Option<TypeId> {
        match qualifier.kind() {
            Kind::Super => self.unit.symbols.intern_erasure(self.program.get_supertypes(self.class).first()?),
            _ => match *self.get_target(qualifier) {
                Target::Class(class) if call.find_child_of_kind(Kind::Super).is_some() => {
                    Some(self.unit.symbols.intern_class(class))
                }
                _ => self.intern_node_class(qualifier),
            },
        }
    }

    fn emit_call(
        &mut self,
        node: Node,
        receiver: Option<ValueId>,
        mut receiver_type: Option<TypeId>,
        arguments: Box<[ValueId]>,
    ) -> ValueId {
        let mut declared = iter_target_methods(self.get_target(node)).peekable();
        let first = declared.peek().copied();
        let is_static =
            first.is_some() && declared.all(|id| self.program.get_method(id).flags.has_any(Flags::STATIC));
        let receiver = receiver.filter(|_| !is_static);
        let dispatch = match receiver {
            None => Dispatch::Static,
            Some(_) if node.find_child_of_kind(Kind::Super).is_some() => Dispatch::Super,
            Some(_) => Dispatch::Virtual,
        };
        // A class file declares `Object` as the receiver type in calls of `Object`'s methods.
        if let Some(method) = first.filter(|id| self.unit.symbols.is_jdk_class(id.class, "java.lang.Object"))
        {
            receiver_type = receiver_type.map(|_| self.unit.symbols.intern_class(method.class));
        }
        let Callee { method, candidates, idiom } = self.resolve_callee(node, arguments.len());
        let receiver_type = receiver.and(receiver_type);
        self.flow.emit_invocation(
            Action::Call(Call { method, candidates, dispatch, receiver, receiver_type, arguments }),
            idiom,
        )
    }

    /// Lowers `this(…)` or `super(…)`.
    pub(super) fn lower_constructor_call(&mut self, node: Node<'p>) {
        self.lower_child(node, Field::Object);
        let arguments = self.lower_arguments(node);
        self.flow.line = node.line();
        if node.find_child(Field::Constructor).is_some_and(|keyword| keyword.kind() == Kind::This) {
            self.emit_constructor_call(node, Some(&Type::new_raw(self.class)), arguments);
        } else {
            self.emit_constructor_call(node, self.program.get_supertypes(self.class).first(), arguments);
            // Invalid code can contain `super()` in an initializer.
            if node.parent().is_some_and(|parent| parent.kind() == Kind::ConstructorBody) {
                self.lower_initializers(false);
            }
        }
    }

    pub(super) fn emit_constructor_call(
        &mut self,
        node: Node,
        class: Option<&Type>,
        arguments: Box<[ValueId]>,
    ) {
        let Callee { method, candidates, idiom } = self.resolve_callee(node, arguments.len());
        let (dispatch, receiver) = (Dispatch::Constructor, Some(Flow::THIS));
        let receiver_type = class.and_then(|class| self.unit.symbols.intern_erasure(class));
        self.flow.emit_invocation(
            Action::Call(Call { method, candidates, dispatch, receiver, receiver_type, arguments }),
            idiom,
        );
    }

    /// Lowers a `new` expression or an enum constant.
    pub(super) fn lower_creation(&mut self, node: Node<'p>) -> ValueId {
        let is_constant = node.kind() == Kind::EnumConstant;
        if let Some(outer) =
            node.first_child().filter(|first| !is_constant && first.span().start == node.span().start)
        {
            self.lower_expression(outer);
        }
        let arguments = self.lower_arguments(node);
        self.flow.line = node.find_child(Field::Name).unwrap_or(node).line();
        let Some(anonymous) = self.program.find_declared_class(self.file, node.id()) else {
            let enum_type = Type::new_raw(self.class);
            return self.emit_creation(
                node,
                if is_constant { &enum_type } else { self.get_type(node) },
                arguments,
            );
        };
        let constructor =
            self.program.find_declared_methods(anonymous, semantic::Method::CONSTRUCTOR.into()).last();
        let create = Create {
            ty: self.unit.symbols.intern_class(anonymous),
            constructor: constructor.map(|id| self.unit.symbols.intern_method(id)),
            arguments,
            captures: self.lower_captures(anonymous),
        };
        self.flow.emit_effect(Action::Create(create))
    }

    fn emit_creation(&mut self, node: Node, created: &Type, arguments: Box<[ValueId]>) -> ValueId {
        let Some(ty) = self.unit.symbols.intern_erasure(created) else { return Flow::UNKNOWN };
        let Callee { method: constructor, idiom, .. } = self.resolve_callee(node, arguments.len());
        let captures = created.class().map_or_default(|class| self.lower_captures(class));
        self.flow.emit_invocation(Action::Create(Create { ty, constructor, arguments, captures }), idiom)
    }

    fn lower_captures(&mut self, class: semantic::ClassId) -> Box<[(FieldId, ValueId)]> {
        // The captures of a class that instantiates itself are still incomplete at this point.
        let variables =
            self.captures.get(&class).filter(|_| class != self.class).cloned().unwrap_or_default();
        let capture =
            |name| (self.unit.symbols.fields.intern(FieldKey::Captured(class, name)), self.read_local(name));
        variables.into_iter().map(capture).collect()
    }

    pub(super) fn lower_lambda(&mut self, node: Node<'p>) -> ValueId {
        self.lower_function(node, |this, lambda, has_result| {
            for (index, name) in (0..).zip(iter_parameter_names(node)) {
                let parameter = this.flow.add_value(ValueKind::LambdaParameter(lambda, index));
                let parameter =
                    name.map_or(parameter, |name| this.narrow_value(parameter, this.get_type(name)));
                this.bind_variable(name, parameter);
            }
            match node.find_child(Field::Body) {
                Some(body) if body.kind() == Kind::Block => this.lower_statement(body),
                Some(body) => {
                    let result = this.lower_expression(body);
                    this.flow
                        .emit_return((has_result && *this.get_type(body) != Type::Void).then_some(result));
                }
                None => {}
            }
        })
    }

    pub(super) fn lower_method_reference(&mut self, node: Node<'p>) -> ValueId {
        let Some(qualifier) = node.first_child() else { return Flow::UNKNOWN };
        let is_constructor_reference = node.word() == "new";
        let bound = if is_constructor_reference { None } else { self.lower_receiver(node, qualifier) };
        let referenced =
            iter_target_methods(self.get_target(node)).next().map(|id| self.program.get_method(id));
        let takes_receiver = !is_constructor_reference
            && bound.is_none()
            && referenced.is_some_and(|method| !method.flags.has_any(Flags::STATIC));
        let arity = match self.find_functional_method(node) {
            Some(implemented) => self.program.get_method(implemented).parameters.len(),
            None => referenced.map_or(0, |method| method.parameters.len()) + usize::from(takes_receiver),
        };
        self.lower_function(node, |this, lambda, has_result| {
            let parameter = |index| this.flow.add_value(ValueKind::LambdaParameter(lambda, index as u16));
            let mut arguments: Vec<_> = (0..arity).map(parameter).collect();
            let passed = arguments.iter_mut().skip(takes_receiver.into());
            for (argument, ty) in passed.zip(referenced.iter().flat_map(|method| &method.parameters)) {
                *argument = this.narrow_value(*argument, ty);
            }
            let ty = this.get_type(qualifier);
            let result = match ty {
                Type::Array(_) if is_constructor_reference => this.emit_array_creation(ty),
                _ if is_constructor_reference => this.emit_creation(node, ty, arguments.into()),
                _ => {
                    let unbound =
                        (takes_receiver && arity > 0).then(|| this.narrow_value(arguments.remove(0), ty));
                    let receiver_type = this.resolve_receiver_type(node, qualifier);
                    this.emit_call(node, bound.or(unbound), receiver_type, arguments.into())
                }
            };
            let is_void =
                !is_constructor_reference && referenced.is_some_and(|method| method.result == Type::Void);
            this.flow.emit_return((has_result && !is_void).then_some(result));
        })
    }

    fn find_functional_method(&self, function: Node) -> Option<semantic::MethodId> {
        match *self.get_target(function) {
            Target::Method(method) if function.kind() == Kind::LambdaExpression => Some(method),
            _ => {
                self.program.find_functional_method(self.program.erase_type(self.get_type(function)).class()?)
            }
        }
    }

    /// Lowers `node` as a lambda. `lower_body` receives the lambda's id and whether its interface method may
    /// return a value.
    fn lower_function(
        &mut self,
        node: Node<'p>,
        lower_body: impl FnOnce(&mut Self, LambdaId, bool),
    ) -> ValueId {
        let implemented = self.find_functional_method(node);
        let (interface, method) =
            (self.intern_node_class(node), implemented.map(|id| self.unit.symbols.intern_method(id)));
        self.flow.line = node.line();
        let (lambda, saved_state) = self.flow.begin_lambda(interface, method);
        let scopes = mem::take(&mut self.body_state.scopes);
        lower_body(
            self,
            lambda,
            implemented.is_none_or(|id| self.program.get_method(id).result != Type::Void),
        );
        self.body_state.scopes = scopes;
        self.flow.end_lambda(lambda, saved_state)
    }
}

fn iter_target_methods(target: &Target) -> impl Iterator<Item = semantic::MethodId> {
    target.as_slice().iter().filter_map(|target| match target {
        Target::Method(method) => Some(*method),
        _ => None,
    })
}
