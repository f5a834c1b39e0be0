//! Declares the type and the members of a source class.

use std::mem;

use semantic::{Flags, Generated, MethodId, Target};
use syntax::{Field as SyntaxField, Kind, Node};

use super::{BodyState, Lowering, iter_parameter_names};
use crate::flow::Flow;
use crate::symbols::{FieldKey, MethodKey};
use crate::{Body, Field, FileId, MemberName, Method, MethodKind, Modifiers, Origin, ValueId, ValueKind};

impl<'p> Lowering<'_, 'p> {
    pub(super) fn declare_class(mut self) {
        let (first_field, first_method) = (self.unit.fields.len(), self.unit.methods.len());
        let (ty, mut name) = self.unit.symbols.convert_class(self.class, Origin::Input);
        let outer =
            self.program.get_class(self.class).outer.and_then(|outer| self.program.get_class(outer).source());
        let line = self.declaration.or(outer.map(|(_, node)| self.get_node(node))).map_or(0, get_name_line);
        (name.source, name.line) = (Some(FileId(self.file.0)), line);
        self.unit.types.push((self.unit.symbols.intern_class(self.class), ty, name));

        for id in self.program.get_field_ids(self.class) {
            let (mut field, mut name) = self.unit.symbols.convert_field(id);
            name.line =
                self.program.get_field(id).node.map_or(line, |node| get_name_line(self.get_node(node)));
            if field.modifiers.contains(Modifiers::STATIC) && self.evaluate_field(id).is_some() {
                field.modifiers |= Modifiers::CONSTANT;
            }
            self.unit.fields.push((self.unit.symbols.intern_field(id), field, name));
        }
        for id in self.program.get_method_ids(self.class) {
            self.declare_method(id, line);
        }
        self.declare_static_initializer(line);
        self.unit.assign_jdk_names(self.class, first_field, first_method);
        self.declare_captured_fields();
    }

    fn declare_method(&mut self, id: MethodId, class_line: u32) {
        let declared = self.program.get_method(id);
        let node = declared.node.map(|node| self.get_node(node));
        let (mut method, mut name) =
            self.unit.symbols.convert_method(id, &self.program.find_overridden_methods(id));
        name.line = node
            .map_or_else(|| self.find_generated_method_line(declared).unwrap_or(class_line), get_name_line);
        if method.overrides.is_empty()
            && !self.program.get_missing_ancestors(self.class).is_empty()
            && node.is_some_and(|node| self.has_override_annotation(node))
        {
            method.modifiers |= Modifiers::OVERRIDES_MISSING;
        }

        self.begin_body(name.line, declared.flags);
        let is_anonymous = self.program.get_class(self.class).nesting == semantic::Nesting::Anonymous;
        let has_body = match (node, &declared.generated) {
            (Some(node), _) => self.lower_declared_body(node, method.kind),
            (None, Some(Generated::DefaultConstructor)) if is_anonymous => {
                method.parameters = self.emit_anonymous_constructor();
                method.modifiers = Modifiers::empty();
                true
            }
            (None, Some(generated)) => self.emit_generated_body(declared, generated),
            (None, None) => false,
        };
        method.body = has_body.then(|| self.end_body());
        self.unit.methods.push((self.unit.symbols.intern_method(id), method, name));
    }

    fn has_override_annotation(&self, method: Node) -> bool {
        method.annotations().filter_map(|annotation| annotation.find_child(SyntaxField::Name)).any(|name| {
            matches!(self.get_target(name), &Target::Class(class) if self.unit.symbols.is_jdk_class(class, "java.lang.Override"))
        })
    }

    fn begin_body(&mut self, line: u32, flags: Flags) {
        self.flow = Flow::new(line);
        self.body_state = BodyState { is_static: flags.has_any(Flags::STATIC), ..BodyState::default() };
    }

    fn end_body(&mut self) -> Body {
        mem::take(&mut self.flow).build_body()
    }

    pub(super) fn add_parameter(&mut self, index: usize) -> ValueId {
        self.flow.add_value(ValueKind::Parameter(index as u16))
    }

    fn lower_declared_body(&mut self, method: Node<'p>, kind: MethodKind) -> bool {
        let Some(body) = method.find_child(SyntaxField::Body) else { return false };
        self.body_state.is_compact_constructor = method.kind() == Kind::CompactConstructorDeclaration;
        let record = self.declaration.filter(|_| self.body_state.is_compact_constructor);
        for (index, name) in iter_parameter_names(record.unwrap_or(method)).enumerate() {
            let parameter = self.add_parameter(index);
            self.bind_variable(name, parameter);
        }
        if kind == MethodKind::Constructor
            && body.find_child_of_kind(Kind::ExplicitConstructorInvocation).is_none()
        {
            self.emit_implicit_super_call();
        }
        self.lower_statement(body);
        for (field, name) in
            self.program.get_field_ids(self.class).zip(record.into_iter().flat_map(iter_parameter_names))
        {
            let value = name.map_or(Flow::UNKNOWN, |name| self.read_local(name.id()));
            self.flow.emit_store(Some(Flow::THIS), self.unit.symbols.intern_field(field), value);
        }
        true
    }

    fn declare_static_initializer(&mut self, line: u32) {
        self.begin_body(line, Flags::STATIC);
        self.lower_initializers(true);
        let body = self.end_body();
        if let Some(line) = body.effects.first().map(|effect| effect.line) {
            let name = Method::STATIC_INITIALIZER;
            let method =
                Method { body: Some(body), ..Method::new(self.unit.symbols.intern_class(self.class), name) };
            let id = self.unit.symbols.methods.intern(MethodKey::StaticInitializer(self.class));
            self.unit.methods.push((id, method, MemberName { name, line }));
        }
    }

    /// Lowers the field initializers and initializer blocks: the static ones if `is_static`, otherwise the
    /// instance ones.
    pub(super) fn lower_initializers(&mut self, is_static: bool) {
        let Some(declaration) = self.declaration else { return };
        let body = declaration.children().find(|child| child.kind().is_type_body()).unwrap_or(declaration);
        for member in body.members() {
            match member.kind() {
                Kind::StaticInitializer if is_static => self.lower_statement(member),
                Kind::Block if !is_static => self.lower_statement(member),
                Kind::EnumConstant => self.lower_field_initializer(member, is_static),
                Kind::FieldDeclaration | Kind::ConstantDeclaration | Kind::LocalVariableDeclaration => {
                    member
                        .find_children(SyntaxField::Declarator)
                        .for_each(|declarator| self.lower_field_initializer(declarator, is_static));
                }
                _ => {}
            }
        }
    }

    fn lower_field_initializer(&mut self, declarator: Node<'p>, is_static: bool) {
        let Some(&Target::Field(id)) =
            declarator.find_child(SyntaxField::Name).map(|name| self.get_target(name))
        else {
            return;
        };
        let field = self.program.get_field(id);
        if field.flags.has_any(Flags::STATIC) != is_static || is_static && self.evaluate_field(id).is_some() {
            return;
        }
        let value = match declarator.find_child(SyntaxField::Value) {
            Some(value) => self.lower_initializer(value, &field.ty),
            None if declarator.kind() == Kind::EnumConstant => self.lower_creation(declarator),
            None => return,
        };
        self.flow.line = get_name_line(declarator);
        self.flow.emit_store((!is_static).then_some(Flow::THIS), self.unit.symbols.intern_field(id), value);
    }

    fn declare_captured_fields(&mut self) {
        for &variable in self.captures.get(&self.class).into_iter().flatten() {
            let symbols = &mut self.unit.symbols;
            let field = Field {
                owner: symbols.intern_class(self.class),
                modifiers: Modifiers::PRIVATE | Modifiers::FINAL | Modifiers::CAPTURED,
                jdk_name: None,
                // A class file has no generic signature for a captured variable.
                ty: symbols.convert_type(&self.program.erase_type(self.resolution.get_type(variable))),
            };
            let id = symbols.fields.intern(FieldKey::Captured(self.class, variable));
            let name = self.program.get_tree(self.file).get_node(variable);
            self.unit.fields.push((id, field, MemberName { name: name.word().as_str(), line: name.line() }));
        }
    }
}

/// Returns the line of the name of `declaration`, which follows any annotation lines.
pub(super) fn get_name_line(declaration: Node) -> u32 {
    declaration.find_child(SyntaxField::Name).unwrap_or(declaration).line()
}
