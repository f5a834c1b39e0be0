//! Converts type nodes to [`Type`]s.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use syntax::{Field, Kind, Name, Node};

use super::type_names::{NameBinding, TypeLookup};
use crate::index::to_internal_name;
use crate::types::MAX_TYPE_DEPTH;
use crate::{Arguments, ClassId, FileId, Flags, Nesting, Primitive, Program, Resolution, Type};

pub(crate) fn get_declared_name(declaration: Node) -> Name {
    declaration.find_child(Field::Name).map_or_default(Node::word)
}

/// Counts the bracket pairs after a declared name, as in `int a[]`.
pub(crate) fn count_dimensions(declaration: Node) -> usize {
    declaration.find_child_of_kind(Kind::Dimensions).map_or(0, |dimensions| dimensions.word().len())
}

/// Whether the type node `ty` has the diamond `<>` as its type arguments.
pub(crate) fn is_diamond(ty: Node) -> bool {
    ty.find_child_of_kind(Kind::TypeArguments).is_some_and(|list| list.first_child().is_none())
}

/// Returns the expression `outer` of `outer.new Inner()`.
pub(crate) fn find_outer_instance(creation: Node<'_>) -> Option<Node<'_>> {
    creation.first_child().filter(|first| first.span().start == creation.span().start)
}

/// One identifier of a dotted name, with the node that ends at it and its type arguments.
#[derive(Clone, Copy)]
struct NamePart<'t> {
    identifier: Node<'t>,
    qualified_node: Node<'t>,
    arguments: Option<Node<'t>>,
}

type NameParts<'t> = SmallVec<NamePart<'t>, 4>;

pub(crate) struct TypeReader<'p> {
    pub program: &'p Program,
    pub file: FileId,
    /// If set, receives the target of each name and the type of each type node.
    pub resolution: Option<Resolution>,
    pub reads_arguments: bool,
    lookup_cache: FxHashMap<(Option<u32>, Name), Option<TypeLookup>>,
    depth: u32,
}

impl<'p> TypeReader<'p> {
    pub(crate) fn new(program: &'p Program, file: FileId) -> Self {
        TypeReader {
            program,
            file,
            resolution: None,
            reads_arguments: true,
            lookup_cache: FxHashMap::default(),
            depth: 0,
        }
    }

    /// Reads the variable or result type of `declaration`, including brackets after its name.
    pub(crate) fn read_declared_type(&mut self, declaration: Node) -> Type {
        let ty = declaration.find_child(Field::Type).map_or_default(|ty| self.read_type(ty));
        ty.into_array(if declaration.kind() == Kind::SpreadParameter {
            1
        } else {
            count_dimensions(declaration)
        })
    }

    /// Reads the type nodes among the children of `list`, such as an `implements` clause.
    pub(crate) fn read_type_list(&mut self, list: Node) -> Vec<Type> {
        let list = list.find_child_of_kind(Kind::TypeList).unwrap_or(list);
        list.children().filter(|child| child.kind().is_type()).map(|child| self.read_type(child)).collect()
    }

    pub(crate) fn read_type(&mut self, node: Node) -> Type {
        self.depth += 1;
        let ty = syntax::ensure_stack(|| self.read_type_without_recording(node));
        self.depth -= 1;
        let ty = if self.depth > MAX_TYPE_DEPTH { Type::Unknown } else { ty };
        if let Some(resolution) = &mut self.resolution {
            resolution.types.set(node.id(), ty.clone());
        }
        ty
    }

    fn read_type_without_recording(&mut self, node: Node) -> Type {
        let mut inner =
            || node.children().find(|child| child.kind().is_type()).map(|inner| self.read_type(inner));
        match node.kind() {
            Kind::VoidType => Type::Void,
            Kind::IntegralType | Kind::FloatingPointType | Kind::BooleanType => {
                Primitive::from_keyword(&node.word()).map_or(Type::Unknown, Type::Primitive)
            }
            Kind::ArrayType => inner().unwrap_or_default().into_array(count_dimensions(node)),
            Kind::AnnotatedType => inner().unwrap_or_default(),
            Kind::Wildcard if node.word() == "extends" => Type::new_wildcard(inner(), None),
            Kind::Wildcard => Type::new_wildcard(None, inner()),
            _ => {
                let parts = split_name(node);
                let head = parts.first().and_then(|head| self.lookup_type_name(head.identifier));
                self.read_name_parts(&parts, head)
            }
        }
    }

    /// Reads an import's name, which is fully qualified and may be a package's.
    pub(crate) fn read_canonical_name(&mut self, name: Node, may_be_package: bool) -> NameBinding {
        let parts = split_name(name);
        let Some(head) = parts.first().map(|part| part.identifier.word()) else {
            return NameBinding::Missing(Name::default());
        };
        let unnamed = || {
            self.program
                .find_class_in_package(self.file, "", head)
                .filter(|_| !self.program.has_package(&head))
        };
        let found = unnamed().map(|class| TypeLookup {
            binding: NameBinding::Class(class),
            enclosing_class: None,
            is_uncertain: false,
        });
        let bindings = self.resolve_bindings(&parts, found, may_be_package);
        self.record_targets(&parts, &bindings);
        bindings[bindings.len() - 1]
    }

    /// Reads the unqualified type `node` as a member of `owner`, as in `outer.new Inner()`.
    pub(crate) fn read_member_type(&mut self, node: Node, owner: &Type) -> Option<Type> {
        let parts = split_name(node);
        let name = parts.first()?.identifier.word();
        let receiver_types = self.program.get_receiver_types(owner).types;
        let (class, class_type) = receiver_types.iter().find_map(|class_type| {
            Some((self.program.find_member_class(class_type.class()?, name)?, class_type))
        })?;
        self.record_targets(&parts, &[NameBinding::Class(class)]);
        let arguments = self.read_type_arguments(parts[0].arguments);
        Some(self.build_class_type(class, arguments, Some(class_type)))
    }

    /// Looks up `identifier` as a simple type name.
    pub(crate) fn lookup_type_name(&mut self, identifier: Node) -> Option<TypeLookup> {
        let region = self.program.scopes[self.file.index()].find_region(identifier.span().start);
        let (program, file, name) = (self.program, self.file, identifier.word());
        *self.lookup_cache.entry((region, name)).or_insert_with(|| program.find_type(file, region, name))
    }

    fn read_name_parts(&mut self, parts: &[NamePart], head: Option<TypeLookup>) -> Type {
        if parts.is_empty() {
            return Type::Unknown;
        }
        let bindings = self.resolve_bindings(parts, head, false);
        self.record_targets(parts, &bindings);
        if let (Some(resolution), Some(TypeLookup { is_uncertain: true, .. })) = (&mut self.resolution, head)
        {
            resolution.uncertain_references.push(parts[0].identifier.id());
        }
        let mut ty = Type::Unknown;
        for (index, (part, &binding)) in parts.iter().zip(&bindings).enumerate() {
            let arguments = self.read_type_arguments(part.arguments);
            ty = match binding {
                NameBinding::Package(_) => Type::Unknown,
                NameBinding::Variable(variable) => Type::Variable(variable),
                NameBinding::Missing(name) => Type::Missing(name, arguments),
                NameBinding::Class(class) if index > 0 => self.build_class_type(class, arguments, Some(&ty)),
                NameBinding::Class(class) => {
                    let enclosing_class =
                        head.and_then(|head| head.enclosing_class).filter(|_| self.is_inner_class(class));
                    let owner = enclosing_class.and_then(|enclosing_class| {
                        if enclosing_class == class {
                            self.program.get_class(class).outer
                        } else {
                            Some(enclosing_class)
                        }
                    });
                    self.build_class_type(
                        class,
                        arguments,
                        owner.map(|owner| self.program.get_this_type(owner)).as_ref(),
                    )
                }
            };
        }
        ty
    }

    fn resolve_bindings(
        &self,
        parts: &[NamePart],
        head: Option<TypeLookup>,
        may_be_package: bool,
    ) -> SmallVec<NameBinding, 4> {
        let first = parts[0].identifier.word();
        let mut bindings: SmallVec<NameBinding, 4> = SmallVec::new();
        bindings.push(head.map_or_else(
            || {
                let is_package = (parts.len() > 1 || may_be_package) && self.program.has_package(&first);
                if is_package { NameBinding::Package(first) } else { NameBinding::Missing(first) }
            },
            |head| head.binding,
        ));
        for part in &parts[1..] {
            bindings.push(self.program.resolve_qualified_name(
                self.file,
                bindings[bindings.len() - 1],
                part.identifier.word(),
            ));
        }
        // `com` in `com.other.Type` is a missing name, even if the input has a package `com.mine`.
        let last = bindings.len() - 1;
        for index in (0..=last).rev() {
            match bindings[index] {
                NameBinding::Package(name)
                    if (index < last || may_be_package)
                        && self.program.index.has_classes(&to_internal_name(&name)) =>
                {
                    break;
                }
                NameBinding::Package(name)
                    if index == last && may_be_package && name.starts_with("javax.") =>
                {
                    break;
                }
                NameBinding::Package(name) => bindings[index] = NameBinding::Missing(name),
                NameBinding::Missing(_) => {}
                _ => break,
            }
        }
        bindings
    }

    fn record_targets(&mut self, parts: &[NamePart], bindings: &[NameBinding]) {
        let Some(resolution) = &mut self.resolution else { return };
        for (part, &binding) in parts.iter().zip(bindings) {
            resolution.targets.set(part.identifier.id(), binding.into());
            if part.qualified_node != part.identifier {
                resolution.targets.set(part.qualified_node.id(), binding.into());
            }
        }
    }

    pub(crate) fn read_type_arguments(&mut self, list: Option<Node>) -> Arguments {
        let Some(list) = list.filter(|_| self.reads_arguments) else { return Arguments::default() };
        list.children()
            .filter(|child| child.kind().is_type() || child.kind() == Kind::Wildcard)
            .map(|child| self.read_type(child))
            .collect()
    }

    fn is_inner_class(&self, class: ClassId) -> bool {
        let class = self.program.get_class(class);
        self.reads_arguments && class.nesting != Nesting::TopLevel && !class.flags.has_any(Flags::STATIC)
    }

    /// Builds the type of class `id`. For an inner class, appends the type arguments that `owner`
    /// supplies for the outer class.
    fn build_class_type(&self, id: ClassId, arguments: Arguments, owner: Option<&Type>) -> Type {
        let class = self.program.get_class(id);
        if arguments.len() != class.type_parameters.len() {
            return Type::new_raw(id);
        }
        match class
            .outer
            .zip(owner)
            .filter(|_| self.is_inner_class(id))
            .and_then(|(outer, owner)| self.program.find_supertype(owner, outer))
        {
            Some(outer) if !outer.arguments().is_empty() => {
                Type::Class(id, arguments.iter().chain(outer.arguments()).cloned().collect())
            }
            _ => Type::Class(id, arguments),
        }
    }
}

fn split_name(mut node: Node<'_>) -> NameParts<'_> {
    let mut parts = NameParts::new();
    let mut arguments = None;
    loop {
        let next = match node.kind() {
            Kind::Identifier | Kind::TypeIdentifier => {
                parts.push(NamePart { identifier: node, qualified_node: node, arguments });
                None
            }
            Kind::GenericType => {
                arguments = node.find_child_of_kind(Kind::TypeArguments);
                node.first_child()
            }
            Kind::ScopedIdentifier | Kind::ScopedTypeIdentifier | Kind::FieldAccess => {
                let last = node.children().skip(1).filter(|child| child.kind().is_identifier()).last();
                parts.extend(last.map(|identifier| NamePart {
                    identifier,
                    qualified_node: node,
                    arguments: arguments.take(),
                }));
                node.first_child()
            }
            _ => None,
        };
        match next {
            Some(next) => node = next,
            None => break,
        }
    }
    parts.reverse();
    parts
}
