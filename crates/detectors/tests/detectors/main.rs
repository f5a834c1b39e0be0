// The shared test encoder uses the name under which other crates import this one.
extern crate motifs_detectors as detectors;

mod encoder;
mod first_version;
#[path = "../../../corpus/tests/corpus/helpers.rs"]
mod helpers;
mod models;
mod structure;
