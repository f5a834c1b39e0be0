//! Number formats that all reports share.

use motifs::bench::{CorpusSummary, Interval, Metrics};
use support::format_count;

pub(crate) const METRIC_NAMES: [&str; 4] = ["Accuracy", "Precision", "Recall", "F1"];

pub(crate) fn get_metric_values(metrics: &Metrics) -> [f64; 4] {
    [metrics.accuracy, metrics.precision, metrics.recall, metrics.f1]
}

pub(crate) fn format_score(value: f64) -> String {
    format!("{value:.3}")
}

pub(crate) fn format_interval(interval: Interval) -> String {
    format!("{:.2}–{:.2}", interval.low, interval.high)
}

pub(crate) fn format_signed(value: f64) -> String {
    match format_score(value.abs()) {
        magnitude if magnitude == "0.000" => magnitude,
        magnitude if value < 0.0 => format!("−{magnitude}"),
        magnitude => format!("+{magnitude}"),
    }
}

/// Formats `fraction` as a whole percentage. Only exactly 0 and 1 give `0%` and `100%`.
pub(crate) fn format_percent(fraction: f64) -> String {
    match (fraction * 100.0).round() {
        0.0 if fraction > 0.0 => "<1%".to_owned(),
        100.0 if fraction < 1.0 => ">99%".to_owned(),
        rounded => format!("{rounded}%"),
    }
}

pub(crate) fn format_p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".to_owned() } else { format_score(p) }
}

pub(crate) fn format_corpus_size(corpus: &CorpusSummary, label_count: usize) -> String {
    format!("{}, {}", format_count(corpus.files, "file"), format_count(label_count, "label"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn avoids_rounding_to_exact_bounds_or_signed_zero() {
        assert_eq!([0.0, 0.004, 0.5, 0.996, 1.0].map(format_percent), ["0%", "<1%", "50%", ">99%", "100%"]);
        assert_eq!([-0.0001, -0.25, 0.25].map(format_signed), ["0.000", "−0.250", "+0.250"]);
    }
}
