//! Text to vector with a T5 encoder.
//!
//! [`Encoder`] is the entry point. `hub` locates or downloads a model's files, `model_files` and
//! `checkpoint` parse them, `tokenizer` and `t5` turn text into a vector with the kernels in `math`,
//! and `cache` stores the result. The crate is independent of Java.

mod cache;
mod checkpoint;
mod config;
mod encoder;
mod hub;
mod math;
mod model_files;
mod t5;
mod tokenizer;

// The unit tests share these files with integration tests, which refer to this crate by name.
#[cfg(test)]
extern crate self as motifs_embed;
#[cfg(test)]
#[path = "../../support/tests/download/mock_server.rs"]
mod mock_server;
#[cfg(test)]
#[path = "../tests/embed/fixtures.rs"]
mod test_fixtures;

pub use encoder::{DEFAULT_ENCODER, Encoder, EncoderOptions, Precision, Text};
pub use tokenizer::{MAX_TOKENS, Tokenizer, Tokens};
