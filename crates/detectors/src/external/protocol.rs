//! The JSON Lines that an external detector reads and writes.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use corpus::{Digest, normalize_name};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Answer, Text, Training};

/// The input of an external detector for one fold. It contains no path, test label or mapping.
pub struct Task {
    /// The digest of the task's name and training data, so that the ids of different tasks differ.
    digest: Digest,
    labels: Vec<String>,
    examples: Vec<(Arc<str>, usize)>,
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "lowercase")]
enum Line<'a> {
    Train { id: String, label: &'a str, text: &'a str },
    Test { id: String, text: &'a str },
}

impl Task {
    pub fn new(training: &Training<'_>) -> Self {
        let parts = training
            .examples
            .iter()
            .flat_map(|example| [&training.labels[example.label], example.text.source()]);
        let examples =
            training.examples.iter().map(|example| (Arc::clone(example.text.shared_source()), example.label));
        Self {
            digest: Digest::from_parts([&*training.task].into_iter().chain(parts)),
            labels: training.labels.to_vec(),
            examples: examples.collect(),
        }
    }

    pub(super) fn compute_id(&self, text: &Text) -> String {
        format!("{:016x}", Digest::from_parts([self.digest.as_ref(), text.source().as_bytes()]).to_u64())
    }

    pub fn to_json_lines(&self, test_texts: &[&Text]) -> String {
        let train = self.examples.iter().zip(1..).map(|((text, label), number)| Line::Train {
            id: format!("train-{number}"),
            label: &self.labels[*label],
            text,
        });
        let test =
            test_texts.iter().map(|text| Line::Test { id: self.compute_id(text), text: text.source() });
        let lines =
            train.chain(test).map(|line| serde_json::to_string(&line).expect("a line contains only strings"));
        lines.map(|line| escape_to_ascii(line) + "\n").collect()
    }

    pub(super) fn resolve_answers(&self, answers: &Answers, test_texts: &[&Text]) -> Result<Vec<Answer>> {
        let ids: Vec<_> = test_texts.iter().map(|text| self.compute_id(text)).collect();
        let mut missing = ids.iter().filter(|id| !answers.contains_id(id));
        if let Some(first) = missing.next() {
            bail!(
                "the detector gave no answer for {} of {} test texts, such as the id {first}",
                1 + missing.count(),
                ids.len()
            );
        }
        let label_indexes: FxHashMap<_, _> =
            self.labels.iter().map(|label| normalize_name(label)).zip(0..).collect();
        let resolve_answer = |id: &String| {
            let label = &answers.0[id];
            let index = label_indexes.get(&normalize_name(label)).with_context(|| {
                format!(
                    "the detector gave the unknown label {label:?} for the id {id}; the labels are {}",
                    self.labels.join(", ")
                )
            })?;
            Ok(Answer::label(*index))
        };
        ids.iter().map(resolve_answer).collect()
    }
}

/// Escapes the non-ASCII characters of `json`, so that the reader's default encoding and its set of line
/// terminators do not affect the text.
fn escape_to_ascii(json: String) -> String {
    if json.is_ascii() {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => escaped.push(byte.into()),
            _ => escaped.push_str(&format!("\\u{unit:04x}")),
        }
    }
    escaped
}

/// Labels by id.
#[derive(Debug)]
pub(super) struct Answers(FxHashMap<String, String>);

impl Answers {
    /// Libraries print progress and training logs, so lines that are not answers are skipped.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Line {
            id: String,
            #[serde(default)]
            label: Value,
        }
        let mut labels = FxHashMap::default();
        let mut first_invalid_line = None;
        let text = corpus::decode_utf8(bytes);
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let Ok(Line { id, label }) = serde_json::from_str(line) else {
                first_invalid_line.get_or_insert((number, line));
                continue;
            };
            let label = match label {
                Value::String(label) => label,
                Value::Number(_) | Value::Bool(_) => label.to_string(),
                _ => bail!("line {number} has no label for the id {id}"),
            };
            let previous = labels.insert(id.clone(), label.clone());
            ensure!(
                previous.is_none_or(|previous| previous == label),
                "line {number} gives the id {id} a second label"
            );
        }
        if let Some((number, line)) = first_invalid_line.filter(|_| labels.is_empty()) {
            bail!(r#"no line has the form {{"id": "...", "label": "..."}}; line {number} is: {line:.100}"#);
        }
        Ok(Self(labels))
    }

    pub(super) fn contains_id(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }
}
