//! External detectors, which exchange JSON Lines: a command that runs once per fold, or a file of answers
//! to exported tasks.

mod process;
mod protocol;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use support::Monitor;

use self::protocol::Answers;
pub use self::protocol::Task;
use crate::{Answer, Detector, Model, Text, Training};

/// The maximum size of a command's output for one fold, and of a file of answers.
const MAX_ANSWER_BYTES: u64 = 256 << 20;

/// A shell command that reads a task on standard input and prints its answers.
#[derive(Clone, Debug)]
pub struct CommandDetector {
    pub name: String,
    pub command: String,
    /// Whether the command receives no training files, and is scored only on held-out files.
    pub is_already_trained: bool,
    /// The timeout for each fold.
    pub timeout: Duration,
}

impl Detector for CommandDetector {
    fn name(&self) -> &str {
        &self.name
    }

    /// The command may need all cores or the GPU.
    fn is_concurrent(&self) -> bool {
        false
    }

    fn is_already_trained(&self) -> bool {
        self.is_already_trained
    }

    fn fit(&self, training: &Training<'_>, _monitor: &dyn Monitor) -> Result<Box<dyn Model + '_>> {
        let environment = [
            ("MOTIFS_TASK", training.task.clone()),
            ("MOTIFS_SEED", training.seed.to_string()),
            ("MOTIFS_LABELS", serde_json::to_string(training.labels)?),
        ];
        Ok(Box::new(PendingCommand { detector: self, task: Task::new(training), environment }))
    }
}

/// Training and testing are one run of the command, so the run is deferred until `predict`.
struct PendingCommand<'a> {
    detector: &'a CommandDetector,
    task: Task,
    environment: [(&'static str, String); 3],
}

impl Model for PendingCommand<'_> {
    fn predict(&self, texts: &[&Text], monitor: &dyn Monitor) -> Result<Vec<Answer>> {
        let CommandDetector { command, timeout, .. } = self.detector;
        let output = process::run_command(
            command,
            &self.environment,
            &self.task.to_json_lines(texts),
            *timeout,
            monitor,
        )?;
        self.task
            .resolve_answers(&Answers::parse(&output).context("cannot parse the command's output")?, texts)
    }
}

/// An external detector's answers to exported tasks.
#[derive(Debug)]
pub struct AnswerFile {
    name: String,
    is_already_trained: bool,
    /// A parse error fails only this detector, not the whole run.
    answers: Result<Answers>,
}

impl AnswerFile {
    pub fn read(name: String, path: &Path, is_already_trained: bool) -> Result<Self> {
        let context = || format!("cannot read the answers in {}", path.display());
        let bytes = support::read_file_with_limit(path, MAX_ANSWER_BYTES).with_context(context)?;
        Ok(Self { name, is_already_trained, answers: Answers::parse(&bytes).with_context(context) })
    }
}

impl Detector for AnswerFile {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_already_trained(&self) -> bool {
        self.is_already_trained
    }

    fn fit(&self, training: &Training<'_>, _monitor: &dyn Monitor) -> Result<Box<dyn Model + '_>> {
        let answers = self.answers.as_ref().map_err(|error| anyhow::anyhow!("{error:#}"))?;
        Ok(Box::new(AnsweredTask { task: Task::new(training), answers }))
    }
}

struct AnsweredTask<'a> {
    task: Task,
    answers: &'a Answers,
}

impl Model for AnsweredTask<'_> {
    fn predict(&self, texts: &[&Text], _monitor: &dyn Monitor) -> Result<Vec<Answer>> {
        anyhow::ensure!(
            texts.iter().any(|text| self.answers.contains_id(&self.task.compute_id(text))),
            "none of the answers belongs to this task; the corpus, splits, levels and seed must equal those of the export"
        );
        self.task.resolve_answers(self.answers, texts)
    }
}
