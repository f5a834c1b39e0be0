use std::env;
use std::io::Write;
use std::path::PathBuf;

use motifs::Monitor;
use motifs::detect::{self, DEFAULT_MIN_CONFIDENCE, Options, Pattern};
use report::detect::InputPaths;

/// Find design patterns in Java source or bytecode, by what the code does
///
/// No finding depends on a name, so obfuscated code gives the same ones. All paths are searched
/// together, as one program.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Source files, class files, archives (JAR, WAR, ZIP) and directories of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    source: crate::encoding::EncodingArgs,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,

    /// Write the findings to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Report only this pattern; may be repeated
    #[arg(long = "pattern", value_name = "NAME", value_delimiter = ',')]
    #[arg(value_parser = crate::choice::create_choice_parser(Pattern::ALL.iter().copied()))]
    patterns: Vec<Pattern>,

    /// Hide findings below this confidence, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = DEFAULT_MIN_CONFIDENCE, value_parser = parse_confidence)]
    min_confidence: f64,

    /// Search only files whose path or package matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,

    /// Do not search files whose path or package matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Search test sources too
    #[arg(long)]
    tests: bool,

    /// Search bundled dependency JARs too
    #[arg(long)]
    dependencies: bool,

    /// JARs and class directories that the code uses, separated as for javac
    #[arg(long, value_name = "PATHS")]
    classpath: Vec<PathBuf>,

    /// A ProGuard or R8 mapping, to show the original names
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Html,
    Mermaid,
}

fn parse_confidence(text: &str) -> Result<f64, &'static str> {
    text.parse().map_err(|_| "expected a number from 0 to 1, such as 0.8")
}

pub(crate) fn run_detect(args: Args, monitor: &dyn Monitor, out: &mut dyn Write) -> anyhow::Result<()> {
    let Args { paths, format, out: file, .. } = args;
    let class_path_entries = args.classpath.iter().flat_map(env::split_paths);
    let options = Options {
        patterns: args.patterns,
        min_confidence: args.min_confidence,
        include: args.include,
        exclude: args.exclude,
        tests: args.tests,
        dependencies: args.dependencies,
        classpath: class_path_entries.filter(|path| !path.as_os_str().is_empty()).collect(),
        mapping: args.mapping,
        encoding: args.source.encoding,
    };
    if let Some(file) = &file {
        options.ensure_not_replaced_by(file)?;
        report::detect::OUTPUT_KIND.ensure_replaceable(file)?;
    }
    let mut findings = detect::detect(&paths, &options, monitor)?;
    for problem in &mut findings.summary.problems {
        problem.message = crate::hints::substitute_flags(&problem.message);
        monitor.notice(&problem.to_string());
    }
    let text = match format {
        Format::Text if file.is_some() => report::detect::render_text(&findings, report::Colour::Off),
        Format::Text => report::detect::render_text(&findings, crate::terminal::detect_colour_support()),
        Format::Json => serde_json::to_string_pretty(&findings)? + "\n",
        Format::Sarif => {
            report::detect::render_sarif(&findings, &InputPaths::new(&paths, &env::current_dir()?))
        }
        Format::Html => {
            report::detect::render_html(&findings, &InputPaths::new(&paths, &env::current_dir()?))
        }
        Format::Mermaid => report::detect::render_mermaid(&findings),
    };
    match file {
        Some(file) => support::write_atomically(&file, text),
        None => Ok(out.write_all(text.as_bytes())?),
    }
}
