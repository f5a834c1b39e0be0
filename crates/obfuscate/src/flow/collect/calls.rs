//! The flow through calls of the program's methods, lambdas and method references.

use semantic::{ClassId, Flags, MethodId, Origin, Target, Unresolved};
use smallvec::SmallVec;
use syntax::{Field, Kind, Node};

use super::collector::{FlowCollector, Values};
use super::library_calls::{Argument, LibraryCall};
use crate::flow::content::Content;
use crate::flow::value::{ValueId, ValueKind};
use crate::syntax_queries::get_parameter_names;

impl FlowCollector<'_> {
    pub(super) fn visit_call(&mut self, call: Node) -> Option<ValueId> {
        let arguments = call.find_child(Field::Arguments).into_iter().flat_map(Node::children);
        let mut results = Values::new();
        for target in self.resolution.get_target(call.id()).as_slice() {
            match *target {
                Target::Method(method) if self.layout.get_result(method).is_some() => {
                    results.extend(self.link_call(call, method, arguments.clone()));
                }
                Target::Unresolved(ref member)
                    if let Some(owner) = self.find_generated_owner(call, member) =>
                {
                    results.push(self.link_generated_call(call, owner, arguments.clone()));
                }
                Target::Method(_) | Target::Unresolved(_) => {
                    let library_call = LibraryCall {
                        node: call,
                        callee: self.identify_callee(call, target),
                        receiver: self.get_receiver(call, target),
                        arguments: arguments
                            .clone()
                            .map(|node| Argument { value: self.get_value(node), node: Some(node) })
                            .collect(),
                        result_content: self.get_content(self.get_type(call)),
                    };
                    results.extend(self.link_library_call(&library_call));
                }
                _ => {}
            }
        }
        self.add_union(&results)
    }

    /// The class to which Lombok adds the unresolved method `member`, as it does for `@Singular`. A call
    /// that is chained to such a method is taken to stay in the same builder.
    fn find_generated_owner(&self, call: Node, member: &Unresolved) -> Option<ClassId> {
        let object = call.find_child(Field::Object)?;
        let builder = member
            .receiver
            .class()
            .filter(|&class| matches!(self.program.get_class(class).origin, Origin::LombokBuilder { .. }));
        builder.or_else(|| self.generated_owners.get(&object.id()).copied())
    }

    /// Such a method can store its arguments in any field of the builder.
    fn link_generated_call<'t>(
        &mut self,
        call: Node,
        builder: ClassId,
        arguments: impl Iterator<Item = Node<'t>>,
    ) -> ValueId {
        let arguments = self.get_union(arguments);
        for field in self.program.get_field_ids(builder) {
            self.add_edge(self.layout.get_field(field), arguments);
        }
        if call.find_child(Field::Name).is_some_and(|name| name.word() != "build") {
            self.generated_owners.insert(call.id(), builder);
        }
        let product =
            self.program.get_class(builder).outer.and_then(|product| self.layout.get_instance(product));
        product.unwrap_or(ValueId::UNKNOWN)
    }

    fn get_receiver(&mut self, call: Node, target: &Target) -> Option<ValueId> {
        if call.kind() != Kind::MethodInvocation
            || matches!(target, Target::Method(method) if self.program.get_method(*method).flags.has_any(Flags::STATIC))
        {
            return None;
        }
        match call.find_child(Field::Object) {
            Some(object) if object.kind() != Kind::Super => self.get_value(object),
            _ => self.layout.get_instance(crate::syntax_queries::find_enclosing_class(
                self.program,
                self.file,
                call,
            )?),
        }
    }

    fn link_call<'t>(
        &mut self,
        call: Node,
        id: MethodId,
        arguments: impl Iterator<Item = Node<'t>>,
    ) -> Option<ValueId> {
        let method = self.program.get_method(id);
        let content = self.get_content(self.get_type(call));
        let result = self.get_traced_result(id).filter(|_| !content.is_empty());
        let parameters: SmallVec<_, 4> = self.layout.get_parameters(id).zip(&method.parameters).collect();
        let mut sources = Values::from_iter(result);
        for (index, argument) in arguments.enumerate() {
            let &(parameter, ty) = parameters.get(index).or(parameters.last())?;
            if self.get_content(ty).is_empty() {
                continue;
            }
            let Some(mut value) = self.get_value(argument) else { continue };
            // A store into the array of variable arguments does not reach the arguments themselves.
            if index + 1 >= parameters.len() && self.resolution.is_varargs_call(call.id()) {
                value = self.add_value(ValueKind::Union, Content::UNTYPED, [value]);
            }
            self.add_edge(Some(parameter), Some(value));
            if result.is_some() {
                sources.push(self.add_value(
                    ValueKind::Argument { parameter },
                    content | Content::UNTYPED,
                    [value],
                ));
            }
        }
        result.map(|_| self.add_value(ValueKind::Call, content, sources))
    }

    /// A function is modelled as a container: a call stores its arguments in `inputs`, and reads the results.
    pub(super) fn visit_lambda(&mut self, lambda: Node) -> ValueId {
        let inputs = self.add_value(ValueKind::Union, Content::all(), []);
        let parameters: SmallVec<_, 4> =
            get_parameter_names(lambda).map(|name| self.get_variable(name)).collect();
        for &parameter in &parameters {
            self.add_edge(parameter, Some(inputs));
        }
        let results = lambda.find_child(Field::Body).and_then(|body| match body.kind() {
            Kind::Block => self.node_values[body.id().index()],
            _ => self.get_value(body),
        });
        self.link_function(lambda, &parameters, inputs, results)
    }

    pub(super) fn visit_method_reference(&mut self, reference: Node) -> ValueId {
        let mut input_instances = Values::new();
        for ty in self.get_type(reference).arguments() {
            self.add_instances(ty, &mut input_instances);
        }
        let inputs = self.add_value(ValueKind::Union, Content::all(), input_instances);
        let mut results = Values::new();
        for target in self.resolution.get_target(reference.id()).as_slice() {
            match *target {
                Target::Method(method) if self.layout.get_result(method).is_some() => {
                    self.flow
                        .edges
                        .extend(self.layout.get_parameters(method).map(|parameter| (parameter, inputs)));
                    self.add_instances(&self.program.get_method(method).result, &mut results);
                    results.extend(self.get_traced_result(method));
                }
                Target::Method(_) | Target::Unresolved(_) => {
                    results.extend(self.link_library_reference(reference, target, inputs));
                }
                _ => {}
            }
        }
        let results = self.add_union(&results);
        let parameter_count = self
            .get_implemented_method(reference)
            .map_or(0, |method| self.program.get_method(method).parameters.len());
        self.link_function(reference, &vec![Some(inputs); parameter_count], inputs, results)
    }

    fn link_library_reference(
        &mut self,
        reference: Node,
        target: &Target,
        inputs: ValueId,
    ) -> Option<ValueId> {
        let qualifier = reference.first_child()?;
        let is_unbound = qualifier.kind() != Kind::This
            && matches!(self.resolution.get_target(qualifier.id()), Target::Class(_) | Target::Missing(_));
        let callee = self.identify_callee(reference, target);
        let method = callee.method.map(|method| self.program.get_method(method));
        let receiver = match method {
            Some(method) if method.flags.has_any(Flags::STATIC) || method.is_constructor() => None,
            _ if is_unbound => Some(inputs),
            _ => self.get_value(qualifier),
        };
        let argument_count = method.map_or(1, |method| method.parameters.len());
        let arguments =
            std::iter::repeat_n(Argument { value: Some(inputs), node: None }, argument_count).collect();
        let result_content = method
            .filter(|method| !method.is_constructor())
            .map_or(Content::all(), |method| self.get_content(&method.result));
        self.link_library_call(&LibraryCall { node: reference, callee, receiver, arguments, result_content })
    }

    fn get_implemented_method(&self, function: Node) -> Option<MethodId> {
        self.program.find_functional_method(self.get_type(function).class()?)
    }

    /// Links a lambda or a method reference to the interface method that it implements.
    fn link_function(
        &mut self,
        function: Node,
        parameters: &[Option<ValueId>],
        inputs: ValueId,
        results: Option<ValueId>,
    ) -> ValueId {
        if let Some(method) = self.get_implemented_method(function) {
            if self.layout.get_result(method).is_some() {
                self.add_edge(self.get_traced_result(method), results);
                for (&parameter, source) in parameters.iter().zip(self.layout.get_parameters(method)) {
                    self.add_edge(parameter, Some(source));
                }
            } else if self.program.get_class(method.class).type_parameters.is_empty()
                || !method.class.is_jdk()
            {
                self.link_library_callback(
                    method,
                    parameters.iter().copied().flatten(),
                    results,
                    Some(function),
                );
            }
        }
        self.add_value(ValueKind::Union, Content::all(), results.into_iter().chain([inputs]))
    }
}
