//! Development tasks: `cargo xtask --help`.

mod jdk_index;
mod oracle;
mod speed;
mod tools;

use clap::Parser;

/// Development tasks for Motifs
#[derive(Parser)]
enum Task {
    JdkIndex(jdk_index::Arguments),
    Oracle(oracle::Arguments),
    Speed(speed::Arguments),
    #[command(subcommand, hide = true)]
    Worker(speed::workers::Worker),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::JdkIndex(arguments) => jdk_index::regenerate_index(arguments),
        Task::Oracle(arguments) => oracle::run_oracle(arguments),
        Task::Speed(arguments) => speed::run_benchmarks(arguments),
        Task::Worker(worker) => speed::workers::run_worker(worker),
    }
}
