//! What the keep rules need from a file's resolution, which is too large to retain.

use std::sync::Arc;

use itertools::Itertools;
use semantic::{ClassId, FileId, Program, Resolution, Target, Type, Unresolved};
use syntax::{Field, Kind, Name, Node, NodeId};

use crate::flow::{Behavior, FileFlow, Imports, ValueLayout, collect_file_flow, get_class_behavior};
use crate::symbols::Symbols;

#[derive(Default)]
pub(crate) struct KeepRuleInputs {
    /// The file's annotations, except those of `java.lang`.
    pub annotations: Vec<AnnotationUse>,
    pub unresolved_members: Vec<Arc<Unresolved>>,
    /// The dotted names of the types that do not resolve.
    pub missing_types: Vec<Name>,
    /// Identifiers that could also refer to a member of a missing type.
    pub uncertain_references: Vec<NodeId>,
    pub imports: Imports,
    /// The program's packages from which the file uses a library's class.
    pub shared_packages: Vec<Name>,
    /// The string literals that contain `.`, `/` or `;`.
    pub qualified_literals: Vec<NodeId>,
    /// Moved into the flow graph before the rules run.
    pub flow: FileFlow,
}

pub(crate) struct AnnotationUse {
    pub node: NodeId,
    /// The names that the annotation's type can have, dotted throughout as in `lombok.Builder.Default`.
    pub type_names: Vec<Name>,
    pub origin: AnnotationOrigin,
}

#[derive(Clone, Copy)]
pub(crate) enum AnnotationOrigin {
    Program(ClassId),
    Library(Behavior),
}

impl KeepRuleInputs {
    pub(super) fn collect(
        program: &Program,
        symbols: &Symbols,
        layout: &ValueLayout,
        file: FileId,
        resolution: &Resolution,
    ) -> Self {
        let tree = program.get_tree(file);
        let imports = Imports::new(program, file);
        let flow = collect_file_flow(layout, file, resolution, &imports);
        let mut inputs = Self {
            uncertain_references: resolution.uncertain_references().to_vec(),
            imports,
            flow,
            ..Self::default()
        };
        for node in tree.nodes() {
            match node.kind() {
                Kind::Identifier | Kind::TypeIdentifier => {
                    for target in resolution.get_target(node.id()).as_slice() {
                        inputs.add_target(program, symbols, target);
                    }
                }
                Kind::Annotation | Kind::MarkerAnnotation => inputs.add_annotation(program, node, resolution),
                Kind::StringLiteral
                    if node.text().contains(['.', '/', ';']) && !inputs.is_in_diagnostic_annotation(node) =>
                {
                    inputs.qualified_literals.push(node.id());
                }
                _ => {}
            }
        }
        inputs.unresolved_members = inputs.unresolved_members.into_iter().unique().collect();
        inputs.missing_types = inputs.missing_types.into_iter().unique().collect();
        inputs
    }

    /// Requires that no annotation after `node` has been added.
    fn is_in_diagnostic_annotation(&self, node: Node) -> bool {
        self.annotations.last().is_some_and(|annotation| {
            matches!(annotation.origin, AnnotationOrigin::Library(Behavior::Diagnostic))
                && node.tree().get_node(annotation.node).contains(node.id())
        })
    }

    fn add_target(&mut self, program: &Program, symbols: &Symbols, target: &Target) {
        match target {
            Target::Unresolved(member) => self.unresolved_members.push(Arc::clone(member)),
            Target::Missing(name) => self.missing_types.push(*name),
            Target::Class(class) if symbols.get_class(*class).is_none() => {
                let package = program.get_class(*class).package;
                self.shared_packages.extend(
                    symbols.get_package(package).and_then(|_| symbols.find_declared_package(&package)),
                );
            }
            _ => {}
        }
    }

    fn add_annotation(&mut self, program: &Program, annotation: Node, resolution: &Resolution) {
        let (type_names, origin) =
            match annotation.find_child(Field::Name).map(|name| resolution.get_target(name.id())) {
                Some(&Target::Class(id))
                    if !matches!(
                        program.get_class(id).package.as_str(),
                        "java.lang" | "java.lang.annotation"
                    ) =>
                {
                    let class = program.get_class(id);
                    let origin = if class.is_input() {
                        AnnotationOrigin::Program(id)
                    } else {
                        AnnotationOrigin::Library(get_class_behavior(program, id))
                    };
                    (vec![class.binary_name.replace('$', ".").into()], origin)
                }
                Some(&Target::Missing(name)) => {
                    let behavior = self
                        .imports
                        .get_type_behavior(program, &Type::Missing(name, semantic::Arguments::default()));
                    (self.imports.qualify_missing_type(program, name), AnnotationOrigin::Library(behavior))
                }
                _ => return,
            };
        self.annotations.push(AnnotationUse { node: annotation.id(), type_names, origin });
    }
}
