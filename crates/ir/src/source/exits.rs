//! Lowers jumps out of blocks, with the `finally` blocks and resource closes that they run.

use semantic::Type;
use syntax::{Field, Kind, Name, Node};

use super::Lowering;
use crate::flow::{Flow, Label};
use crate::symbols::TypeKey;
use crate::{Action, Call, Dispatch, Test, ValueId, ValueKind};

/// Nested `finally` blocks are duplicated exponentially, so a body above this size gets no further copies.
const MAX_SIZE_FOR_COPIES: usize = 100_000;

/// An enclosing statement that is the target of a jump, or that runs cleanup code when it is exited.
pub(super) enum Scope<'p> {
    Breakable { exit: Exit, end: Label },
    Cleanup(Cleanup<'p>),
}

pub(super) enum Exit {
    Loop {
        next: Label,
    },
    Switch,
    /// A switch expression, with the values that it has yielded.
    Yield(Vec<ValueId>),
    Labeled(Name),
}

#[derive(Clone, Copy)]
pub(super) enum Cleanup<'p> {
    Finally(Node<'p>),
    Close { resource: ValueId, name_node: Node<'p>, may_be_null: bool },
}

impl<'p> Lowering<'_, 'p> {
    pub(super) fn lower_break(&mut self, node: Node<'p>) {
        let label = node.first_child().map(Node::word);
        let target = self.find_innermost_scope(|exit| match *exit {
            Exit::Labeled(name) => label == Some(name),
            Exit::Loop { .. } | Exit::Switch => label.is_none(),
            Exit::Yield(_) => false,
        });
        if let Some((depth, end)) = target {
            self.exit_scopes(depth, |flow| flow.emit_jump(end));
        }
    }

    pub(super) fn lower_continue(&mut self, node: Node<'p>) {
        let mut loops = self.body_state.scopes.iter().enumerate().filter_map(|(depth, scope)| match *scope {
            Scope::Breakable { exit: Exit::Loop { next }, .. } => Some((depth, next)),
            _ => None,
        });
        let target = match node.first_child().map(Node::word) {
            Some(label) => self
                .find_innermost_scope(|exit| matches!(exit, Exit::Labeled(name) if *name == label))
                .and_then(|(labeled, _)| loops.find(|&(depth, _)| depth > labeled)),
            None => loops.next_back(),
        };
        if let Some((depth, next)) = target {
            self.exit_scopes(depth, |flow| flow.emit_jump(next));
        }
    }

    pub(super) fn lower_yield(&mut self, node: Node<'p>) {
        let value = node.first_child().map_or(Flow::UNKNOWN, |child| self.lower_expression(child));
        let Some((depth, end)) = self.find_innermost_scope(|exit| matches!(exit, Exit::Yield(_))) else {
            return;
        };
        if let Scope::Breakable { exit: Exit::Yield(values), .. } = &mut self.body_state.scopes[depth] {
            values.push(self.flow.add_opaque_alias(value));
        }
        self.exit_scopes(depth, |flow| flow.emit_jump(end));
    }

    pub(super) fn lower_return(&mut self, node: Node<'p>) {
        let result = node.first_child().map(|child| self.lower_expression(child));
        let line = node.line();
        self.exit_scopes(0, |flow| {
            flow.line = line;
            flow.emit_return(result);
        });
    }

    fn find_innermost_scope(&self, predicate: impl Fn(&Exit) -> bool) -> Option<(usize, Label)> {
        self.body_state.scopes.iter().enumerate().rev().find_map(|(depth, scope)| match scope {
            Scope::Breakable { exit, end } if predicate(exit) => Some((depth, *end)),
            _ => None,
        })
    }

    /// Emits the cleanup code of all scopes at `depth` or deeper, then calls `jump`.
    fn exit_scopes(&mut self, depth: usize, jump: impl FnOnce(&mut Flow)) {
        let mut exited = Vec::new();
        while self.body_state.scopes.len() > depth
            && let Some(scope) = self.body_state.scopes.pop()
        {
            if let Scope::Cleanup(cleanup) = scope
                && self.flow.size() < MAX_SIZE_FOR_COPIES
            {
                self.emit_cleanup(cleanup);
            }
            exited.push(scope);
        }
        jump(&mut self.flow);
        self.body_state.scopes.extend(exited.into_iter().rev());
    }

    fn emit_cleanup(&mut self, cleanup: Cleanup<'p>) {
        match cleanup {
            Cleanup::Finally(block) => self.lower_statement(block),
            Cleanup::Close { resource, name_node, may_be_null } => {
                let (close, end) = (self.flow.create_label(), self.flow.create_label());
                if may_be_null {
                    self.flow.emit_branch(Test::IsNull(resource), end, close);
                }
                self.flow.bind_label(close);
                self.emit_close_call(resource, self.get_type(name_node));
                self.flow.bind_label(end);
            }
        }
    }

    fn emit_close_call(&mut self, resource: ValueId, ty: &Type) {
        let (program, symbols, name) = (self.program, &mut self.unit.symbols, "close".into());
        let Some(class) = symbols.get_type_key(ty) else { return };
        let ancestors = if let TypeKey::Class(class) = class { program.get_ancestors(class) } else { &[] };
        let mut methods =
            ancestors.iter().flat_map(|&ancestor| program.find_declared_methods(ancestor, name));
        let method = match methods.find(|&method| program.get_method(method).parameters.is_empty()) {
            Some(method) => Some(symbols.intern_method(method)),
            None => symbols.intern_missing_method(class, name, 0),
        };
        self.flow.emit_effect(Action::Call(Call {
            method,
            candidates: Box::default(),
            dispatch: Dispatch::Virtual,
            receiver: Some(resource),
            receiver_type: Some(symbols.types.intern(class)),
            arguments: Box::default(),
        }));
    }

    pub(super) fn lower_try(&mut self, node: Node<'p>) {
        let (depth, end) = (self.body_state.scopes.len(), self.flow.create_label());
        self.body_state
            .scopes
            .extend(node.find_child_of_kind(Kind::FinallyClause).map(Cleanup::Finally).map(Scope::Cleanup));
        let (resources_depth, start) = (self.body_state.scopes.len(), self.flow.begin_try());
        for resource in node.find_child(Field::Resources).into_iter().flat_map(Node::children) {
            self.lower_resource(resource);
        }
        node.find_child(Field::Body).inspect(|&body| self.lower_statement(body));

        let catches = node.children().filter(|child| child.kind() == Kind::CatchClause);
        let catches: Vec<_> = catches.map(|clause| (clause, self.flow.create_label())).collect();
        catches.iter().for_each(|&(_, handler)| self.flow.add_handler(start, handler));
        self.exit_scopes(depth, |flow| flow.emit_jump(end));
        self.body_state.scopes.truncate(resources_depth);
        for (clause, handler) in catches {
            self.flow.bind_label(handler);
            let caught = self.flow.add_value(ValueKind::Caught);
            self.bind_variable(
                clause.first_child().and_then(|parameter| parameter.find_child(Field::Name)),
                caught,
            );
            clause.find_child(Field::Body).inspect(|&body| self.lower_statement(body));
            self.exit_scopes(depth, |flow| flow.emit_jump(end));
        }
        self.body_state.scopes.truncate(depth);
        self.flow.bind_label(end);
    }

    fn lower_resource(&mut self, resource: Node<'p>) {
        let Some(name_node) = resource.find_child(Field::Name).or(resource.first_child()) else { return };
        let value = resource.find_child(Field::Value).unwrap_or(name_node);
        let may_be_null = value.strip_parentheses().kind() != Kind::ObjectCreationExpression;
        let value = self.lower_expression(value);
        self.bind_variable(resource.find_child(Field::Name), value);
        self.body_state.scopes.push(Scope::Cleanup(Cleanup::Close {
            resource: value,
            name_node,
            may_be_null,
        }));
    }
}
