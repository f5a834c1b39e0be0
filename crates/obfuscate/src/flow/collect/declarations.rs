//! The flow that follows from declarations: overrides and generated members.

use semantic::{ClassId, ClassKind, FieldId, Generated, MethodId};
use syntax::Node;

use super::collector::{FlowCollector, Values};
use crate::flow::content::Content;
use crate::flow::uses::SinkKind;
use crate::flow::value::{Value, ValueId, ValueKind};
use crate::syntax_queries::get_parameter_names;

impl FlowCollector<'_> {
    pub(super) fn declare_members(&mut self) {
        let (program, layout) = (self.program, self.layout);
        for &class in program.get_file_classes(self.file) {
            let is_container = program.get_ancestors(class).iter().any(|&ancestor| {
                matches!(
                    program.get_class(ancestor).binary_name.as_str(),
                    "java.util.Collection" | "java.util.Map"
                )
            });
            let content = if is_container { Content::all() } else { Content::OBJECTS };
            self.declare_value(layout.get_instance(class), ValueKind::Instance(class), content);
            for field in program.get_field_ids(class) {
                self.declare_value(
                    layout.get_field(field),
                    ValueKind::Field,
                    self.get_content(&program.get_field(field).ty),
                );
            }
            for method in program.get_method_ids(class) {
                self.declare_method(method);
                self.link_generated_method(method);
            }
        }
        // A compact constructor's parameters stand for the record's fields.
        for &(parameter, field) in self.resolution.component_parameters() {
            let value = &mut self.node_values[parameter.index()];
            *value = value.or(layout.get_field(field));
        }
    }

    fn declare_value(&mut self, id: Option<ValueId>, kind: ValueKind, content: Content) {
        self.flow.shared_values.extend(id.map(|id| (id, Value { kind, content })));
    }

    fn declare_method(&mut self, id: MethodId) {
        let (program, layout) = (self.program, self.layout);
        let (method, Some(result)) = (program.get_method(id), layout.get_result(id)) else { return };
        let mut signature_content = self.get_content(&method.result);
        self.declare_value(Some(result), ValueKind::Result, signature_content);
        for (parameter, ty) in layout.get_parameters(id).zip(&method.parameters) {
            let content = self.get_content(ty);
            signature_content |= content;
            self.declare_value(Some(parameter), ValueKind::Parameter { result }, content);
        }
        let declaration = method.node.map(|node| program.get_tree(self.file).get_node(node));
        for (name, parameter) in
            declaration.into_iter().flat_map(get_parameter_names).zip(layout.get_parameters(id))
        {
            self.node_values[name.id().index()] = Some(parameter);
        }
        let mut results = Values::new();
        self.add_instances(&method.result, &mut results);
        if signature_content.is_empty() && results.is_empty() {
            return;
        }
        results.push(result);
        for overridden in program.find_overridden_methods(id) {
            match layout.get_result(overridden) {
                Some(overridden_result) => {
                    self.flow.edges.extend(results.iter().map(|&result| (overridden_result, result)));
                    self.flow.edges.extend(layout.get_parameters(id).zip(layout.get_parameters(overridden)));
                }
                None => {
                    let results = self.add_union(&results);
                    self.link_library_callback(overridden, layout.get_parameters(id), results, declaration);
                }
            }
        }
        if let Some((missing, declaration)) = program.get_missing_ancestors(id.class).first().zip(declaration)
            && crate::syntax_queries::has_annotation(declaration, "Override")
            && let Some(exposure) = self.imports.get_type_behavior(program, missing).to_exposure()
        {
            let results = self.add_union(&results);
            self.add_sink(results, SinkKind::Library(exposure), declaration);
        }
    }

    /// Links a method or a function that implements the library method `callback`.
    pub(super) fn link_library_callback(
        &mut self,
        callback: MethodId,
        parameters: impl Iterator<Item = ValueId>,
        result: Option<ValueId>,
        declaration: Option<Node>,
    ) {
        let is_proxy_handler =
            self.program.get_class(callback.class).binary_name == "java.lang.reflect.InvocationHandler";
        for parameter in parameters {
            self.add_edge(
                Some(parameter),
                Some(if is_proxy_handler { ValueId::PROXY_INTERFACES } else { ValueId::UNKNOWN }),
            );
        }
        if let Some((exposure, declaration)) =
            self.get_class_behavior(callback.class).to_exposure().zip(declaration)
        {
            let is_untyped =
                self.get_content(&self.program.get_method(callback).result).contains(Content::OBJECTS);
            let kind = if is_untyped { SinkKind::Library(exposure) } else { SinkKind::LibraryText(exposure) };
            self.add_sink(result, kind, declaration);
        }
    }

    fn link_generated_method(&mut self, id: MethodId) {
        let (program, layout) = (self.program, self.layout);
        let method = program.get_method(id);
        let get_field = |index: u32| layout.get_field(FieldId { class: id.class, index });
        match &method.generated {
            Some(Generated::Accessor(index) | Generated::Getter(index)) => {
                self.add_edge(layout.get_result(id), get_field(*index));
            }
            Some(Generated::Setter(index) | Generated::Wither(index)) => {
                self.add_edge(get_field(*index), layout.get_parameters(id).next());
            }
            Some(Generated::Constructor(indexes)) => {
                self.flow.edges.extend(
                    indexes.iter().filter_map(|&index| get_field(index)).zip(layout.get_parameters(id)),
                );
            }
            Some(Generated::StaticConstructor) => {
                let constructors =
                    program.find_declared_methods(id.class, semantic::Method::CONSTRUCTOR.into());
                for constructor in
                    constructors.filter(|&other| program.get_method(other).parameters == method.parameters)
                {
                    self.flow.edges.extend(layout.get_parameters(constructor).zip(layout.get_parameters(id)));
                }
            }
            Some(Generated::Build) => {
                method.result.class().into_iter().for_each(|built| self.link_builder_fields(id.class, built));
            }
            None if method.is_constructor() && program.get_class(id.class).kind == ClassKind::Record => {
                let fields: Values = program
                    .get_record_components(id.class)
                    .filter_map(|(field, _)| layout.get_field(field))
                    .collect();
                if fields.len() == method.parameters.len() {
                    self.flow.edges.extend(fields.into_iter().zip(layout.get_parameters(id)));
                }
            }
            _ => {}
        }
    }

    fn link_builder_fields(&mut self, builder: ClassId, built: ClassId) {
        let (program, layout) = (self.program, self.layout);
        for source in program.get_field_ids(builder) {
            for target in program.find_declared_fields(built, program.get_field(source).name) {
                self.add_edge(layout.get_field(target), layout.get_field(source));
            }
        }
    }
}
