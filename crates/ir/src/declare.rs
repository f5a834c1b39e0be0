//! Converts the declarations that `semantic` represents identically for source, bytecode and the JDK.

use semantic::{ClassId, ClassKind, Flags, Type as Resolved};

use crate::symbols::Symbols;
use crate::{
    Field, FieldId, MemberName, Method, MethodId, MethodKind, Modifiers, Nesting, Origin, Ty, Type, TypeId,
    TypeKind, TypeName,
};

/// The declarations of one file, with file-local ids.
pub(crate) struct Unit<'p> {
    pub symbols: Symbols<'p>,
    pub types: Vec<(TypeId, Type, TypeName)>,
    pub fields: Vec<(FieldId, Field, MemberName)>,
    pub methods: Vec<(MethodId, Method, MemberName)>,
}

impl<'p> Unit<'p> {
    pub(crate) fn new(program: &'p semantic::Program) -> Self {
        Self { symbols: Symbols::new(program), types: Vec::new(), fields: Vec::new(), methods: Vec::new() }
    }

    /// If `class` is a JDK class, sets `jdk_name` on the non-private members that the JDK index lists,
    /// starting at the indexes `first_field` and `first_method`.
    pub(crate) fn assign_jdk_names(&mut self, class: ClassId, first_field: usize, first_method: usize) {
        if !class.is_jdk() {
            return;
        }
        let header = classfile::jdk::decode_header(class.index());
        let find_jdk_name = |members: &[classfile::MemberHeader], name: &MemberName, modifiers: Modifiers| {
            let is_indexed = members.iter().any(|member| member.name == name.name);
            (is_indexed && !modifiers.contains(Modifiers::PRIVATE)).then(|| name.name.into())
        };
        for (_, field, name) in &mut self.fields[first_field..] {
            field.jdk_name = find_jdk_name(&header.fields, name, field.modifiers);
        }
        for (_, method, name) in &mut self.methods[first_method..] {
            method.jdk_name = find_jdk_name(&header.methods, name, method.modifiers);
        }
    }
}

const SHARED_FLAGS: [(Flags, Modifiers); 6] = [
    (Flags::PUBLIC, Modifiers::PUBLIC),
    (Flags::PRIVATE, Modifiers::PRIVATE),
    (Flags::PROTECTED, Modifiers::PROTECTED),
    (Flags::STATIC, Modifiers::STATIC),
    (Flags::FINAL, Modifiers::FINAL),
    (Flags::ABSTRACT, Modifiers::ABSTRACT),
];
const FIELD_FLAGS: [(Flags, Modifiers); 3] = [
    (Flags::VOLATILE, Modifiers::VOLATILE),
    (Flags::TRANSIENT, Modifiers::TRANSIENT),
    (Flags::ENUM, Modifiers::ENUM_CONSTANT),
];
const METHOD_FLAGS: [(Flags, Modifiers); 3] = [
    (Flags::SYNCHRONIZED, Modifiers::SYNCHRONIZED),
    (Flags::NATIVE, Modifiers::NATIVE),
    (Flags::VARARGS, Modifiers::VARARGS),
];

fn convert_flags(flags: Flags, specific_flags: &[(Flags, Modifiers)]) -> Modifiers {
    SHARED_FLAGS
        .iter()
        .chain(specific_flags)
        .filter(|(flag, _)| flags.has_any(*flag))
        .map(|(_, modifier)| *modifier)
        .collect()
}

impl Symbols<'_> {
    /// Converts the class `id`, without its members.
    pub(crate) fn convert_class(&mut self, id: ClassId, origin: Origin) -> (Type, TypeName) {
        let program = self.program;
        let class = program.get_class(id);
        let mut ty = Type {
            kind: match class.kind {
                ClassKind::Class => TypeKind::Class,
                ClassKind::Interface => TypeKind::Interface,
                ClassKind::Enum => TypeKind::Enum,
                ClassKind::Record => TypeKind::Record,
                ClassKind::Annotation => TypeKind::Annotation,
            },
            modifiers: convert_flags(class.flags, &[]),
            jdk_name: id.is_jdk().then(|| class.binary_name.as_str().into()),
            nesting: self.convert_nesting(id),
            ..Type::new(origin)
        };
        // Compilers differ in the modifiers that they set on enums and anonymous classes.
        if class.kind == ClassKind::Enum {
            ty.modifiers -= Modifiers::FINAL | Modifiers::ABSTRACT;
        } else if class.nesting == semantic::Nesting::Anonymous {
            ty.modifiers = Modifiers::empty();
        }
        for (index, supertype) in program.get_supertypes(id).iter().enumerate() {
            let closes_cycle = supertype.class().is_some_and(|supertype| program.is_subclass(supertype, id));
            let declared = self.convert_type(supertype);
            let Some(supertype) = declared.class().filter(|_| !closes_cycle) else { continue };
            match index {
                0 if class.is_interface() => continue,
                0 => ty.superclass = Some(supertype),
                _ => ty.interfaces.push(supertype),
            }
            if !declared.element_types().is_empty() {
                ty.generic_supertypes.push(declared);
            }
        }
        (ty, TypeName { binary_name: class.binary_name.as_str(), ..TypeName::default() })
    }

    fn convert_nesting(&mut self, id: ClassId) -> Nesting {
        let class = self.program.get_class(id);
        let is_acyclic =
            |&outer: &ClassId| self.program.get_enclosing_classes(outer).all(|enclosing| enclosing != id);
        match (class.nesting, class.outer.filter(is_acyclic).map(|outer| self.intern_class(outer))) {
            (semantic::Nesting::Member, Some(outer)) => Nesting::Member(outer),
            (semantic::Nesting::Local, Some(outer)) => Nesting::Local(outer),
            (semantic::Nesting::Anonymous, Some(outer)) => Nesting::Anonymous(outer),
            _ => Nesting::TopLevel,
        }
    }

    pub(crate) fn convert_field(&mut self, id: semantic::FieldId) -> (Field, MemberName) {
        let field = self.program.get_field(id);
        let converted = Field {
            owner: self.intern_class(id.class),
            modifiers: convert_flags(field.flags, &FIELD_FLAGS),
            jdk_name: None,
            ty: self.convert_type(&field.ty),
        };
        (converted, MemberName { name: field.name.as_str(), line: 0 })
    }

    /// Converts the method `id`, without its body.
    pub(crate) fn convert_method(
        &mut self,
        id: semantic::MethodId,
        overridden: &[semantic::MethodId],
    ) -> (Method, MemberName) {
        let method = self.program.get_method(id);
        let converted = Method {
            modifiers: convert_flags(method.flags, &METHOD_FLAGS),
            parameters: self.convert_types(&method.parameters),
            return_type: self.convert_type(&method.result),
            overrides: overridden.iter().map(|&other| self.intern_method(other)).collect(),
            ..Method::new(self.intern_class(id.class), &method.name)
        };
        (converted, MemberName { name: method.name.as_str(), line: 0 })
    }

    pub(crate) fn convert_types(&mut self, types: &[Resolved]) -> Vec<Ty> {
        types.iter().map(|ty| self.convert_type(ty)).collect()
    }
}

impl Type {
    pub(crate) fn new(origin: Origin) -> Self {
        Self {
            origin,
            kind: TypeKind::Unknown,
            modifiers: Modifiers::PUBLIC,
            jdk_name: None,
            superclass: None,
            interfaces: Vec::new(),
            generic_supertypes: Vec::new(),
            nesting: Nesting::TopLevel,
            fields: Vec::new(),
            methods: Vec::new(),
        }
    }
}

impl Method {
    pub(crate) const STATIC_INITIALIZER: &str = "<clinit>";

    pub(crate) fn new(owner: TypeId, name: &str) -> Self {
        let (kind, modifiers, return_type) = match name {
            semantic::Method::CONSTRUCTOR => (MethodKind::Constructor, Modifiers::empty(), Ty::Void),
            Self::STATIC_INITIALIZER => (MethodKind::StaticInitializer, Modifiers::STATIC, Ty::Void),
            _ => (MethodKind::Method, Modifiers::empty(), Ty::Unknown),
        };
        let (parameters, overrides) = Default::default();
        Self { owner, kind, modifiers, jdk_name: None, parameters, return_type, overrides, body: None }
    }
}
