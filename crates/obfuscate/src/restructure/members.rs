use rand::seq::SliceRandom;
use syntax::{Field, Kind, Node};

use super::Writer;

impl<'t> Writer<'t> {
    /// Returns the members of the type body `body` in random order, or an empty vector for any other node.
    ///
    /// Initializer blocks and initialized fields keep their relative order. The other fields precede them,
    /// since an initializer may not read a field that is declared after it.
    pub(super) fn shuffle_members(&mut self, body: Node<'t>) -> Vec<Node<'t>> {
        use Kind::*;
        if !matches!(body.kind(), ClassBody | InterfaceBody | AnnotationTypeBody | EnumBodyDeclarations) {
            return Vec::new();
        }
        let is_field_or_initializer =
            |member: &Node| member.kind() == FieldDeclaration || has_initializer(member);
        let mut members: Vec<_> = body.children().collect();
        members.shuffle(&mut self.rng);
        let uninitialized_fields = members
            .iter()
            .copied()
            .filter(|member| is_field_or_initializer(member) && !has_initializer(member));
        let ordered_members: Vec<_> =
            uninitialized_fields.chain(body.children().filter(has_initializer)).collect();
        for (slot, member) in
            members.iter_mut().filter(|member| is_field_or_initializer(member)).zip(ordered_members)
        {
            *slot = member;
        }
        members
    }
}

fn has_initializer(member: &Node) -> bool {
    matches!(member.kind(), Kind::Block | Kind::StaticInitializer)
        || member.find_children(Field::Declarator).any(|variable| variable.find_child(Field::Value).is_some())
}
