//! Finds duplicates: files whose tokens are equal up to consistent renaming.

use std::hash::Hash;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use support::Monitor;
use syntax::{Token, TokenKind, Tree};

use crate::CorpusFile;
use crate::digest::Digest;

/// Returns the index of each file's duplicate group.
pub fn find_duplicate_groups(files: &[&CorpusFile], monitor: &dyn Monitor) -> Result<Vec<usize>> {
    monitor.stage("Finding duplicates", files.len() as u64);
    group_by_key(files, compute_duplicate_key, monitor)
}

/// Returns each file's group index when all identifiers and all strings compare equal. This matches a
/// file to the output of an obfuscator that reuses names across scopes, which is not a consistent
/// renaming.
pub(crate) fn group_by_token_structure(files: &[&CorpusFile], monitor: &dyn Monitor) -> Result<Vec<usize>> {
    monitor.stage("Finding the test set's originals", files.len() as u64);
    group_by_key(files, |tree, tokens| compute_key(tree, tokens, |_| 0), monitor)
}

fn group_by_key(
    files: &[&CorpusFile],
    compute_file_key: fn(&Tree, &[Token]) -> Digest,
    monitor: &dyn Monitor,
) -> Result<Vec<usize>> {
    let key = |file: &&CorpusFile| {
        monitor.check()?;
        monitor.advance(1);
        let tree = syntax::parse(&*file.text);
        Ok(compute_file_key(&tree, &tree.collect_tokens()))
    };
    Ok(assign_group_indexes(files.par_iter().map(key).collect::<Result<Vec<_>>>()?))
}

/// Hashes `tokens` with each identifier and string replaced by its index in order of first occurrence.
pub(crate) fn compute_duplicate_key(tree: &Tree, tokens: &[Token]) -> Digest {
    let mut indexes = FxHashMap::default();
    compute_key(tree, tokens, |text| {
        let next = indexes.len() as u32;
        *indexes.entry(text).or_insert(next)
    })
}

fn compute_key<'t>(tree: &'t Tree, tokens: &[Token], mut get_index: impl FnMut(&'t str) -> u32) -> Digest {
    if tree.fatal_error().is_some() {
        return Digest::from_bytes(tree.text());
    }
    let mut canonical = Vec::with_capacity(tree.text().len());
    for token in tokens {
        let text = &tree.text()[token.span.range()];
        if matches!(token.kind, TokenKind::Identifier | TokenKind::String) {
            // Neither marker occurs in UTF-8.
            canonical.push(if token.kind == TokenKind::String { 0xfe } else { 0xff });
            canonical.extend(get_index(text).to_le_bytes());
        } else {
            canonical.extend(text.bytes().chain(*b" "));
        }
    }
    Digest::from_bytes(canonical)
}

/// Maps equal `keys` to equal indexes, from 0 in order of first occurrence.
pub fn assign_group_indexes<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Vec<usize> {
    let mut indexes = FxHashMap::default();
    let get_index = |key| {
        let next = indexes.len();
        *indexes.entry(key).or_insert(next)
    };
    keys.into_iter().map(get_index).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_duplicates(first: &str, second: &str) -> bool {
        let [first, second] = [first, second]
            .map(syntax::parse)
            .map(|tree| compute_duplicate_key(&tree, &tree.collect_tokens()));
        first == second
    }

    #[test]
    fn ignores_layout_comments_names_and_strings() {
        assert!(are_duplicates(
            r#"class Shop { int stock; String name() { return "shop" + stock; } }"#,
            "/** Doc. */ class A {\n  int b;\n  String c() { return \"x\" + b; } // end\n}",
        ));
    }

    #[test]
    fn distinguishes_inconsistent_renaming_and_different_tokens() {
        let original = "class A { int b, c; int d() { return b; } }";
        assert!(!are_duplicates(original, "class A { int b, c; int d() { return c; } }"));
        assert!(!are_duplicates(original, "class A { long b, c; int d() { return b; } }"));
    }
}
