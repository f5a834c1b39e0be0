//! Packages, imports, modules, classes, members and annotations.

use syntax::{Field, Kind, Node};

use super::locals::{Scope, ScopeEntry};
use super::{Resolver, ReturnContext, create_unresolved_target, get_valid_children};
use crate::hierarchy::UnresolvedMembers;
use crate::source::{NameBinding, collect_member_nodes, get_class_body, get_name_parts, read_dotted_name};
use crate::{ClassId, ClassKind, FieldId, Flags, MemberKind, MethodId, Target, Type, TypeVariable};

impl<'p> Resolver<'p> {
    pub(super) fn resolve_compilation_unit(&mut self, root: Node<'p>) {
        match self.program.find_declared_class(self.file, root.id()) {
            Some(implicit) => self.resolve_class_body(implicit, root, Scope::default()),
            None => drop(self.resolve_statements(root, Scope::default())),
        }
    }

    pub(super) fn resolve_package_declaration(&mut self, declaration: Node<'p>) {
        for child in declaration.children() {
            match child.kind() {
                Kind::Identifier | Kind::ScopedIdentifier => self.resolve_package_name(child),
                _ => self.resolve_nested_annotations(child, Scope::default()),
            }
        }
    }

    fn resolve_package_name(&mut self, name: Node) {
        let qualified_name = read_dotted_name(name);
        let ends = qualified_name.match_indices('.').map(|(dot, _)| dot).chain([qualified_name.len()]);
        for (part, end) in get_name_parts(name).zip(ends) {
            self.set_target(part, Target::Package(qualified_name[..end].into()));
        }
        self.set_target(name, Target::Package(qualified_name));
    }

    fn resolve_module_name(&mut self, name: Node) {
        let qualified_name = read_dotted_name(name);
        for part in get_name_parts(name).chain([name]) {
            self.set_target(part, Target::Module(qualified_name));
        }
    }

    pub(super) fn resolve_import(&mut self, import: Node) {
        let Some(path) = get_valid_children(import).next() else { return };
        let is_on_demand = import.find_child_of_kind(Kind::Asterisk).is_some();
        match (import.word().as_str(), path.find_child(Field::Scope).zip(path.find_child(Field::Name))) {
            ("module", _) => self.resolve_module_name(path),
            ("static", Some((owner, member))) if !is_on_demand => {
                let owner = self.reader.read_canonical_name(owner, false);
                let target = self.resolve_static_import(owner, member);
                self.set_qualified_target(member, path, target);
            }
            (keyword, _) => drop(self.reader.read_canonical_name(path, is_on_demand && keyword != "static")),
        }
    }

    fn resolve_static_import(&mut self, owner: NameBinding, member: Node) -> Target {
        let (program, name) = (self.program, member.word());
        let receiver = super::names::get_binding_type(owner);
        let unresolved_members = program.get_receiver_types(&receiver).unresolved_members;
        let mut imported = Vec::new();
        if let NameBinding::Class(class) = owner {
            imported.extend(program.find_member_class(class, name).map(Target::Class));
            let field = program
                .find_member_field(class, name)
                .filter(|&field| program.get_field(field).flags.has_any(Flags::STATIC));
            imported.extend(field.map(Target::Field));
            let methods = program
                .find_member_methods(class, name)
                .filter(|&method| program.get_method(method).flags.has_any(Flags::STATIC));
            imported.extend(methods.map(Target::Method));
        }
        if imported.is_empty() {
            return create_unresolved_target(MemberKind::Any, receiver, name, None, unresolved_members);
        }
        if unresolved_members != UnresolvedMembers::None {
            self.mark_uncertain(member);
        }
        Target::from_targets(imported)
    }

    pub(super) fn resolve_module_declaration(&mut self, declaration: Node<'p>) {
        declaration
            .children()
            .filter(|child| child.kind().is_annotation())
            .for_each(|annotation| self.resolve_annotation(annotation, Scope::default()));
        let directives = declaration.find_child(Field::Body).into_iter().flat_map(Node::children);
        for name in declaration.find_child(Field::Name).into_iter().chain(directives.flat_map(Node::children))
        {
            match name.field() {
                Some(Field::Name | Field::Module | Field::Modules) => self.resolve_module_name(name),
                Some(Field::Package) => self.resolve_package_name(name),
                Some(Field::Type | Field::Provided | Field::Provider) => drop(self.reader.read_type(name)),
                _ => {}
            }
        }
    }

    pub(super) fn resolve_class_declaration(&mut self, declaration: Node<'p>, scope: Scope) {
        let Some(class) = self.program.find_declared_class(self.file, declaration.id()) else { return };
        for child in declaration.children() {
            match child.kind() {
                Kind::Identifier => self.set_target(child, Target::Class(class)),
                Kind::TypeParameters => self.resolve_type_parameters(child, Some((class, None)), scope),
                Kind::Superclass | Kind::SuperInterfaces | Kind::ExtendsInterfaces | Kind::Permits => {
                    self.resolve_type_list(child, scope);
                }
                Kind::Modifiers => self.resolve_nested_annotations(child, scope),
                _ => {}
            }
        }
        self.resolve_class_body(class, declaration, scope);
    }

    pub(super) fn resolve_class_body(&mut self, class: ClassId, declaration: Node<'p>, outer: Scope) {
        let program = self.program;
        let scope = self.locals.add_entry(outer, ScopeEntry::Class(class));
        let tree = declaration.tree();
        for (id, field) in program.get_field_ids(class).zip(program.get_fields(class)) {
            if let Some(name) = field.node.and_then(|node| tree.get_node(node).find_child(Field::Name)) {
                self.set_target(name, Target::Field(id));
                self.set_type(name, field.ty.clone());
            }
        }
        for component in declaration.find_child(Field::Parameters).into_iter().flat_map(get_valid_children) {
            self.resolve_declaration_type(component, scope);
        }
        for member in collect_member_nodes(get_class_body(declaration)) {
            match member.kind() {
                Kind::FieldDeclaration | Kind::ConstantDeclaration | Kind::LocalVariableDeclaration => {
                    self.resolve_field_declaration(member, scope);
                }
                Kind::EnumConstant => self.resolve_enum_constant(member, class, scope),
                _ => drop(self.resolve_statement(member, scope)),
            }
        }
    }

    fn resolve_field_declaration(&mut self, declaration: Node<'p>, scope: Scope) {
        let ty = self.resolve_declaration_type(declaration, scope).unwrap_or_default();
        for declarator in declaration.find_children(Field::Declarator) {
            self.resolve_initializer(
                declarator,
                &ty.clone().into_array(crate::source::count_dimensions(declarator)),
                scope,
            );
        }
    }

    /// Resolves the initializer of `declarator`, if any, and the annotations on its dimensions.
    pub(super) fn resolve_initializer(&mut self, declarator: Node<'p>, ty: &Type, scope: Scope) {
        for child in declarator.children() {
            match child.field() {
                Some(Field::Value) => self.resolve_assigned_value(child, ty, scope),
                _ => self.resolve_nested_annotations(child, scope),
            }
        }
    }

    pub(super) fn resolve_method_declaration(&mut self, declaration: Node<'p>, mut scope: Scope) {
        let program = self.program;
        let id = scope.class.and_then(|class| {
            let index = program.get_class(class).method_nodes.binary_search(&declaration.id()).ok()?;
            Some(MethodId { class, index: index as u32 })
        });
        let result = self.resolve_declaration_type(declaration, scope).unwrap_or_default();
        for child in declaration.children() {
            match (child.kind(), id) {
                (Kind::Identifier, Some(id)) if child.field() == Some(Field::Name) => {
                    self.set_target(declaration, Target::Method(id));
                    self.set_target(
                        child,
                        if program.get_method(id).is_constructor() {
                            Target::Class(id.class)
                        } else {
                            Target::Method(id)
                        },
                    );
                }
                (Kind::TypeParameters, _) => {
                    self.resolve_type_parameters(child, id.map(|id| (id.class, Some(id.index))), scope);
                }
                (Kind::Throws, _) => self.resolve_type_list(child, scope),
                (Kind::FormalParameters, _) => {
                    let names = self.resolve_formal_parameters(child, scope);
                    scope = self.locals.add_variables(scope, &names);
                    id.inspect(|&id| self.record_component_parameters(id, &names));
                }
                _ if child.field() == Some(Field::Value) => {
                    self.resolve_assigned_value(child, &result, scope);
                }
                _ if child.field() == Some(Field::Body) => {
                    self.returns.push(ReturnContext::Method(result.clone()));
                    self.resolve_statements(child, scope);
                    self.returns.pop();
                }
                _ => {}
            }
        }
    }

    fn record_component_parameters(&mut self, constructor: MethodId, parameters: &[Node]) {
        let (program, class) = (self.program, constructor.class);
        let method = program.get_method(constructor);
        if program.get_class(class).kind != ClassKind::Record || !method.is_constructor() {
            return;
        }
        let components: Vec<FieldId> = program.get_record_components(class).map(|(field, _)| field).collect();
        if components
            .iter()
            .map(|&field| program.erase_type(&program.get_field(field).ty))
            .eq(method.parameters.iter().map(|ty| program.erase_type(ty)))
        {
            self.resolution_mut()
                .component_parameters
                .extend(parameters.iter().map(|name| name.id()).zip(components));
        }
    }

    /// Records the parameters in `list`, and returns their identifiers.
    pub(super) fn resolve_formal_parameters(&mut self, list: Node<'p>, scope: Scope) -> Vec<Node<'p>> {
        let mut names = Vec::new();
        for parameter in get_valid_children(list) {
            if parameter.kind() == Kind::ReceiverParameter {
                self.resolve_nested_annotations(parameter, scope);
                let type_node = parameter
                    .children()
                    .filter(|child| child.kind().is_type() || child.kind() == Kind::Identifier);
                type_node.for_each(|name| drop(self.reader.read_type(name)));
            } else if let Some(name) = parameter
                .find_child_of_kind(Kind::VariableDeclarator)
                .unwrap_or(parameter)
                .find_child(Field::Name)
            {
                let ty = self.resolve_declaration_type(parameter, scope).unwrap_or_default();
                self.record_variable(name, ty);
                names.push(name);
            }
        }
        names
    }

    fn resolve_type_parameters(
        &mut self,
        list: Node<'p>,
        owner: Option<(ClassId, Option<u32>)>,
        scope: Scope,
    ) {
        self.resolve_nested_annotations(list, scope);
        for (index, parameter) in (0..).zip(get_valid_children(list)) {
            if let Some((name, (class, method))) =
                parameter.find_child_of_kind(Kind::TypeIdentifier).zip(owner)
            {
                self.set_target(name, Target::TypeParameter(TypeVariable { class, method, index }));
            }
            parameter.find_child_of_kind(Kind::TypeBound).map(|bound| self.reader.read_type_list(bound));
        }
    }

    /// Resolves the annotations and the type of `declaration`. Returns `None` for `var`.
    pub(super) fn resolve_declaration_type(&mut self, declaration: Node<'p>, scope: Scope) -> Option<Type> {
        for child in declaration.children() {
            if matches!(child.kind(), Kind::Modifiers | Kind::Dimensions)
                || child.kind().is_annotation()
                || child.field() == Some(Field::Type)
            {
                self.resolve_nested_annotations(child, scope);
            }
        }
        let is_inferred = declaration.find_child(Field::Type).is_some_and(|ty| self.is_inferred_type(ty));
        (!is_inferred).then(|| self.reader.read_declared_type(declaration))
    }

    /// Whether the type node `ty` is `var` or Lombok's `val`.
    pub(super) fn is_inferred_type(&mut self, ty: Node) -> bool {
        if ty.kind() != Kind::TypeIdentifier || !matches!(ty.word().as_str(), "var" | "val") {
            return false;
        }
        let imports = &self.program.scopes[self.file.index()].imports;
        let is_lombok_import = imports
            .types
            .get(&ty.word())
            .or(imports.on_demand.iter().find(|package| **package == "lombok"))
            .is_some_and(|name| name.starts_with("lombok"));
        if ty.word() == "var" && self.reader.lookup_type_name(ty).is_none() {
            self.set_target(ty, Target::None);
            return true;
        }
        self.reader.read_type(ty);
        is_lombok_import && self.program.lombok
    }

    pub(super) fn resolve_type_node(&mut self, ty: Node<'p>, scope: Scope) -> Type {
        self.resolve_nested_annotations(ty, scope);
        self.reader.read_type(ty)
    }

    fn resolve_type_list(&mut self, list: Node<'p>, scope: Scope) {
        self.resolve_nested_annotations(list, scope);
        self.reader.read_type_list(list);
    }

    /// Resolves the annotations in the subtree of `node`, which must contain no other expressions.
    pub(super) fn resolve_nested_annotations(&mut self, node: Node<'p>, scope: Scope) {
        let mut last: Option<Node> = None;
        for inner in
            std::iter::once(node).chain(node.descendants()).filter(|inner| inner.kind().is_annotation())
        {
            if !last.is_some_and(|last| last.contains(inner.id())) {
                self.resolve_annotation(inner, scope);
                last = Some(inner);
            }
        }
    }

    pub(super) fn resolve_annotation(&mut self, annotation: Node<'p>, scope: Scope) {
        let ty = annotation.find_child(Field::Name).map_or_default(|name| self.reader.read_type(name));
        let Some(arguments) = annotation.find_child(Field::Arguments) else { return };
        for argument in get_valid_children(arguments) {
            let key = argument.find_child(Field::Key);
            let name = key.map_or_else(|| "value".into(), Node::word);
            let element = ty.class().and_then(|class| self.program.find_declared_methods(class, name).next());
            let unresolved_members = self.program.get_receiver_types(&ty).unresolved_members;
            let target = element.map_or_else(
                || {
                    create_unresolved_target(
                        MemberKind::Method,
                        ty.clone(),
                        name,
                        Some(0),
                        unresolved_members,
                    )
                },
                Target::Method,
            );
            self.set_target(key.unwrap_or(arguments), target);
            let value = if argument.kind() == Kind::ElementValuePair {
                argument.find_child(Field::Value)
            } else {
                Some(argument)
            };
            value.inspect(|&value| self.resolve_assigned_value(value, &Type::Unknown, scope));
        }
    }
}
