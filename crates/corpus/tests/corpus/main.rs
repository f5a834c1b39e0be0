// The shared helpers use the name under which other crates import this one.
extern crate motifs_corpus as corpus;

mod audit;
mod corpora;
mod helpers;
mod tables;
