use std::fs;
use std::path::PathBuf;

use motifs_embed::{MAX_TOKENS, Tokenizer};
use walkdir::WalkDir;

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn reproduces_authors_codet5p_token_counts() {
    let data = PathBuf::from(std::env::var_os("MOTIFS_DATA").expect("MOTIFS_DATA"));
    let tokenizer = Tokenizer::read(&data.join("codet5p-110m-embedding/tokenizer.json")).unwrap();
    let lengths: Vec<usize> = (WalkDir::new(data.join("dpd-att/DPD_Att")).into_iter().map(Result::unwrap))
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| tokenizer.tokenize(&fs::read_to_string(entry.path()).unwrap()).unwrap().full_length)
        .collect();
    let kept: Vec<usize> = lengths.iter().copied().filter(|&length| length < MAX_TOKENS).collect();
    assert_eq!((lengths.len(), kept.len(), kept.iter().sum()), (1646, 1554, 660_764));
}
