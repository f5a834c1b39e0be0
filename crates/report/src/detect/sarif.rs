//! Renders findings as SARIF 2.1.0, for code scanning.

use std::path::{Component, Path};

use itertools::Itertools;
use motifs::detect::{Findings, Instance, Pattern};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use support::{format_count, format_number};

use super::{InputPaths, get_source_path, group_by_role};

/// GitHub rejects a run with more results.
const MAX_RESULT_COUNT: usize = 25_000;
/// This and `MAX_TYPES_PER_ROLE` keep a result under GitHub's limit of 100 locations, and a full run
/// under its limit of 10 MB.
const MAX_EVIDENCE_COUNT: usize = 8;
const MAX_TYPES_PER_ROLE: usize = 3;

const RESERVED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Renders a SARIF log with one result for each instance. Paths are relative to the working directory,
/// which should be the repository root. Paths in an input outside it are relative to that input.
pub fn render_sarif(findings: &Findings, inputs: &InputPaths) -> String {
    let resolver = LocationResolver { findings, inputs };
    // Each result is serialized immediately, since the JSON text takes far less memory than the `Value`.
    let results = (findings.instances.par_iter().take(MAX_RESULT_COUNT))
        .map(|instance| {
            to_raw_value(&build_result(instance, &resolver)).expect("serializing a JSON value cannot fail")
        })
        .collect();
    let problems = findings.summary.problems.iter().map(|problem| {
        let line = problem.line.map_or_default(|line| format!(":{line}"));
        format!("{}{line}: {}", inputs.to_relative(&problem.file), problem.message)
    });
    let overflow = findings
        .instances
        .len()
        .checked_sub(MAX_RESULT_COUNT)
        .filter(|&omitted_count| omitted_count > 0)
        .map(|omitted_count| {
            format!(
                "Left out as the least confident: {}, past GitHub's limit.",
                format_count(omitted_count, "instance")
            )
        });
    let notifications = overflow.into_iter().chain(problems);
    let notifications =
        notifications.map(|text| json!({ "level": "warning", "message": { "text": escape_message(&text) } }));
    let tool = json!({ "driver": {
        "name": "Motifs",
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": Pattern::ALL.iter().copied().map(build_rule).collect_vec(),
    } });
    let invocation =
        json!({ "executionSuccessful": true, "toolExecutionNotifications": notifications.collect_vec() });
    let runs = [Run { tool, invocations: [invocation], results }];
    let log = Log { schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs };
    serde_json::to_string(&log).expect("a SARIF log has only string keys") + "\n"
}

#[derive(Serialize)]
struct Log {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run; 1],
}

#[derive(Serialize)]
struct Run {
    tool: Value,
    invocations: [Value; 1],
    results: Vec<Box<RawValue>>,
}

fn build_rule(pattern: Pattern) -> Value {
    let help = format!(
        "{} This describes the design and is no defect. It is reported at the {}.",
        pattern.intent(),
        pattern.anchor_role()
    );
    json!({
        "id": pattern.name(),
        "name": pattern.name(),
        "shortDescription": { "text": format!("{pattern} pattern") },
        "fullDescription": { "text": pattern.intent() },
        "help": { "text": help },
        "defaultConfiguration": { "level": "note" },
        "properties": { "tags": ["design-pattern"] },
    })
}

fn build_result(instance: &Instance, resolver: &LocationResolver<'_>) -> Value {
    let mut related = Vec::new();
    // A SARIF message links to a related location by its `id`.
    let mut link =
        |text: &str, file: &Option<String>, line: Option<u32>| match resolver.resolve_location(file, line) {
            Some(location) => {
                related.push(json!({ "id": related.len() + 1, "physicalLocation": location }));
                format!("[{}]({})", escape_message(text), related.len())
            }
            None => escape_message(text),
        };
    let mut lines = vec![format!("{} pattern (confidence {:.2}).", instance.pattern, instance.confidence)];
    for (role, participants) in group_by_role(instance) {
        let links = participants
            .iter()
            .take(MAX_TYPES_PER_ROLE)
            .map(|participant| link(&participant.ty, &participant.file, participant.line));
        let omitted_count =
            participants.len().checked_sub(MAX_TYPES_PER_ROLE).filter(|&omitted_count| omitted_count > 0);
        lines.push(format!(
            "{role}: {}",
            links
                .chain(omitted_count.map(|omitted_count| format!("{} more", format_number(omitted_count))))
                .join(", ")
        ));
    }
    let evidence = instance.evidence.iter().take(MAX_EVIDENCE_COUNT);
    lines.extend(evidence.map(|evidence| link(&evidence.text, &evidence.file, evidence.line)));

    // GitHub drops a result without a location, so an anchor in a library falls back to its class file
    // name.
    let location = instance
        .roles
        .iter()
        .find_map(|role| resolver.resolve_location(&role.file, role.line))
        .unwrap_or_else(|| {
            let class_file = format!("{}.class", instance.anchor.replace('.', "/"));
            json!({ "artifactLocation": { "uri": encode_uri(Path::new(&class_file)) } })
        });
    // The fingerprint excludes line numbers, so an alert persists across every edit except renaming the
    // anchor.
    let fingerprint = hex::encode(Sha256::digest(format!("{} {}", instance.pattern, instance.anchor)));
    json!({
        "ruleId": instance.pattern.name(),
        "ruleIndex": instance.pattern as usize,
        "level": "note",
        "message": { "text": lines.join("\n") },
        "locations": [{
            "physicalLocation": location,
            "logicalLocations": [{ "fullyQualifiedName": instance.anchor, "kind": "type" }],
        }],
        "relatedLocations": related,
        "partialFingerprints": { "primaryLocationLineHash": format!("{fingerprint:.16}:1") },
        "properties": { "confidence": instance.confidence },
    })
}

struct LocationResolver<'a> {
    findings: &'a Findings,
    inputs: &'a InputPaths,
}

impl LocationResolver<'_> {
    fn resolve_location(&self, file: &Option<String>, line: Option<u32>) -> Option<Value> {
        let file = file.as_deref()?;
        let source_path = self.findings.files.get(file).and_then(get_source_path);
        let relative_path = source_path
            .map(|path| path.strip_prefix(self.inputs.working_directory()).unwrap_or(path))
            .filter(|path| {
                path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
            });
        Some(json!({
            "artifactLocation": { "uri": encode_uri(relative_path.unwrap_or(Path::new(&self.inputs.to_relative(file)))) },
            "region": { "startLine": line.unwrap_or(1).max(1) },
        }))
    }
}

/// Percent-encodes `path` as a relative URI reference, without any root, `.` or `..` component.
fn encode_uri(path: &Path) -> String {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    names.map(|name| percent_encode(name.as_os_str().as_encoded_bytes(), RESERVED_IN_URI)).join("/")
}

/// Escapes brackets and braces in `text`, which SARIF parses as links and placeholders.
fn escape_message(text: &str) -> String {
    let text = crate::escape_control_characters(text).replace('\\', "\\\\");
    text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")
}
