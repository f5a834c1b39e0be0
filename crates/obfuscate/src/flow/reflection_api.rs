//! The calls that turn a name into a declaration, or a declaration into its name.

use semantic::{Flags, Method, Resolution, Type};
use syntax::{Field, Kind, Node};

/// What a string names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NameKind {
    Package,
    Class,
    SimpleName,
    Field,
    Method,
    /// A field, a method or a property.
    Member,
    Parameter,
}

/// The operand of a lookup that gives the class to search.
#[derive(Clone, Copy)]
pub(super) enum SubjectOperand {
    /// Any class can be searched.
    Absent,
    Receiver,
    Argument(usize),
}

/// `owner` is the simple name of the library class that declares `method`, or empty if it is unknown.
pub(super) fn classify_lookup(owner: &str, method: &str) -> Option<(NameKind, SubjectOperand)> {
    use SubjectOperand::{Absent, Argument, Receiver};
    Some(match (owner, method) {
        ("Class", "forName")
        | ("ClassLoader" | "URLClassLoader" | "", "loadClass")
        | ("Lookup" | "ClassLoader", "findClass" | "findSystemClass" | "findLoadedClass")
        | ("Beans", "instantiate")
        | ("ClassUtils", "getClass" | "forName") => (NameKind::Class, Absent),
        ("Class" | "", "getMethod" | "getDeclaredMethod") => (NameKind::Method, Receiver),
        ("Class" | "", "getField" | "getDeclaredField") => (NameKind::Field, Receiver),
        ("Lookup", "findVirtual" | "findStatic" | "findSpecial" | "bind") => (NameKind::Method, Argument(0)),
        (
            "Lookup",
            "findGetter"
            | "findSetter"
            | "findStaticGetter"
            | "findStaticSetter"
            | "findVarHandle"
            | "findStaticVarHandle",
        )
        | (
            "AtomicIntegerFieldUpdater" | "AtomicLongFieldUpdater" | "AtomicReferenceFieldUpdater",
            "newUpdater",
        ) => (NameKind::Field, Argument(0)),
        ("ObjectStreamField", "<init>")
        | ("GetField", "get" | "defaulted")
        | ("PutField", "put")
        | ("ObjectStreamClass", "getField") => (NameKind::Field, Absent),
        ("PropertyDescriptor" | "IndexedPropertyDescriptor", "<init>") => (NameKind::Member, Argument(1)),
        ("ReflectionUtils" | "ReflectionTestUtils" | "FieldUtils" | "MethodUtils" | "Whitebox", _) => {
            (NameKind::Member, Argument(0))
        }
        // These libraries otherwise ignore names, and the object is not an argument of the same call.
        ("PropertyValueFactory", "<init>")
        | (
            _,
            "ignoringFields"
            | "comparingOnlyFields"
            | "isEqualToIgnoringGivenFields"
            | "extracting"
            | "hasProperty"
            | "hasFieldOrProperty"
            | "hasFieldOrPropertyWithValue"
            | "flatExtracting",
        ) => (NameKind::Member, Absent),
        _ => return None,
    })
}

/// The kind of name that `owner.method()` returns, if it returns one.
pub(super) fn classify_name_read(owner: &str, method: &str) -> Option<NameKind> {
    Some(match (owner, method) {
        ("Class", "getName" | "getCanonicalName" | "getTypeName" | "descriptorString")
        | ("Type", "getTypeName")
        | ("StackTraceElement" | "StackFrame", "getClassName") => NameKind::Class,
        ("Class", "getSimpleName") => NameKind::SimpleName,
        ("Class", "getPackageName") | ("Package", "getName") => NameKind::Package,
        ("Field" | "RecordComponent" | "ObjectStreamField", "getName") => NameKind::Field,
        ("Method" | "Executable" | "MethodHandleInfo", "getName")
        | ("StackTraceElement" | "StackFrame", "getMethodName")
        | ("SerializedLambda", "getImplMethodName") => NameKind::Method,
        ("Member" | "FeatureDescriptor" | "PropertyDescriptor", "getName") => NameKind::Member,
        ("Parameter", "getName") => NameKind::Parameter,
        _ => return None,
    })
}

/// The conditions besides its name that a method must meet to be selected.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct MethodFilter {
    parameter_count: Option<usize>,
    is_public: bool,
    is_void: bool,
}

impl MethodFilter {
    pub(crate) fn accepts(self, method: &Method) -> bool {
        self.parameter_count.is_none_or(|count| count == method.parameters.len())
            && (!self.is_public || method.flags.has_any(Flags::PUBLIC))
            && (!self.is_void || method.result == Type::Void)
    }

    /// From the parameter types that are passed to `getMethod` or `getDeclaredMethod`.
    pub(super) fn from_lookup(call: Node, method: &str, resolution: &Resolution) -> Self {
        if !matches!(method, "getMethod" | "getDeclaredMethod") {
            return Self::default();
        }
        let types = call.find_child(Field::Arguments).into_iter().flat_map(Node::children).skip(1);
        let is_null =
            |types: Node| types.find_child(Field::Value).unwrap_or(types).kind() == Kind::NullLiteral;
        let parameter_count = if resolution.is_varargs_call(call.id()) {
            Some(types.count())
        } else {
            types.last().is_some_and(is_null).then_some(0)
        };
        Self { parameter_count, is_public: method == "getMethod", is_void: false }
    }

    /// From a condition such as `m.getParameterCount() == 0 && m.getName().startsWith("test")`.
    pub(super) fn from_name_read(call: Node) -> Self {
        let is_conjunction = |node: &Node| node.kind() == Kind::BinaryExpression && node.word() == "&&";
        let conjunctions = call
            .ancestors()
            .skip_while(|node| node.kind() == Kind::MethodInvocation)
            .take_while(is_conjunction);
        let Some(subject) = call.find_child(Field::Object) else { return Self::default() };
        let conditions: Vec<String> =
            (conjunctions.flat_map(Node::children).filter(|node| !is_conjunction(node)))
                .filter_map(|condition| {
                    Some(condition.text().strip_prefix(subject.text())?.split_whitespace().collect())
                })
                .collect();
        let has_condition =
            |spellings: &[&str]| conditions.iter().any(|condition| spellings.contains(&condition.as_str()));
        Self {
            parameter_count: has_condition(&[".getParameterCount()==0", ".getParameterTypes().length==0"])
                .then_some(0),
            is_public: false,
            is_void: has_condition(&[
                ".getReturnType()==void.class",
                ".getReturnType()==Void.TYPE",
                ".getReturnType().equals(void.class)",
                ".getReturnType().equals(Void.TYPE)",
            ]),
        }
    }
}
