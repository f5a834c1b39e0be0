//! The output of the rules: instances, participants and evidence, which reference code by id.

use design::{FieldId, MethodId, TypeId};

use crate::Pattern;

/// One occurrence of a pattern, identified by its anchor type.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// The detected pattern.
    pub pattern: Pattern,
    /// The type that has the role [`Pattern::anchor_role`]. It may be a JDK type or unresolved.
    pub anchor: TypeId,
    /// From 0 to 1, in steps of 0.01. It ranks findings and is not a probability.
    pub confidence: f64,
    /// Every participant, the anchor first. The participants of one role are sorted by id.
    pub roles: Vec<Participant>,
    /// The supporting evidence, strongest first. Items of equal strength are sorted by id.
    pub evidence: Vec<Evidence>,
}

/// A type and its role in an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Participant {
    /// The Gang of Four's name for the role, such as `concrete observer`.
    pub role: &'static str,
    /// The type, which may be a lambda or an anonymous class.
    pub ty: TypeId,
}

/// One sentence about the code, with placeholders for names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Evidence {
    /// The type or member whose code the sentence describes.
    pub site: Entity,
    /// The line within `site`, or `None` for the line of its declaration.
    pub line: Option<u32>,
    /// The sentence, with one `{}` for each argument.
    pub template: &'static str,
    /// The entities that fill the placeholders, in order.
    pub arguments: Vec<Entity>,
}

impl Evidence {
    /// Formats the sentence, calling `format_name` for each argument. Callers should format a method as
    /// `name()` and a type by its simple name.
    pub fn format_text(&self, mut format_name: impl FnMut(Entity) -> String) -> String {
        let mut parts = self.template.split("{}");
        let mut text = parts.next().unwrap_or_default().to_owned();
        for (&argument, part) in self.arguments.iter().zip(parts) {
            text += &format_name(argument);
            text += part;
        }
        text
    }
}

/// A type or member whose name is resolved outside this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Entity {
    Type(TypeId),
    Field(FieldId),
    Method(MethodId),
}
