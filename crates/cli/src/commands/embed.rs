use std::io::Write;
use std::path::PathBuf;

use motifs::Monitor;
use motifs::bench::{Corpus, EmbeddingTable};
use motifs::embed::{DEFAULT_ENCODER, Encoder, EncoderOptions, Precision, embed_corpus};

/// Compute a table of embeddings of Java files, with CodeT5+ or another T5 encoder
///
/// The table has the columns Directory,File,DesignPattern,Feature_0,... and is what `train` and
/// `predict` take as --features. Models and vectors are cached in MOTIFS_CACHE, or else in the
/// user's cache directory.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Java files, or directories that contain them
    #[arg(value_name = "PATH", required_unless_present = "corpus", conflicts_with = "corpus")]
    paths: Vec<PathBuf>,

    /// A directory with a label table and the files that it names
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,

    #[command(flatten)]
    source: crate::encoding::EncodingArgs,

    /// A model's name on Hugging Face, or a directory that contains one
    #[arg(long, value_name = "NAME|DIR", default_value = DEFAULT_ENCODER)]
    encoder: String,

    /// f32 reproduces the paper; reduced is faster where the processor supports it
    #[arg(long, default_value_t, value_parser = crate::choice::create_choice_parser(Precision::ALL))]
    precision: Precision,

    /// Recompute every vector, and store none in the cache
    #[arg(long)]
    no_cache: bool,

    /// The table to write
    #[arg(long, value_name = "TABLE.csv")]
    out: PathBuf,
}

pub(crate) fn run_embed(args: Args, monitor: &dyn Monitor, _out: &mut dyn Write) -> anyhow::Result<()> {
    let corpus = match &args.corpus {
        Some(directory) => Corpus::read_with_encoding(directory, args.source.encoding)?,
        None => Corpus::from_paths_with_encoding(&args.paths, args.source.encoding)?,
    };
    corpus.ensure_not_replaced_by(&args.out)?;
    EmbeddingTable::OUTPUT_KIND.ensure_replaceable(&args.out)?;
    let options = EncoderOptions {
        precision: args.precision,
        cache_vectors: !args.no_cache,
        ..EncoderOptions::new(args.encoder)
    };
    let encoder = Encoder::open(&options, monitor)?;
    embed_corpus(&corpus, &encoder, monitor)?.write(&args.out)
}
