//! Classes and interfaces.

use ir::{MethodKind, Modifiers, Nesting, Origin, TypeId, TypeKind};

use crate::jdk::TypeCategories;
use crate::{Design, Effect, Field, Method};

/// A class or interface that the input declares or references.
#[derive(Clone, Copy)]
pub struct Type<'a> {
    pub(crate) design: &'a Design,
    pub(crate) id: TypeId,
}

crate::impl_identity_traits!(Type);

impl<'a> Type<'a> {
    fn declaration(self) -> &'a ir::Type {
        &self.design.program.types[self.id]
    }

    fn resolve_ids(self, ids: &'a [TypeId]) -> impl ExactSizeIterator<Item = Type<'a>> + Clone {
        ids.iter().map(move |&id| self.design.ty(id))
    }

    fn has_category(self, categories: TypeCategories) -> bool {
        self.design.jdk.categories[self.id].intersects(categories)
    }

    pub fn id(self) -> TypeId {
        self.id
    }

    pub fn design(self) -> &'a Design {
        self.design
    }

    pub fn origin(self) -> Origin {
        self.declaration().origin
    }

    pub fn kind(self) -> TypeKind {
        self.declaration().kind
    }

    pub fn modifiers(self) -> Modifiers {
        self.declaration().modifiers
    }

    /// The binary name of a JDK type, even one that the input declares.
    pub fn jdk_name(self) -> Option<&'a str> {
        self.declaration().jdk_name.as_deref()
    }

    pub fn is_input(self) -> bool {
        self.origin() == Origin::Input
    }

    /// Whether the type is referenced but unresolved.
    pub fn is_missing(self) -> bool {
        self.origin() == Origin::Missing
    }

    pub fn is_interface(self) -> bool {
        self.kind() == TypeKind::Interface
    }

    /// Whether this is an interface or an abstract class.
    pub fn is_abstract(self) -> bool {
        self.is_interface() || self.modifiers().contains(Modifiers::ABSTRACT)
    }

    pub fn is_anonymous(self) -> bool {
        matches!(self.declaration().nesting, Nesting::Anonymous(_))
    }

    /// The directly enclosing type, unless an obfuscator has stripped the nesting attributes.
    pub fn outer(self) -> Option<Type<'a>> {
        self.declaration().nesting.outer().map(|id| self.design.ty(id))
    }

    /// Whether this is `Object`, or another JDK supertype that is too general to indicate a design.
    pub fn is_top_type(self) -> bool {
        matches!(
            self.jdk_name(),
            Some(
                "java.lang.Object"
                    | "java.lang.Enum"
                    | "java.lang.Record"
                    | "java.lang.Cloneable"
                    | "java.lang.Comparable"
                    | "java.lang.constant.Constable"
                    | "java.io.Serializable"
            )
        )
    }

    /// Whether this is a collection or a map.
    pub fn is_collection(self) -> bool {
        self.has_category(TypeCategories::COLLECTION)
    }

    pub fn is_map(self) -> bool {
        self.has_category(TypeCategories::MAP)
    }

    /// Whether this is an `Iterator` or an `Enumeration`.
    pub fn is_cursor(self) -> bool {
        self.has_category(TypeCategories::CURSOR)
    }

    /// Whether this type only contains other objects: a collection, a cursor, a stream, an `Optional` or a
    /// reference.
    pub fn is_container(self) -> bool {
        self.has_category(TypeCategories::COLLECTION | TypeCategories::CURSOR)
            || (self.has_category(TypeCategories::SEQUENCE | TypeCategories::BOX)
                && self.jdk_name().is_some())
    }

    /// Whether this is a string, a number, a date, a `Class`, an exception or a logger.
    pub fn is_value_type(self) -> bool {
        self.has_category(TypeCategories::VALUE)
    }

    /// Whether this type can be a pattern participant: it is not a container, a value type or a top type.
    pub fn is_collaborator(self) -> bool {
        !self.is_top_type() && !self.is_container() && !self.is_value_type()
    }

    /// The superclass, unless it is a [top type](Self::is_top_type).
    pub fn superclass(self) -> Option<Type<'a>> {
        self.declaration().superclass.map(|id| self.design.ty(id)).filter(|ty| !ty.is_top_type())
    }

    /// The interfaces that the declaration lists.
    pub fn interfaces(self) -> impl ExactSizeIterator<Item = Type<'a>> + Clone {
        self.resolve_ids(&self.declaration().interfaces)
    }

    /// This type and its superclasses, nearest first.
    pub fn superclass_chain(self) -> impl Iterator<Item = Type<'a>> + Clone {
        std::iter::successors(Some(self), |ty| ty.superclass())
    }

    /// All proper supertypes, excluding the [top types](Self::is_top_type).
    pub fn ancestors(self) -> impl Iterator<Item = Type<'a>> + Clone {
        self.resolve_ids(&self.design.hierarchy.ancestors[self.id]).filter(|ty| !ty.is_top_type())
    }

    /// All proper subtypes in the input.
    pub fn descendants(self) -> impl ExactSizeIterator<Item = Type<'a>> + Clone {
        self.resolve_ids(&self.design.hierarchy.descendants[self.id])
    }

    /// The descendants that are not abstract.
    pub fn implementations(self) -> impl Iterator<Item = Type<'a>> + Clone {
        self.descendants().filter(|ty| !ty.is_abstract())
    }

    /// The enclosing method of each lambda or method reference that implements this interface.
    pub fn lambda_sites(self) -> impl ExactSizeIterator<Item = Method<'a>> + Clone {
        self.design.uses.lambdas[self.id].iter().map(move |&id| self.design.method(id))
    }

    /// Whether this is `other` or a subtype of it.
    pub fn is_subtype_of(self, other: Type) -> bool {
        self.design.hierarchy.is_subtype(self.id, other.id)
    }

    /// Whether either type is a subtype of the other.
    pub fn is_related_to(self, other: Type) -> bool {
        self.is_subtype_of(other) || other.is_subtype_of(self)
    }

    /// Finds the type with the JDK binary name `name` among this type and its supertypes.
    pub fn find_jdk_supertype(self, name: &str) -> Option<Type<'a>> {
        let ancestors = self.resolve_ids(&self.design.hierarchy.ancestors[self.id]);
        ancestors.chain([self]).find(|ty| ty.jdk_name() == Some(name))
    }

    /// The declared fields.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field<'a>> + Clone {
        self.declaration().fields.iter().map(move |&id| self.design.field(id))
    }

    pub fn instance_fields(self) -> impl Iterator<Item = Field<'a>> + Clone {
        self.fields().filter(|field| !field.is_static())
    }

    /// The instance fields, and the synthetic fields of the abstract getters.
    pub fn state_fields(self) -> impl Iterator<Item = Field<'a>> + Clone {
        let getters = self.members().filter(|method| method.is_abstract());
        let getters = getters.filter_map(move |method| self.design.getters.find_field(method.id));
        self.instance_fields().chain(getters.map(move |id| self.design.field(id)))
    }

    /// The declared methods, constructors and static initializer.
    pub fn members(self) -> impl ExactSizeIterator<Item = Method<'a>> + Clone {
        self.declaration().methods.iter().map(move |&id| self.design.method(id))
    }

    pub fn methods(self) -> impl Iterator<Item = Method<'a>> + Clone {
        self.members().filter(|method| method.kind() == MethodKind::Method)
    }

    pub fn constructors(self) -> impl Iterator<Item = Method<'a>> + Clone {
        self.members().filter(|method| method.is_constructor())
    }

    /// The declared non-private instance methods, excluding overrides of top type methods.
    pub fn operations(self) -> impl Iterator<Item = Method<'a>> + Clone {
        self.methods()
            .filter(|method| !method.is_static() && !method.is_private() && !method.is_top_type_method())
    }

    /// The operations that this type declares or inherits, each by its topmost declaration.
    pub fn all_operations(self) -> impl Iterator<Item = Method<'a>> + Clone {
        let types = [self].into_iter().chain(self.ancestors());
        types.flat_map(Type::operations).filter(|method| !method.is_override())
    }

    /// Each `new` of exactly this type.
    pub fn creations(self) -> impl ExactSizeIterator<Item = Effect<'a>> + Clone {
        Effect::from_refs(self.design, &self.design.uses.creations[self.id])
    }
}
