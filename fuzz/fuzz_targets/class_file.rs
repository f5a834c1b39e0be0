//! Fuzzes pattern detection in bytecode. An input is a concatenation of class files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];
    let starts = (0..bytes.len()).filter(|&offset| bytes[offset..].starts_with(&MAGIC));
    let bounds: Vec<_> = starts.chain([bytes.len()]).collect();
    let classes: Vec<_> = bounds.array_windows().map(|&[start, end]| bytes[start..end].to_vec()).collect();
    if let Ok(lowered) = ir::lower_class_files(&classes) {
        patterns::find_instances(&design::Design::new(lowered.program));
    }
});
