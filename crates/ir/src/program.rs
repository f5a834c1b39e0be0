//! Types and their members.

use crate::{Body, FieldId, IdVec, MethodId, TypeId};

/// The input's types, and every JDK, library or missing type and member that they reference.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub types: IdVec<TypeId, Type>,
    pub fields: IdVec<FieldId, Field>,
    pub methods: IdVec<MethodId, Method>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub origin: Origin,
    pub kind: TypeKind,
    pub modifiers: Modifiers,
    /// The binary name (`java.util.Map$Entry`) of a JDK type, even one that the input declares.
    pub jdk_name: Option<Box<str>>,
    /// `None` for `Object`, interfaces and missing types. The hierarchy has no cycles.
    pub superclass: Option<TypeId>,
    pub interfaces: Vec<TypeId>,
    /// The direct supertypes that have type arguments, as in `extends ArrayList<Shape>`.
    pub generic_supertypes: Vec<Ty>,
    /// Obfuscators often strip the nesting attributes, after which most nested types are `TopLevel`.
    pub nesting: Nesting,
    /// For a non-input type, only the fields that the input references.
    pub fields: Vec<FieldId>,
    /// For a non-input type, only the methods that the input calls or overrides, and the abstract methods of
    /// the referenced types and of their supertypes.
    pub methods: Vec<MethodId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Declared in an analyzed file. Only these types have method bodies.
    Input,
    Jdk,
    /// On the class path, or in a test source or bundled dependency that is used only for name resolution.
    Library,
    /// Referenced but unresolved. Its members are those that the input references, with unknown types.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Class,
    Interface,
    Enum,
    Record,
    Annotation,
    /// A missing type that nothing extends or implements.
    Unknown,
}

/// Where a type is declared. Each nested variant holds the directly enclosing type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nesting {
    TopLevel,
    Member(TypeId),
    Local(TypeId),
    /// Also the body of an enum constant, which is a `Class` that extends its enum.
    Anonymous(TypeId),
}

impl Nesting {
    pub fn outer(self) -> Option<TypeId> {
        match self {
            Self::TopLevel => None,
            Self::Member(outer) | Self::Local(outer) | Self::Anonymous(outer) => Some(outer),
        }
    }
}

bitflags::bitflags! {
    /// Explicit and implicit modifiers: an interface and its methods without a body are `ABSTRACT`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u16 {
        const PUBLIC = 1;
        const PRIVATE = 1 << 1;
        const PROTECTED = 1 << 2;
        const STATIC = 1 << 3;
        const FINAL = 1 << 4;
        const SYNCHRONIZED = 1 << 5;
        const VOLATILE = 1 << 6;
        const TRANSIENT = 1 << 7;
        const NATIVE = 1 << 8;
        const VARARGS = 1 << 9;
        const ABSTRACT = 1 << 10;
        const ENUM_CONSTANT = 1 << 11;
        /// A static field with a compile-time constant value. A read yields the constant, and no store is
        /// emitted.
        const CONSTANT = 1 << 12;
        /// A private final field that represents a variable captured by a local or anonymous class.
        /// [`Create::captures`](crate::Create::captures) initializes it.
        const CAPTURED = 1 << 13;
        /// A source method marked `@Override` whose overridden method is in a missing type.
        const OVERRIDES_MISSING = 1 << 14;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub owner: TypeId,
    pub modifiers: Modifiers,
    pub jdk_name: Option<Box<str>>,
    pub ty: Ty,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    pub owner: TypeId,
    pub kind: MethodKind,
    pub modifiers: Modifiers,
    /// The name of a method that the JDK declares. For an override of a JDK method, see `overrides`.
    pub jdk_name: Option<Box<str>>,
    /// As in the source: without an outer instance, captured variables or an enum's name and ordinal.
    pub parameters: Vec<Ty>,
    pub return_type: Ty,
    /// Every method that this method overrides or implements, transitively. Includes a missing supertype's
    /// method of the same name and arity, if the input calls it.
    pub overrides: Vec<MethodId>,
    /// Field initializers and initializer blocks are part of each constructor that calls `super`,
    /// or of the static initializer.
    pub body: Option<Body>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MethodKind {
    Method,
    Constructor,
    StaticInitializer,
}

/// A declared type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    Primitive(Primitive),
    /// A class and its type arguments, which are empty for a raw type or a stripped signature. A wildcard is
    /// represented by its bound.
    Class(TypeId, Box<[Ty]>),
    /// A type variable, with its erasure. If generic signatures were stripped, the type is a `Class` instead.
    Variable(TypeId),
    Array(Box<Ty>),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

impl Primitive {
    pub(crate) fn from_descriptor(descriptor: u8) -> Option<Self> {
        use Primitive::*;
        let index = b"ZBCSIJFD".iter().position(|&candidate| candidate == descriptor)?;
        Some([Boolean, Byte, Char, Short, Int, Long, Float, Double][index])
    }
}

impl Ty {
    /// Returns the erased class or interface, or `None` for an array or a non-reference type.
    pub fn class(&self) -> Option<TypeId> {
        match self {
            Self::Class(id, _) | Self::Variable(id) => Some(*id),
            _ => None,
        }
    }

    /// Returns the component type of an array, or the type arguments of a generic type.
    pub fn element_types(&self) -> &[Ty] {
        match self {
            Self::Class(_, arguments) => arguments,
            Self::Array(component) => std::slice::from_ref(component),
            _ => &[],
        }
    }
}
