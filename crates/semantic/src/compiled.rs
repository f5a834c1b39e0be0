//! Declarations from class files: the input's, the class path's and the JDK's.

use std::sync::{LazyLock, OnceLock};

use classfile::signature::{self, TypeArgument, TypeSignature};
use classfile::{ClassHeader, ClassPath, MemberHeader};

use crate::index::{Index, find_jdk_class, to_dotted_name};
use crate::model::Members;
use crate::{
    Class, ClassId, ClassKind, Field, Flags, Method, Nesting, Origin, Primitive, Program, Type,
    TypeParameter, TypeVariable,
};

#[inline]
pub(crate) fn load_jdk_class(id: ClassId) -> &'static Class {
    static CLASSES: LazyLock<Vec<OnceLock<Box<Class>>>> =
        LazyLock::new(|| (0..classfile::jdk::count_classes()).map(|_| OnceLock::new()).collect());
    CLASSES[id.index()].get_or_init(|| {
        Box::new(build_class(classfile::jdk::decode_header(id.index()), Origin::Jdk, &find_jdk_class))
    })
}

pub(crate) fn load_library_class(class_path: &ClassPath, class_index: usize, index: &Index) -> Class {
    // An unreadable class is modeled as an empty class with a missing superclass.
    let unreadable = |name: &str| ClassHeader {
        name: name.to_owned(),
        flags: Flags::PUBLIC.0,
        superclass: Some(format!("{name}$<unreadable>")),
        interfaces: Vec::new(),
        signature: None,
        nesting: classfile::Nesting::TopLevel,
        member_classes: Vec::new(),
        fields: Vec::new(),
        methods: Vec::new(),
    };
    let header =
        class_path.read_header(class_index).unwrap_or_else(|_| unreadable(class_path.get_name(class_index)));
    build_class(header, Origin::Library, &|name| index.find_class(name))
}

pub(crate) fn build_class(
    header: ClassHeader,
    origin: Origin,
    find: &dyn Fn(&str) -> Option<ClassId>,
) -> Class {
    let flags = Flags(header.flags);
    let kind = match header.superclass.as_deref() {
        _ if flags.has_any(Flags::ANNOTATION) => ClassKind::Annotation,
        _ if flags.has_any(Flags::INTERFACE) => ClassKind::Interface,
        Some("java/lang/Enum") if flags.has_any(Flags::ENUM) => ClassKind::Enum,
        Some("java/lang/Record") => ClassKind::Record,
        _ => ClassKind::Class,
    };
    let (package, last) = header.name.rsplit_once('/').unwrap_or(("", &header.name));
    let (nesting, outer, simple_name) = match &header.nesting {
        classfile::Nesting::TopLevel => (Nesting::TopLevel, None, last),
        classfile::Nesting::Member { outer, simple_name } => {
            (Nesting::Member, Some(outer), simple_name.as_str())
        }
        classfile::Nesting::Local { outer, simple_name } => {
            (Nesting::Local, outer.as_ref(), simple_name.as_str())
        }
        classfile::Nesting::Anonymous { outer } => (Nesting::Anonymous, outer.as_ref(), ""),
    };
    let generics = header.signature.as_deref().and_then(signature::parse_class);
    Class {
        kind,
        flags,
        origin,
        package: to_dotted_name(package).into(),
        binary_name: to_dotted_name(&header.name).into(),
        simple_name: simple_name.into(),
        nesting,
        outer: outer.filter(|outer| **outer != header.name).and_then(|outer| find(outer)),
        type_parameters: generics
            .into_iter()
            .flat_map(|generics| generics.type_parameters)
            .map(|parameter| parameter.name.into())
            .collect(),
        member_classes: (header.member_classes.iter())
            .map(|(simple, name)| (simple.as_str().into(), find(name)))
            .collect(),
        method_nodes: Vec::new(),
        derived: Default::default(),
        header: Some(Box::new(header)),
    }
}

pub(crate) fn read_supertypes(program: &Program, class: ClassId) -> Vec<Type> {
    let Some(header) = program.get_class(class).header() else { return Vec::new() };
    let reader = SignatureReader { program, class, method: None };
    let erased =
        header.superclass.iter().chain(&header.interfaces).map(|name| reader.resolve_class_type(name, []));
    let generics = header.signature.as_deref().and_then(signature::parse_class);
    let mut generic =
        generics.iter().flat_map(|generics| &generics.supertypes).map(|ty| reader.read_type(ty));
    // The JVM does not verify generic signatures, so they may contradict the erased supertypes.
    erased
        .map(|erased| {
            generic
                .next()
                .filter(|generic| generic.class().is_some() && generic.class() == erased.class())
                .unwrap_or(erased)
        })
        .collect()
}

pub(crate) fn read_members(program: &Program, id: ClassId) -> Members {
    let class = program.get_class(id);
    let Some(header) = class.header() else { return Members::new(Vec::new(), Vec::new(), Vec::new()) };
    let reader = SignatureReader { program, class: id, method: None };
    let generics = header.signature.as_deref().and_then(signature::parse_class);
    let bounds = generics
        .iter()
        .flat_map(|generics| &generics.type_parameters)
        .map(|parameter| reader.read_bounds(parameter));
    let field = |field: &MemberHeader| {
        let ty =
            field.signature.iter().chain([&field.descriptor]).find_map(|text| signature::parse_type(text));
        Field {
            name: field.name.as_str().into(),
            flags: Flags(field.flags),
            ty: ty.map_or(Type::Unknown, |ty| reader.read_type(&ty)),
            node: None,
        }
    };
    let methods = (0..).zip(&header.methods).map(|(index, header)| read_method(program, id, index, header));
    Members::new(bounds.collect(), header.fields.iter().map(field).collect(), methods.collect())
}

fn read_method(program: &Program, id: ClassId, index: u32, header: &MemberHeader) -> Method {
    let mut method = Method {
        name: header.name.as_str().into(),
        flags: Flags(header.flags),
        type_parameters: Vec::new(),
        parameters: Vec::new(),
        result: Type::Unknown,
        node: None,
        generated: None,
    };
    let generic = header.signature.as_deref().and_then(signature::parse_method);
    let class = program.get_class(id);
    let implicit_parameter_count = match class.kind {
        _ if generic.is_some() || !method.is_constructor() => 0,
        ClassKind::Enum => 2,
        _ => usize::from(class.nesting == Nesting::Member && !class.flags.has_any(Flags::STATIC)),
    };
    if let Some(parsed) = generic.or_else(|| signature::parse_method(&header.descriptor)) {
        let reader = SignatureReader { program, class: id, method: Some((index, &parsed.type_parameters)) };
        method.type_parameters = (parsed.type_parameters.iter())
            .map(|parameter| TypeParameter {
                name: parameter.name.into(),
                bounds: reader.read_bounds(parameter),
            })
            .collect();
        method.parameters =
            parsed.parameters.iter().skip(implicit_parameter_count).map(|ty| reader.read_type(ty)).collect();
        method.result = reader.read_type(&parsed.result);
    }
    method
}

struct SignatureReader<'a> {
    program: &'a Program,
    class: ClassId,
    method: Option<(u32, &'a [signature::TypeParameter<'a>])>,
}

impl SignatureReader<'_> {
    fn read_type(&self, ty: &TypeSignature) -> Type {
        match ty {
            TypeSignature::Primitive(descriptor) => {
                Primitive::from_descriptor(*descriptor).map_or(Type::Void, Type::Primitive)
            }
            TypeSignature::Array(element) => self.read_type(element).into_array(1),
            TypeSignature::Variable(name) => {
                self.find_type_variable(name).map_or_else(Type::new_object, Type::Variable)
            }
            TypeSignature::Class(segments) => {
                let arguments = segments
                    .iter()
                    .rev()
                    .flat_map(|segment| &segment.arguments)
                    .map(|argument| self.read_type_argument(argument));
                match &segments[..] {
                    [segment] if segment.arguments.is_empty() => self.resolve_class_type(segment.name, []),
                    [segment] => self.resolve_class_type(segment.name, arguments),
                    _ => self.resolve_class_type(
                        &segments.iter().map(|segment| segment.name).collect::<Vec<_>>().join("$"),
                        arguments,
                    ),
                }
            }
        }
    }

    fn resolve_class_type(&self, name: &str, arguments: impl IntoIterator<Item = Type>) -> Type {
        let arguments = arguments.into_iter().collect();
        match self.program.find_class(name) {
            Some(class) => Type::Class(class, arguments),
            None => Type::Missing(to_dotted_name(name).into(), arguments),
        }
    }

    fn read_type_argument(&self, argument: &TypeArgument) -> Type {
        match argument {
            TypeArgument::Any => Type::new_wildcard(None, None),
            TypeArgument::Exact(ty) => self.read_type(ty),
            TypeArgument::Extends(ty) => Type::new_wildcard(Some(self.read_type(ty)), None),
            TypeArgument::Super(ty) => Type::new_wildcard(None, Some(self.read_type(ty))),
        }
    }

    fn read_bounds(&self, parameter: &signature::TypeParameter) -> Vec<Type> {
        parameter.bounds.iter().map(|bound| self.read_type(bound)).collect()
    }

    fn find_type_variable(&self, name: &str) -> Option<TypeVariable> {
        if let Some((method, parameters)) = self.method
            && let Some(index) = parameters.iter().position(|parameter| parameter.name == name)
        {
            return Some(TypeVariable { class: self.class, method: Some(method), index: index as u32 });
        }
        self.program.get_enclosing_classes(self.class).find_map(|class| {
            let index = self
                .program
                .get_class(class)
                .type_parameters
                .iter()
                .position(|parameter| *parameter == name)?;
            Some(TypeVariable { class, method: None, index: index as u32 })
        })
    }
}
