//! Statements, patterns, and the scopes that they open (JLS 6.3).

use smallvec::SmallVec;
use syntax::{Field, Kind, Node};

use super::flow::has_break;
use super::locals::{Scope, ScopeEntry};
use super::operands::Operand;
use super::{Resolver, ReturnContext, get_valid_children};
use crate::source::count_dimensions;
use crate::{ClassKind, Flags, Target, Type};

/// The declaring identifiers of pattern variables.
pub(super) type Variables<'p> = SmallVec<Node<'p>, 1>;

/// The pattern variables that a condition introduces.
#[derive(Default)]
pub(super) struct Bindings<'p> {
    pub when_true: Variables<'p>,
    pub when_false: Variables<'p>,
}

impl<'p> Resolver<'p> {
    /// Resolves the children of `parent` in order, each in the scope that the previous one returns.
    pub(super) fn resolve_statements(&mut self, parent: Node<'p>, scope: Scope) -> Scope {
        parent.children().fold(scope, |scope, statement| self.resolve_statement(statement, scope))
    }

    /// Resolves a statement or declaration, and returns the scope after it.
    pub(super) fn resolve_statement(&mut self, node: Node<'p>, scope: Scope) -> Scope {
        syntax::ensure_stack(|| {
            match node.kind() {
                Kind::LocalVariableDeclaration | Kind::FieldDeclaration | Kind::ConstantDeclaration => {
                    return self.resolve_local_variables(node, scope);
                }
                Kind::IfStatement => return self.resolve_if_statement(node, scope),
                Kind::WhileStatement | Kind::DoStatement | Kind::ForStatement => {
                    return self.resolve_conditional_loop(node, scope);
                }
                Kind::LabeledStatement => return self.resolve_labeled_statement(node, scope),
                Kind::Error => return self.resolve_error_node(node, scope),
                Kind::EnhancedForStatement => self.resolve_enhanced_for(node, scope),
                Kind::TryWithResourcesStatement => self.resolve_try_with_resources(node, scope),
                Kind::CatchClause => self.resolve_catch_clause(node, scope),
                Kind::SwitchExpression => self.resolve_switch(node, false, scope),
                Kind::BreakStatement | Kind::ContinueStatement => self.resolve_jump_label(node, scope),
                Kind::ReturnStatement | Kind::YieldStatement => self.resolve_return_or_yield(node, scope),
                Kind::ExplicitConstructorInvocation => self.resolve_constructor_call(node, scope),
                Kind::PackageDeclaration => self.resolve_package_declaration(node),
                Kind::ImportDeclaration => self.resolve_import(node),
                Kind::ModuleDeclaration => self.resolve_module_declaration(node),
                Kind::MethodDeclaration
                | Kind::ConstructorDeclaration
                | Kind::CompactConstructorDeclaration
                | Kind::AnnotationTypeElementDeclaration => {
                    self.resolve_method_declaration(node, scope);
                }
                Kind::Block
                | Kind::ConstructorBody
                | Kind::StaticInitializer
                | Kind::ExpressionStatement
                | Kind::ThrowStatement
                | Kind::AssertStatement
                | Kind::SynchronizedStatement
                | Kind::TryStatement
                | Kind::FinallyClause => drop(self.resolve_statements(node, scope)),
                Kind::Identifier | Kind::TypeIdentifier
                    if node.parent().is_some_and(|parent| parent.kind() == Kind::Error) =>
                {
                    self.resolve_error_identifier(node, scope);
                }
                kind if kind.is_type_declaration() => self.resolve_class_declaration(node, scope),
                _ => drop(self.resolve_expression(node, scope)),
            }
            scope
        })
    }

    /// Resolves the children of an error node.
    pub(super) fn resolve_error_node(&mut self, node: Node<'p>, scope: Scope) -> Scope {
        let mut ty = Type::Unknown;
        node.children().fold(scope, |scope, child| match child.kind() {
            Kind::FormalParameters => {
                let names = self.resolve_formal_parameters(child, scope);
                self.locals.add_variables(scope, &names)
            }
            Kind::VariableDeclarator => {
                let scope = self.declare_variable(child.find_child(Field::Name), ty.clone(), scope);
                self.resolve_initializer(child, &ty, scope);
                scope
            }
            kind if kind.is_type() => {
                ty = self.resolve_type_node(child, scope);
                scope
            }
            _ => self.resolve_statement(child, scope),
        })
    }

    fn resolve_local_variables(&mut self, declaration: Node<'p>, mut scope: Scope) -> Scope {
        let type_node = self.resolve_declaration_type(declaration, scope);
        for declarator in declaration.find_children(Field::Declarator) {
            scope = self.resolve_declarator(
                declarator,
                type_node.clone().map(|ty| ty.into_array(count_dimensions(declarator))),
                scope,
            );
        }
        scope
    }

    /// Declares the variable of a declarator or resource. If `ty` is `None`, the type is inferred from
    /// the initializer.
    fn resolve_declarator(&mut self, declarator: Node<'p>, ty: Option<Type>, scope: Scope) -> Scope {
        let name = declarator.find_child(Field::Name);
        let Some(ty) = ty else {
            let ty = declarator
                .find_child(Field::Value)
                .map(|value| self.resolve_expression(value, scope).get_upper_bound());
            return self.declare_variable(name, ty.unwrap_or_default(), scope);
        };
        let scope = self.declare_variable(name, ty.clone(), scope);
        match declarator.kind() {
            Kind::VariableDeclarator => self.resolve_initializer(declarator, &ty, scope),
            _ => declarator
                .find_children(Field::Value)
                .for_each(|value| self.resolve_assigned_value(value, &ty, scope)),
        }
        scope
    }

    fn resolve_children_in_field(
        &mut self,
        parent: Node<'p>,
        field: Field,
        scope: Scope,
        variables: &[Node],
    ) {
        let scope = self.locals.add_variables(scope, variables);
        for part in parent.find_children(field) {
            self.resolve_statement(part, scope);
        }
    }

    fn resolve_if_statement(&mut self, node: Node<'p>, scope: Scope) -> Scope {
        let Bindings { when_true, when_false } = self.resolve_condition_child(node, scope);
        self.resolve_children_in_field(node, Field::Consequence, scope, &when_true);
        self.resolve_children_in_field(node, Field::Alternative, scope, &when_false);
        if when_true.is_empty() && when_false.is_empty() {
            return scope;
        }
        let completes =
            |field| node.find_child(field).is_none_or(|branch| self.can_complete_normally(branch));
        match (completes(Field::Consequence), completes(Field::Alternative)) {
            (true, false) => self.locals.add_variables(scope, &when_true),
            (false, true) => self.locals.add_variables(scope, &when_false),
            _ => scope,
        }
    }

    fn resolve_conditional_loop(&mut self, node: Node<'p>, scope: Scope) -> Scope {
        let inner =
            node.find_children(Field::Init).fold(scope, |scope, init| self.resolve_statement(init, scope));
        let Bindings { when_true, when_false } = self.resolve_condition_child(node, inner);
        let in_body: &[Node] = if node.kind() == Kind::DoStatement { &[] } else { &when_true };
        self.resolve_children_in_field(node, Field::Update, inner, in_body);
        self.resolve_children_in_field(node, Field::Body, inner, in_body);
        if when_false.is_empty() || has_break(node) {
            scope
        } else {
            self.locals.add_variables(scope, &when_false)
        }
    }

    fn resolve_enhanced_for(&mut self, node: Node<'p>, scope: Scope) {
        let values =
            node.find_child(Field::Value).map_or_default(|value| self.resolve_expression(value, scope));
        let ty = self
            .resolve_declaration_type(node, scope)
            .unwrap_or_else(|| self.program.get_element_type(&values));
        let inner = self.declare_variable(node.find_child(Field::Name), ty, scope);
        self.resolve_children_in_field(node, Field::Body, inner, &[]);
    }

    fn resolve_labeled_statement(&mut self, node: Node<'p>, scope: Scope) -> Scope {
        let Some(label) = node.first_child() else { return scope };
        self.set_target(label, Target::Label(label.id()));
        let inner = self.locals.add_entry(scope, ScopeEntry::Label(label.word(), label.id()));
        let after =
            node.children().skip(1).fold(inner, |scope, statement| self.resolve_statement(statement, scope));
        if after == inner || has_break(node) { scope } else { after }
    }

    fn resolve_jump_label(&mut self, node: Node, scope: Scope) {
        let Some(label) = node.find_child_of_kind(Kind::Identifier) else { return };
        let declaration = self.locals.iter_entries(scope).find_map(|entry| match entry {
            ScopeEntry::Label(name, declaration) if name == label.word() => Some(declaration),
            _ => None,
        });
        self.set_target(label, Target::Label(declaration.unwrap_or(label.id())));
    }

    fn resolve_return_or_yield(&mut self, node: Node<'p>, scope: Scope) {
        let Some(value) = get_valid_children(node).next() else { return };
        let operand = self.resolve_operand(value, scope);
        match (node.kind(), self.yields.last_mut(), self.returns.last_mut()) {
            (Kind::YieldStatement, Some(results), _)
            | (Kind::ReturnStatement, _, Some(ReturnContext::Lambda(results))) => results.push(operand),
            (Kind::ReturnStatement, _, Some(ReturnContext::Method(ty))) => {
                let ty = ty.clone();
                self.complete_operand(operand, Some(&ty));
            }
            _ => drop(self.complete_operand(operand, Some(&Type::Unknown))),
        }
    }

    fn resolve_try_with_resources(&mut self, node: Node<'p>, scope: Scope) {
        let mut inner = scope;
        for resource in node.find_child(Field::Resources).into_iter().flat_map(get_valid_children) {
            if resource.find_child(Field::Name).is_some() {
                let ty = self.resolve_declaration_type(resource, inner);
                inner = self.resolve_declarator(resource, ty, inner);
            } else {
                self.resolve_statements(resource, inner);
            }
        }
        for part in node.children().filter(|part| part.field() != Some(Field::Resources)) {
            self.resolve_statement(part, if part.field() == Some(Field::Body) { inner } else { scope });
        }
    }

    fn resolve_catch_clause(&mut self, node: Node<'p>, scope: Scope) {
        let mut inner = scope;
        if let Some(parameter) = node.find_child_of_kind(Kind::CatchFormalParameter) {
            self.resolve_nested_annotations(parameter, scope);
            let caught = parameter
                .find_child_of_kind(Kind::CatchType)
                .map_or_default(|types| self.reader.read_type_list(types));
            inner = self.declare_variable(
                parameter.find_child(Field::Name),
                self.program.compute_least_upper_bound(&caught),
                scope,
            );
        }
        self.resolve_children_in_field(node, Field::Body, inner, &[]);
    }

    pub(super) fn resolve_switch_values(&mut self, node: Node<'p>, scope: Scope) -> Vec<Operand<'p>> {
        self.yields.push(Vec::new());
        self.resolve_switch(node, true, scope);
        self.yields.pop().unwrap_or_default()
    }

    fn resolve_switch(&mut self, node: Node<'p>, has_value: bool, mut scope: Scope) {
        let selector = node
            .find_child(Field::Condition)
            .map_or_default(|selector| self.resolve_expression(selector, scope));
        for case in node.find_child(Field::Body).into_iter().flat_map(Node::children) {
            let mut inner = scope;
            for part in case.children() {
                match part.kind() {
                    Kind::SwitchLabel => inner = self.resolve_switch_label(part, &selector, inner),
                    Kind::ExpressionStatement if has_value && case.kind() == Kind::SwitchRule => {
                        let value =
                            get_valid_children(part).next().map(|value| self.resolve_operand(value, inner));
                        self.yields
                            .last_mut()
                            .into_iter()
                            .zip(value)
                            .for_each(|(values, value)| values.push(value));
                    }
                    _ => inner = self.resolve_statement(part, inner),
                }
                // Local variables are in scope in the following case groups, but pattern variables are
                // not.
                if part.kind() == Kind::LocalVariableDeclaration {
                    let names: Variables = part
                        .find_children(Field::Declarator)
                        .filter_map(|declarator| declarator.find_child(Field::Name))
                        .collect();
                    scope = self.locals.add_variables(scope, &names);
                }
            }
        }
    }

    fn resolve_switch_label(&mut self, label: Node<'p>, selector: &Type, mut scope: Scope) -> Scope {
        let program = self.program;
        for case in label.children() {
            let mut variables = Variables::new();
            match case.kind() {
                Kind::Pattern => case
                    .children()
                    .for_each(|pattern| self.resolve_pattern(pattern, selector, scope, &mut variables)),
                Kind::Guard => {
                    variables = case
                        .first_child()
                        .map_or_default(|guard| self.resolve_condition(guard, scope).when_true);
                }
                Kind::Identifier => {
                    let bounds = program.collect_upper_bounds(selector);
                    match bounds.iter().find(|ty| {
                        matches!(ty, Type::Missing(..))
                            || ty
                                .class()
                                .is_some_and(|class| program.get_class(class).kind == ClassKind::Enum)
                    }) {
                        Some(enumeration) => drop(self.resolve_field(case, case, enumeration)),
                        None if *selector == Type::Unknown => self.resolve_case_of_unknown_type(case, scope),
                        None => drop(self.resolve_expression(case, scope)),
                    }
                }
                _ => drop(self.resolve_expression(case, scope)),
            }
            scope = self.locals.add_variables(scope, &variables);
        }
        scope
    }

    /// Resolves `pattern` against `matched_type`, and appends its variables to `variables`.
    pub(super) fn resolve_pattern(
        &mut self,
        pattern: Node<'p>,
        matched_type: &Type,
        scope: Scope,
        variables: &mut Variables<'p>,
    ) {
        pattern
            .find_child_of_kind(Kind::Modifiers)
            .inspect(|&modifiers| self.resolve_nested_annotations(modifiers, scope));
        let mut parts = get_valid_children(pattern).filter(|part| part.kind() != Kind::Modifiers);
        let (Some(type_node), Some(rest)) = (parts.next(), parts.next()) else { return };
        let ty = if self.is_inferred_type(type_node) {
            matched_type.get_upper_bound()
        } else {
            self.resolve_type_node(type_node, scope)
        };
        self.set_type(pattern, ty.clone());
        if rest.kind() != Kind::RecordPatternBody {
            self.record_variable(rest, ty);
            variables.push(rest);
            return;
        }
        let program = self.program;
        let mut record = self.inference.infer_record_pattern_type(matched_type, ty);
        program.apply_capture_conversion(&mut record);
        let fields = record.class().map_or(&[][..], |class| program.get_fields(class));
        let mut components = fields.iter().filter(|field| !field.flags.has_any(Flags::STATIC));
        for nested in get_valid_children(rest) {
            let component = components
                .next()
                .map_or_default(|field| program.substitute_owner_arguments(&field.ty, &record));
            syntax::ensure_stack(|| self.resolve_pattern(nested, &component, scope, variables));
        }
    }

    pub(super) fn resolve_condition_child(&mut self, parent: Node<'p>, scope: Scope) -> Bindings<'p> {
        parent
            .find_child(Field::Condition)
            .map_or_default(|condition| self.resolve_condition(condition, scope))
    }

    /// Resolves a boolean expression, and returns the pattern variables that it introduces.
    pub(super) fn resolve_condition(&mut self, node: Node<'p>, scope: Scope) -> Bindings<'p> {
        let resolve_operand_condition = |this: &mut Self, field, scope| {
            node.find_child(field)
                .map_or_default(|operand| syntax::ensure_stack(|| this.resolve_condition(operand, scope)))
        };
        let bindings = match (node.kind(), node.word().as_str()) {
            (Kind::ParenthesizedExpression, _) => get_valid_children(node)
                .next()
                .map_or_default(|inner| syntax::ensure_stack(|| self.resolve_condition(inner, scope))),
            (Kind::UnaryExpression, "!") => {
                let Bindings { when_true, when_false } =
                    resolve_operand_condition(self, Field::Operand, scope);
                Bindings { when_true: when_false, when_false: when_true }
            }
            (Kind::BinaryExpression, "&&") => {
                let mut when_true = resolve_operand_condition(self, Field::Left, scope).when_true;
                let scope = self.locals.add_variables(scope, &when_true);
                when_true.extend(resolve_operand_condition(self, Field::Right, scope).when_true);
                Bindings { when_true, ..Bindings::default() }
            }
            (Kind::BinaryExpression, "||") => {
                let mut when_false = resolve_operand_condition(self, Field::Left, scope).when_false;
                let scope = self.locals.add_variables(scope, &when_false);
                when_false.extend(resolve_operand_condition(self, Field::Right, scope).when_false);
                Bindings { when_false, ..Bindings::default() }
            }
            (Kind::InstanceofExpression, _) => {
                Bindings { when_true: self.resolve_instanceof(node, scope), ..Bindings::default() }
            }
            _ => {
                self.resolve_assigned_value(node, &Type::BOOLEAN, scope);
                return Bindings::default();
            }
        };
        self.set_type(node, Type::BOOLEAN);
        bindings
    }

    fn resolve_instanceof(&mut self, node: Node<'p>, scope: Scope) -> Variables<'p> {
        let matched_type =
            node.find_child(Field::Left).map_or_default(|value| self.resolve_expression(value, scope));
        node.find_child_of_kind(Kind::Modifiers)
            .inspect(|&modifiers| self.resolve_nested_annotations(modifiers, scope));
        let ty = node.find_child(Field::Right).map_or_default(|ty| self.resolve_type_node(ty, scope));
        let mut variables: Variables = node.find_child(Field::Name).into_iter().collect();
        variables.first().inspect(|&&name| self.record_variable(name, ty));
        node.find_child(Field::Pattern)
            .inspect(|&pattern| self.resolve_pattern(pattern, &matched_type, scope, &mut variables));
        variables
    }
}
