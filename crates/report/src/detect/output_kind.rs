//! Recognises the files that `detect` writes.

use motifs::detect::is_saved_findings;
use support::OutputKind;

use crate::page::is_page;

/// Findings in any format.
pub const OUTPUT_KIND: OutputKind = OutputKind {
    description: "a report from `motifs detect`",
    matches: |file| is_saved_findings(file) || is_page(file, "detectReport"),
};
