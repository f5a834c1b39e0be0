//! Builds the data of the HTML report of `bench`.

use std::collections::BTreeMap;

use itertools::Itertools;
use motifs::bench::{GIVEN_LEVEL, Results, SplitSummary};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::tables;
use crate::numbers::format_percent;
use crate::page::{asset, compress_json, render_page};
use crate::table::Table;

/// Renders an HTML page with the scores, the confusion matrices, the files behind each cell, and the
/// audit.
pub fn render_html(results: &Results) -> String {
    let styles =
        results.scores.iter().map(|score| score.versus_original.as_ref().map(tables::get_change_style));
    let data = json!({
        "results": results,
        "setting": super::format_configuration(results),
        "failures": super::format_failures(results).collect_vec(),
        "splits": results.splits.iter().map(|split| build_split_view(results, split)).collect_vec(),
        "tones": styles.collect_vec(),
        "audit_view": results.audit.as_ref().map(crate::audit::build_view),
        "texts": compress_texts(results),
    });
    let scripts = [
        asset!("java.js"),
        asset!("charts.js"),
        asset!("explorer.js"),
        asset!("audit.js"),
        asset!("bench.js"),
    ];
    render_page(&data, &[asset!("bench.css")], &scripts, "benchReport")
}

fn build_split_view(results: &Results, split: &SplitSummary) -> Value {
    let levels = tables::select_primary_levels(results, split);
    let retention_summaries = results.detectors.iter().map(|detector| {
        let change = results.score(detector, split.split, levels.get(1)?)?.versus_original.as_ref()?;
        Some(
            json!({ "retained": format_percent(change.retained?), "tone": tables::get_change_style(change) }),
        )
    });
    let details = results
        .detectors
        .iter()
        .map(|detector| build_table_view(&tables::build_detector_table(results, split, detector)));
    let comparisons: BTreeMap<_, _> = list_level_names(results)
        .map(|level| (level, tables::build_comparison_table(results, split, level)))
        .filter(|(_, table)| !table.is_empty())
        .map(|(level, table)| (level, build_table_view(&table)))
        .collect();
    json!({
        "description": tables::describe_split(split),
        "headline_levels": levels,
        "verdicts": retention_summaries.collect_vec(),
        "overview": tables::build_overview_tables(results, split).iter().map(build_table_view).collect_vec(),
        "details": details.collect_vec(),
        "comparisons": comparisons,
    })
}

fn build_table_view(table: &Table) -> Value {
    let mut view = json!(table);
    view["exports"] = json!({ "Markdown": table.to_markdown(), "LaTeX": table.to_latex() });
    view
}

fn list_level_names(results: &Results) -> impl Iterator<Item = &str> {
    results.levels.iter().map(|level| level.level.as_str()).chain([GIVEN_LEVEL])
}

/// Returns each file's text at each level, compressed in bundles of `FILES_PER_BUNDLE` files. The levels
/// of one file compress well together, and the page decompresses only the bundle that it needs.
fn compress_texts(results: &Results) -> Value {
    const FILES_PER_BUNDLE: usize = 32;
    let collect_texts = |file: usize| -> BTreeMap<_, _> {
        list_level_names(results).filter_map(|level| Some((level, results.texts.get(level, file)?))).collect()
    };
    let files = (0..results.files.len()).collect_vec();
    let bundles: Vec<_> = files
        .par_chunks(FILES_PER_BUNDLE)
        .map(|files| compress_json(&files.iter().copied().map(collect_texts).collect_vec()))
        .collect();
    json!({ "per_bundle": FILES_PER_BUNDLE, "bundles": bundles })
}
