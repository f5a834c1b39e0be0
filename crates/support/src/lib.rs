//! Progress, cancellation and safe file input and output.

#[cfg(feature = "download")]
pub mod download;
mod encoding;
mod files;
mod monitor;
mod replacement;
mod staging;
mod text;
pub mod walk;

pub use encoding::{DecodedText, Encoding, EncodingError, FileEncoding};
pub use files::{
    ensure_output_is_not_input, is_stream, join_path_inside, lock_directory, read_file_with_limit,
    to_slash_path, write_atomically, write_files_atomically,
};
pub use monitor::{Cancelled, Monitor, Silent, StagelessMonitor};
pub use replacement::{FileExcerpt, OutputKind};
pub use staging::{STAGING_PREFIX, StagedOutput, abort_staged_outputs};
pub use text::{escape_control_characters, format_count, format_number, pluralize_noun};
