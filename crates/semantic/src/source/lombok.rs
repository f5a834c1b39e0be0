//! The members that Lombok's common annotations generate.

use syntax::{Field as NodeField, Kind, Name, Node};

use super::signatures::{self, create_generated_method};
use super::{FileScope, TypeReader, get_declared_name, read_dotted_name};
use crate::model::Members;
use crate::{ClassId, ClassKind, Field, Flags, Generated, Method, Program, Type};

/// Finds a Lombok annotation on `declaration` whose simple name is in `names`.
pub(super) fn find_annotation<'t>(
    scope: &FileScope,
    declaration: Node<'t>,
    names: &[&str],
) -> Option<Node<'t>> {
    declaration.annotations().find(|annotation| {
        let Some(annotation_name) = annotation.find_child(NodeField::Name).map(read_dotted_name) else {
            return false;
        };
        let qualified_name = scope.imports.types.get(&annotation_name).unwrap_or(&annotation_name);
        match qualified_name.rsplit_once('.') {
            Some((package, simple)) => is_lombok_package(package) && names.contains(&simple),
            None => {
                names.contains(&qualified_name.as_str())
                    && scope.imports.on_demand.iter().any(|package| is_lombok_package(package))
            }
        }
    })
}

fn is_lombok_package(package: &str) -> bool {
    package.split('.').next() == Some("lombok")
}

pub(super) fn get_builder_name(built_class: Name) -> Name {
    format!("{built_class}Builder").into()
}

/// Returns the text of the element `key` of `annotation`, without quotes or qualifier.
fn find_element_text<'t>(annotation: Node<'t>, key: &str) -> Option<&'t str> {
    let value =
        annotation.find_child(NodeField::Arguments)?.children().find_map(|argument| {
            match argument.kind() {
                Kind::ElementValuePair => argument
                    .find_child(NodeField::Value)
                    .filter(|_| argument.find_child(NodeField::Key).is_some_and(|name| name.word() == key)),
                _ => (key == "value").then_some(argument),
            }
        })?;
    Some(value.find_child(NodeField::Field).unwrap_or(value).text().trim_matches('"'))
}

/// Returns the access flags that `annotation` requests, or `None` for `AccessLevel.NONE`.
fn read_access_level(annotation: Node) -> Option<Flags> {
    match find_element_text(annotation, "access").or_else(|| find_element_text(annotation, "value")) {
        Some("NONE") => None,
        Some("PRIVATE") => Some(Flags::PRIVATE),
        Some("PROTECTED") => Some(Flags::PROTECTED),
        Some("PACKAGE" | "MODULE") => Some(Flags::default()),
        _ => Some(Flags::PUBLIC),
    }
}

/// A class that may have Lombok's annotations.
struct AnnotatedClass<'p> {
    program: &'p Program,
    scope: &'p FileScope,
    id: ClassId,
    declaration: Node<'p>,
}

pub(super) fn add_members(
    program: &Program,
    id: ClassId,
    fields: &mut Vec<Field>,
    methods: &mut Vec<Method>,
) {
    let Some(class) = AnnotatedClass::new(program, id)
        .filter(|class| class.declaration.tree().words().contains(&"lombok".into()))
    else {
        return;
    };
    class.apply_field_defaults(fields);
    let mut added = Vec::new();
    for (index, field) in (0..).zip(fields.iter()) {
        class.add_accessors(index, field, &mut added);
    }
    class.add_constructors(fields, methods.iter().any(Method::is_constructor), &mut added);
    class.add_builder_factories(&mut added);
    add_missing_builder_members(program, id, fields, &mut added);
    // Lombok does not generate a method that is already declared.
    added.retain(|new| {
        !methods.iter().any(|old| {
            old.name == new.name
                && if new.is_constructor() {
                    old.parameters == new.parameters
                } else {
                    old.parameters.len() == new.parameters.len()
                }
        })
    });
    methods.extend(added);
    fields.extend(class.create_logger_field());
}

pub(super) fn build_builder_members(program: &Program, id: ClassId) -> Members {
    let mut fields = Vec::new();
    let mut methods = vec![create_generated_method(
        Method::CONSTRUCTOR,
        Flags::default(),
        Vec::new(),
        Type::Void,
        Generated::DefaultConstructor,
    )];
    add_missing_builder_members(program, id, &mut fields, &mut methods);
    Members::new(Vec::new(), fields, methods)
}

/// Adds the builder fields and methods to `id`, if it is the builder of its enclosing class.
fn add_missing_builder_members(
    program: &Program,
    id: ClassId,
    fields: &mut Vec<Field>,
    methods: &mut Vec<Method>,
) {
    let built_class = program.get_class(id).outer.and_then(|outer| AnnotatedClass::new(program, outer));
    let Some(built_class) = built_class.filter(|built_class| built_class.find_builder_class() == Some(id))
    else {
        return;
    };
    let Some((file, _)) = program.get_class(built_class.id).source() else { return };
    let mut built_fields =
        signatures::read_fields(&mut TypeReader::new(program, file), built_class.id, built_class.declaration);
    built_class.apply_field_defaults(&mut built_fields);
    for field in built_fields.iter().filter(|field| built_class.is_assignable(field)) {
        let index = fields.iter().position(|declared| declared.name == field.name).unwrap_or_else(|| {
            fields.push(Field { name: field.name, flags: Flags::PRIVATE, ty: field.ty.clone(), node: None });
            fields.len() - 1
        });
        methods.push(create_generated_method(
            field.name,
            Flags::PUBLIC,
            vec![field.ty.clone()],
            Type::new_raw(id),
            Generated::Setter(index as u32),
        ));
    }
    methods.push(create_generated_method(
        "build",
        Flags::PUBLIC,
        Vec::new(),
        Type::new_raw(built_class.id),
        Generated::Build,
    ));
}

impl<'p> AnnotatedClass<'p> {
    fn new(program: &'p Program, id: ClassId) -> Option<Self> {
        let (file, node) = program.get_class(id).source()?;
        Some(AnnotatedClass {
            program,
            scope: &program.scopes[file.index()],
            id,
            declaration: program.get_tree(file).get_node(node),
        })
    }

    fn find_class_annotation(&self, names: &[&str]) -> Option<Node<'p>> {
        find_annotation(self.scope, self.declaration, names)
    }

    fn find_field_annotation(&self, field: &Field, names: &[&str]) -> Option<Node<'p>> {
        find_annotation(self.scope, self.declaration.tree().get_node(field.node?).parent()?, names)
    }

    /// Finds the annotation on `field` or, for an instance field, on the class.
    fn find_effective_annotation(&self, field: &Field, names: &[&str]) -> Option<Node<'p>> {
        let of_class = || {
            names
                .iter()
                .find_map(|name| self.find_class_annotation(&[name]))
                .filter(|_| !field.flags.has_any(Flags::STATIC))
        };
        self.find_field_annotation(field, names).or_else(of_class)
    }

    fn has_initializer(&self, field: &Field) -> bool {
        field
            .node
            .is_some_and(|node| self.declaration.tree().get_node(node).find_child(NodeField::Value).is_some())
    }

    fn is_assignable(&self, field: &Field) -> bool {
        let has_default = || {
            let mut annotations = field
                .node
                .and_then(|node| self.declaration.tree().get_node(node).parent())
                .into_iter()
                .flat_map(Node::annotations);
            annotations.any(|annotation| {
                annotation
                    .find_child(NodeField::Name)
                    .is_some_and(|name| read_dotted_name(name).ends_with("Default"))
            })
        };
        !field.flags.has_any(Flags::STATIC)
            && (!field.flags.has_any(Flags::FINAL) || !self.has_initializer(field) || has_default())
    }

    fn apply_field_defaults(&self, fields: &mut [Field]) {
        if self.find_class_annotation(&["Value"]).is_some() {
            for field in fields.iter_mut().filter(|field| !field.flags.has_any(Flags::STATIC)) {
                field.flags |= if field.flags.get_access_flags() == Flags::default() {
                    Flags::PRIVATE | Flags::FINAL
                } else {
                    Flags::FINAL
                };
            }
        }
    }

    fn add_accessors(&self, index: u32, field: &Field, methods: &mut Vec<Method>) {
        let get_accessor_option = |key| {
            self.find_effective_annotation(field, &["Accessors"])
                .and_then(|accessors| find_element_text(accessors, key))
                .map(|value| value == "true")
        };
        let is_fluent = get_accessor_option("fluent").unwrap_or(false);
        let is_boolean = field.ty == Type::BOOLEAN;
        let stem = field
            .name
            .strip_prefix("is")
            .filter(|rest| is_boolean && rest.starts_with(|first: char| !first.is_lowercase()));
        let mut characters = stem.unwrap_or(&field.name).chars();
        let stem: String =
            characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect();
        let format_name =
            |prefix: &str| if is_fluent { field.name.to_string() } else { format!("{prefix}{stem}") };
        let static_flag = Flags(field.flags.0 & Flags::STATIC.0);
        let this = self.program.get_this_type(self.id);
        if let Some(access) =
            self.find_effective_annotation(field, &["Getter", "Data", "Value"]).and_then(read_access_level)
        {
            let name = format_name(if is_boolean { "is" } else { "get" });
            methods.push(create_generated_method(
                name,
                access | static_flag,
                Vec::new(),
                field.ty.clone(),
                Generated::Getter(index),
            ));
        }
        if let Some(access) = self
            .find_effective_annotation(field, &["Setter", "Data"])
            .and_then(read_access_level)
            .filter(|_| !field.flags.has_any(Flags::FINAL))
        {
            let result =
                if get_accessor_option("chain").unwrap_or(is_fluent) { this.clone() } else { Type::Void };
            methods.push(create_generated_method(
                format_name("set"),
                access | static_flag,
                vec![field.ty.clone()],
                result,
                Generated::Setter(index),
            ));
        }
        if let Some(access) =
            self.find_effective_annotation(field, &["With", "Wither"]).and_then(read_access_level)
        {
            methods.push(create_generated_method(
                format!("with{stem}"),
                access,
                vec![field.ty.clone()],
                this,
                Generated::Wither(index),
            ));
        }
    }

    fn add_constructors(&self, fields: &[Field], has_declared_constructor: bool, methods: &mut Vec<Method>) {
        let indexes = |predicate: &dyn Fn(&Field) -> bool| -> Vec<u32> {
            (0..).zip(fields).filter(|(_, field)| predicate(field)).map(|(index, _)| index).collect()
        };
        let all = indexes(&|field| self.is_assignable(field));
        let required = indexes(&|field| {
            self.is_assignable(field)
                && !self.has_initializer(field)
                && (field.flags.has_any(Flags::FINAL)
                    || self.find_field_annotation(field, &["NonNull"]).is_some())
        });
        let explicit = [
            ("NoArgsConstructor", &Vec::new()),
            ("RequiredArgsConstructor", &required),
            ("AllArgsConstructor", &all),
        ];
        let implied = [("Builder", &all), ("SuperBuilder", &all), ("Value", &all), ("Data", &required)];
        let find = |&(name, stored): &(&'static str, &Vec<u32>)| {
            Some((name, self.find_class_annotation(&[name])?, stored.clone()))
        };
        let mut requested: Vec<_> = explicit.iter().filter_map(find).collect();
        if requested.is_empty() && !has_declared_constructor {
            requested.extend(implied.iter().find_map(find));
        }
        for (name, annotation, stored) in requested {
            let parameters: Vec<Type> =
                stored.iter().map(|&index| fields[index as usize].ty.clone()).collect();
            let factory = find_element_text(annotation, "staticName")
                .or_else(|| find_element_text(annotation, "staticConstructor"));
            let flags = match read_access_level(annotation) {
                _ if factory.is_some() || self.program.get_class(self.id).kind == ClassKind::Enum => {
                    Flags::PRIVATE
                }
                access => access.filter(|_| !name.ends_with("Builder")).unwrap_or_default(),
            };
            methods.push(create_generated_method(
                Method::CONSTRUCTOR,
                flags,
                parameters.clone(),
                Type::Void,
                Generated::Constructor(stored),
            ));
            let flags = Flags::PUBLIC | Flags::STATIC;
            methods.extend(factory.map(|name| {
                create_generated_method(
                    name,
                    flags,
                    parameters,
                    self.program.create_type_with_unknown_arguments(self.id),
                    Generated::StaticConstructor,
                )
            }));
        }
    }

    fn find_builder_class(&self) -> Option<ClassId> {
        self.find_class_annotation(&["Builder", "SuperBuilder"])?;
        self.program
            .get_class(self.id)
            .find_declared_member_class(get_builder_name(get_declared_name(self.declaration)))
    }

    fn add_builder_factories(&self, methods: &mut Vec<Method>) {
        let (Some(builder), Some(annotation)) =
            (self.find_builder_class(), self.find_class_annotation(&["Builder", "SuperBuilder"]))
        else {
            return;
        };
        let name = find_element_text(annotation, "builderMethodName").unwrap_or("builder");
        methods.push(create_generated_method(
            name,
            Flags::PUBLIC | Flags::STATIC,
            Vec::new(),
            Type::new_raw(builder),
            Generated::NewBuilder,
        ));
        if find_element_text(annotation, "toBuilder") == Some("true") {
            methods.push(create_generated_method(
                "toBuilder",
                Flags::PUBLIC,
                Vec::new(),
                Type::new_raw(builder),
                Generated::NewBuilder,
            ));
        }
    }

    fn create_logger_field(&self) -> Option<Field> {
        const LOGGERS: [(&str, &str); 5] = [
            ("Slf4j", "org/slf4j/Logger"),
            ("Log", "java/util/logging/Logger"),
            ("Log4j", "org/apache/log4j/Logger"),
            ("Log4j2", "org/apache/logging/log4j/Logger"),
            ("CommonsLog", "org/apache/commons/logging/Log"),
        ];
        let (_, class) = LOGGERS.iter().find(|(name, _)| self.find_class_annotation(&[name]).is_some())?;
        let ty = self
            .program
            .find_class(class)
            .map_or_else(|| Type::new_missing(crate::index::to_dotted_name(class)), Type::new_raw);
        Some(Field {
            name: "log".into(),
            flags: Flags::PRIVATE | Flags::STATIC | Flags::FINAL,
            ty,
            node: None,
        })
    }
}
