//! Fuzzes model loading and prediction. The checksum is recomputed, or every mutation would be rejected.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use corpus::Corpus;
use detectors::ModelFile;
use sha2::{Digest, Sha256};

const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/vectors.csv");

static SINGLE_FILE_CORPUS: LazyLock<Corpus> = LazyLock::new(|| {
    let mut corpus = Corpus::load_built_in();
    corpus.files.truncate(1);
    corpus
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = ModelFile::parse(bytes, "input");
    let text = String::from_utf8_lossy(bytes);
    let Some(contents) = text.split_once(r#""model":"#).and_then(|(_, rest)| rest.trim_end().strip_suffix('}')) else {
        return;
    };
    let sha256 = hex::encode(Sha256::digest(contents));
    for version in [1, 2] {
        let with_checksum =
            format!(r#"{{"format":"motifs-model","version":{version},"sha256":"{sha256}","model":{contents}}}"#);
        if let Ok(model) = ModelFile::parse(with_checksum.as_bytes(), "input") {
            let _ = model.predict(&SINGLE_FILE_CORPUS, None, &support::Silent);
            let _ = model.predict_table(Path::new(TABLE), &support::Silent);
        }
    }
});
