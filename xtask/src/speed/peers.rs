//! Benchmarks of Motifs against other tools, on the same input.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::JobContext;
use super::measure::{TimedCommand, print_row};
use crate::oracle::PROGUARD_RULES;
use crate::tools::{capture_output, get_repository_root};

fn get_script_path(name: &str) -> PathBuf {
    get_repository_root().join("xtask/peers").join(name)
}

pub(crate) fn benchmark_guava(context: &JobContext) -> Result<()> {
    let arguments = context.arguments;
    let package = arguments.guava_source.as_ref().context("missing option --guava-source")?;
    let java_base =
        arguments.proguard_jmods.as_ref().context("missing option --proguard-jmods")?.join("java.base.jmod");
    let (java_base, jar) = (fs::canonicalize(java_base)?, fs::canonicalize(&arguments.guava_jar)?);
    let rules = context.temp_directory.join("rules.pro");
    let files = format!(
        "-injars {jar:?}\n-libraryjars {java_base:?}(!**.jar;!module-info.class)\n-outjars out.jar\n-printmapping mapping.txt"
    );
    fs::write(&rules, format!("{files}\n-forceprocessing{PROGUARD_RULES}"))?;

    let [obfuscate, detect, proguard] = context.measure_medians([
        context
            .create_command_with_output("obfuscate")
            .arg(package.join("guava/src"))
            .arg(package.join("futures/failureaccess/src")),
        context.create_command("detect --format json").arg(jar),
        TimedCommand::new("proguard").arg(format!("@{}", rules.display())),
    ])?;
    let peer = Some(("ProGuard renaming guava.jar", proguard));
    let is_met =
        obfuscate.seconds * 6.0 <= proguard.seconds && obfuscate.megabytes * 2.0 <= proguard.megabytes;
    print_row("`obfuscate` Guava's source", obfuscate, peer, "6x faster, 2x less", is_met);
    let is_met = detect.seconds * 10.0 <= proguard.seconds && detect.megabytes <= 230.0;
    print_row("`detect` guava.jar", detect, peer, "10x faster, 230 MB", is_met);
    Ok(())
}

pub(crate) fn benchmark_jdk(context: &JobContext) -> Result<()> {
    let source = context.arguments.jdk_source.as_ref().context("missing option --jdk-source")?;
    let [parser, detect, runnable, paper] = context.measure_medians([
        TimedCommand::new(env::current_exe()?).args(["worker", "parse"]).arg(source),
        context.create_command("detect --format json").arg(source),
        context.create_command_with_output("obfuscate").arg(source),
        context.create_command_with_output("obfuscate --level paper").arg(source),
    ])?;
    for (command, measurement) in
        [("detect", detect), ("obfuscate", runnable), ("obfuscate --level paper", paper)]
    {
        let is_met = measurement.seconds <= parser.seconds * 2.5 && measurement.megabytes < 3000.0;
        let job = format!("`{command}` the JDK's source");
        print_row(&job, measurement, Some(("The parser alone", parser)), "at most 2.5x longer, 3 GB", is_met);
    }
    Ok(())
}

pub(crate) fn benchmark_small_file(context: &JobContext) -> Result<()> {
    let file = get_repository_root().join("tests/renaming-cases/lambda-inference/src/Main.java");
    let measurements = context.measure_medians([
        context.create_command("detect").arg(&file),
        context.create_command_with_output("obfuscate").arg(&file),
    ])?;
    for (command, measurement) in ["detect", "obfuscate"].into_iter().zip(measurements) {
        print_row(
            &format!("`{command}` one small file"),
            measurement,
            None,
            "30 ms",
            measurement.seconds <= 0.03,
        );
    }
    Ok(())
}

pub(crate) fn benchmark_classifiers(context: &JobContext) -> Result<()> {
    let table = context.get_data_directory()?.join("paper-models/support-vectors.csv");
    for kind in ["svm", "logistic", "mlp"] {
        let programs = [
            TimedCommand::new(env::current_exe()?).args(["worker", "fit"]),
            TimedCommand::new(&context.arguments.python).arg(get_script_path("scikit_learn.py")),
        ];
        let [subject, baseline] = context
            .measure_medians(programs.map(|run| run.arg(&table).arg(kind).with_reported_duration()))?;
        let job = format!("Fitting five folds, {kind}");
        print_row(
            &job,
            subject,
            Some(("scikit-learn", baseline)),
            "faster",
            subject.seconds < baseline.seconds,
        );
    }
    Ok(())
}

pub(crate) fn benchmark_embed(context: &JobContext) -> Result<()> {
    let python = context.arguments.torch_python.as_ref().unwrap_or(&context.arguments.python);
    let (script, sample) = (get_script_path("pytorch_encoder.py"), context.temp_directory.join("sample"));
    let prepared = capture_output(
        Command::new(python).arg(&script).arg("prepare").arg(context.get_data_directory()?).arg(&sample),
    )?;
    let tokens = &serde_json::from_str::<serde_json::Value>(&prepared)?["tokens"];
    for (precision, dtype) in [("f32", "f32"), ("reduced", "bf16")] {
        let embed = context.create_command_with_output("embed --no-cache").args(["--precision", precision]);
        let [subject, baseline] = context.measure_medians([
            embed.arg(sample.join("files")).arg("--encoder").arg(sample.join("encoder")),
            TimedCommand::new(python)
                .arg(&script)
                .arg("time")
                .arg(&sample)
                .args(["--precision", dtype])
                .with_reported_duration(),
        ])?;
        let (job, peer) =
            (format!("`embed` {tokens} tokens, {precision}"), format!("PyTorch, {dtype}, once loaded"));
        print_row(
            &job,
            subject,
            Some((&peer, baseline)),
            "2x faster",
            subject.seconds * 2.0 <= baseline.seconds,
        );
    }
    Ok(())
}

pub(crate) fn benchmark_python(context: &JobContext) -> Result<()> {
    let corpus = context.get_data_directory()?.join("dpd-att");
    let batch = TimedCommand::new(&context.arguments.python).arg(get_script_path("python_batch.py"));
    let [python, command] = context.measure_medians([
        batch.arg(&corpus).with_output_parent(context.temp_directory).with_reported_duration(),
        context.create_command_with_output("obfuscate --level paper --corpus").arg(&corpus),
    ])?;
    let is_met = python.seconds <= command.seconds * 1.2;
    print_row(
        "Python's `obfuscate` on DPD_Att",
        python,
        Some(("The command line", command)),
        "at most 1.2x longer",
        is_met,
    );
    Ok(())
}
