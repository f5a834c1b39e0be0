//! The tables of a `bench` run.

use itertools::Itertools;
use motifs::bench::{Change, GIVEN_LEVEL, Results, Score, SplitSummary};
use support::{format_count, format_number};

use crate::numbers::{
    METRIC_NAMES, format_interval, format_p_value, format_percent, format_score, format_signed,
    get_metric_values,
};
use crate::table::{Cell, Table};
use crate::terminal::Style;

const ORIGINAL: &str = "original";
const CHANGE_LEGEND: &str = "Retained: F1 as a share of the original F1. Flipped: predictions that changed.";

/// Returns the baseline level of `split`, then the obfuscation level to report first, if one was run:
/// `paper`, or else the first applicable one.
pub(super) fn select_primary_levels<'a>(results: &'a Results, split: &SplitSummary) -> Vec<&'a str> {
    if split.split.uses_test_set() {
        return vec![GIVEN_LEVEL];
    }
    let applicable = results.levels.iter().filter(|level| level.is_applicable && level.level != ORIGINAL);
    let obfuscated = applicable.map(|level| level.level.as_str()).find_or_first(|level| *level == "paper");
    [ORIGINAL].into_iter().chain(obfuscated).collect()
}

/// Returns the table of the primary levels, and a table of all levels if the run has others.
pub(super) fn build_overview_tables(results: &Results, split: &SplitSummary) -> Vec<Table> {
    let primary_levels = select_primary_levels(results, split);
    let primary_table = match primary_levels[..] {
        [_, obfuscated] => build_obfuscation_table(results, split, obfuscated),
        _ => build_level_table(results, split, primary_levels[0]),
    };
    let has_other_levels = !split.split.uses_test_set() && results.levels.len() > primary_levels.len();
    [primary_table]
        .into_iter()
        .chain(has_other_levels.then(|| build_f1_by_level_table(results, split)))
        .collect()
}

pub(super) fn describe_split(split: &SplitSummary) -> String {
    let folds = if split.folds > 1 { format!(" in {} folds", split.folds) } else { String::new() };
    let leaked = match split.leaked_file_count {
        0 => String::new(),
        files => format!(", {} with a duplicate in training", format_number(files)),
    };
    format!("{}{folds}{leaked}", format_count(split.tested.len(), "file"))
}

fn build_obfuscation_table(results: &Results, split: &SplitSummary, level: &str) -> Table {
    let mut table =
        Table::new(format!("Macro-F1 under obfuscation, split {} ({})", split.split, describe_split(split)))
            .with_text_columns(["Detector"])
            .with_numeric_columns([ORIGINAL, level, "Retained", "Flipped", "p"])
            .with_text_columns(["Drifts to"])
            .with_legend(format!("In brackets: 95% interval. p: paired bootstrap test.\n{CHANGE_LEGEND}"));
    for detector in &results.detectors {
        let scores = [ORIGINAL, level].map(|level| results.score(detector, split.split, level));
        let change = scores[1].and_then(|score| score.versus_original.as_ref());
        let f1_cells = scores.map(|score| score.map_or_else(build_missing_cell, build_f1_cell));
        table.push_row(
            [Cell::plain(detector)]
                .into_iter()
                .chain(f1_cells)
                .chain(change.into_iter().flat_map(build_change_cells)),
        );
    }
    table
}

fn build_level_table(results: &Results, split: &SplitSummary, level: &str) -> Table {
    let mut table =
        Table::new(format!("Scores at level {level}, split {} ({})", split.split, describe_split(split)))
            .with_text_columns(["Detector"])
            .with_numeric_columns(METRIC_NAMES)
            .with_legend("Macro averages. In brackets: 95% interval.");
    for detector in &results.detectors {
        let cells = results
            .score(detector, split.split, level)
            .map_or_else(|| vec![build_missing_cell()], build_metric_cells);
        table.push_row([Cell::plain(detector)].into_iter().chain(cells));
    }
    table
}

fn build_f1_by_level_table(results: &Results, split: &SplitSummary) -> Table {
    let mut table = Table::new(format!("Macro-F1 by level, split {}", split.split))
        .with_text_columns(["Level"])
        .with_numeric_columns(["Files changed"])
        .with_numeric_columns(&results.detectors);
    for level in &results.levels {
        if !level.is_applicable {
            table.push_row([level.level.as_str(), "0: not applicable"].map(Cell::faint));
            continue;
        }
        let changed =
            if level.level == ORIGINAL { String::new() } else { format_number(level.changed_files) };
        let f1_cells = results.detectors.iter().map(|detector| {
            results.score(detector, split.split, &level.level).map_or_else(build_missing_cell, |score| {
                Cell::new(
                    score.versus_original.as_ref().map_or(Style::Plain, get_change_style),
                    format_score(score.pooled.f1),
                )
            })
        });
        table.push_row([Cell::plain(&level.level), Cell::faint(changed)].into_iter().chain(f1_cells));
    }
    table
}

/// Returns the table of all metrics of `detector` at each level.
pub(super) fn build_detector_table(results: &Results, split: &SplitSummary, detector: &str) -> Table {
    let scores =
        results.scores.iter().filter(|score| score.split == split.split && score.detector == detector);
    let mut table = Table::new(format!("{detector} by level, split {}", split.split))
        .with_text_columns(["Level"])
        .with_numeric_columns(METRIC_NAMES)
        .with_numeric_columns((split.folds > 1).then_some("F1, fold mean"))
        .with_legend("Macro averages over all tested files. In brackets: 95% interval.");
    if select_primary_levels(results, split).len() > 1 {
        table = table.with_numeric_columns(["Retained", "Flipped", "p"]);
    }
    for score in scores {
        let fold_mean = (split.folds > 1).then(|| Cell::plain(format_score(score.fold_mean.f1)));
        let change = score.versus_original.iter().flat_map(build_change_cells).take(3);
        table.push_row(
            [Cell::plain(&score.level)]
                .into_iter()
                .chain(build_metric_cells(score))
                .chain(fold_mean)
                .chain(change),
        );
    }
    table
}

pub(super) fn build_comparison_table(results: &Results, split: &SplitSummary, level: &str) -> Table {
    let mut table = Table::new(format!("Detectors compared at level {level}, split {}", split.split))
        .with_text_columns(["First", "Second"])
        .with_numeric_columns(["F1 difference", "95% interval", "p"])
        .with_legend("First minus second. Paired bootstrap test, not corrected for multiple comparisons.");
    for pair in results.comparisons.iter().filter(|pair| pair.split == split.split && pair.level == level) {
        let range =
            format!("{} to {}", format_signed(pair.f1.interval.low), format_signed(pair.f1.interval.high));
        let statistics = [format_signed(pair.f1.difference), range, format_p_value(pair.f1.p_value)];
        table.push_row(
            [pair.first.clone(), pair.second.clone()].into_iter().chain(statistics).map(Cell::plain),
        );
    }
    table
}

/// Selects a style by the fraction of the original F1 that `change` retains.
pub(super) fn get_change_style(change: &Change) -> Style {
    match change.retained {
        Some(0.9..) => Style::Success,
        Some(0.6..) => Style::Warning,
        Some(_) => Style::Error,
        None => Style::Plain,
    }
}

fn build_metric_cells(score: &Score) -> Vec<Cell> {
    let [accuracy, precision, recall, _] =
        get_metric_values(&score.pooled).map(|value| Cell::plain(format_score(value)));
    vec![accuracy, precision, recall, build_f1_cell(score)]
}

fn build_f1_cell(score: &Score) -> Cell {
    Cell::plain(format!("{} ({})", format_score(score.pooled.f1), format_interval(score.f1_interval)))
}

fn build_change_cells(change: &Change) -> [Cell; 4] {
    let drift =
        change.drift.first().map(|drift| format!("{} {}", drift.label, format_percent(drift.fraction)));
    [
        Cell::new(get_change_style(change), change.retained.map_or("–".to_owned(), format_percent)),
        Cell::plain(format_percent(change.flipped)),
        Cell::plain(format_p_value(change.f1.p_value)),
        Cell::plain(drift.unwrap_or_default()),
    ]
}

fn build_missing_cell() -> Cell {
    Cell::new(Style::Error, "no result")
}
