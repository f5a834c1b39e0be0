//! The input of training and testing: indexed files with their labels, duplicate groups and texts at each level.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use corpus::{
    Corpus, CorpusFile, Digest, LabelEncoding, Obfuscator, Origin, assign_group_indexes,
    find_duplicate_groups, find_origins,
};
use itertools::Itertools;
use obfuscate::Level;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use support::Monitor;

use crate::{Example, Text, Training};

/// An index into a [`Dataset`]'s distinct texts.
pub type TextId = usize;

pub struct Dataset<'a> {
    pub corpus: &'a Corpus,
    /// The corpus's files, then the test set's samples.
    pub files: Vec<&'a CorpusFile>,
    pub labels: LabelEncoding,
    pub duplicate_group: Vec<usize>,
    /// The origin of each sample.
    origins: Vec<Origin>,
    pub seed: u64,
    pub notes: Vec<String>,
    texts: Vec<Text>,
    ids_by_source: FxHashMap<Arc<str>, TextId>,
    /// The text of every file at level `original`, and of each corpus file at the other levels.
    levels: BTreeMap<Level, Vec<TextId>>,
}

impl<'a> Dataset<'a> {
    pub fn new(
        corpus: &'a Corpus,
        test_set: Option<&'a Corpus>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let samples = test_set.map_or(&[][..], |test_set| &test_set.files);
        let files = corpus.files.iter().chain(samples).collect_vec();
        LabelEncoding::new(corpus.files.iter().map(|file| &*file.label))?
            .ensure_multiple_labels(corpus.format_source())?;
        let duplicate_group = find_duplicate_groups(&files, monitor)?;
        let mut dataset = Self {
            corpus,
            labels: LabelEncoding::new(files.iter().map(|file| &*file.label))?,
            origins: find_origins(&files, corpus.files.len(), &duplicate_group, monitor)?,
            duplicate_group,
            files,
            seed,
            notes: Vec::new(),
            texts: Vec::new(),
            ids_by_source: FxHashMap::default(),
            levels: BTreeMap::new(),
        };
        let texts = dataset.files.iter().map(|file| Arc::clone(&file.text)).collect();
        dataset.insert_level(Level::Original, texts);
        Ok(dataset)
    }

    pub fn create_obfuscator(&self) -> Obfuscator {
        Obfuscator::new(self.corpus, self.seed)
    }

    /// Obfuscates the corpus at each of `levels` that has not been added yet.
    pub fn add_levels(&mut self, levels: &[Level], monitor: &dyn Monitor) -> Result<()> {
        let missing =
            levels.iter().copied().filter(|level| !self.levels.contains_key(level)).unique().collect_vec();
        let obfuscator = self.create_obfuscator();
        // Files with the same text and label are obfuscated once.
        let get_key = |file: usize| (self.get_text_id(Level::Original, file), self.labels.indexes[file]);
        let distinct = self.get_corpus_indexes().unique_by(|&file| get_key(file)).collect_vec();
        let result_indexes = assign_group_indexes(self.get_corpus_indexes().map(get_key));
        monitor.stage("Obfuscating", (missing.len() * distinct.len()) as u64);
        for level in missing {
            let obfuscate = |&file: &usize| -> Result<(Arc<str>, bool)> {
                monitor.check()?;
                monitor.advance(1);
                let file = self.files[file];
                let mut result = obfuscator.obfuscate_text(file, level);
                // A file that does not parse has no behavior to preserve, but its names must still be replaced.
                let uses_fallback = level == Level::Runnable && result.is_err();
                if uses_fallback {
                    result = obfuscator.obfuscate_text(file, Level::Paper);
                }
                Ok((result?.into(), uses_fallback))
            };
            let results: Vec<_> = distinct.par_iter().map(obfuscate).collect();
            let results: Vec<_> = results.into_iter().try_collect()?;
            let fallback_count = result_indexes.iter().filter(|&&index| results[index].1).count();
            if fallback_count > 0 {
                self.notes.push(format!(
                    "At level runnable, files that do not parse ({fallback_count}) are obfuscated at level paper."
                ));
            }
            self.insert_level(
                level,
                result_indexes.iter().map(|&index| Arc::clone(&results[index].0)).collect(),
            );
        }
        Ok(())
    }

    fn insert_level(&mut self, level: Level, texts: Vec<Arc<str>>) {
        let insert = |(source, file): (Arc<str>, &&CorpusFile)| {
            *self.ids_by_source.entry(source).or_insert_with_key(|source| {
                let origin = match level {
                    Level::Original => file.path.display().to_string(),
                    _ => format!("{} at level {level}", file.path.display()),
                };
                self.texts.push(Text::from_origin(Arc::clone(source), origin));
                self.texts.len() - 1
            })
        };
        let ids = texts.into_iter().zip(&self.files).map(insert).collect();
        self.levels.insert(level, ids);
    }

    pub fn get_corpus_indexes(&self) -> std::ops::Range<usize> {
        0..self.corpus.files.len()
    }

    pub fn get_sample_indexes(&self) -> std::ops::Range<usize> {
        self.corpus.files.len()..self.files.len()
    }

    fn get_origin(&self, file: usize) -> Option<&Origin> {
        self.origins.get(file.checked_sub(self.corpus.files.len())?)
    }

    /// Returns the index of the corpus file that the row of the sample `file` names.
    pub fn get_original_index(&self, file: usize) -> Option<usize> {
        self.get_origin(file)?.file_index
    }

    /// Returns the duplicate groups of the corpus from which the sample `file` may be derived.
    pub fn get_original_groups(&self, file: usize) -> &[usize] {
        self.get_origin(file).map_or(&[], |origin| &origin.groups)
    }

    /// Returns the duplicate groups that would leak `file` into training: its group and, for a sample, the
    /// groups of its original.
    pub fn iter_related_groups(&self, file: usize) -> impl Iterator<Item = usize> {
        [self.duplicate_group[file]].into_iter().chain(self.get_original_groups(file).iter().copied())
    }

    pub fn get_text_id(&self, level: Level, file: usize) -> TextId {
        self.levels[&level][file]
    }

    pub fn iter_text_ids(&self, files: &[usize], levels: &[Level]) -> impl Iterator<Item = TextId> {
        levels.iter().cartesian_product(files).map(|(&level, &file)| self.get_text_id(level, file))
    }

    pub fn get_text(&self, level: Level, file: usize) -> &Text {
        &self.texts[self.get_text_id(level, file)]
    }

    pub fn get_source(&self, level: Level, file: usize) -> Arc<str> {
        Arc::clone(self.get_text(level, file).shared_source())
    }

    pub fn get_texts(&self, ids: &[TextId]) -> Vec<&Text> {
        ids.iter().map(|&id| &self.texts[id]).collect()
    }

    /// Returns the distinct texts of `files` at `levels`, sorted by digest so that the order reveals neither.
    pub fn shuffle_text_ids(&self, files: &[usize], levels: &[Level]) -> Vec<TextId> {
        self.iter_text_ids(files, levels)
            .unique()
            .sorted_by_cached_key(|&id| Digest::from_bytes(self.texts[id].source()))
            .collect()
    }

    pub fn count_changed_files(&self, level: Level) -> usize {
        self.get_corpus_indexes()
            .filter(|&file| self.get_text_id(level, file) != self.get_text_id(Level::Original, file))
            .count()
    }

    pub fn build_training(&self, task: String, files: &[usize], copy_levels: &[Level]) -> Training<'_> {
        let build_example = |&file: &usize| Example {
            text: self.get_text(Level::Original, file),
            label: self.labels.indexes[file],
            duplicate_group: self.duplicate_group[file],
            copies: copy_levels.iter().map(|&level| self.get_text(level, file)).collect(),
        };
        Training {
            task,
            labels: &self.labels.names,
            examples: files.iter().map(build_example).collect(),
            seed: self.seed,
        }
    }
}
