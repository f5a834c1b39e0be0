//! Collects the class declarations of one file in a single pass, independently of other files.

use rustc_hash::FxHashMap;
use syntax::{Field, Kind, Name, Node, Span};

use super::scope::{FileScope, Region, RegionKind};
use super::{binary_names, get_declared_name, lombok, read_dotted_name};
use crate::{Class, ClassId, ClassKind, FileId, Flags, Nesting, Origin, SourceFile};

/// The classes of one file. Until [`FileDeclarations::assign_ids`], their ids are file-local indexes.
pub(crate) struct FileDeclarations {
    pub scope: FileScope,
    pub classes: Vec<Class>,
}

impl FileDeclarations {
    pub(crate) fn assign_ids(&mut self, ids: Vec<ClassId>) {
        for class in &mut self.classes {
            for id in class.outer.iter_mut().chain(class.member_classes.values_mut().flatten()) {
                *id = ids[id.index()];
            }
        }
        self.scope.classes = ids;
    }
}

pub(crate) fn declare_classes(file: FileId, source: &SourceFile, lombok: bool) -> FileDeclarations {
    let root = source.tree.root();
    let mut collector = DeclarationCollector {
        file,
        lombok,
        is_compact: false,
        declarations: FileDeclarations { scope: FileScope::default(), classes: Vec::new() },
        open_regions: Vec::new(),
    };
    let top_level = collect_member_nodes(root);
    for &node in &top_level {
        match node.kind() {
            Kind::ImportDeclaration => collector.declarations.scope.imports.add_import(node),
            Kind::PackageDeclaration => {
                let name = node.children().find(|child| !child.kind().is_annotation());
                collector.declarations.scope.package = name.map_or_default(read_dotted_name);
            }
            _ => {}
        }
    }
    if top_level.iter().any(|node| is_method(node.kind()) || is_field(node.kind())) {
        collector.is_compact = source.tree.errors().is_empty();
        if collector.is_compact {
            collector.declarations.scope.imports.modules.push("java.base".into());
        }
        let name = source.path.file_stem().unwrap_or_default().to_string_lossy().replace('.', "_");
        let class = collector.add_class(root, name.into(), Nesting::TopLevel, None);
        collector.open_region(root.span(), class, RegionKind::Body);
    }
    for node in root.descendants() {
        collector.visit_node(node);
    }
    binary_names::assign_binary_names(&mut collector.declarations.classes, &source.tree);
    collector.declarations
}

/// Returns the members of a type body or compilation unit, including those inside error nodes.
pub(crate) fn collect_member_nodes(body: Node<'_>) -> Vec<Node<'_>> {
    let mut members = Vec::new();
    for child in body.children() {
        match child.kind() {
            Kind::Error | Kind::EnumBodyDeclarations => {
                members.extend(syntax::ensure_stack(|| collect_member_nodes(child)));
            }
            _ => members.push(child),
        }
    }
    members
}

/// Returns the node whose children are the members of `declaration`.
pub(crate) fn get_class_body(declaration: Node<'_>) -> Node<'_> {
    let body = || declaration.children().find(|child| child.kind().is_type_body());
    (declaration.kind() != Kind::Program).then(body).flatten().unwrap_or(declaration)
}

pub(super) fn is_method(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        MethodDeclaration
            | ConstructorDeclaration
            | CompactConstructorDeclaration
            | AnnotationTypeElementDeclaration
    )
}

pub(super) fn is_field(kind: Kind) -> bool {
    matches!(kind, Kind::FieldDeclaration | Kind::ConstantDeclaration | Kind::LocalVariableDeclaration)
}

pub(super) fn read_modifier_flags(declaration: Node) -> Flags {
    declaration.modifiers().fold(Flags::default(), |flags, modifier| {
        flags
            | match modifier.word().as_str() {
                "public" => Flags::PUBLIC,
                "private" => Flags::PRIVATE,
                "protected" => Flags::PROTECTED,
                "static" => Flags::STATIC,
                "final" => Flags::FINAL,
                "synchronized" => Flags::SYNCHRONIZED,
                "volatile" => Flags::VOLATILE,
                "transient" => Flags::TRANSIENT,
                "native" => Flags::NATIVE,
                "abstract" => Flags::ABSTRACT,
                _ => Flags::default(),
            }
    })
}

pub(super) fn get_type_parameter_nodes(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let list = declaration.find_child(Field::TypeParameters).into_iter();
    list.flat_map(Node::children).filter(|parameter| parameter.kind() == Kind::TypeParameter)
}

pub(super) fn get_type_parameter_names(declaration: Node) -> Vec<Name> {
    let name =
        |parameter: Node| parameter.find_child_of_kind(Kind::TypeIdentifier).map_or_default(Node::word);
    get_type_parameter_nodes(declaration).map(name).collect()
}

struct DeclarationCollector {
    file: FileId,
    lombok: bool,
    is_compact: bool,
    declarations: FileDeclarations,
    /// The indexes of the regions that enclose the current node.
    open_regions: Vec<u32>,
}

impl DeclarationCollector {
    fn visit_node(&mut self, node: Node) {
        let kind = node.kind();
        if kind.is_type_declaration() {
            self.declare_named_class(node);
        } else if kind.is_type_body() {
            let Some(parent) = node.parent() else { return };
            let class = match self.declarations.scope.by_node.get(&parent.id()) {
                Some(&class) if parent.kind().is_type_declaration() => class,
                _ => {
                    let is_creation =
                        matches!(parent.kind(), Kind::ObjectCreationExpression | Kind::EnumConstant);
                    let outer = self.find_enclosing_class(node);
                    self.add_class(
                        if is_creation { parent } else { node },
                        Name::default(),
                        Nesting::Anonymous,
                        outer,
                    )
                }
            };
            self.open_region(node.span(), class, RegionKind::Body);
        } else if kind == Kind::FormalParameters {
            let record = node.parent().filter(|parent| parent.kind() == Kind::RecordDeclaration);
            if let Some(&class) = record.and_then(|record| self.declarations.scope.by_node.get(&record.id()))
            {
                self.open_region(node.span(), class, RegionKind::Body);
            }
        } else if is_method(kind)
            && node.find_child(Field::TypeParameters).is_some()
            && let Some(class) = self.find_enclosing_class(node)
            && let Ok(index) =
                self.declarations.classes[class as usize].method_nodes.binary_search(&node.id())
        {
            let kind =
                RegionKind::Method { index: index as u32, type_parameters: get_type_parameter_names(node) };
            self.open_region(node.span(), class, kind);
        }
    }

    fn declare_named_class(&mut self, node: Node) {
        let Some(container) = node.ancestors().find(|ancestor| ancestor.kind() != Kind::Error) else {
            return;
        };
        let (nesting, outer) = match container.kind() {
            Kind::Program if !self.is_compact => (Nesting::TopLevel, None),
            Kind::Program | Kind::EnumBodyDeclarations => (Nesting::Member, self.find_enclosing_class(node)),
            kind if kind.is_type_body() => (Nesting::Member, self.find_enclosing_class(node)),
            _ => (Nesting::Local, self.find_enclosing_class(node)),
        };
        let name = get_declared_name(node);
        let class = self.add_class(node, name, nesting, outer);
        match nesting {
            Nesting::TopLevel => drop(self.declarations.scope.top_level.entry(name).or_insert(class)),
            Nesting::Local => self.open_region(
                Span { start: node.span().start, end: container.span().end },
                class,
                RegionKind::Local,
            ),
            _ => {}
        }
        self.open_region(node.span(), class, RegionKind::Declaration);
        if self.lombok
            && lombok::find_annotation(&self.declarations.scope, node, &["Builder", "SuperBuilder"]).is_some()
        {
            self.declare_lombok_builder(node, class);
        }
    }

    fn declare_lombok_builder(&mut self, declaration: Node, built_class: u32) {
        let name = lombok::get_builder_name(get_declared_name(declaration));
        let is_declared = collect_member_nodes(get_class_body(declaration))
            .iter()
            .any(|&member| member.kind().is_type_declaration() && get_declared_name(member) == name);
        if !is_declared {
            let origin = Origin::LombokBuilder { file: self.file };
            let builder = self.create_empty_class(origin, name, Nesting::Member, Some(built_class));
            self.push_class(Class { flags: Flags::PUBLIC | Flags::STATIC, ..builder });
        }
    }

    fn close_regions_before(&mut self, offset: u32) {
        while self
            .open_regions
            .pop_if(|&mut region| self.declarations.scope.regions[region as usize].span.end <= offset)
            .is_some()
        {}
    }

    fn open_region(&mut self, span: Span, class: u32, kind: RegionKind) {
        self.close_regions_before(span.start);
        let regions = &mut self.declarations.scope.regions;
        regions.push(Region { span, parent: self.open_regions.last().copied(), class, kind });
        self.open_regions.push(regions.len() as u32 - 1);
    }

    fn find_enclosing_class(&mut self, node: Node) -> Option<u32> {
        self.close_regions_before(node.span().start);
        let mut regions =
            self.open_regions.iter().rev().map(|&region| &self.declarations.scope.regions[region as usize]);
        let region = regions.next()?;
        match region.kind {
            RegionKind::Local => self.declarations.classes[region.class as usize].outer.map(|outer| outer.0),
            _ => Some(region.class),
        }
    }

    fn add_class(&mut self, node: Node, name: Name, nesting: Nesting, outer: Option<u32>) -> u32 {
        let mut class = self.create_empty_class(
            Origin::Source { file: self.file, node: node.id() },
            name,
            nesting,
            outer,
        );
        let (kind, implied) = match node.kind() {
            Kind::InterfaceDeclaration => (ClassKind::Interface, Flags::INTERFACE | Flags::ABSTRACT),
            Kind::AnnotationTypeDeclaration => {
                (ClassKind::Annotation, Flags::INTERFACE | Flags::ABSTRACT | Flags::ANNOTATION)
            }
            Kind::EnumDeclaration | Kind::EnumConstant => {
                (if nesting == Nesting::Anonymous { ClassKind::Class } else { ClassKind::Enum }, Flags::ENUM)
            }
            Kind::RecordDeclaration => (ClassKind::Record, Flags::FINAL),
            _ => (ClassKind::Class, Flags::default()),
        };
        class.kind = kind;
        class.flags = implied;
        if node.kind().is_type_declaration() {
            class.flags |= read_modifier_flags(node);
            class.type_parameters = get_type_parameter_names(node);
        }
        if nesting != Nesting::TopLevel && kind != ClassKind::Class {
            class.flags |= Flags::STATIC;
        }
        if nesting == Nesting::Member
            && outer.is_some_and(|outer| self.declarations.classes[outer as usize].is_interface())
        {
            class.flags |= Flags::PUBLIC | Flags::STATIC;
        }
        class.method_nodes = collect_member_nodes(get_class_body(node))
            .into_iter()
            .filter(|member| is_method(member.kind()))
            .map(Node::id)
            .collect();
        let class_index = self.push_class(class);
        self.declarations.scope.by_node.insert(node.id(), class_index);
        class_index
    }

    fn create_empty_class(&self, origin: Origin, name: Name, nesting: Nesting, outer: Option<u32>) -> Class {
        Class {
            kind: ClassKind::Class,
            flags: Flags::default(),
            origin,
            package: self.declarations.scope.package,
            binary_name: name,
            simple_name: name,
            nesting,
            outer: outer.map(ClassId),
            type_parameters: Vec::new(),
            member_classes: FxHashMap::default(),
            method_nodes: Vec::new(),
            header: None,
            derived: Default::default(),
        }
    }

    fn push_class(&mut self, class: Class) -> u32 {
        let classes = &mut self.declarations.classes;
        let class_index = classes.len() as u32;
        if let (Nesting::Member, Some(outer)) = (class.nesting, class.outer) {
            classes[outer.index()]
                .member_classes
                .entry(class.simple_name)
                .or_insert(Some(ClassId(class_index)));
        }
        classes.push(class);
        class_index
    }
}
