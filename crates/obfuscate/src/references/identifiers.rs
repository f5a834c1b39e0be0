//! Converts each identifier's resolved `Target` to a `NameBinding`.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use semantic::{FieldId, MemberKind, Resolution, Target};
use syntax::{Field, Kind, Name, Node, NodeId, TokenKind};

use super::slots::SlotAllocator;
use super::{NameBinding, ReferenceCollector};
use crate::Reason;
use crate::Role;
use crate::names::{is_contextual_keyword, is_keyword};

/// The mutable state of one traversal of a file.
struct TraversalState {
    slots: SlotAllocator,
    record_components: FxHashMap<NodeId, FieldId>,
    /// The segments of the current package name, each with the dotted name that ends at it.
    package_segments: Vec<(NodeId, Name)>,
}

impl ReferenceCollector<'_> {
    pub(super) fn collect_identifiers(&mut self, resolution: &Resolution) {
        let tree = self.program.get_tree(self.file);
        let components = resolution.component_parameters().iter().copied().collect();
        let mut state = TraversalState {
            slots: SlotAllocator::default(),
            record_components: components,
            package_segments: Vec::new(),
        };
        let mut skip_end = 0;
        for node in tree.nodes() {
            if node.span().start < skip_end {
                continue;
            }
            state.slots.enter_node(node, resolution);
            match (node.kind(), resolution.get_target(node.id())) {
                (Kind::Identifier | Kind::TypeIdentifier, target) => {
                    self.collect_identifier(node, target, &mut state);
                }
                (Kind::ImportDeclaration, _) => {
                    match node.first_child().map(|name| resolution.get_target(name.id())) {
                        Some(Target::Class(class)) if node.word() == "static" => {
                            self.references.imported_classes.push(*class);
                        }
                        // The resolver treats a package that the JDK shares with libraries, such as
                        // `org.w3c.dom`, as possibly incomplete. Its import is not renamed.
                        Some(Target::Missing(name)) if is_jdk_package(name) => skip_end = node.span().end,
                        _ => {}
                    }
                }
                (
                    Kind::ObjectCreationExpression
                    | Kind::ExplicitConstructorInvocation
                    | Kind::EnumConstant
                    | Kind::AnnotationArgumentList,
                    Target::Method(method),
                ) => self.references.bindings.extend(
                    self.symbols.get_method(*method).map(|symbol| (node.id(), NameBinding::Symbol(symbol))),
                ),
                _ => {}
            }
        }
        self.flush_package_segments(&mut state);
        if !tree.errors().is_empty() {
            self.collect_skipped_identifiers();
        }
        let references = &mut self.references;
        references.external_names = references.external_names.drain(..).unique().collect();
        (references.local_slots, references.type_parameter_slot_count) =
            (state.slots.locals, state.slots.type_parameter_count);
    }

    fn collect_identifier(&mut self, node: Node, target: &Target, state: &mut TraversalState) {
        if let Target::Package(name) = target {
            if !name.contains('.') {
                self.flush_package_segments(state);
            }
            return state.package_segments.push((node.id(), *name));
        }
        self.flush_package_segments(state);
        // Error recovery can parse a keyword as an identifier. Renaming it would change the recovered tree.
        if !node.tree().errors().is_empty() && is_keyword(&node.word()) {
            return;
        }
        let bindings: smallvec::SmallVec<NameBinding, 2> =
            target.as_slice().iter().map(|target| self.bind_target(node, target, state)).collect();
        let Some(&first) = bindings.first() else { return };
        if bindings.len() > 1
            && node.ancestors().nth(1).is_some_and(|ancestor| ancestor.kind() == Kind::ImportDeclaration)
        {
            self.references.multi_member_imports.push((node.id(), bindings.to_vec()));
        } else {
            let declared = bindings
                .iter()
                .copied()
                .find(|binding| matches!(binding, NameBinding::Symbol(_)))
                .unwrap_or(first);
            for &other in bindings.iter().filter(|&&other| other != declared) {
                self.link_bindings(declared, other, node.word(), Reason::Ambiguous);
            }
        }
        if first != NameBinding::Fixed {
            self.references.bindings.push((node.id(), first));
        }
    }

    fn bind_target(&mut self, node: Node, target: &Target, state: &mut TraversalState) -> NameBinding {
        let (word, symbols) = (node.word(), self.symbols);
        match *target {
            Target::Class(class) => symbols
                .get_class(class)
                .map_or_else(|| self.bind_library_name(class, word, Role::Class), NameBinding::Symbol),
            Target::Field(field) => symbols
                .get_field(field)
                .map_or_else(|| self.bind_library_name(field.class, word, Role::Field), NameBinding::Symbol),
            Target::Method(method) => self.bind_method(method),
            Target::Local(declaration) | Target::Label(declaration) => {
                if let Some(component) =
                    state.record_components.get(&declaration).and_then(|&field| symbols.get_field(field))
                {
                    return NameBinding::Symbol(component);
                }
                if word == "_" || word == "this" {
                    return NameBinding::Fixed;
                }
                state.slots.allocate_local_slot(node.tree().get_node(declaration));
                NameBinding::Local(declaration)
            }
            Target::TypeParameter(variable) => match state.slots.get_type_parameter_slot(variable) {
                Some(slot) => NameBinding::TypeParameter(slot),
                None => self.bind_external_name(word, Role::TypeParameter, Some(Role::TypeParameter)),
            },
            Target::Module(name) if name.starts_with("java.") || name.starts_with("jdk.") => {
                NameBinding::Fixed
            }
            Target::Module(_) => self.bind_external_name(word, Role::Package, Some(Role::Package)),
            Target::ArrayLength => NameBinding::Fixed,
            _ if self.is_runnable || is_language_defined_name(node) => NameBinding::Fixed,
            Target::Missing(name) => {
                let is_qualifier = node
                    .parent()
                    .is_some_and(|parent| is_dotted_name(parent) && has_following_segment(node, parent));
                let is_package = is_qualifier && !word.starts_with(char::is_uppercase);
                self.references.missing_types.extend((!is_package).then_some(name));
                self.bind_external_name(
                    word,
                    if is_package { Role::Package } else { Role::Class },
                    Some(Role::Class),
                )
            }
            Target::Unresolved(ref member) if member.kind == MemberKind::Method => {
                self.bind_external_name(word, Role::Method, Some(Role::Method))
            }
            Target::Unresolved(ref member) if member.kind == MemberKind::Field => {
                self.bind_external_name(word, infer_role_from_case(word), Some(Role::Field))
            }
            _ => self.bind_external_name(word, infer_role_from_case(word), None),
        }
    }

    /// Binds all segments of the pending package name or none, since a prefix such as `org` can start both a
    /// JDK package and one of the program's.
    fn flush_package_segments(&mut self, state: &mut TraversalState) {
        let Some(&(_, package)) = state.package_segments.last() else { return };
        let is_declared = self.symbols.find_declared_package(&package).is_some();

        let is_renamed = is_declared || !(self.is_runnable || is_jdk_package(&package));
        for (node, prefix) in state.package_segments.drain(..).filter(|_| is_renamed) {
            let word = self.program.get_tree(self.file).get_node(node).word();
            let binding = self.symbols.get_package(prefix).map(NameBinding::Symbol);
            let binding =
                binding.unwrap_or_else(|| self.bind_external_name(word, Role::Package, Some(Role::Package)));
            self.references.bindings.push((node, binding));
        }
    }

    fn collect_skipped_identifiers(&mut self) {
        let tree = self.program.get_tree(self.file);
        for token in tree.collect_tokens().into_iter().filter(|token| token.kind == TokenKind::Keyword) {
            let word = &tree.text()[token.span.range()];
            if word.starts_with(char::is_alphabetic) && !is_keyword(word) && !is_contextual_keyword(word) {
                let word = Name::from(word);
                self.bind_external_name(word, infer_role_from_case(word), None);
                self.references.skipped_identifiers.push((token.span, word));
            }
        }
    }
}

/// Whether the unresolved identifier `node` is a keyword or an annotation's `value` element.
fn is_language_defined_name(node: Node) -> bool {
    let word = node.word();
    is_keyword(&word)
        || (word == "var" && node.kind() == Kind::TypeIdentifier)
        || (word == "value" && node.field() == Some(Field::Key))
        || (!node.tree().errors().is_empty() && is_contextual_keyword(&word))
}

fn is_jdk_package(name: &str) -> bool {
    name == "java" || name.contains('.') && classfile::jdk::has_package(&name.replace('.', "/"))
}

fn is_dotted_name(node: Node) -> bool {
    matches!(node.kind(), Kind::ScopedIdentifier | Kind::ScopedTypeIdentifier | Kind::FieldAccess)
}

/// Whether another segment follows `segment` in the dotted name `parent`.
fn has_following_segment(segment: Node, parent: Node) -> bool {
    let continues_name =
        |ancestor: Node| is_dotted_name(ancestor) || ancestor.find_child_of_kind(Kind::Asterisk).is_some();
    segment.span().end < parent.span().end || parent.parent().is_some_and(continues_name)
}

/// Guesses the role of `word` from its letter case. The result affects only the style of the new name.
fn infer_role_from_case(word: Name) -> Role {
    if word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase) {
        Role::Class
    } else {
        Role::Field
    }
}
