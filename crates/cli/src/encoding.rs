//! The `--encoding` option of every command that reads Java.

use motifs::Encoding;

#[derive(clap::Args)]
pub(crate) struct EncodingArgs {
    /// The encoding of the Java source files, as for javac; a byte-order mark takes precedence
    #[arg(long, value_name = "NAME", default_value_t)]
    pub encoding: Encoding,
}
