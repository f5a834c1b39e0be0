//! The values of constant variables (JLS 4.12.4), which a compiler inlines.

use semantic::{ClassId, ConstantValue, FieldId, FileId, Flags, Target, Type};
use syntax::{Field, Kind, Node, NodeId};

use super::Lowering;

impl<'p> Lowering<'_, 'p> {
    pub(super) fn evaluate_field(&mut self, id: FieldId) -> Option<ConstantValue> {
        let field = self.program.get_field(id);
        if !field.flags.has_any(Flags::FINAL) || !self.may_be_constant(&field.ty) {
            return None;
        }
        match self.program.get_class(id.class).source() {
            Some((file, _)) => {
                self.evaluate_declarator(file, id.class, self.program.get_tree(file).get_node(field.node?))
            }
            None => self.unit.symbols.infer_constant(id),
        }
    }

    pub(super) fn evaluate_local(&mut self, name: NodeId) -> Option<ConstantValue> {
        let declarator =
            self.get_node(name).parent().filter(|parent| parent.kind() == Kind::VariableDeclarator)?;
        let is_final = declarator.parent()?.has_modifier("final");
        (is_final && self.may_be_constant(self.resolution.get_type(name))).then_some(())?;
        self.evaluate_declarator(self.file, self.class, declarator)
    }

    fn may_be_constant(&self, ty: &Type) -> bool {
        match *ty {
            Type::Primitive(_) => true,
            Type::Class(class, _) => self.unit.symbols.is_jdk_class(class, "java.lang.String"),
            _ => false,
        }
    }

    fn evaluate_declarator(
        &mut self,
        file: FileId,
        class: ClassId,
        declarator: Node<'p>,
    ) -> Option<ConstantValue> {
        let key = (file, declarator.id());
        if let Some(&cached) = self.constants.get(&key) {
            return cached;
        }
        // A cyclic reference finds this entry, and is therefore not constant.
        self.constants.insert(key, None);
        let initializer = declarator.find_child(Field::Value)?;
        let constant =
            ConstantValue::evaluate(initializer, &mut |name| self.evaluate_name(file, class, name));
        self.constants.insert(key, constant);
        constant
    }

    /// Evaluates `name`, which occurs in an initializer of `class` in `file`.
    fn evaluate_name(&mut self, file: FileId, class: ClassId, name: Node) -> Option<ConstantValue> {
        if file != self.file {
            return self.evaluate_external_name(class, name);
        }
        match *self.get_target(name) {
            Target::Field(field) => self.evaluate_field(field),
            Target::Local(declaration) => self.evaluate_local(declaration),
            _ => None,
        }
    }

    /// Evaluates `name` in the initializer of a field of `class`, which another file declares. Resolving that
    /// file is too expensive, so a member of a different class is assumed to be a constant.
    fn evaluate_external_name(&mut self, class: ClassId, name: Node) -> Option<ConstantValue> {
        let first = std::iter::successors(Some(name), |name| name.find_child(Field::Object)).last()?;
        let program = self.program;
        match program
            .get_enclosing_classes(class)
            .find_map(|class| program.find_member_field(class, first.word()))
        {
            Some(field) if first == name => self.evaluate_field(field),
            None if first.kind() == Kind::Identifier => Some(ConstantValue::Number),
            _ => None,
        }
    }
}
