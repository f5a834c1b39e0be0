//! A model of the JDK's container and value types, for tracing objects through their methods.

use ir::{IdVec, Method, MethodId, MethodKind, Modifiers, Program, Ty, TypeId};
use rustc_hash::FxHashMap;

use crate::hierarchy::Hierarchy;

pub(crate) struct JdkModel {
    pub types: FxHashMap<Box<str>, TypeId>,
    /// The categories of each type, including the inherited ones.
    pub categories: IdVec<TypeId, TypeCategories>,
    pub operations: IdVec<MethodId, Option<ContainerOperation>>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub(crate) struct TypeCategories: u8 {
        /// Holds any number of objects.
        const COLLECTION = 1;
        const MAP = 1 << 1;
        /// Yields objects one at a time.
        const CURSOR = 1 << 2;
        /// Provides access to elements, but is neither a collection nor a cursor.
        const SEQUENCE = 1 << 3;
        /// Holds at most one object.
        const BOX = 1 << 4;
        /// A value type, such as a string or a number, which is not a collaborator.
        const VALUE = 1 << 5;
        const CONTAINER = Self::COLLECTION.bits() | Self::CURSOR.bits() | Self::SEQUENCE.bits() | Self::BOX.bits();
    }
}

/// A method's effect on its container, which is the receiver or a static method's first argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContainerOperation {
    /// Returns the object itself.
    Identity,
    /// Returns a view or copy with the same elements.
    View,
    /// Returns a container of its arguments.
    Pack,
    /// Returns an element.
    Get,
    /// Removes an element, and may return it.
    Remove,
    /// Adds its first argument.
    InsertFirst,
    /// Adds its last argument. With two arguments, the first is the key.
    InsertLast,
    /// Like `InsertLast`, unless the key is present.
    InsertIfAbsent,
    /// Adds the elements of its last argument.
    InsertAll,
    /// Adds the result of a function for an absent key, and returns the element.
    ComputeIfAbsent,
    /// Passes each element to a function.
    ForEach,
}

impl JdkModel {
    pub(crate) fn new(program: &Program, hierarchy: &Hierarchy) -> Self {
        let declared: IdVec<TypeId, TypeCategories> =
            program.types.iter().map(|ty| ty.jdk_name.as_deref().map_or_default(categorize_type)).collect();
        let inherited = |ty| {
            hierarchy.ancestors[ty]
                .iter()
                .fold(declared[ty], |combined, &ancestor| combined | declared[ancestor])
        };
        let categories: IdVec<TypeId, TypeCategories> = program.types.ids().map(inherited).collect();
        let operations =
            program.methods.iter().map(|method| classify_method(program, &categories, method)).collect();
        let types =
            program.types.iter_enumerated().filter_map(|(id, ty)| Some((ty.jdk_name.clone()?, id))).collect();
        Self { types, categories, operations }
    }
}

fn categorize_type(name: &str) -> TypeCategories {
    match name {
        "java.util.Collection"
        | "javax.swing.event.EventListenerList"
        | "java.util.concurrent.atomic.AtomicReferenceArray" => TypeCategories::COLLECTION,
        "java.util.Map" | "java.util.Dictionary" => TypeCategories::COLLECTION | TypeCategories::MAP,
        "java.util.Iterator" | "java.util.Enumeration" => TypeCategories::CURSOR,
        "java.lang.Iterable" | "java.util.stream.BaseStream" => TypeCategories::SEQUENCE,
        "java.util.Optional"
        | "java.util.Map$Entry"
        | "java.lang.ref.Reference"
        | "java.lang.ThreadLocal"
        | "java.util.concurrent.atomic.AtomicReference" => TypeCategories::BOX,
        "java.lang.String"
        | "java.lang.StringBuilder"
        | "java.lang.StringBuffer"
        | "java.lang.Number"
        | "java.lang.Boolean"
        | "java.lang.Character"
        | "java.lang.Class"
        | "java.lang.Throwable"
        | "java.util.Date"
        | "java.io.File"
        | "java.net.URL"
        | "java.net.URI"
        | "java.util.logging.Logger"
        | "java.lang.System$Logger"
        | "java.time.temporal.TemporalAccessor" => TypeCategories::VALUE,
        _ => TypeCategories::empty(),
    }
}

fn classify_method(
    program: &Program,
    categories: &IdVec<TypeId, TypeCategories>,
    method: &Method,
) -> Option<ContainerOperation> {
    if method.kind != MethodKind::Method {
        return None;
    }
    if method.modifiers.contains(Modifiers::STATIC) {
        return classify_static_method(program, method);
    }
    let owner = categories[method.owner];
    if !owner.intersects(TypeCategories::CONTAINER) {
        return None;
    }
    let overridden = method.overrides.iter().map(|&overridden| &program.methods[overridden]);
    let Some(name) = overridden.chain([method]).find_map(|method| method.jdk_name.as_deref()) else {
        // A typed variant of `next()`, such as `nextShape()`, which was common before generics.
        let returns_element = method.parameters.is_empty() && method.return_type.class().is_some();
        let is_typed_next =
            owner.contains(TypeCategories::CURSOR) && method.modifiers.contains(Modifiers::ABSTRACT);
        return (returns_element && is_typed_next && method.overrides.is_empty())
            .then_some(ContainerOperation::Get);
    };
    Some(match name {
        "iterator" | "listIterator" | "descendingIterator" | "asIterator" | "elements" | "keys"
        | "values" | "keySet" | "entrySet" | "stream" | "parallelStream" | "toArray" | "clone"
        | "subList" | "reversed" | "filter" | "sorted" | "distinct" | "limit" | "skip" | "toList"
        | "collect" | "findFirst" | "findAny" | "getListeners" | "getListenerList" => {
            ContainerOperation::View
        }
        "get" | "getOrDefault" | "getFirst" | "getLast" | "elementAt" | "firstElement" | "lastElement"
        | "next" | "nextElement" | "previous" | "peek" | "peekFirst" | "peekLast" | "element" | "getKey"
        | "getValue" | "orElse" | "orElseGet" | "orElseThrow" => ContainerOperation::Get,
        "remove" | "removeFirst" | "removeLast" | "removeElement" | "removeElementAt" | "removeIf"
        | "removeAll" | "removeAllElements" | "clear" | "poll" | "pollFirst" | "pollLast" | "pop"
        | "take" => ContainerOperation::Remove,
        "addElement" | "addFirst" | "addLast" | "addIfAbsent" | "offer" | "offerFirst" | "offerLast"
        | "push" | "insertElementAt" | "setElementAt" => ContainerOperation::InsertFirst,
        "add" | "put" | "set" | "compareAndSet" => ContainerOperation::InsertLast,
        "putIfAbsent" => ContainerOperation::InsertIfAbsent,
        "addAll" | "putAll" => ContainerOperation::InsertAll,
        "computeIfAbsent" => ContainerOperation::ComputeIfAbsent,
        "forEach" | "forEachOrdered" | "forEachRemaining" | "map" | "flatMap" | "mapToInt" | "mapToLong"
        | "mapToDouble" | "reduce" | "anyMatch" | "allMatch" | "noneMatch" | "ifPresent"
        | "ifPresentOrElse" => ContainerOperation::ForEach,
        _ => return None,
    })
}

fn classify_static_method(program: &Program, method: &Method) -> Option<ContainerOperation> {
    let owner = &program.types[method.owner];
    let (Some(owner), Some(name)) = (owner.jdk_name.as_deref(), method.jdk_name.as_deref()) else {
        // A library method such as `<T> T checkNotNull(T)` cannot construct a `T`, so it returns its
        // argument.
        let is_generic = matches!(method.return_type, Ty::Variable(_));
        let is_identity = is_generic && method.parameters.first() == Some(&method.return_type);
        return (is_identity && method.body.is_none()).then_some(ContainerOperation::Identity);
    };
    let is_view = name.starts_with("unmodifiable") || name.starts_with("synchronized");
    Some(match (owner.strip_prefix("java.util.")?, name) {
        ("Objects", "requireNonNull" | "requireNonNullElse") => ContainerOperation::Identity,
        ("Collections", "addAll") => ContainerOperation::InsertAll,
        ("Collections", "list" | "enumeration") | ("Arrays", "asList" | "stream") | (_, "copyOf") => {
            ContainerOperation::View
        }
        ("Collections", _) if is_view => ContainerOperation::View,
        ("List" | "Set" | "Map" | "stream.Stream" | "Optional", "of" | "ofNullable")
        | ("Collections", "singleton" | "singletonList") => match method.parameters.first() {
            Some(Ty::Array(_)) => ContainerOperation::View,
            _ => ContainerOperation::Pack,
        },
        _ => return None,
    })
}
