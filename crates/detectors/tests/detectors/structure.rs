//! The features and predictions of `structure` and `hybrid`.

use corpus::Corpus;
use detectors::{BuiltIn, ModelFile, Predictions};
use obfuscate::{Level, Naming, Options};
use patterns::features::{Features, extract_features};
use rayon::prelude::*;
use support::Silent;

use crate::helpers::{assert_fails, create_temp_directory, get_data_path, load_small_corpus};

pub(crate) fn extract_source_features(source: &str) -> Features {
    extract_features(&design::Design::new(ir::lower_sources(&[source], ir::Options::default()).program))
}

/// Uses a different naming style and seed for each file.
fn assert_features_are_invariant(corpus: &Corpus, levels: &[Level]) {
    let vocabulary = ["Visitor".to_owned()];
    corpus.files.par_iter().enumerate().for_each(|(file_index, file)| {
        let before = extract_source_features(&file.text).counts;
        for (index, &level) in (file_index..).zip(levels) {
            let options = Options {
                naming: Naming::ALL[index % Naming::ALL.len()],
                seed: index as u64,
                vocabulary: if level == Level::Misleading { &vocabulary } else { &[] },
                ..Options::new(level)
            };
            let after =
                extract_source_features(&obfuscate::obfuscate_text(&file.text, &options).unwrap()).counts;
            let differs = |key: &&String| before.get(*key) != after.get(*key);
            let changed: Vec<_> = before.keys().chain(after.keys()).filter(differs).take(5).collect();
            assert!(
                changed.is_empty(),
                "{} at {level}, {:?}: {changed:#?}",
                file.path.display(),
                options.naming
            );
        }
    });
}

fn predict_corpus(model: &ModelFile, corpus: &Corpus) -> Predictions {
    model.predict(corpus, None, &Silent).unwrap()
}

fn predict_source(model: &ModelFile, source: &str) -> anyhow::Result<Predictions> {
    let directory = create_temp_directory(&[("A.java", source)]);
    model.predict(&Corpus::from_paths(&[directory.path().to_owned()])?, None, &Silent)
}

#[test]
fn keeps_features_after_any_renaming() {
    let levels: Vec<_> = Level::ALL.iter().copied().filter(|&level| level != Level::Restructured).collect();
    assert_features_are_invariant(&Corpus::load_built_in(), &levels);
}

#[test]
fn derives_features_from_behavior_not_declaration_order() {
    let (field, method) = ("B next;", "public void run() { next.run(); }");
    let forwarding = extract_source_features(&format!("class A implements B {{ {field} {method} }}"));
    assert_eq!(forwarding, extract_source_features(&format!("class A implements B {{ {method} {field} }}")));
    let other = extract_source_features(&format!(
        "class A implements B {{ {field} public void run() {{ next.stop(); }} }}"
    ));
    let key = "behavior(forwards_to_field)";
    assert!(forwarding.counts.contains_key(key) && !other.counts.contains_key(key));
}

#[test]
fn ignores_code_that_decompiler_makes_explicit() {
    assert_eq!(
        extract_source_features("class A { B next; B get() { return next; } }"),
        extract_source_features(
            "class A { B next; public A() { super(); } B get() { B var1 = (B) this.next; return var1; } }"
        )
    );
}

#[test]
fn recognizes_form_absent_from_training_by_rule() {
    let mut corpus = load_small_corpus();
    corpus.files.retain(|file| file.label != "Singleton" || !file.text.contains("null"));
    let model = ModelFile::train(&corpus, BuiltIn::Structure, None, 0, &Silent).unwrap();
    let lazy = "class A { private static A a; private int b; private A() {}
        static A a() { if (a == null) a = new A(); return a; }
        A b(int c) { b = c; return this; } A c(int c) { b += c; return this; } }";
    let prediction = &predict_source(&model, lazy).unwrap().predictions[0];
    assert_eq!(
        (&*prediction.predicted, &*prediction.reasons[0]),
        ("Singleton", "the Singleton rule matches convincingly")
    );
    assert!(prediction.probabilities[0].probability > 0.8);
}

#[test]
fn uses_names_in_hybrid_and_structure_after_renaming() {
    let corpus = Corpus::load_built_in();
    let model = ModelFile::train(&corpus, BuiltIn::Hybrid, None, 0, &Silent).unwrap();
    for label in ["Facade", "Memento"] {
        let source = format!("class Order{label} {{ int total; int getTotal() {{ return total; }} }}");
        let prediction = &predict_source(&model, &source).unwrap().predictions[0];
        assert_eq!(prediction.predicted, label);
        assert_eq!(prediction.reasons[0], format!("mentions \"{}\" in a type's name", label.to_lowercase()));
    }
    for &naming in Naming::ALL {
        let mut renamed = Corpus::load_built_in();
        for file in &mut renamed.files {
            let options = Options { naming, seed: 7, ..Options::new(Level::Paper) };
            file.text = obfuscate::obfuscate_text(&file.text, &options).unwrap().into();
        }
        assert!(predict_corpus(&model, &renamed).metrics.unwrap().accuracy > 0.9, "{naming:?}");
    }
}

#[test]
fn fails_on_file_that_parser_rejects() {
    let model = ModelFile::train(&load_small_corpus(), BuiltIn::Structure, None, 0, &Silent).unwrap();
    let source = format!("class A {{ int{} a; }}", "[]".repeat(300));
    assert_fails(predict_source(&model, &source), &["A.java", "cannot read the structure"]);
    assert!(predict_source(&model, "").is_ok());
}

#[test]
#[ignore = "needs MOTIFS_DATA"]
fn keeps_features_of_dpd_att_after_renaming() {
    assert_features_are_invariant(
        &Corpus::read(&get_data_path("dpd-att")).unwrap(),
        &[Level::Paper, Level::Misleading],
    );
}
