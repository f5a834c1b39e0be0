//! Fuzzes the obfuscator with Java source. The input length selects the level.

#![no_main]

use obfuscate::{Level, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let levels = [Level::Runnable, Level::Paper, Level::Restructured];
    let options = Options::new(levels[bytes.len() % levels.len()]);
    let _ = obfuscate::obfuscate_source(&String::from_utf8_lossy(bytes), &options);
});
