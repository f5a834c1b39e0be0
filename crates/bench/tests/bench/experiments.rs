use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use corpus::{Corpus, CorpusFile};
use detectors::{Answer, BuiltIn, Detector, Model, Text, Training};
use motifs_bench::{Experiment, Results, Split};
use obfuscate::Level;
use support::{Cancelled, Monitor, Silent};

use crate::encoder::create_letter_embeddings;
use crate::helpers::{assert_contains_all, assert_fails, load_small_corpus};
use crate::setup::create_experiment;

/// Records the training and test texts of each task, and always predicts label 0.
#[derive(Default)]
struct Spy(Mutex<Vec<RecordedTask>>);

#[derive(Clone)]
struct RecordedTask {
    task: String,
    trained: HashSet<String>,
    tested: HashSet<String>,
}

impl Detector for Spy {
    fn name(&self) -> &str {
        "spy"
    }

    fn training_levels(&self) -> &[Level] {
        &[Level::Paper]
    }

    fn fit(&self, training: &Training<'_>, _monitor: &dyn Monitor) -> Result<Box<dyn Model + '_>> {
        let texts = training.examples.iter().flat_map(|example| [example.text, example.copies[0]]);
        let trained = texts.map(|text| text.source().to_owned()).collect();
        Ok(Box::new(SpyModel(
            self,
            RecordedTask { task: training.task.clone(), trained, tested: HashSet::new() },
        )))
    }
}

struct SpyModel<'a>(&'a Spy, RecordedTask);

impl Model for SpyModel<'_> {
    fn predict(&self, texts: &[&Text], _monitor: &dyn Monitor) -> Result<Vec<Answer>> {
        let tested = texts.iter().map(|text| text.source().to_owned()).collect();
        self.0.0.lock().unwrap().push(RecordedTask { tested, ..self.1.clone() });
        Ok(vec![Answer::label(0); texts.len()])
    }
}

/// Returns a corpus in which each file has an exact copy and a copy with its type renamed, in other
/// directories.
fn create_corpus_with_duplicates() -> Corpus {
    let mut corpus = load_small_corpus();
    for (index, file) in corpus.files.clone().into_iter().enumerate() {
        let renamed = file.text.replace(&file.file, "Renamed").into();
        corpus.files.push(CorpusFile { directory: format!("copies{}", index % 4), ..file.clone() });
        corpus.files.push(CorpusFile { directory: format!("renamed{}", index % 5), text: renamed, ..file });
    }
    corpus
}

fn run_with_spy(experiment: Experiment<'_>) -> (Results, Vec<RecordedTask>) {
    let spy = Arc::new(Spy::default());
    let results = Experiment { detectors: vec![spy.clone()], ..experiment }.run(&Silent).unwrap();
    (results, spy.0.lock().unwrap().clone())
}

#[test]
fn leaks_duplicates_into_training_only_in_paper_split() {
    let corpus = create_corpus_with_duplicates();
    for split in [Split::Dedup, Split::Project, Split::Paper] {
        let (results, tasks) = run_with_spy(Experiment {
            levels: vec![Level::Paper],
            splits: vec![split],
            ..create_experiment(&corpus, Vec::new())
        });
        let leaks = split == Split::Paper;
        assert_eq!((tasks.len(), results.splits[0].tested.len()), (5, corpus.files.len()));
        assert_eq!(tasks.iter().any(|task| !task.trained.is_disjoint(&task.tested)), leaks, "{split}");
        assert_eq!(results.splits[0].leaked_file_count > 0, leaks, "{split}");
    }
}

#[test]
fn assigns_each_directory_to_one_fold_in_project_split() {
    let corpus = create_corpus_with_duplicates();
    let (results, _) =
        run_with_spy(Experiment { splits: vec![Split::Project], ..create_experiment(&corpus, Vec::new()) });
    let list_directories = || results.splits[0].tested.iter().map(|&file| &results.files[file].directory);
    let in_folds: HashSet<_> = list_directories().zip(&results.splits[0].fold_indexes).collect();
    assert_eq!(in_folds.len(), list_directories().collect::<HashSet<_>>().len());
}

#[test]
fn adds_test_set_splits_and_excludes_originals_from_heldout_training() {
    let corpus = create_corpus_with_duplicates();
    let original = &corpus.files[0];
    let sample = CorpusFile { text: "class a { /* decompiled */ }".into(), ..original.clone() };
    let test_set = Corpus { files: vec![sample], ..corpus.clone() };
    let (results, tasks) =
        run_with_spy(Experiment { test_set: Some(&test_set), ..create_experiment(&corpus, Vec::new()) });
    let trained = |name: &str| &tasks.iter().find(|task| task.task == name).unwrap().trained;
    let duplicates = [original.text.to_string(), original.text.replace(&original.file, "Renamed")];
    assert!(
        duplicates
            .iter()
            .all(|text| trained("test-0").contains(text) && !trained("test-heldout-0").contains(text))
    );
    assert!(trained("test-heldout-0").contains(&*corpus.files[1].text));
    assert!(trained("test-paper-0").is_subset(trained("test-0")));
    let leaked = |split| results.find_split(split).unwrap().leaked_file_count;
    assert_eq!((leaked(Split::Test), leaked(Split::TestHeldout)), (1, 0));
    let row = format!(
        "spy,test-heldout,given,0,{},{},{},Builder\n",
        original.directory, original.file, original.label
    );
    assert!(results.to_predictions_csv().ends_with(&row));
    assert_eq!(results.texts.get("original", corpus.files.len()), Some(&*original.text));
}

#[test]
fn matches_renamed_sample_to_original_by_tokens() {
    let corpus = load_small_corpus();
    let text =
        obfuscate::obfuscate_text(&corpus.files[0].text, &obfuscate::Options::new(Level::Paper)).unwrap();
    let sample = CorpusFile { file: "f1".to_owned(), text: text.into(), ..corpus.files[0].clone() };
    let test_set = Corpus { files: vec![sample], ..corpus.clone() };
    let splits = vec![Split::TestHeldout];
    let (results, tasks) = run_with_spy(Experiment {
        test_set: Some(&test_set),
        splits,
        ..create_experiment(&corpus, Vec::new())
    });
    let is_trained_on = |file: &CorpusFile| tasks[0].trained.contains(&*file.text);
    assert!(!is_trained_on(&corpus.files[0]) && corpus.files[1..].iter().all(is_trained_on));
    assert!(!results.notes.join(" ").contains("no original"));
}

#[test]
fn degrades_name_based_detectors_and_predicts_decoy_labels() {
    let corpus = Corpus::load_built_in();
    let detectors =
        [BuiltIn::Keywords, BuiltIn::Tfidf].map(|detector| detector.create_detector(None).unwrap()).to_vec();
    let levels = vec![Level::Paper, Level::Misleading];
    let results = Experiment { levels, ..create_experiment(&corpus, detectors) }.run(&Silent).unwrap();
    let change =
        |detector, level| results.score(detector, Split::Dedup, level).unwrap().versus_original.as_ref();
    for detector in ["keywords", "tfidf"] {
        let paper_change = change(detector, "paper").unwrap();
        assert!(
            paper_change.retained.unwrap() < 0.5
                && paper_change.f1.p_value < 0.01
                && paper_change.f1.interval.high < 0.0,
            "{paper_change:?}"
        );
        assert!((paper_change.drift.iter().map(|drift| drift.fraction).sum::<f64>() - 1.0).abs() < 1e-9);
        assert_eq!(change(detector, "original"), None);
    }
    assert!(change("keywords", "misleading").unwrap().predicted_decoy.unwrap() > 0.7);
    assert_eq!(results.comparisons.len(), 3);
    assert_eq!(results.to_predictions_csv().lines().count(), 1 + 2 * 3 * corpus.files.len());
}

#[test]
fn omits_score_for_level_without_changes() {
    let mut corpus = load_small_corpus();
    for (size, file) in corpus.files.iter_mut().enumerate() {
        file.text = format!("class Shop {{ int stock = {size}; }}").into();
    }
    let levels = vec![Level::Comments, Level::Types];
    let (results, _) = run_with_spy(Experiment { levels, ..create_experiment(&corpus, Vec::new()) });
    let levels: Vec<_> =
        results.levels.iter().map(|item| (&*item.level, item.changed_files, item.is_applicable)).collect();
    assert_eq!(levels, [("original", 0, true), ("comments", 0, false), ("types", corpus.files.len(), true)]);
    assert_eq!(results.scores.iter().map(|score| &*score.level).collect::<Vec<_>>(), ["original", "types"]);
}

#[test]
fn renames_unparsable_file_at_level_runnable() {
    let mut corpus = load_small_corpus();
    corpus.files[0].text = "class PizzaBuilder { int crust = ; }".into();
    let (results, _) =
        run_with_spy(Experiment { levels: vec![Level::Runnable], ..create_experiment(&corpus, Vec::new()) });
    assert!(!results.texts.get("runnable", 0).unwrap().contains("Builder"));
    assert_contains_all(&results.notes.join(" "), &["do not parse (1)"]);
}

#[test]
fn depends_on_seed_but_not_on_thread_count() {
    let corpus = load_small_corpus();
    let run = |threads, seed| {
        let embeddings = create_letter_embeddings("1");
        let detectors = BuiltIn::ALL
            .iter()
            .map(|detector| detector.create_detector(Some(&embeddings)).unwrap())
            .collect();
        let experiment =
            Experiment { levels: vec![Level::Misleading], seed, ..create_experiment(&corpus, detectors) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| experiment.run(&Silent)).unwrap()
    };
    let results = run(1, 7);
    assert_eq!((results.failures.len(), results.scores.len()), (0, 2 * BuiltIn::ALL.len()));
    assert_eq!(results.to_json(), run(3, 7).to_json());
    assert_ne!(results.splits, run(2, 8).splits);
}

#[test]
fn reports_insufficient_data() {
    let keywords = || vec![BuiltIn::Keywords.create_detector(None).unwrap()];
    let mut corpus = load_small_corpus();
    corpus.files[0].label = "Rare".to_owned();
    assert_contains_all(
        &create_experiment(&corpus, keywords()).run(&Silent).unwrap().notes.join(" "),
        &["too few", "Rare has 1"],
    );
    let run_split =
        |split| Experiment { splits: vec![split], ..create_experiment(&corpus, keywords()) }.run(&Silent);
    assert_fails(run_split(Split::Test), &["the option `test_set`"]);
    assert_fails(run_split(Split::Table), &["no Split column"]);
    corpus.files.truncate(4);
    assert_fails(
        create_experiment(&corpus, keywords()).run(&Silent),
        &["at least 5 distinct files", "has 4"],
    );
    corpus.files.truncate(1);
    assert_fails(create_experiment(&corpus, keywords()).run(&Silent), &["two or more labels", "Rare"]);
}

#[test]
fn returns_cancellation_instead_of_detector_failures() {
    #[derive(Default)]
    struct CancellingMonitor(Mutex<bool>);
    impl Monitor for CancellingMonitor {
        fn stage(&self, title: &str, _steps: u64) {
            *self.0.lock().unwrap() |= title == "keywords";
        }

        fn is_cancelled(&self) -> bool {
            *self.0.lock().unwrap()
        }
    }
    let corpus = load_small_corpus();
    let result = create_experiment(&corpus, vec![BuiltIn::Keywords.create_detector(None).unwrap()])
        .run(&CancellingMonitor::default());
    assert!(result.unwrap_err().is::<Cancelled>());
}
