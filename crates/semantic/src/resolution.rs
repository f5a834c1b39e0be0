use std::sync::Arc;

use syntax::{Name, NodeId};

use crate::{ClassId, FieldId, MethodId, Type, TypeVariable};

/// The targets of one file's names and the types of its expressions.
pub struct Resolution {
    pub(crate) targets: NodeTable<Target>,
    pub(crate) types: NodeTable<Type>,
    pub(crate) uncertain_references: Vec<NodeId>,
    pub(crate) varargs_calls: Vec<NodeId>,
    pub(crate) component_parameters: Vec<(NodeId, FieldId)>,
    pub(crate) intersection_method_pairs: Vec<(MethodId, MethodId)>,
}

impl Resolution {
    pub(crate) fn new(node_count: usize) -> Self {
        Resolution {
            targets: NodeTable::new(node_count),
            types: NodeTable::new(node_count),
            uncertain_references: Vec::new(),
            varargs_calls: Vec::new(),
            component_parameters: Vec::new(),
            intersection_method_pairs: Vec::new(),
        }
    }

    /// Returns the entity that `node` declares or refers to.
    ///
    /// Every identifier has a target, and the target of a constructor's name is its class. These nodes
    /// also have a target:
    /// - a dotted name, a field access and a call: the target of their last identifier;
    /// - `new`, `this(…)`, `super(…)`, `T::new` and an enum constant: the constructor;
    /// - a method reference: the referenced method;
    /// - a lambda: the interface method that it implements;
    /// - `this` and `Outer.this`: the class;
    /// - a method or constructor declaration: the method;
    /// - the arguments of `@A(x)`: the element `value`.
    ///
    /// `a.b` in `a.b::c` is syntactically ambiguous; its target shows whether it is a type or a value.
    pub fn get_target(&self, node: NodeId) -> &Target {
        self.targets.get(node)
    }

    /// Returns the type of an expression, of a type node, or of the variable that an identifier
    /// declares. The type of a lambda or method reference is its functional interface.
    pub fn get_type(&self, node: NodeId) -> &Type {
        self.types.get(node)
    }

    /// Sorted identifiers whose target is the best match among the known declarations, but which could
    /// also refer to a member of a missing or unknown type.
    pub fn uncertain_references(&self) -> &[NodeId] {
        &self.uncertain_references
    }

    /// Whether the trailing arguments of `call` are packed into a varargs array.
    pub fn is_varargs_call(&self, call: NodeId) -> bool {
        self.varargs_calls.binary_search(&call).is_ok()
    }

    /// Parameters of canonical constructors, each with the record component whose name it must have.
    pub fn component_parameters(&self) -> &[(NodeId, FieldId)] {
        &self.component_parameters
    }

    /// Pairs of interface methods that one lambda or method reference implements, as in `(A & B) () ->
    /// {}`.
    pub fn intersection_method_pairs(&self) -> &[(MethodId, MethodId)] {
        &self.intersection_method_pairs
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// The node is not a name, or is `var`.
    #[default]
    None,
    /// Part of a package's name: the dotted name up to and including this part.
    Package(Name),
    /// Part of a module's name: the whole dotted name.
    Module(Name),
    Class(ClassId),
    /// A missing type or part of its name: the dotted name up to and including this part, qualified as
    /// far as the imports allow.
    Missing(Name),
    TypeParameter(TypeVariable),
    Field(FieldId),
    Method(MethodId),
    /// A local variable, parameter or pattern variable, identified by its declaring identifier.
    Local(NodeId),
    /// A label, identified by its declaring identifier.
    Label(NodeId),
    ArrayLength,
    /// The candidate overloads of an ambiguous call, or all members that a static import names. A
    /// renamer must give them all the same name.
    Multiple(Arc<[Target]>),
    Unresolved(Arc<Unresolved>),
}

impl Target {
    /// Returns the elements of [`Target::Multiple`], or a slice of this target alone.
    pub fn as_slice(&self) -> &[Target] {
        match self {
            Target::Multiple(targets) => targets,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn from_targets(mut targets: Vec<Target>) -> Target {
        if targets.len() > 1 { Target::Multiple(targets.into()) } else { targets.pop().unwrap_or_default() }
    }
}

/// A reference to a member that was not found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unresolved {
    pub kind: MemberKind,
    /// The type that was searched. For a simple name, the class that most likely inherits or imports
    /// the member.
    pub receiver: Type,
    /// `<init>` for a constructor.
    pub name: Name,
    /// The number of arguments, where that is known.
    pub arity: Option<u32>,
    /// True if `receiver` is or extends a missing type, which must then declare the member. Otherwise
    /// the reference may be to any declaration of `name`.
    pub is_in_missing_type: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MemberKind {
    /// A field or, in qualifier position, possibly a type or a package.
    Field,
    Method,
    /// A member of unknown kind, in a static import or inside a syntax error.
    Any,
}

/// A sparse map from the nodes of a tree to values.
pub(crate) struct NodeTable<T> {
    slots: Vec<u32>,
    /// `values[0]` is the default value.
    pub values: Vec<T>,
}

impl<T: Default> NodeTable<T> {
    pub(crate) fn new(node_count: usize) -> Self {
        let mut values = Vec::with_capacity(node_count / 2 + 1);
        values.push(T::default());
        NodeTable { slots: vec![0; node_count], values }
    }

    pub(crate) fn get(&self, node: NodeId) -> &T {
        &self.values[self.slots[node.index()] as usize]
    }

    pub(crate) fn is_set(&self, node: NodeId) -> bool {
        self.slots[node.index()] != 0
    }

    pub(crate) fn set(&mut self, node: NodeId, value: T) {
        self.slots[node.index()] = self.values.len() as u32;
        self.values.push(value);
    }
}
