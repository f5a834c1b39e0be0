//! The flow through calls of the JDK and of libraries, and the uses of names in them.

use semantic::{ClassId, MethodId, Target, Type};
use smallvec::SmallVec;
use syntax::{Field, Kind, Node};

use super::collector::{FlowCollector, Values};
use crate::flow::content::Content;
use crate::flow::library::{Behavior, Exposure, get_class_behavior};
use crate::flow::reflection_api::{
    MethodFilter, NameKind, SubjectOperand, classify_lookup, classify_name_read,
};
use crate::flow::uses::{ComparisonOperator, Lookup, NameRead, SinkKind};
use crate::flow::value::{TextOperation, ValueId, ValueKind};
use crate::symbols::get_last_segment;
use crate::syntax_queries::{find_enclosing_function, is_type_like_name};

pub(super) struct Callee {
    behavior: Behavior,
    /// The simple name of the declaring class, or empty if it is unknown.
    owner: &'static str,
    name: &'static str,
    /// `None` if the library is missing.
    pub method: Option<MethodId>,
}

#[derive(Clone, Copy)]
pub(super) struct Argument<'t> {
    pub value: Option<ValueId>,
    /// `None` for the arguments of a method reference.
    pub node: Option<Node<'t>>,
}

pub(super) struct LibraryCall<'t> {
    pub node: Node<'t>,
    pub callee: Callee,
    pub receiver: Option<ValueId>,
    pub arguments: SmallVec<Argument<'t>, 4>,
    pub result_content: Content,
}

impl LibraryCall<'_> {
    fn get_argument(&self, index: usize) -> Option<ValueId> {
        self.arguments.get(index)?.value
    }

    fn argument_values(&self) -> impl Iterator<Item = ValueId> {
        self.arguments.iter().filter_map(|argument| argument.value)
    }
}

impl FlowCollector<'_> {
    pub(super) fn get_class_behavior(&mut self, class: ClassId) -> Behavior {
        *self.class_behaviors.entry(class).or_insert_with(|| get_class_behavior(self.program, class))
    }

    /// Requires that `target` is a library's method or is unresolved.
    pub(super) fn identify_callee(&mut self, call: Node, target: &Target) -> Callee {
        let program = self.program;
        let object = call.find_child(Field::Object);
        let mut callee = match target {
            Target::Method(id) => Callee {
                behavior: self.get_class_behavior(id.class),
                owner: program.get_class(id.class).simple_name.as_str(),
                name: program.get_method(*id).name.as_str(),
                method: Some(*id),
            },
            Target::Unresolved(member) => {
                let behavior = match object {
                    None if call.kind() == Kind::MethodInvocation => {
                        self.imports.get_imported_behavior(program, &member.receiver)
                    }
                    Some(object) if let Some(&behavior) = self.chained_behaviors.get(&object.id()) => {
                        behavior
                    }
                    Some(object) if let Some(ty) = self.read_missing_type(object) => {
                        self.imports.get_type_behavior(program, &ty)
                    }
                    _ => self.imports.get_type_behavior(program, &member.receiver),
                };
                let owner = if let Type::Missing(name, _) = member.receiver {
                    get_last_segment(name.as_str())
                } else {
                    ""
                };
                Callee { behavior, owner, name: member.name.as_str(), method: None }
            }
            _ => unreachable!("expected a library method or an unresolved call, found {target:?}"),
        };
        let is_standard_error =
            object.is_some_and(|object| object.kind() == Kind::FieldAccess && object.text() == "System.err");
        if is_standard_error || is_assertion(callee.name) || callee.name == "getLogger" {
            callee.behavior = Behavior::Diagnostic;
        } else if callee.name.starts_with("reflection") {
            // Apache Commons and its imitators walk fields, and print or exclude them by name.
            callee.behavior = if callee.name == "reflectionToString" {
                Behavior::Binding(Exposure::FIELDS)
            } else {
                Behavior::ByType
            };
        }
        // A getter can return an object of any other library.
        let is_getter =
            ["get", "next", "lookup", "resolve"].iter().any(|prefix| callee.name.starts_with(prefix));
        if callee.method.is_none() && (!is_getter || callee.behavior == Behavior::Diagnostic) {
            self.chained_behaviors.insert(call.id(), callee.behavior);
        }
        callee
    }

    /// The missing type that `qualifier` names. The resolver cannot tell one from an unresolved field.
    fn read_missing_type(&self, qualifier: Node) -> Option<Type> {
        let is_name = |node: Node| matches!(node.kind(), Kind::Identifier | Kind::FieldAccess);
        let name = qualifier.text();
        (is_name(qualifier)
            && qualifier.descendants().all(is_name)
            && matches!(self.resolution.get_target(qualifier.id()), Target::Unresolved(_))
            && is_type_like_name(get_last_segment(name)))
        .then(|| Type::Missing(name.into(), semantic::Arguments::default()))
    }

    pub(super) fn link_library_call(&mut self, call: &LibraryCall) -> Option<ValueId> {
        let Callee { behavior, owner, name, .. } = call.callee;
        if let Some(kind) = classify_name_read(owner, name).filter(|_| behavior.to_exposure().is_none()) {
            return Some(self.add_name_read(call, kind));
        }
        if let Some((kind, subject)) = classify_lookup(owner, name)
            && let Some(name) = self.find_looked_up_name(call, kind)
        {
            let result = self.add_lookup(call, kind, name, subject);
            // An unresolved call can have the name of a reflection method by coincidence.
            if !owner.is_empty() {
                return result;
            }
        }
        let sources = match behavior {
            Behavior::Diagnostic => self.link_diagnostic_call(call),
            Behavior::Text => return self.link_text_call(call),
            Behavior::Container | Behavior::Data => self.link_container_call(call),
            _ => self.link_binding_call(call, behavior.to_exposure()?),
        };
        (!call.result_content.is_empty())
            .then(|| self.add_value(ValueKind::Union, call.result_content, sources))
    }

    fn add_name_read(&mut self, call: &LibraryCall, kind: NameKind) -> ValueId {
        let has_class_receiver = !matches!(
            call.callee.owner,
            "StackTraceElement"
                | "StackFrame"
                | "SerializedLambda"
                | "MethodHandleInfo"
                | "ObjectStreamField"
                | "FeatureDescriptor"
        );
        let subject = if has_class_receiver { call.receiver } else { Some(ValueId::UNKNOWN) };
        let location = self.get_location(call.node);
        let index = self.flow.uses.name_reads.len() as u32;
        self.flow.uses.name_reads.push(NameRead {
            kind,
            subject,
            filter: MethodFilter::from_name_read(call.node),
            location,
        });
        self.add_value(ValueKind::ReflectedName { file: self.file, index }, Content::TEXT, [])
    }

    fn find_looked_up_name(&mut self, call: &LibraryCall, kind: NameKind) -> Option<ValueId> {
        let is_name = |argument: &&Argument| {
            argument.node.is_none_or(|node| {
                !is_function(node)
                    && (self.get_content(self.get_type(node)) == Content::TEXT
                        || *self.get_type(node) == Type::Unknown)
            })
        };
        // A property descriptor takes the names of a property, its getter and its setter.
        let name_count =
            if kind == NameKind::Member && !call.callee.owner.ends_with("Utils") { usize::MAX } else { 1 };
        let names: Values = call
            .arguments
            .iter()
            .filter(is_name)
            .take(name_count)
            .filter_map(|argument| argument.value)
            .collect();
        self.add_union(&names)
    }

    fn add_lookup(
        &mut self,
        call: &LibraryCall,
        kind: NameKind,
        name: ValueId,
        operand: SubjectOperand,
    ) -> Option<ValueId> {
        let subject = match operand {
            SubjectOperand::Absent => Some(ValueId::UNKNOWN),
            SubjectOperand::Receiver => call.receiver,
            SubjectOperand::Argument(index) => call.get_argument(index),
        };
        let filter = MethodFilter::from_lookup(call.node, call.callee.name, self.resolution);
        self.flow.uses.lookups.push(Lookup {
            kind,
            name,
            subject,
            filter,
            location: self.get_location(call.node),
        });
        match kind {
            NameKind::Class => Some(self.add_value(ValueKind::ClassByName, Content::OBJECTS, [name])),
            // The member that is found has the name that was asked for, so reading it back exposes no other.
            _ => None,
        }
    }

    fn link_diagnostic_call(&mut self, call: &LibraryCall) -> Values {
        if call.callee.name == "assertEquals" {
            // The message is the first argument in JUnit 4, and the last in JUnit 5.
            for pair in call.arguments.windows(2) {
                self.add_comparison(pair[0].value, ComparisonOperator::Equals, pair[1].value, call.node);
            }
        }
        Values::from_iter([ValueId::UNKNOWN])
    }

    fn link_text_call(&mut self, call: &LibraryCall) -> Option<ValueId> {
        use ComparisonOperator::{Contains, EndsWith, Equals, Matches, StartsWith};
        let mut operands = Values::from_iter(call.receiver);
        for argument in &call.arguments {
            operands.extend(match argument.node {
                Some(node) if node.kind() != Kind::NullLiteral => Some(self.get_text_operand(node)),
                _ => argument.value,
            });
        }
        let (first, second) = (operands.first().copied(), operands.get(1).copied());
        let operator = match call.callee.name {
            "matcher" | "matches" if call.callee.owner == "Pattern" => {
                self.add_comparison(second, Matches, first, call.node);
                return Some(self.add_text(TextOperation::Other, second));
            }
            "matches" | "find" | "lookingAt" if call.callee.owner == "Matcher" => return None,
            "equals" | "contentEquals" => Some(Equals),
            "startsWith" => Some(StartsWith),
            "endsWith" => Some(EndsWith),
            "contains" | "indexOf" | "lastIndexOf" => Some(Contains),
            "matches" => Some(Matches),
            _ => None,
        };
        if let Some(operator) = operator {
            self.add_comparison(first, operator, second, call.node);
            return None;
        }
        let operation = match call.callee.name {
            "toString" | "intern" | "trim" | "strip" | "valueOf" | "compile" => return first,
            "<init>" if call.callee.owner == "String" => return first,
            "<init>" | "append" | "insert" | "add" => {
                let builder = call.receiver.unwrap_or_else(|| {
                    self.add_value(ValueKind::Union, Content::TEXT | Content::CONTAINER, [])
                });
                for &operand in &operands[usize::from(call.receiver.is_some())..] {
                    let part = self.add_text(TextOperation::Embed, [operand]);
                    self.add_store(Some(builder), Some(part));
                }
                return Some(builder);
            }
            "length" | "isEmpty" | "isBlank" | "isNotEmpty" | "isNotBlank" | "isNullOrEmpty" | "hasText"
            | "hasLength" | "hashCode" | "setLength" => return None,
            // The text escapes as characters, bytes or an order.
            _ if call.result_content.is_empty() => {
                let kind =
                    if call.callee.name.starts_with("compare") { SinkKind::Output } else { SinkKind::Data };
                for operand in operands {
                    self.add_sink(Some(operand), kind, call.node);
                }
                return None;
            }
            "concat" => TextOperation::Concatenate,
            "toLowerCase" => TextOperation::Lowercase,
            "toUpperCase" => TextOperation::Uppercase,
            "split" | "lines" => TextOperation::Split,
            "format" | "formatted" => TextOperation::Format,
            "replace" | "replaceAll" => TextOperation::Replace,
            _ => TextOperation::Other,
        };
        Some(self.add_text(operation, operands))
    }

    /// Returns the sources of the call's result.
    fn link_container_call(&mut self, call: &LibraryCall) -> Values {
        let Callee { behavior, owner, name, .. } = call.callee;
        let mut sources = Values::from_iter(call.receiver);
        let mut arguments: Values = call.argument_values().collect();
        let is_static = call.receiver.is_none();
        match name {
            "equals" | "contains" | "containsKey" | "containsAll" | "get" | "getOrDefault" | "remove"
            | "indexOf" | "binarySearch"
                if behavior == Behavior::Container =>
            {
                let (container, key) = if is_static { (call.get_argument(0), 1) } else { (call.receiver, 0) };
                self.add_comparison(container, ComparisonOperator::Equals, call.get_argument(key), call.node);
                arguments.retain(|argument| Some(*argument) != call.get_argument(key));
            }
            "getClass" => sources.push(ValueId::UNKNOWN),
            "comparing" | "thenComparing" => self.add_sink(call.get_argument(0), SinkKind::Output, call.node),
            "identityHashCode" => return sources,
            "newProxyInstance" => self.add_edge(Some(ValueId::PROXY_INTERFACES), call.get_argument(1)),
            "arraycopy" => {
                self.add_store(call.get_argument(2), call.get_argument(0));
                return sources;
            }
            _ if is_mutator(name) => {
                let container = if is_static { call.get_argument(0) } else { call.receiver };
                for &argument in &arguments {
                    self.add_store(container, Some(argument));
                }
            }
            _ => {}
        }
        let is_reflection =
            matches!(owner, "Class" | "Field" | "Method" | "Constructor" | "Executable" | "Array" | "Proxy");
        if behavior == Behavior::Data && (!is_reflection || name.starts_with("getResource")) {
            let kind = if matches!(owner, "PrintStream" | "PrintWriter" | "Console") {
                SinkKind::Output
            } else {
                SinkKind::Data
            };
            for &argument in &arguments {
                self.add_sink(Some(argument), kind, call.node);
            }
        }
        if behavior == Behavior::Data && !(is_reflection && describes_receiver(name)) {
            sources.push(ValueId::UNKNOWN);
        }
        if !(is_reflection && (name.contains("Annotation") || name == "asSubclass")) {
            sources.extend(arguments);
        }
        self.pass_to_functions(call, &sources);
        sources
    }

    /// Makes `inputs` the possible arguments of each function that `call` is given.
    fn pass_to_functions(&mut self, call: &LibraryCall, inputs: &[ValueId]) {
        for argument in &call.arguments {
            let has_function_type = |node: Node| {
                self.get_type(node).class().map(|class| self.program.get_class(class)).is_some_and(|class| {
                    class.package == "java.util.function"
                        || matches!(class.simple_name.as_str(), "Comparator" | "Collector")
                })
            };
            if argument.node.is_some_and(|node| is_function(node) || has_function_type(node)) {
                for &input in inputs.iter().filter(|&&input| Some(input) != argument.value) {
                    self.add_store(argument.value, Some(input));
                }
            }
        }
    }

    fn link_binding_call(&mut self, call: &LibraryCall, exposure: Exposure) -> Values {
        let method = call.callee.method.map(|method| self.program.get_method(method));
        // A library that is handed a `Method` has no need to find one by name.
        let has_method_argument = call
            .arguments
            .iter()
            .filter_map(|argument| self.get_type(argument.node?).class())
            .any(|class| self.program.get_class(class).binary_name == "java.lang.reflect.Method");
        let exposure = match call.callee.name {
            "invokeMethod" | "makeAccessible" if has_method_argument => Exposure::empty(),
            _ if has_method_argument => exposure & Exposure::PUBLIC_MEMBERS,
            _ => exposure,
        };
        let mut instances = Values::new();
        for (index, argument) in call.arguments.iter().enumerate() {
            let parameter =
                method.and_then(|method| method.parameters.get(index).or(method.parameters.last()));
            let mut is_untyped = parameter.is_none_or(|ty| self.get_content(ty).contains(Content::OBJECTS));
            // A library uses an instance of its own generic type, such as a callback, through that type.
            if is_untyped && parameter.and_then(Type::class).is_some_and(|class| !class.is_jdk()) {
                is_untyped = false;
                for ty in argument.node.map_or(&[][..], |node| self.get_type(node).arguments()) {
                    self.add_instances(ty, &mut instances);
                }
            }
            let kind = if is_untyped { SinkKind::Library(exposure) } else { SinkKind::LibraryText(exposure) };
            self.add_sink(argument.value, kind, call.node);
        }
        // A library also binds the classes that it is parameterized with or that it creates.
        for ty in
            call.node.find_child(Field::Object).map_or(&[][..], |object| self.get_type(object).arguments())
        {
            self.add_instances(ty, &mut instances);
        }
        if method.is_none_or(|method| {
            !method.is_constructor() && self.get_content(&method.result).contains(Content::OBJECTS)
        }) && call.node.kind() == Kind::MethodInvocation
        {
            self.add_instances(self.get_type(call.node), &mut instances);
            if let Some(ty) = self.get_target_type(call.node) {
                self.add_instances(&ty, &mut instances);
            }
        }
        let instances = self.add_union(&instances);
        self.add_sink(instances, SinkKind::Library(exposure), call.node);
        self.pass_to_functions(call, &[ValueId::UNKNOWN]);
        Values::from_iter([ValueId::UNKNOWN])
    }

    /// The type to which `expression` is cast or assigned, or as which it is returned.
    fn get_target_type(&self, expression: Node) -> Option<Type> {
        let parent = expression.ancestors().find(|parent| parent.kind() != Kind::ParenthesizedExpression)?;
        let typed_node = match parent.kind() {
            Kind::CastExpression => parent,
            Kind::VariableDeclarator | Kind::EnhancedForStatement => parent.find_child(Field::Name)?,
            Kind::AssignmentExpression => parent.find_child(Field::Left)?,
            Kind::ReturnStatement => find_enclosing_function(parent)?.find_child(Field::Type)?,
            _ => return None,
        };
        Some(self.get_type(typed_node).clone())
    }
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), Kind::LambdaExpression | Kind::MethodReference)
}

/// The assertions that test classes inherit or import, whose library can be hard to tell.
#[rustfmt::skip]
fn is_assertion(method: &str) -> bool {
    method == "fail" || matches!(
        method.strip_prefix("assert"),
        Some("Equals" | "NotEquals" | "ArrayEquals" | "True" | "False" | "Null" | "NotNull" | "Same" | "NotSame" | "That" | "Throws")
    )
}

/// Whether a container's method stores its arguments. Calling a function stores them too.
#[rustfmt::skip]
fn is_mutator(method: &str) -> bool {
    [
        "add", "put", "set", "offer", "push", "insert", "fill", "compute", "merge", "replace", "complete",
        "compareAndSet", "getAndSet", "accept", "apply", "test",
    ].iter().any(|prefix| method.starts_with(prefix))
}

/// Whether a reflection method returns its receiver's class, supertypes, members or instances.
#[rustfmt::skip]
fn describes_receiver(method: &str) -> bool {
    matches!(
        method,
        "getFields" | "getDeclaredFields" | "getMethods" | "getDeclaredMethods" | "getRecordComponents"
            | "getConstructor" | "getConstructors" | "getDeclaredConstructor" | "getDeclaredConstructors"
            | "getSuperclass" | "getDeclaringClass" | "asSubclass" | "newInstance" | "cast" | "getPackage"
    )
}
