//! Finds the locations where a file contains the name of its label.

use itertools::Itertools;
use syntax::{Field, Kind, Node, Tree};

use crate::words::{is_keyword, split_sub_words};
use crate::{CorpusFile, LabelWords};

/// A shorter term must match a whole sub-word, since it can occur inside an unrelated word.
const MIN_SUBSTRING_TERM_LENGTH: usize = 5;

/// The lowercase search terms of one label.
pub(super) struct LabelTerms(Vec<String>);

impl LabelTerms {
    /// Returns the terms of each of `labels`: its name, and each word that it shares with another label.
    /// `Factory` predicts `AbstractFactory` and `FactoryMethod` almost as well as their full names do.
    pub(super) fn from_labels(labels: &[String]) -> Vec<Self> {
        let words = labels
            .iter()
            .map(|label| split_sub_words(label).map(str::to_lowercase).collect_vec())
            .collect_vec();
        let label_counts = words.iter().flat_map(|words| words.iter().unique()).counts();
        let build_terms = |words: &Vec<String>| {
            let shared = words.iter().filter(|word| label_counts[word] > 1 && !is_keyword(word)).cloned();
            let names = ["", "_", " "].map(|separator| words.join(separator));
            Self(names.into_iter().chain(shared).filter(|term| !term.is_empty()).unique().collect())
        };
        words.iter().map(build_terms).collect()
    }

    fn matches_text(&self, text: &str) -> bool {
        let lower = text.to_lowercase();
        let is_sub_word = |term: &str| split_sub_words(text).any(|word| word.to_lowercase() == term);
        self.0.iter().any(|term| {
            lower.contains(term) && (term.len() >= MIN_SUBSTRING_TERM_LENGTH || is_sub_word(term))
        })
    }

    pub(super) fn count_matches(&self, file: &CorpusFile, tree: &Tree) -> LabelWords {
        let mut words = LabelWords {
            files: 1,
            in_directory_name: self.matches_text(&file.directory).into(),
            in_file_name: self.matches_text(&file.file).into(),
            in_text: self.matches_text(tree.text()).into(),
            ..LabelWords::default()
        };
        if words.in_text == 0 {
            return words;
        }
        words.in_comments =
            tree.comments().iter().any(|span| self.matches_text(&tree.text()[span.range()])).into();
        for node in tree.nodes() {
            let match_count = match node.kind() {
                Kind::StringLiteral => &mut words.in_strings,
                kind if !kind.is_identifier() => continue,
                _ if is_type_or_package_name(node) => &mut words.in_types,
                _ => &mut words.in_members,
            };
            if *match_count == 0 && self.matches_text(node.text()) {
                *match_count = 1;
            }
        }
        words
    }
}

impl std::iter::Sum for LabelWords {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, other| Self {
            files: sum.files + other.files,
            in_directory_name: sum.in_directory_name + other.in_directory_name,
            in_file_name: sum.in_file_name + other.in_file_name,
            in_text: sum.in_text + other.in_text,
            in_types: sum.in_types + other.in_types,
            in_members: sum.in_members + other.in_members,
            in_comments: sum.in_comments + other.in_comments,
            in_strings: sum.in_strings + other.in_strings,
        })
    }
}

fn is_type_or_package_name(identifier: Node<'_>) -> bool {
    use Kind::*;
    let Some(parent) = identifier.parent().map(Node::kind) else { return false };
    // The grammar does not distinguish a type from a variable as a qualifier, so this uses Java's naming
    // convention.
    let is_capitalised =
        |name: &str| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let is_qualifier = identifier.field() == Some(Field::Object) || parent == MethodReference;
    identifier.kind() == TypeIdentifier
        || parent.is_type_declaration()
        || parent.is_annotation()
        || matches!(
            parent,
            ConstructorDeclaration
                | CompactConstructorDeclaration
                | ScopedIdentifier
                | PackageDeclaration
                | ImportDeclaration
        )
        || (is_qualifier && is_capitalised(identifier.text()))
}
