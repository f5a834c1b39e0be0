//! Builds the data of the HTML report of `detect`.

use std::collections::BTreeMap;

use itertools::Itertools;
use motifs::detect::{Findings, Instance, Pattern};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::diagram::Diagram;
use super::{InputPaths, describe_omissions, format_search_scope, mermaid, split_package};
use crate::page::{asset, compress_json, render_page};

/// The number of lines that an excerpt has before and after the cited line.
const CONTEXT_LINE_COUNTS: (u32, u32) = (2, 3);
/// In characters. Generated and minified files can have lines of several megabytes.
const MAX_LINE_LENGTH: usize = 300;
const INSTANCES_PER_BUNDLE: usize = 64;

/// Renders an HTML page with a searchable list of instances, and each one's diagram and evidence. It
/// embeds only the source lines around the evidence, with string literals redacted, and no absolute path.
pub fn render_html(findings: &Findings, inputs: &InputPaths) -> String {
    let texts: Vec<_> =
        findings.files.par_iter().filter_map(|(name, file)| Some((name, file.to_redacted_text()?))).collect();
    let lines_by_file: LinesByFile =
        texts.iter().map(|(name, text)| (name.as_str(), split_java_lines(text))).collect();
    let mut summary = findings.summary.clone();
    for problem in &mut summary.problems {
        problem.file = inputs.to_relative(&problem.file);
    }
    let bundles: Vec<_> = (findings.instances.par_chunks(INSTANCES_PER_BUNDLE))
        .map(|instances| {
            compress_json(
                &instances
                    .iter()
                    .map(|instance| build_details(instance, &lines_by_file, inputs))
                    .collect_vec(),
            )
        })
        .collect();
    let patterns: BTreeMap<_, _> =
        Pattern::ALL.iter().map(|pattern| (pattern.name(), pattern.intent())).collect();
    let data = json!({
        "title": inputs.format_title(),
        "searched": format_search_scope(&findings.summary),
        "omissions": describe_omissions(&findings.summary),
        "summary": summary,
        "intents": patterns,
        "instances": findings.instances.iter().map(build_list_entry).collect_vec(),
        "details": { "per_bundle": INSTANCES_PER_BUNDLE, "bundles": bundles },
    });
    let scripts = [
        asset!("java.js"),
        asset!("layout.js"),
        asset!("diagram.js"),
        asset!("instance.js"),
        asset!("detect.js"),
    ];
    render_page(&data, &[asset!("detect.css")], &scripts, "detectReport")
}

type LinesByFile<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// Splits `text` at Java's line terminators: CR, LF and CRLF.
fn split_java_lines(text: &str) -> Vec<&str> {
    text.lines().flat_map(|line| line.split('\r')).collect()
}

/// Returns the fields of `instance` that the page's list displays and searches.
fn build_list_entry(instance: &Instance) -> Value {
    let (package, name) = split_package(&instance.anchor);
    json!({
        "pattern": instance.pattern.name(),
        "anchor": instance.anchor,
        "package": package,
        "name": name,
        "confidence": instance.confidence,
        "types": instance.roles.iter().map(|role| &role.ty).unique().join(" "),
    })
}

fn build_details(instance: &Instance, lines_by_file: &LinesByFile<'_>, inputs: &InputPaths) -> Value {
    let excerpts = instance.evidence.iter().map(|evidence| {
        let (lines, cited_line) = (lines_by_file.get(evidence.file.as_deref()?)?, evidence.line?);
        let first = cited_line.saturating_sub(CONTEXT_LINE_COUNTS.0).max(1);
        let excerpt_lines = (first..=cited_line.saturating_add(CONTEXT_LINE_COUNTS.1))
            .map_while(|line| lines.get(line as usize - 1));
        Some(json!({ "first": first, "lines": excerpt_lines.map(|line| truncate_line(line)).collect_vec() }))
    });
    let diagram = Diagram::from_instance(instance);
    let (mut roles, mut evidence) = (instance.roles.clone(), instance.evidence.clone());
    let role_files = roles.iter_mut().map(|role| &mut role.file);
    for file in role_files.chain(evidence.iter_mut().map(|evidence| &mut evidence.file)).flatten() {
        *file = inputs.to_relative(file);
    }
    json!({
        "roles": roles,
        "evidence": evidence,
        "excerpts": excerpts.collect_vec(),
        "mermaid": mermaid::render_diagram(&diagram),
        "diagram": diagram,
    })
}

fn truncate_line(line: &str) -> String {
    line.char_indices().nth(MAX_LINE_LENGTH).map_or(line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}
