//! Finds the corpus files from which the samples of a test set were derived.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use support::Monitor;

use crate::CorpusFile;
use crate::duplicates::group_by_token_structure;

pub struct Origin {
    /// The index of the corpus file with the directory and name in the sample's row.
    pub file_index: Option<usize>,
    /// The duplicate group of that file or, if there is none, the groups of the corpus files with the
    /// sample's token structure.
    pub groups: Arc<[usize]>,
}

/// Returns the origin of each sample. `files` has the `corpus_file_count` corpus files, then the samples.
pub fn find_origins(
    files: &[&CorpusFile],
    corpus_file_count: usize,
    duplicate_group: &[usize],
    monitor: &dyn Monitor,
) -> Result<Vec<Origin>> {
    let (corpus, samples) = files.split_at(corpus_file_count);
    let file_indexes: FxHashMap<_, _> =
        corpus.iter().map(|file| (&file.directory, &file.file)).zip(0..).collect();
    let find_by_name = |sample: &&CorpusFile| {
        let named = file_indexes.get(&(&sample.directory, &sample.file)).copied();
        Origin { file_index: named, groups: named.iter().map(|&file| duplicate_group[file]).collect() }
    };
    let mut origins = samples.iter().map(find_by_name).collect_vec();
    if origins.iter().any(|origin| origin.file_index.is_none()) {
        let structure_groups = group_by_token_structure(files, monitor)?;
        let groups_by_structure = structure_groups
            .iter()
            .zip(duplicate_group.iter().copied())
            .take(corpus_file_count)
            .unique()
            .into_group_map();
        let groups_by_structure: FxHashMap<_, Arc<[usize]>> =
            groups_by_structure.into_iter().map(|(key, groups)| (key, groups.into())).collect();
        for (origin, key) in origins.iter_mut().zip(&structure_groups[corpus_file_count..]) {
            if let (None, Some(groups)) = (origin.file_index, groups_by_structure.get(key)) {
                origin.groups = Arc::clone(groups);
            }
        }
    }
    Ok(origins)
}
