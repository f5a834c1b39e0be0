//! Integration tests that run the rules on Java programs.

mod fixtures;
mod manual;
mod roles;
mod scale;

use design::Design;
use ir::{Lowered, Names};
use motifs_patterns::{DEFAULT_MIN_CONFIDENCE, Instance, Pattern};

/// Returns the instances in `lowered` that are reported by default, and the program's names.
fn find_reported_instances(lowered: Lowered) -> (Vec<Instance>, Names) {
    let mut instances = motifs_patterns::find_instances(&Design::new(lowered.program));
    instances.retain(|instance| instance.confidence >= DEFAULT_MIN_CONFIDENCE);
    (instances, lowered.names)
}

fn lower_with_lombok(texts: &[impl AsRef<str>]) -> Lowered {
    ir::lower_sources(texts, ir::Options { lombok: true })
}

/// Converts the name of `pattern` to a file stem: `factory_method` for `FactoryMethod` if `separator` is `_`.
fn to_file_stem(pattern: Pattern, separator: &str) -> String {
    let words = pattern.name().chars().enumerate().map(|(index, letter)| {
        let starts_word = index > 0 && letter.is_uppercase();
        format!("{}{}", if starts_word { separator } else { "" }, letter.to_lowercase())
    });
    words.collect()
}
