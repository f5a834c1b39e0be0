use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{fmt, fs};

use anyhow::{Context, Result};

use super::JobContext;
use crate::tools::capture_output;

const DEFAULT_RUN_COUNT: u32 = 5;
const LONG_RUN_SECONDS: f64 = 10.0;

/// A command to time.
pub(crate) struct TimedCommand {
    argv: Vec<OsString>,
    output_parent: Option<PathBuf>,
    reports_duration: bool,
}

impl TimedCommand {
    pub(crate) fn new(program: impl AsRef<OsStr>) -> Self {
        Self { argv: vec![program.as_ref().to_owned()], output_parent: None, reports_duration: false }
    }

    pub(crate) fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    pub(crate) fn args(mut self, argv: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.argv.extend(argv.into_iter().map(|argument| argument.as_ref().to_owned()));
        self
    }

    pub(crate) fn with_output_parent(self, directory: &Path) -> Self {
        Self { output_parent: Some(directory.to_owned()), ..self }
    }

    /// Uses the duration that the command prints, as a number or as JSON with `seconds`, as its time.
    pub(crate) fn with_reported_duration(self) -> Self {
        Self { reports_duration: true, ..self }
    }

    /// GNU time measures the peak RSS, because a direct child would inherit this process's peak RSS.
    fn measure_once(&self) -> Result<Measurement> {
        let usage = tempfile::NamedTempFile::new()?;
        let mut command = Command::new("/usr/bin/time");
        command.args(["-f", "%M %U %S", "-o"]).arg(usage.path()).args(&self.argv);
        let output_directory = self.output_parent.as_ref().map(tempfile::tempdir_in).transpose()?;
        if let Some(directory) = &output_directory {
            command.arg("--out").arg(directory.path().join("out"));
        }
        let start = Instant::now();
        let stdout = capture_output(&mut command).with_context(|| format!("{:?}", self.argv))?;
        let mut seconds = start.elapsed().as_secs_f64();
        if self.reports_duration {
            let report: serde_json::Value = serde_json::from_str(&stdout)?;
            seconds = report
                .get("seconds")
                .unwrap_or(&report)
                .as_f64()
                .with_context(|| format!("expected a duration in seconds on stdout, found {stdout:?}"))?;
        }
        let usage: Vec<f64> = fs::read_to_string(&usage)?.split_whitespace().flat_map(str::parse).collect();
        let [kibibytes, user, system] = usage[..].try_into().context("/usr/bin/time is not GNU time")?;
        Ok(Measurement { seconds, cpu_seconds: user + system, megabytes: kibibytes * 1024.0 / 1e6 })
    }
}

/// `cpu_seconds` and `megabytes` always cover the whole process.
#[derive(Clone, Copy)]
pub(crate) struct Measurement {
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: f64,
    pub(crate) megabytes: f64,
}

impl fmt::Display for Measurement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:.3} s ({:.2} s CPU), {:.0} MB", self.seconds, self.cpu_seconds, self.megabytes)
    }
}

impl JobContext<'_> {
    /// The median measurement of each command. Runs are interleaved, so that background load affects all
    /// commands equally.
    pub(crate) fn measure_medians<const N: usize>(
        &self,
        commands: [TimedCommand; N],
    ) -> Result<[Measurement; N]> {
        let measure_round = || commands.iter().map(TimedCommand::measure_once).collect::<Result<Vec<_>>>();
        let mut rounds = vec![measure_round()?];
        let is_long = rounds[0].iter().any(|measurement| measurement.seconds > LONG_RUN_SECONDS);
        for _ in 1..self.arguments.runs.unwrap_or(if is_long { 1 } else { DEFAULT_RUN_COUNT }) {
            rounds.push(measure_round()?);
        }
        Ok(std::array::from_fn(|index| {
            let compute_median_of = |get_metric: fn(&Measurement) -> f64| {
                compute_median(rounds.iter().map(|round| get_metric(&round[index])).collect())
            };
            Measurement {
                seconds: compute_median_of(|measurement| measurement.seconds),
                cpu_seconds: compute_median_of(|measurement| measurement.cpu_seconds),
                megabytes: compute_median_of(|measurement| measurement.megabytes),
            }
        }))
    }
}

fn compute_median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// Prints a row of the table. Each ratio is the larger value divided by the smaller.
pub(crate) fn print_row(
    job: &str,
    subject: Measurement,
    comparison: Option<(&str, Measurement)>,
    target: &str,
    is_met: bool,
) {
    let format_ratio = |subject: f64, baseline: f64, [less, more]: [&str; 2]| {
        if subject <= baseline {
            format!("{:.2}x {less}", baseline / subject)
        } else {
            format!("{:.2}x {more}", subject / baseline)
        }
    };
    let comparison = comparison.map_or("| | |".to_owned(), |(name, baseline)| {
        let time = format_ratio(subject.seconds, baseline.seconds, ["faster", "longer"]);
        let memory = format_ratio(subject.megabytes, baseline.megabytes, ["less", "more"]);
        format!("{name} | {baseline} | {time} | {memory}")
    });
    println!("| {job} | {subject} | {comparison} | {target} | {} |", if is_met { "yes" } else { "NO" });
}

#[cfg(test)]
mod tests {
    #[test]
    fn ignores_outlier_in_median() {
        assert_eq!(super::compute_median(vec![9.0, 1.0, 2.0]), 2.0);
        assert_eq!(super::compute_median(vec![9.0, 1.0, 2.0, 3.0]), 2.5);
    }
}
