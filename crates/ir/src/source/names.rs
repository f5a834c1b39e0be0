//! Lowers reads and assignments of variables and fields.

use semantic::{ClassId, Flags, MemberKind, Target, Type, Unresolved};
use syntax::{Field, Kind, Node, NodeId};

use super::Lowering;
use crate::flow::Flow;
use crate::symbols::FieldKey;
use crate::{Action, FieldId, ValueId, ValueKind};

/// An assignable location whose subexpressions have already been evaluated.
#[derive(Clone, Copy)]
pub(super) enum LValue {
    Local(NodeId),
    Field(Option<ValueId>, FieldId),
    Element(ValueId),
    Unknown,
}

impl<'p> Lowering<'_, 'p> {
    /// Lowers a simple or qualified name to its value.
    pub(super) fn lower_name(&mut self, node: Node<'p>) -> ValueId {
        let target = self.get_target(node);
        let constant = match *target {
            Target::Local(name) => self.evaluate_local(name),
            Target::Field(field) => self.evaluate_field(field),
            Target::Class(class) if is_this(node) => return self.get_enclosing_instance(class),
            Target::ArrayLength => {
                let array = self.lower_qualifier(node);
                return self.flow.add_computed(array.as_slice());
            }
            _ => None,
        };
        if let Some(constant) = constant {
            self.lower_qualifier(node);
            return self.flow.add_constant(constant);
        }
        let lvalue = self.lower_lvalue(node);
        let value = self.read_lvalue(lvalue);
        match *target {
            Target::Field(field) => self.add_generic_cast(value, &self.program.get_field(field).ty, node),
            _ => value,
        }
    }

    /// Adds to `value`, whose declared type is `declared`, the cast that generics imply at `node`.
    pub(super) fn add_generic_cast(&mut self, value: ValueId, declared: &Type, node: Node) -> ValueId {
        let (actual, symbols) = (self.get_type(node), &self.unit.symbols);
        match declared {
            Type::Variable(_) if symbols.get_type_key(declared) != symbols.get_type_key(actual) => {
                self.narrow_value(value, actual)
            }
            _ => value,
        }
    }

    pub(super) fn lower_lvalue(&mut self, node: Node<'p>) -> LValue {
        let node = node.strip_parentheses();
        if node.kind() == Kind::ArrayAccess {
            let array = self.lower_child(node, Field::Array);
            self.lower_child(node, Field::Index);
            return LValue::Element(array);
        }
        let qualifier = self.lower_qualifier(node);
        let is_simple = node.kind().is_identifier();
        match self.get_target(node) {
            &Target::Local(name) => LValue::Local(name),
            &Target::Field(id) => {
                let field = self.program.get_field(id);
                let object = match qualifier {
                    _ if field.flags.has_any(Flags::STATIC) => None,
                    None if self.body_state.is_compact_constructor && id.class == self.class => {
                        let component =
                            field.node.and_then(|node| self.get_node(node).find_child(Field::Name));
                        return component.map_or(LValue::Unknown, |name| LValue::Local(name.id()));
                    }
                    None => Some(self.resolve_implicit_receiver(id.class, field.flags).0),
                    qualifier => qualifier,
                };
                LValue::Field(object, self.unit.symbols.intern_field(id))
            }
            Target::Unresolved(member) if member.kind == MemberKind::Field => {
                let object = if is_simple { self.infer_unresolved_receiver(member) } else { qualifier };
                let owner = self.unit.symbols.get_type_key(&member.receiver);
                let field =
                    owner.and_then(|owner| self.unit.symbols.intern_missing_field(owner, member.name));
                field.map_or(LValue::Unknown, |field| LValue::Field(object, field))
            }
            _ => LValue::Unknown,
        }
    }

    pub(super) fn read_lvalue(&mut self, lvalue: LValue) -> ValueId {
        match lvalue {
            LValue::Local(name) => self.read_local(name),
            LValue::Field(object, field) => self.flow.add_field_read(object, field),
            LValue::Element(array) => self.flow.add_value(ValueKind::Element(array)),
            LValue::Unknown => Flow::UNKNOWN,
        }
    }

    pub(super) fn write_lvalue(&mut self, lvalue: LValue, value: ValueId) {
        match lvalue {
            LValue::Local(name) => self.bind_variable(Some(self.get_node(name)), value),
            LValue::Field(object, field) => self.flow.emit_store(object, field, value),
            LValue::Element(array) => _ = self.flow.emit_effect(Action::StoreElement { array, value }),
            LValue::Unknown => {}
        }
    }

    /// Reads the variable `name`: a local of this body, or else a field of the outermost class that captures
    /// it.
    pub(super) fn read_local(&mut self, name: NodeId) -> ValueId {
        let is_declared_outside = |&class: &ClassId| {
            self.program
                .get_class(class)
                .source()
                .is_some_and(|(_, node)| !self.get_node(node).contains(name))
        };
        let Some(capturing_class) =
            self.program.get_enclosing_classes(self.class).take_while(is_declared_outside).last()
        else {
            let variable = self.get_variable(name);
            return self.flow.read_variable(variable);
        };
        let field = FieldKey::Captured(capturing_class, name);
        if self.unit.symbols.fields.find_id(field).is_none() {
            self.captures.entry(capturing_class).or_default().push(name);
        }
        let object = self.get_enclosing_instance(capturing_class);
        self.flow.add_field_read(Some(object), self.unit.symbols.fields.intern(field))
    }

    /// Lowers the qualifier of `node`. Returns `None` if it is absent, a type or a package.
    fn lower_qualifier(&mut self, node: Node<'p>) -> Option<ValueId> {
        let qualifier = match node.kind() {
            Kind::ScopedTypeIdentifier => node.first_child(),
            _ => node.find_child(Field::Object),
        };
        self.lower_receiver(node, qualifier?)
    }

    /// Lowers `qualifier`, a child of `node`. Returns `None` if it is a type or a package.
    pub(super) fn lower_receiver(&mut self, node: Node<'p>, qualifier: Node<'p>) -> Option<ValueId> {
        let names_type = !is_this(qualifier)
            && matches!(
                self.get_target(qualifier),
                Target::Class(_) | Target::Missing(_) | Target::Package(_) | Target::TypeParameter(_)
            );
        match (qualifier.kind(), self.get_target(qualifier)) {
            (Kind::Super, _) => Some(Flow::THIS),
            // `Outer.super.x`, or `Interface.super.x()`.
            (_, target) if node.find_child_of_kind(Kind::Super).is_some() => Some(match *target {
                Target::Class(class) if !self.program.get_class(class).is_interface() => {
                    self.get_enclosing_instance(class)
                }
                _ => Flow::THIS,
            }),
            (Kind::Identifier | Kind::FieldAccess | Kind::TypeIdentifier | Kind::ScopedTypeIdentifier, _)
                if names_type =>
            {
                None
            }
            (Kind::TypeIdentifier | Kind::ScopedTypeIdentifier, _) => {
                Some(syntax::ensure_stack(|| self.lower_name(qualifier)))
            }
            (kind, _) if kind.is_type() => None,
            _ => Some(self.lower_expression(qualifier)),
        }
    }

    fn get_enclosing_instance(&mut self, class: ClassId) -> ValueId {
        if class == self.class {
            Flow::THIS
        } else {
            self.flow.add_value(ValueKind::Outer(self.unit.symbols.intern_class(class)))
        }
    }

    /// Returns the implicit receiver of an unqualified member of `owner`, and the receiver's class.
    pub(super) fn resolve_implicit_receiver(&mut self, owner: ClassId, member: Flags) -> (ValueId, ClassId) {
        let has_member = |&class: &ClassId| {
            class == owner || !member.has_any(Flags::PRIVATE) && self.program.is_subclass(class, owner)
        };
        let class = self.program.get_enclosing_classes(self.class).find(has_member).unwrap_or(self.class);
        (self.get_enclosing_instance(class), class)
    }

    /// Returns the instance that most likely inherits the unqualified, unresolved `member`.
    pub(super) fn infer_unresolved_receiver(&mut self, member: &Unresolved) -> Option<ValueId> {
        let class = member.receiver.class().filter(|_| !self.body_state.is_static)?;
        let is_enclosing = self.program.get_enclosing_classes(self.class).any(|enclosing| enclosing == class);
        is_enclosing.then(|| self.get_enclosing_instance(class))
    }
}

/// Whether `node` is `this` or `Outer.this`.
fn is_this(node: Node) -> bool {
    node.kind() == Kind::This
        || node.kind() == Kind::FieldAccess
            && node.find_child(Field::Field).is_some_and(|last| last.kind() == Kind::This)
}
