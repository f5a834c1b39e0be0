//! Fuzzes the parsing, name lookup and formatting of ProGuard mappings.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mapping) = String::from_utf8_lossy(bytes).parse::<mapping::Mapping>() else { return };
    let originals = mapping.index_original_names();
    for class in &mapping.classes {
        assert!(originals.find_class_name(&class.obfuscated).is_some());
        for field in &class.fields {
            originals.find_field_name(&class.obfuscated, &field.obfuscated, Some(&field.ty));
        }
        for method in &class.methods {
            originals.find_method_name(&class.obfuscated, &method.obfuscated, &method.parameters, Some(&method.return_type));
        }
    }
    let _ = mapping.to_string().parse::<mapping::Mapping>();
});
