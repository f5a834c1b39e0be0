use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use detectors::{AnswerFile, BuiltIn, CommandDetector, Detector};
use motifs_bench::{Experiment, Split};
use obfuscate::Level;
use serde_json::{Value, json};
use support::Silent;

use crate::helpers::{assert_contains_all, assert_fails, load_small_corpus};
use crate::setup::create_experiment;

fn create_detector(name: &str, command: &str) -> CommandDetector {
    let (name, command) = (name.to_owned(), command.to_owned());
    CommandDetector { name, command, is_already_trained: false, timeout: Duration::from_secs(60) }
}

/// Returns a shell command that predicts `label` for every test text.
fn build_constant_command(label: &str) -> String {
    format!(r#"sed -n 's/^{{"role":"test",\("id":"[0-9a-f]*"\).*/{{\1,"label":"{label}"}}/p'"#)
}

fn read_json_lines(path: &Path) -> Vec<Value> {
    fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn reports_failing_commands_and_keeps_other_results() {
    let corpus = load_small_corpus();
    let commands = [
        create_detector("crash", "exit 3"),
        create_detector("incomplete", &format!("{} | sed 1d", build_constant_command("Builder"))),
        create_detector("unknown-label", &build_constant_command("Monad")),
        create_detector("not-json", "echo Builder"),
        create_detector(
            "conflicting",
            &format!("{} | sed 'p;s/Builder/Observer/'", build_constant_command("Builder")),
        ),
        CommandDetector { timeout: Duration::from_millis(50), ..create_detector("slow", "sleep 60") },
        create_detector(
            "valid",
            &format!("echo training; echo \"{{'loss': 1}}\"; {}", build_constant_command("observer")),
        ),
    ];
    let detectors = commands.map(|command| Arc::new(command) as Arc<dyn Detector>).to_vec();
    let results = create_experiment(&corpus, detectors).run(&Silent).unwrap();
    let causes = [
        ("crash", "exit status: 3"),
        ("incomplete", "no answer for 1 of"),
        ("unknown-label", "unknown label \"Monad\""),
        ("not-json", "line 1 is: Builder"),
        ("conflicting", "second label"),
        ("slow", "timed out"),
    ];
    assert_eq!(results.failures.len(), causes.len());
    for (failure, (name, cause)) in results.failures.iter().zip(causes) {
        assert_eq!(failure.detector, name);
        assert_contains_all(&failure.message, &[cause]);
    }
    assert_eq!(results.scores.len(), 1);
    assert_eq!(results.score("valid", Split::Dedup, "original").unwrap().per_label[1].recall, 1.0);
}

#[test]
fn kills_child_processes_on_timeout() {
    let (corpus, temp_directory) = (load_small_corpus(), tempfile::tempdir().unwrap());
    let pipe = temp_directory.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let script = format!("(sleep 30; echo survived) > '{}' & wait", pipe.display());
    // The read returns when every process has closed the pipe.
    let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
    let detector = CommandDetector { timeout: Duration::from_secs(1), ..create_detector("slow", &script) };
    assert_eq!(create_experiment(&corpus, vec![Arc::new(detector)]).run(&Silent).unwrap().failures.len(), 1);
    assert_eq!(reader.join().unwrap(), "");
}

#[test]
fn sends_and_exports_same_tasks_without_paths_or_test_labels() {
    let (mut corpus, temp_directory) = (load_small_corpus(), tempfile::tempdir().unwrap());
    for file in &mut corpus.files {
        file.directory = format!("private-{}", file.directory);
        file.text = format!("// \u{2028} é 😀\n{}", file.text).into();
    }
    let recorder = create_detector(
        "recorder",
        &format!(
            "tee '{}'/$MOTIFS_TASK | {}",
            temp_directory.path().display(),
            build_constant_command("Builder")
        ),
    );
    let experiment =
        Experiment { levels: vec![Level::Paper], ..create_experiment(&corpus, vec![Arc::new(recorder)]) };
    assert_eq!(experiment.run(&Silent).unwrap().failures, []);
    let tasks = experiment.export_tasks(&temp_directory.path().join("tasks"), &Silent).unwrap();
    assert_eq!(tasks.len(), 5);
    for task in tasks {
        let path = temp_directory.path().join("tasks").join(&task);
        let exported = fs::read_to_string(&path).unwrap();
        assert_eq!(
            exported,
            fs::read_to_string(temp_directory.path().join(task.trim_end_matches(".jsonl"))).unwrap()
        );
        assert!(exported.is_ascii() && !exported.contains("private-"));
        for line in read_json_lines(&path) {
            let keys: Vec<_> = line.as_object().unwrap().keys().map(String::as_str).collect();
            let is_training = line["role"] == "train";
            assert_eq!((keys.len(), keys.contains(&"label")), (3 + usize::from(is_training), is_training));
            assert!(!is_training || corpus.files.iter().any(|file| line["text"] == *file.text));
        }
    }
}

#[test]
fn scores_exported_answers_only_with_same_seed() {
    let (corpus, temp_directory) = (load_small_corpus(), tempfile::tempdir().unwrap());
    let (tasks, answers) = (temp_directory.path().join("tasks"), temp_directory.path().join("answers.jsonl"));
    let names = create_experiment(&corpus, Vec::new()).export_tasks(&tasks, &Silent).unwrap();
    let answer = |line: Value| {
        let label = &corpus.files.iter().find(|file| line["text"] == *file.text).unwrap().label;
        json!({"id": line["id"], "label": label, "confidence": 1}).to_string() + "\n"
    };
    let lines = names
        .iter()
        .flat_map(|name| read_json_lines(&tasks.join(name)))
        .filter(|line| line["role"] == "test");
    fs::write(&answers, lines.map(answer).collect::<String>()).unwrap();
    let score = |seed| {
        let oracle = Arc::new(AnswerFile::read("oracle".to_owned(), &answers, false).unwrap());
        Experiment { seed, ..create_experiment(&corpus, vec![oracle]) }.run(&Silent).unwrap()
    };
    assert_eq!(score(0).scores[0].pooled.f1, 1.0);
    assert_contains_all(&score(1).failures[0].message, &["seed must equal those of the export"]);
}

#[test]
fn scores_pretrained_model_only_on_held_out_rows() {
    let mut corpus = load_small_corpus();
    // The script exits at the first training line, so it answers only if it receives no training data.
    let script = format!(r#"sed '/"role":"train"/q' | {}"#, build_constant_command("Builder"));
    let trained =
        Arc::new(CommandDetector { is_already_trained: true, ..create_detector("trained", &script) });
    let detectors = || vec![trained.clone(), BuiltIn::Keywords.create_detector(None).unwrap()];
    assert_fails(create_experiment(&corpus, detectors()).run(&Silent), &["trained", "Split column"]);

    corpus.files.push(corpus.files[0].clone());
    corpus.files.iter_mut().enumerate().for_each(|(index, file)| file.is_held_out = Some(index < 4));
    let results = Experiment { splits: vec![Split::Dedup], ..create_experiment(&corpus, detectors()) }
        .run(&Silent)
        .unwrap();
    let scored: Vec<_> = results.scores.iter().map(|score| (&*score.detector, score.split)).collect();
    assert_eq!(scored, [("keywords", Split::Dedup), ("trained", Split::Table), ("keywords", Split::Table)]);
    let table = results.find_split(Split::Table).unwrap();
    assert_eq!((&*table.tested, table.leaked_file_count), (&[0, 1, 2, 3][..], 1));

    corpus.files.iter_mut().for_each(|file| file.is_held_out = Some(true));
    let results = create_experiment(&corpus, detectors()).run(&Silent).unwrap();
    let scored: Vec<_> = results.scores.iter().map(|score| (&*score.detector, score.split)).collect();
    assert_eq!(
        (scored, results.failures),
        (vec![("trained", Split::Table), ("keywords", Split::Dedup)], vec![])
    );
}
