//! The state of the walk over one file, and the operations that add values and edges.

use rustc_hash::FxHashMap;
use semantic::{ClassId, FileId, MethodId, Program, Resolution, Target, Type};
use smallvec::SmallVec;
use syntax::{Kind, Node, NodeId};

use crate::flow::content::Content;
use crate::flow::layout::ValueLayout;
use crate::flow::library::{Behavior, Imports};
use crate::flow::uses::{Comparison, ComparisonOperator, FileFlow, Sink, SinkKind};
use crate::flow::value::{Location, TextOperation, Value, ValueId, ValueKind};

pub(super) type Values = SmallVec<ValueId, 4>;

pub(super) struct FlowCollector<'a> {
    pub program: &'a Program,
    pub layout: &'a ValueLayout<'a>,
    pub file: FileId,
    pub resolution: &'a Resolution,
    pub imports: &'a Imports,
    /// Indexed by node: the value of an expression, of the variable that an identifier declares, or of
    /// the results of a lambda's or a switch's body.
    pub node_values: Vec<Option<ValueId>>,
    pub class_behaviors: FxHashMap<ClassId, Behavior>,
    /// The behavior that an unresolved call passes on to a call on its result.
    pub chained_behaviors: FxHashMap<NodeId, Behavior>,
    /// For each call of a generated method that the resolver does not model, the class that has it.
    pub generated_owners: FxHashMap<NodeId, ClassId>,
    pub flow: FileFlow,
}

impl<'a> FlowCollector<'a> {
    pub(super) fn new(
        layout: &'a ValueLayout,
        file: FileId,
        resolution: &'a Resolution,
        imports: &'a Imports,
    ) -> Self {
        Self {
            program: layout.program,
            layout,
            file,
            resolution,
            imports,
            node_values: vec![None; layout.program.get_tree(file).nodes().len()],
            class_behaviors: FxHashMap::default(),
            chained_behaviors: FxHashMap::default(),
            generated_owners: FxHashMap::default(),
            flow: FileFlow::default(),
        }
    }

    pub(super) fn get_location(&self, node: Node) -> Location {
        Location { file: self.file, node: node.id() }
    }

    pub(super) fn get_type(&self, node: Node) -> &'a Type {
        self.resolution.get_type(node.id())
    }

    pub(super) fn get_content(&self, ty: &Type) -> Content {
        self.layout.classifier.get_content(self.program, ty)
    }

    pub(super) fn add_value(
        &mut self,
        kind: ValueKind,
        content: Content,
        sources: impl IntoIterator<Item = ValueId>,
    ) -> ValueId {
        let id = ValueId(self.flow.local_values.len() as u32 | ValueId::LOCAL_BIT);
        self.flow.local_values.push(Value { kind, content });
        self.flow.edges.extend(sources.into_iter().map(|source| (id, source)));
        id
    }

    pub(super) fn add_text(
        &mut self,
        operation: TextOperation,
        operands: impl IntoIterator<Item = ValueId>,
    ) -> ValueId {
        self.add_value(ValueKind::Text(operation), Content::TEXT, operands)
    }

    pub(super) fn add_union(&mut self, sources: &[ValueId]) -> Option<ValueId> {
        match sources {
            [] => None,
            [source] => Some(*source),
            _ => Some(self.add_value(ValueKind::Union, Content::all(), sources.iter().copied())),
        }
    }

    pub(super) fn add_edge(&mut self, target: Option<ValueId>, source: Option<ValueId>) {
        self.flow.edges.extend(target.zip(source));
    }

    pub(super) fn add_store(&mut self, container: Option<ValueId>, element: Option<ValueId>) {
        self.flow.stores.extend(container.zip(element));
    }

    pub(super) fn add_sink(&mut self, value: Option<ValueId>, kind: SinkKind, node: Node) {
        let location = self.get_location(node);
        self.flow.uses.sinks.extend(value.map(|value| Sink { value, kind, location }));
    }

    pub(super) fn add_comparison(
        &mut self,
        left: Option<ValueId>,
        operator: ComparisonOperator,
        right: Option<ValueId>,
        node: Node,
    ) {
        let location = self.get_location(node);
        let comparison = left.zip(right).map(|(left, right)| Comparison { left, operator, right, location });
        self.flow.uses.comparisons.extend(comparison);
    }

    /// Returns the content of `ty`, and appends an instance of each class that it names to `values`.
    pub(super) fn add_instances(&mut self, ty: &Type, values: &mut Values) -> Content {
        let mut classes = SmallVec::<ClassId, 4>::new();
        let content = self.layout.classifier.classify(self.program, ty, &mut |class| classes.push(class));
        for class in classes {
            let instance = self.layout.get_instance(class);
            values.push(
                instance.unwrap_or_else(|| self.add_value(ValueKind::Instance(class), Content::OBJECTS, [])),
            );
        }
        content
    }

    /// The value of a visited expression: the classes in its static type, and what flows into it.
    pub(super) fn get_value(&mut self, expression: Node) -> Option<ValueId> {
        let mut values = Values::new();
        if expression.kind() == Kind::ClassLiteral
            || !self.add_instances(self.get_type(expression), &mut values).is_empty()
        {
            values.extend(self.get_traced_value(expression));
        } else if matches!(
            expression.kind(),
            Kind::LambdaExpression | Kind::MethodReference | Kind::CharacterLiteral
        ) {
            values.extend(self.node_values[expression.id().index()]);
        }
        self.add_union(&values)
    }

    pub(super) fn get_union<'t>(
        &mut self,
        expressions: impl IntoIterator<Item = Node<'t>>,
    ) -> Option<ValueId> {
        let values: Values =
            expressions.into_iter().filter_map(|expression| self.get_value(expression)).collect();
        self.add_union(&values)
    }

    /// The value of `expression` without the classes of its static type.
    fn get_traced_value(&mut self, expression: Node) -> Option<ValueId> {
        if !matches!(expression.kind(), Kind::Identifier | Kind::FieldAccess) {
            return self.node_values[expression.id().index()];
        }
        match self.resolution.get_target(expression.id()) {
            Target::Field(field) if self.layout.get_field(*field).is_none() => Some(ValueId::UNKNOWN),
            Target::Unresolved(_) => Some(ValueId::UNKNOWN),
            _ => self.get_variable(expression),
        }
    }

    /// The local variable or field that `name` declares or refers to, if its type needs tracing.
    pub(super) fn get_variable(&mut self, name: Node) -> Option<ValueId> {
        match *self.resolution.get_target(name.id()) {
            Target::Local(declaration) => {
                let content = self.get_content(self.resolution.get_type(declaration));
                if content.is_empty() {
                    return None;
                }
                Some(self.get_or_add_value(declaration, ValueKind::Variable, content))
            }
            Target::Field(field) if !self.get_content(&self.program.get_field(field).ty).is_empty() => {
                self.layout.get_field(field)
            }
            _ => None,
        }
    }

    pub(super) fn get_or_add_value(&mut self, node: NodeId, kind: ValueKind, content: Content) -> ValueId {
        let value = self.node_values[node.index()].unwrap_or_else(|| self.add_value(kind, content, []));
        self.node_values[node.index()] = Some(value);
        value
    }

    /// The result of one of the program's methods, if its type needs tracing.
    pub(super) fn get_traced_result(&self, method: MethodId) -> Option<ValueId> {
        self.layout
            .get_result(method)
            .filter(|_| !self.get_content(&self.program.get_method(method).result).is_empty())
    }

    /// Makes the value of `expression` flow into `target`.
    pub(super) fn assign_value(&mut self, target: Option<ValueId>, expression: Option<Node>) {
        if let (Some(_), Some(expression)) = (target, expression) {
            let value = self.get_value(expression);
            self.add_edge(target, value);
        }
    }
}
