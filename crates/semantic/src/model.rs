//! Declarations of classes, fields and methods, from source files or class files.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use classfile::ClassHeader;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use syntax::{Name, NodeId};

use crate::Type;
use crate::hierarchy::AncestorTable;

/// An index into [`Inputs::sources`](crate::Inputs::sources).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(pub(crate) u32);

impl ClassId {
    /// A dense index, less than [`Program::class_id_limit`](crate::Program::class_id_limit).
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether the JDK index has this class, even if the input supplies it too.
    pub fn is_jdk(self) -> bool {
        self.index() < classfile::jdk::count_classes()
    }
}

/// An index into [`Program::get_fields`](crate::Program::get_fields).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId {
    pub class: ClassId,
    pub index: u32,
}

/// An index into [`Program::get_methods`](crate::Program::get_methods).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId {
    pub class: ClassId,
    pub index: u32,
}

/// A type parameter of a class, or of one of its methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeVariable {
    pub class: ClassId,
    pub method: Option<u32>,
    pub index: u32,
}

pub struct Class {
    pub kind: ClassKind,
    pub flags: Flags,
    pub origin: Origin,
    /// The dotted package name, empty for the unnamed package.
    pub package: Name,
    /// The binary name, such as `a.b.Outer$Inner`, `a.b.Outer$1` or `a.b.Outer$1Local`.
    pub binary_name: Name,
    /// Empty for an anonymous class.
    pub simple_name: Name,
    pub nesting: Nesting,
    pub outer: Option<ClassId>,
    pub type_parameters: Vec<Name>,
    /// Member classes by simple name. The value is `None` if the class is not in the index, as for
    /// private JDK classes.
    pub(crate) member_classes: FxHashMap<Name, Option<ClassId>>,
    /// The declaration nodes of a source class's methods and constructors, which precede the generated
    /// ones in its method list.
    pub(crate) method_nodes: Vec<NodeId>,
    pub(crate) header: Option<Box<ClassHeader>>,
    pub(crate) derived: DerivedData,
}

impl Class {
    pub fn is_interface(&self) -> bool {
        matches!(self.kind, ClassKind::Interface | ClassKind::Annotation)
    }

    /// Whether the class is in the analyzed input rather than in a dependency.
    pub fn is_input(&self) -> bool {
        !matches!(self.origin, Origin::Library | Origin::Jdk)
    }

    /// The file and the declaration node, if the class is declared in a source file.
    pub fn source(&self) -> Option<(FileId, NodeId)> {
        match self.origin {
            Origin::Source { file, node } => Some((file, node)),
            _ => None,
        }
    }

    pub(crate) fn find_declared_member_class(&self, name: Name) -> Option<ClassId> {
        self.member_classes.get(&name).copied().flatten()
    }

    /// The class file header of a compiled class. [`FieldId`] and [`MethodId`] index its members.
    pub fn header(&self) -> Option<&ClassHeader> {
        self.header.as_deref()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassKind {
    Class,
    Interface,
    Enum,
    Record,
    Annotation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// `node` is a type declaration; the `new` expression or enum constant of an anonymous class; or
    /// the root, for the implicit class that holds top-level methods and fields.
    Source {
        file: FileId,
        node: NodeId,
    },
    /// The class that Lombok's `@Builder` generates inside `outer`.
    LombokBuilder {
        file: FileId,
    },
    /// An index into [`Inputs::compiled`](crate::Inputs::compiled).
    Compiled(u32),
    /// A class on the class path.
    Library,
    Jdk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nesting {
    TopLevel,
    Member,
    Local,
    Anonymous,
}

/// The JVM's access flags. Those that the language implies are set for source declarations too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub u16);

impl Flags {
    pub const PUBLIC: Flags = Flags(0x1);
    pub const PRIVATE: Flags = Flags(0x2);
    pub const PROTECTED: Flags = Flags(0x4);
    pub const STATIC: Flags = Flags(0x8);
    pub const FINAL: Flags = Flags(0x10);
    pub const SYNCHRONIZED: Flags = Flags(0x20);
    pub const VOLATILE: Flags = Flags(0x40);
    pub const TRANSIENT: Flags = Flags(0x80);
    pub const VARARGS: Flags = Flags(0x80);
    pub const NATIVE: Flags = Flags(0x100);
    pub const INTERFACE: Flags = Flags(0x200);
    pub const ABSTRACT: Flags = Flags(0x400);
    pub const SYNTHETIC: Flags = Flags(0x1000);
    pub const ANNOTATION: Flags = Flags(0x2000);
    /// An enum, or an enum constant.
    pub const ENUM: Flags = Flags(0x4000);

    /// Whether any of `flags` is set.
    pub fn has_any(self, flags: Flags) -> bool {
        self.0 & flags.0 != 0
    }

    pub(crate) fn get_access_flags(self) -> Flags {
        Flags(self.0 & 0x7)
    }
}

impl std::ops::BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub flags: Flags,
    pub ty: Type,
    /// The variable declarator, enum constant or record component. Its `Name` child is the name.
    pub node: Option<NodeId>,
}

#[derive(Clone, Debug)]
pub struct Method {
    /// `<init>` for a constructor.
    pub name: Name,
    pub flags: Flags,
    pub type_parameters: Vec<TypeParameter>,
    /// The source-level parameter types, which exclude an inner class's outer instance.
    pub parameters: Vec<Type>,
    pub result: Type,
    /// The declaration node, if the method is declared in a source file.
    pub node: Option<NodeId>,
    pub generated: Option<Generated>,
}

impl Method {
    pub const CONSTRUCTOR: &str = "<init>";

    pub fn is_constructor(&self) -> bool {
        self.name == Method::CONSTRUCTOR
    }
}

/// The kind of an implicit or generated method of a source class. The `u32` values are indexes of the
/// class's fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Generated {
    DefaultConstructor,
    /// Stores each parameter in a field: a record's canonical constructor, or one of Lombok's.
    Constructor(Vec<u32>),
    /// A record's accessor.
    Accessor(u32),
    EnumValues,
    EnumValueOf,
    /// Returns a field. This variant and the following ones are generated by Lombok.
    Getter(u32),
    /// Returns `this` unless its result is `void`. A builder's methods are such setters.
    Setter(u32),
    /// Returns a copy with one field changed.
    Wither(u32),
    /// `builder()` or `toBuilder()`: creates its result.
    NewBuilder,
    /// `build()`: creates its result from all of the builder's fields.
    Build,
    /// `of(…)`: passes its parameters to the constructor.
    StaticConstructor,
}

#[derive(Clone, Debug)]
pub struct TypeParameter {
    pub name: Name,
    pub bounds: Vec<Type>,
}

/// Class data that depends on other classes, and is therefore computed lazily.
#[derive(Default)]
pub(crate) struct DerivedData {
    /// Supertypes without type arguments. Resolving type arguments looks up inherited member types,
    /// which requires these first.
    pub raw_supertypes: CycleSafeCell<Vec<Type>>,
    pub supertypes: CycleSafeCell<Vec<Type>>,
    pub ancestor_table: OnceLock<AncestorTable>,
    pub members: OnceLock<Members>,
}

/// A lazy value whose computation may recursively request the value, as in cyclic inheritance.
#[derive(Default)]
pub(crate) struct CycleSafeCell<T> {
    is_started: AtomicBool,
    pub value: OnceLock<T>,
}

impl<T> CycleSafeCell<T> {
    /// Returns `None` while the computation is in progress. Only one thread may call `compute`.
    pub(crate) fn get_or_compute(&self, compute: impl FnOnce() -> T) -> Option<&T> {
        if self.value.get().is_none() && !self.is_started.swap(true, Ordering::Relaxed) {
            let value = syntax::ensure_stack(compute);
            return Some(self.value.get_or_init(|| value));
        }
        self.value.get()
    }
}

pub(crate) struct Members {
    /// The bounds of each of the class's type parameters.
    pub bounds: Vec<Vec<Type>>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub fields_by_name: NameIndex,
    pub methods_by_name: NameIndex,
}

impl Members {
    pub(crate) fn new(bounds: Vec<Vec<Type>>, fields: Vec<Field>, methods: Vec<Method>) -> Self {
        let fields_by_name = NameIndex::new(fields.iter().map(|field| field.name));
        let methods_by_name = NameIndex::new(methods.iter().map(|method| method.name));
        Members { bounds, fields, methods, fields_by_name, methods_by_name }
    }
}

pub(crate) struct NameIndex(FxHashMap<Name, SmallVec<u32, 4>>);

impl NameIndex {
    fn new(names: impl ExactSizeIterator<Item = Name>) -> Self {
        let mut indexes =
            FxHashMap::<Name, SmallVec<_, _>>::with_capacity_and_hasher(names.len(), Default::default());
        for (index, name) in (0..).zip(names) {
            indexes.entry(name).or_default().push(index);
        }
        NameIndex(indexes)
    }

    pub(crate) fn get(&self, name: Name) -> &[u32] {
        self.0.get(&name).map_or(&[], |indexes| indexes)
    }
}
