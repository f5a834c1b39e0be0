//! Applies the assigned names and the level's text edits to one file.

use itertools::Itertools;
use semantic::FileId;
use syntax::{Kind, Node};

use crate::references::{FileReferences, NameBinding};
use crate::text::{self, CommentLines, Edits};
use crate::{Level, Obfuscation};

impl Obfuscation {
    /// Returns the obfuscated text of `file`. Can be called from several threads concurrently.
    pub fn rewrite_file(&self, file: FileId) -> String {
        let tree = self.program.get_tree(file);
        let mut edits = Edits::default();
        if let Some(references) = self.file_references.get(file.index()) {
            self.rename_identifiers(tree, references, &mut edits);
        }
        if self.level.removes_comments() {
            let lines = if self.level == Level::Runnable { CommentLines::Keep } else { CommentLines::Remove };
            text::remove_comments(tree, lines, &mut edits);
        }
        if self.level.replaces_strings() {
            self.strings.replace_literals(tree, self.get_name_style(), &mut edits);
        }
        if let Some(vocabulary) = &self.vocabulary {
            text::insert_decoy_comments(tree, &vocabulary.format_comment(), &mut edits);
        }
        edits.apply_edits(tree.text())
    }

    fn rename_identifiers<'a>(
        &'a self,
        tree: &syntax::Tree,
        references: &FileReferences,
        edits: &mut Edits<'a>,
    ) {
        for &(node, binding) in &references.bindings {
            let node = tree.get_node(node);
            let Some(name) = self.get_new_reference_name(node, binding, references) else { continue };
            match (node.kind(), node.first_child()) {
                (Kind::Identifier | Kind::TypeIdentifier, _) => {
                    edits.replace_range(node.span().range(), name);
                }
                // `@A(x)` is short for `@A(value = x)`.
                (Kind::AnnotationArgumentList, Some(argument))
                    if argument.kind() != Kind::ElementValuePair =>
                {
                    edits.insert_text(argument.span().start as usize, format!("{name} = "));
                }
                _ => {}
            }
        }
        for &(span, word) in &references.skipped_identifiers {
            if let Some(name) = self.get_new_name(self.symbols.get_external(word)) {
                edits.replace_range(span.range(), name);
            }
        }
        for (node, members) in &references.multi_member_imports {
            self.split_static_import(tree.get_node(*node), members, references, edits);
        }
    }

    fn get_new_reference_name(
        &self,
        node: Node,
        binding: NameBinding,
        references: &FileReferences,
    ) -> Option<&str> {
        let assignment = &self.assignment;
        match binding {
            NameBinding::Fixed => None,
            NameBinding::Symbol(symbol) => assignment.get_new_name(symbol),
            NameBinding::External => self.get_new_name(self.symbols.get_external(node.word())),
            NameBinding::Local(declaration) => {
                assignment.locals.get(*references.local_slots.get(&declaration)? as usize).map(String::as_str)
            }
            NameBinding::TypeParameter(slot) => {
                assignment.type_parameters.get(slot as usize).map(String::as_str)
            }
        }
    }

    /// A static import can name a field, a type and methods at once. Appends one import for each further new
    /// name of `members`, on the same line.
    fn split_static_import(
        &self,
        name: Node,
        members: &[NameBinding],
        references: &FileReferences,
        edits: &mut Edits,
    ) {
        let Some(import) = name.ancestors().nth(1) else { return };
        let get_output_name = |node: Node, binding| {
            self.get_new_reference_name(node, binding, references).unwrap_or(node.word().as_str())
        };
        let qualifiers = import.descendants().filter(|&node| node.kind().is_identifier() && node != name);
        let owner = qualifiers.map(|node| get_output_name(node, references.get_binding(node.id()))).join(".");
        for member in members.iter().map(|&binding| get_output_name(name, binding)).unique().skip(1) {
            edits.insert_text(import.span().end as usize, format!(" import static {owner}.{member};"));
        }
    }
}
