//! Finds near duplicates: files that share most of their token sequences.

use std::hash::BuildHasher;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use syntax::{Token, Tree};

const TOKENS_PER_SHINGLE: usize = 5;
const MIN_SIMILARITY: f64 = 0.8;

/// Returns the sorted, distinct hashes of every window of `TOKENS_PER_SHINGLE` tokens.
pub(super) fn compute_shingles(tree: &Tree, tokens: &[Token]) -> Vec<u64> {
    let hashes =
        tokens.iter().map(|token| FxBuildHasher.hash_one(&tree.text()[token.span.range()])).collect_vec();
    hashes
        .windows(TOKENS_PER_SHINGLE)
        .map(|window| FxBuildHasher.hash_one(window))
        .sorted_unstable()
        .dedup()
        .collect()
}

/// Returns one `(first, second, Jaccard similarity)` for each of `sets` that has a similar set, in
/// descending order of similarity.
///
/// This uses prefix filtering: two sets with a similarity of at least 0.8 share an element among the
/// rarest 20% of each, so only such sets are compared. Stopping at the first match avoids quadratic time
/// on a large cluster.
pub(super) fn find_similar_pairs(sets: &[&[u64]]) -> Vec<(usize, usize, f64)> {
    let mut frequency = FxHashMap::<u64, u32>::default();
    for &element in sets.iter().copied().flatten() {
        *frequency.entry(element).or_default() += 1;
    }
    let rarest = |set: &&[u64]| {
        let count = set.len() + 1 - (MIN_SIMILARITY * set.len() as f64).floor() as usize;
        let rarest = set.iter().map(|element| (frequency[element], *element)).k_smallest(count);
        rarest.filter(|&(frequency, _)| frequency > 1).map(|(_, element)| element).collect_vec()
    };
    let rarest: Vec<_> = sets.par_iter().map(rarest).collect();
    let sets_by_element =
        rarest.iter().zip(0..).flat_map(|(elements, set)| elements.iter().zip(std::iter::repeat(set)));
    let sets_by_element = sets_by_element.into_group_map();
    let find_match = |set: usize| {
        let candidates =
            rarest[set].iter().flat_map(|element| &sets_by_element[element]).filter(|&&other| other != set);
        candidates.unique().find_map(|&other| {
            Some((set.min(other), set.max(other), compute_similarity(sets[set], sets[other])?))
        })
    };
    let mut pairs: Vec<_> = (0..sets.len()).into_par_iter().filter_map(find_match).collect();
    pairs.sort_by(|a, b| b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1))));
    pairs.dedup();
    pairs
}

/// Returns the Jaccard similarity of two sorted sets, or `None` if it is below `MIN_SIMILARITY`.
fn compute_similarity(first: &[u64], second: &[u64]) -> Option<f64> {
    let total = first.len() + second.len();
    let jaccard = |unshared_count: usize| (total - unshared_count) as f64 / (total + unshared_count) as f64;
    let mut unshared_count = 0;
    for element in first.iter().merge_join_by(second, |a, b| a.cmp(b)) {
        unshared_count += usize::from(!element.is_both());
        if jaccard(unshared_count) < MIN_SIMILARITY {
            return None;
        }
    }
    Some(jaccard(unshared_count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_exactly_the_sets_with_a_near_duplicate() {
        let mut random = learn::Random::new(3);
        let mut subset = |family: u64| {
            (0..40).filter(|_| random.draw_index(6) > 0).map(|offset| family * 30 + offset).collect_vec()
        };
        let sets = (0..60).map(|set| subset(set % 12)).collect_vec();
        let is_near = |a: &Vec<u64>, b: &Vec<u64>| {
            let shared = a.iter().filter(|element| b.contains(element)).count();
            5 * shared >= 4 * (a.len() + b.len() - shared)
        };
        let expected =
            (0..60).filter(|&a| (0..60).any(|b| a != b && is_near(&sets[a], &sets[b]))).collect_vec();
        let actual = find_similar_pairs(&sets.iter().map(Vec::as_slice).collect_vec());
        assert!((10..50).contains(&expected.len()), "{}", expected.len());
        assert_eq!(actual.iter().flat_map(|pair| [pair.0, pair.1]).sorted().dedup().collect_vec(), expected);
    }
}
