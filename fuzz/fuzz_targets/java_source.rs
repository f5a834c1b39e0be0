//! Fuzzes pattern detection in Java source.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lowered = ir::lower_sources(&[String::from_utf8_lossy(bytes)], ir::Options::default());
    patterns::find_instances(&design::Design::new(lowered.program));
});
