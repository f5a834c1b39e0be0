//! Describes an audit in sentences, in descending order of importance.

use itertools::Itertools;
use support::{format_count, format_number};

use crate::{Audit, UNKNOWN};

pub(super) fn describe_findings(audit: &Audit) -> Vec<String> {
    let Audit { label_words: words, duplicates, .. } = audit;
    let mut findings = Vec::new();
    let mut add_finding_if = |applies: bool, finding: String| findings.extend(applies.then_some(finding));
    let format_percent =
        |part: usize, total: usize| format!("{:.0}%", 100.0 * part as f64 / total.max(1) as f64);
    let files = audit.corpus.files;

    add_finding_if(
        words.in_text + words.in_file_name + words.in_directory_name > 0,
        format!(
            "Of the files with a label other than {UNKNOWN}, {} contain its name; {} have it in the file name, and {} in the directory name.",
            format_percent(words.in_text, words.files),
            format_percent(words.in_file_name, words.files),
            format_percent(words.in_directory_name, words.files),
        ),
    );
    if let Some(keywords) = audit.keywords {
        add_finding_if(
            true,
            format!(
                "Counting the labels' own words, and nothing else, scores a macro-F1 of {:.2}.",
                keywords.f1
            ),
        );
    }
    for (counts, criterion, has_duplicates) in [
        (duplicates.copies, "Ignoring white space", duplicates.copies.distinct < files),
        (
            duplicates.renamed,
            "Counting renamed copies too",
            duplicates.renamed.distinct < duplicates.copies.distinct,
        ),
    ] {
        let leaked = counts.leaked_fraction.map_or_else(String::new, |fraction| {
            format!(
                " Under the paper's shuffled folds, {:.0}% of test files have a duplicate in training.",
                100.0 * fraction
            )
        });
        add_finding_if(
            has_duplicates,
            format!(
                "{criterion}, the {} are only {}: {} have a duplicate, and the labels conflict in {}.{leaked}",
                format_count(files, "file"),
                format_count(counts.distinct, "distinct text"),
                format_number(counts.files_with_duplicate),
                format_count(counts.groups_with_conflicting_labels, "group"),
            ),
        );
    }
    add_finding_if(
        audit.files_with_near_duplicate > 0,
        format!(
            "{} have a near duplicate (80% of five-token runs shared), which the dedup split does not keep in their fold.",
            format_count(audit.files_with_near_duplicate, "file")
        ),
    );
    let confined = audit.labels.iter().filter(|label| label.is_confined);
    let confined = confined
        .map(|label| format!("{} ({})", label.label, format_count(label.directory_count, "directory")))
        .join(", ");
    add_finding_if(
        !confined.is_empty(),
        format!("Confined to few directories, whose style a detector can learn instead: {confined}."),
    );
    add_finding_if(
        !audit.syntax_errors.is_empty(),
        format!("There are syntax errors in {}.", format_count(audit.syntax_errors.len(), "file")),
    );
    add_finding_if(
        audit.files_with_comments == 0,
        "No file has a comment, so removing comments tests nothing here.".to_owned(),
    );
    add_finding_if(
        audit.empty_labels > 0,
        format!(
            "The label is empty in {}, and is read as {UNKNOWN}.",
            format_count(audit.empty_labels, "row")
        ),
    );
    add_finding_if(
        !audit.rows_without_files.is_empty(),
        format!("The directory has no file for {}.", format_count(audit.rows_without_files.len(), "row")),
    );
    add_finding_if(
        !audit.files_without_rows.is_empty(),
        format!("The table has no row for {}.", format_count(audit.files_without_rows.len(), "file")),
    );
    findings
}
