//! Recognises saved findings, so that `detect` may replace them and `obfuscate` does not copy them.

use patterns::Pattern;
use support::FileExcerpt;

/// Whether `file` contains findings as JSON, SARIF, text or Mermaid.
pub fn is_saved_findings(file: &FileExcerpt) -> bool {
    is_json(file) || is_sarif(file) || is_text(file) || is_mermaid(file)
}

fn is_json(file: &FileExcerpt) -> bool {
    file.is_versioned_json(r#""instances":["#) && file.tail.contains(r#""problems""#)
        || file.is_versioned_json(r#""instances":[{"pattern":"#)
}

fn is_sarif(file: &FileExcerpt) -> bool {
    let head = file.to_compact_head();
    head.starts_with(r#"{"$schema":"#) && head.contains(r#""runs":[{"tool":{"driver":{"name":"Motifs""#)
}

/// The text starts with a pattern's heading, unless it has none, and ends with the summary. An empty
/// Mermaid document is that summary alone.
fn is_text(file: &FileExcerpt) -> bool {
    let starts_with_heading =
        Pattern::ALL.iter().any(|pattern| file.head.starts_with(&format!("{pattern} (")));
    let summary = file.tail.lines().rfind(|line| !line.starts_with("  ")).unwrap_or_default();
    (starts_with_heading || file.head.starts_with("No patterns in "))
        && (summary.contains(" pattern in ") || summary.contains(" patterns in "))
        && [" type", " types"].iter().any(|noun| summary.trim_end_matches('.').ends_with(noun))
}

fn is_mermaid(file: &FileExcerpt) -> bool {
    Pattern::ALL.iter().any(|pattern| file.head.starts_with(&format!("## {pattern}: ")))
        && file.head.lines().nth(2) == Some("```mermaid")
        && file.tail.trim_end().ends_with("```")
}
