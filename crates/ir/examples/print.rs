//! Prints the value-flow form of source files, class files, or directories of either.
//!
//! `cargo run -p motifs-ir --example print -- PATH...`

use std::error::Error;
use std::fs;
use std::path::Path;

use motifs_ir::{Options, lower_class_files, lower_sources};
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let walks = std::env::args().skip(1).flat_map(|path| WalkDir::new(path).sort_by_file_name());
    let paths: Vec<_> =
        walks.map(|entry| entry.map(walkdir::DirEntry::into_path)).collect::<Result<_, _>>()?;
    let read = |extension: &str| -> Result<Vec<_>, _> {
        let has_extension = |path: &Path| path.extension().is_some_and(|found| found == extension);
        paths.iter().filter(|path| has_extension(path)).map(fs::read).collect()
    };
    let sources = read("java")?;
    let texts: Vec<_> = sources.iter().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    print!("{}{}", lower_sources(&texts, Options { lombok: true }), lower_class_files(&read("class")?)?);
    Ok(())
}
