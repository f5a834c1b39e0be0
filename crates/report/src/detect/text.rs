//! Renders findings for a terminal.

use itertools::Itertools;
use motifs::detect::{Findings, Instance};
use support::{format_count, format_number};

use super::{
    count_visible_items, describe_omissions, format_search_scope, get_source_path, group_by_pattern,
    group_by_role,
};
use crate::Colour;
use crate::terminal::{Style, StyledText, measure_width};

const MAX_TYPES_PER_ROLE: usize = 4;
const MAX_EVIDENCE_COUNT: usize = 6;
const INDENT: usize = 8;

/// Renders the instances grouped by pattern, in descending order of confidence, then a summary.
pub fn render_text(findings: &Findings, colour: Colour) -> String {
    let mut output = StyledText::new(colour);
    let patterns = group_by_pattern(findings);
    for (pattern, instances) in &patterns {
        output.start_paragraph().push_text(Style::Strong, pattern.name());
        output
            .push_text(Style::Plain, &format!(" ({})  ", format_number(instances.len())))
            .push_line(Style::Faint, pattern.intent());
        for instance in instances {
            write_instance(findings, instance, output.start_paragraph());
        }
    }
    let heading = match findings.instances.len() {
        0 => "No patterns".to_owned(),
        instances => {
            format!("{} of {}", format_count(instances, "instance"), format_count(patterns.len(), "pattern"))
        }
    };
    output
        .start_paragraph()
        .push_text(Style::Strong, &heading)
        .push_line(Style::Plain, &format!(" in {}", format_search_scope(&findings.summary)));
    let totals =
        patterns.iter().map(|(pattern, instances)| format!("{pattern} {}", format_number(instances.len())));
    for mut line in &totals.chunks(6) {
        output.push_spaces(2).push_line(Style::Plain, &line.join(", "));
    }
    for omission in describe_omissions(&findings.summary) {
        output.push_spaces(2).push_line(Style::Faint, &omission);
    }
    output.finish()
}

fn write_instance(findings: &Findings, instance: &Instance, output: &mut StyledText) {
    let style = if instance.confidence >= 0.75 { Style::Success } else { Style::Warning };
    output
        .push_spaces(2)
        .push_text(style, &format!("{:.2}", instance.confidence))
        .push_spaces(2)
        .push_line(Style::Strong, &instance.anchor);

    let roles = group_by_role(instance);
    let role_width = roles.iter().map(|(role, _)| measure_width(role)).max().unwrap_or(0);
    for (role, participants) in &roles {
        let visible_count = count_visible_items(participants.len(), MAX_TYPES_PER_ROLE);
        for (index, participant) in participants[..visible_count].iter().enumerate() {
            let role = if index == 0 { role } else { "" };
            output
                .push_spaces(INDENT)
                .push_text(Style::Faint, role)
                .push_spaces(role_width + 2 - measure_width(role));
            let location =
                format_location(findings, participant.file.as_deref(), participant.line).unwrap_or_default();
            output.push_text(Style::Plain, &participant.ty).push_spaces(2).push_line(Style::Faint, &location);
        }
        write_omitted_count(participants.len() - visible_count, INDENT + role_width + 2, output);
    }
    let visible_count = count_visible_items(instance.evidence.len(), MAX_EVIDENCE_COUNT);
    for evidence in &instance.evidence[..visible_count] {
        let location =
            evidence.line.and_then(|line| format_location(findings, evidence.file.as_deref(), Some(line)));
        output
            .push_spaces(INDENT)
            .push_text(Style::Faint, "- ")
            .push_text(Style::Plain, &evidence.text)
            .push_spaces(2);
        output.push_line(Style::Faint, &location.unwrap_or_else(|| format!("in {}", evidence.member)));
    }
    write_omitted_count(instance.evidence.len() - visible_count, INDENT + 2, output);
}

fn write_omitted_count(omitted_count: usize, indent: usize, output: &mut StyledText) {
    if omitted_count > 0 {
        output
            .push_spaces(indent)
            .push_line(Style::Faint, &format!("and {} more", format_number(omitted_count)));
    }
}

/// Formats `file:line`. A source file is named by its file system path, so that a terminal can link to
/// it.
fn format_location(findings: &Findings, file: Option<&str>, line: Option<u32>) -> Option<String> {
    let source_path = findings.files.get(file?).and_then(get_source_path);
    let path =
        source_path.map_or(file?.into(), |path| path.strip_prefix(".").unwrap_or(path).to_string_lossy());
    Some(line.map_or_else(|| path.to_string(), |line| format!("{path}:{line}")))
}
