//! Lowers the statements other than switches and jumps out of blocks.

use semantic::Type;
use syntax::{Field, Kind, Node};

use super::Lowering;
use super::exits::{Exit, Scope};
use crate::flow::{Flow, Label};
use crate::{Action, Test, ValueKind};

impl<'p> Lowering<'_, 'p> {
    pub(super) fn lower_statement(&mut self, node: Node<'p>) {
        if self.flow.is_reachable() {
            syntax::ensure_stack(|| self.lower_reachable_statement(node));
        }
    }

    fn lower_reachable_statement(&mut self, node: Node<'p>) {
        match node.kind() {
            Kind::Block | Kind::ConstructorBody | Kind::StaticInitializer | Kind::FinallyClause => {
                node.children().for_each(|child| self.lower_statement(child));
            }
            Kind::ExpressionStatement => node.children().for_each(|child| _ = self.lower_expression(child)),
            Kind::LocalVariableDeclaration => {
                node.find_children(Field::Declarator).for_each(|declarator| self.declare_local(declarator));
            }
            Kind::IfStatement => {
                self.lower_branches(node.find_child(Field::Condition), |this, is_true_branch| {
                    node.find_child(if is_true_branch { Field::Consequence } else { Field::Alternative })
                        .inspect(|&branch| this.lower_statement(branch));
                    Flow::UNKNOWN
                });
            }
            Kind::WhileStatement | Kind::ForStatement => self.lower_conditional_loop(node),
            Kind::DoStatement => {
                let (header, end) = (self.flow.create_label(), self.flow.create_label());
                self.flow.bind_label(header);
                self.lower_loop_body(node, end);
                self.lower_condition(node.find_child(Field::Condition), header, end);
                self.flow.bind_label(end);
            }
            Kind::EnhancedForStatement => self.lower_for_each(node),
            Kind::SwitchExpression => _ = self.lower_switch(node, false),
            Kind::LabeledStatement => {
                let (Some(label), end) = (node.first_child(), self.flow.create_label()) else { return };
                self.body_state.scopes.push(Scope::Breakable { exit: Exit::Labeled(label.word()), end });
                node.children().skip(1).for_each(|child| self.lower_statement(child));
                self.body_state.scopes.pop();
                self.flow.bind_label(end);
            }
            Kind::BreakStatement => self.lower_break(node),
            Kind::ContinueStatement => self.lower_continue(node),
            Kind::YieldStatement => self.lower_yield(node),
            Kind::ReturnStatement => self.lower_return(node),
            Kind::ThrowStatement => {
                let exception =
                    node.first_child().map_or(Flow::UNKNOWN, |child| self.lower_expression(child));
                self.flow.line = node.line();
                self.flow.emit_throw(exception);
            }
            Kind::SynchronizedStatement => {
                node.first_child().inspect(|&lock| _ = self.lower_expression(lock));
                node.find_child(Field::Body).inspect(|&body| self.lower_statement(body));
            }
            Kind::TryStatement | Kind::TryWithResourcesStatement => self.lower_try(node),
            Kind::ExplicitConstructorInvocation => self.lower_constructor_call(node),
            // Assertions are disabled by default, and local classes are lowered separately.
            kind if kind == Kind::AssertStatement || kind.is_type_declaration() => {}
            _ => _ = self.lower_expression(node),
        }
    }

    /// Lowers a variable declarator, or a named resource.
    pub(super) fn declare_local(&mut self, declarator: Node<'p>) {
        if let (Some(name), Some(value)) =
            (declarator.find_child(Field::Name), declarator.find_child(Field::Value))
        {
            let value = self.lower_initializer(value, self.get_type(name));
            self.bind_variable(Some(name), value);
        }
    }

    fn lower_conditional_loop(&mut self, node: Node<'p>) {
        node.find_children(Field::Init).for_each(|start| self.lower_statement(start));
        let [header, body, end] = [(); 3].map(|()| self.flow.create_label());
        self.flow.bind_label(header);
        self.lower_condition(node.find_child(Field::Condition), body, end);
        self.flow.bind_label(body);
        self.lower_loop_body(node, end);
        node.find_children(Field::Update).for_each(|update| self.lower_statement(update));
        self.flow.emit_jump(header);
        self.flow.bind_label(end);
    }

    fn lower_for_each(&mut self, node: Node<'p>) {
        let Some(iterable) = node.find_child(Field::Value) else { return };
        let is_array = matches!(self.program.erase_type(self.get_type(iterable)), Type::Array(_));
        let (name, iterable) = (node.find_child(Field::Name), self.lower_expression(iterable));
        let [header, body, end] = [(); 3].map(|()| self.flow.create_label());
        let mut element = self.flow.add_value(ValueKind::Element(iterable));
        if is_array {
            let (index, zero, length) =
                (self.flow.create_variable(), self.flow.add_int(0), self.flow.add_computed([iterable]));
            self.flow.write_variable(index, zero);
            self.flow.bind_label(header);
            let index_value = self.flow.read_variable(index);
            self.flow.emit_branch(Test::Less(index_value, length), body, end);
            self.flow.bind_label(body);
            let next = self.flow.add_computed([index_value]);
            self.flow.write_variable(index, next);
        } else {
            self.flow.line = node.line();
            self.flow.emit_effect(Action::Iterate { iterable });
            self.flow.bind_label(header);
            self.flow.emit_unguarded_branch(end);
            element = name.map_or(element, |name| self.narrow_value(element, self.get_type(name)));
        }
        self.bind_variable(name, element);
        self.lower_loop_body(node, end);
        self.flow.emit_jump(header);
        self.flow.bind_label(end);
    }

    fn lower_loop_body(&mut self, node: Node<'p>, end: Label) {
        let next = self.flow.create_label();
        self.body_state.scopes.push(Scope::Breakable { exit: Exit::Loop { next }, end });
        node.find_child(Field::Body).inspect(|&body| self.lower_statement(body));
        self.body_state.scopes.pop();
        if self.flow.has_predecessors(next) {
            self.flow.bind_label(next);
        }
    }
}
