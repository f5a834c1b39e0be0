//! Renders class diagrams in Mermaid syntax.

use itertools::Itertools;
use motifs::detect::{Findings, RelationKind};

use super::arrows::Arrow;
use super::diagram::Diagram;
use super::{format_search_scope, group_by_pattern};
use crate::table::escape_markdown;

/// Renders a Markdown document with one `mermaid` code block for each instance.
pub fn render_mermaid(findings: &Findings) -> String {
    if findings.instances.is_empty() {
        return format!("No patterns in {}.\n", format_search_scope(&findings.summary));
    }
    let sections =
        group_by_pattern(findings).into_iter().flat_map(|(_, instances)| instances).map(|instance| {
            let (anchor, diagram) =
                (escape_markdown(&instance.anchor), render_diagram(&Diagram::from_instance(instance)));
            format!(
                "## {}: {anchor} ({:.2})\n\n```mermaid\n{diagram}```\n",
                instance.pattern, instance.confidence
            )
        });
    sections.collect_vec().join("\n")
}

pub(super) fn render_diagram(diagram: &Diagram<'_>) -> String {
    let mut lines = vec!["classDiagram".to_owned()];
    for (index, ty) in diagram.boxes.iter().enumerate() {
        lines.push(format!("  class t{index}[\"{}\"] {{", escape_mermaid(&ty.name)));
        // Mermaid draws only a class's first annotation.
        lines.push(format!("    <<{}>>", escape_mermaid(&ty.stereotype.iter().chain(&ty.roles).join(", "))));
        lines.extend(ty.members.iter().map(|name| format!("    {}", escape_member(name))));
        lines.push("  }".to_owned());
    }
    lines.extend(diagram.arrows.iter().map(|&Arrow { from, to, kind }| match kind {
        // The supertype comes first, so that it is drawn above.
        RelationKind::Extends => format!("  t{to} <|-- t{from}"),
        RelationKind::Implements => format!("  t{to} <|.. t{from}"),
        RelationKind::HoldsMany => format!("  t{from} o--> \"*\" t{to}"),
        RelationKind::Holds => format!("  t{from} --> t{to}"),
        RelationKind::Creates => format!("  t{from} ..> t{to} : creates"),
        RelationKind::Calls => format!("  t{from} ..> t{to} : calls"),
    }));
    lines.join("\n") + "\n"
}

/// Escapes `name` except for a trailing `()`, by which Mermaid recognises a method.
fn escape_member(name: &str) -> String {
    name.strip_suffix("()").map_or_else(|| escape_mermaid(name), |method| escape_mermaid(method) + "()")
}

/// Replaces each character of `text` that Mermaid could parse as syntax, Markdown or HTML with an entity
/// code.
fn escape_mermaid(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_alphanumeric() || " ,".contains(c) => c.to_string(),
        _ => format!("#{};", u32::from(c)),
    };
    crate::escape_control_characters(text).chars().map(escape).collect()
}
