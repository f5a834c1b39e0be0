use std::io::Write;

use clap::CommandFactory;

/// Print a script that completes commands, options and names in your shell
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that will load the script
    shell: clap_complete::Shell,
}

pub(crate) fn run_completions(args: Args, out: &mut dyn Write) -> anyhow::Result<()> {
    // `generate` panics on a write error, so it writes to a buffer first.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "motifs", &mut script);
    Ok(out.write_all(&script)?)
}
