//! The examples at the end of each help page. The `docs` test runs them.

macro_rules! examples {
    ($($purpose:literal => $command:literal),+ $(,)?) => {
        concat!("\x1b[1m\x1b[4mExamples:\x1b[0m" $(, "\n  # ", $purpose, "\n  ", $command, "\n")+)
    };
}

pub(crate) const OVERVIEW: &str = examples! {
    "Which patterns are in this code, and why?" => "motifs detect src",
    "Do detectors understand code, or read names?" => "motifs bench",
    "The same program without its names" => "motifs obfuscate src --out obfuscated",
    "A command's options and examples" => "motifs help detect",
};

pub(crate) const BENCH: &str = examples! {
    "The built-in detectors on the built-in corpus" => "motifs bench",
    "Your corpus, with report.html, results.json and predictions.csv"
        => "motifs bench --corpus corpus --out results",
    "Which kind of name or text does one detector depend on?"
        => "motifs bench --detector tfidf --level types --level members --level strings",
};

pub(crate) const OBFUSCATE: &str = examples! {
    "A project that still compiles, without its own names" => "motifs obfuscate src --out obfuscated",
    "Keep a class's names" => "motifs obfuscate src --out partial --keep shop.Main",
    "A labelled corpus, without any name but the JDK's"
        => "motifs obfuscate --corpus corpus --out obfuscated-corpus",
};

pub(crate) const DETECT: &str = examples! {
    "Every pattern in a source tree (JARs and class directories work too)" => "motifs detect src",
    "One pattern, weak candidates included" => "motifs detect src --pattern Observer --min-confidence 0",
    "A report with class diagrams" => "motifs detect src --format html > patterns.html",
    "For code scanning" => "motifs detect . --format sarif > motifs.sarif",
};

pub(crate) const EMBED: &str = examples! {
    "One vector per file of a corpus"
        => "motifs embed --corpus data/dpd-att --encoder google-t5/t5-small --out vectors.csv",
};

pub(crate) const TRAIN: &str = examples! {
    "A detector that does not depend on names" => "motifs train --corpus corpus --detector structure --out structure.model",
    "The paper's classifier, on a table of embeddings"
        => "motifs train --features data/paper-models/support-vectors.csv --classifier svm --out svm.model",
};

pub(crate) const PREDICT: &str = examples! {
    "Label each file, with a model from `motifs train`" => "motifs predict --model structure.model src",
    "The same as a table" => "motifs predict --model structure.model src --format csv > labels.csv",
};

pub(crate) const AUDIT: &str = examples! {
    "What makes this corpus easier than it looks?" => "motifs audit --corpus corpus",
    "With the files behind each count" => "motifs audit --corpus corpus --format html > audit.html",
};

pub(crate) const FETCH: &str = examples! {
    "The paper's corpus and its 34 obfuscated files" => "motifs fetch dpd-att --out data",
};

pub(crate) const REPRODUCE: &str = examples! {
    "The paper's tables, with a smaller encoder than the paper's"
        => "motifs reproduce --data data --encoder google-t5/t5-small",
};

pub(crate) const SAMPLE: &str = examples! {
    "A test set with originals, obfuscated files and mappings" => "motifs sample --corpus corpus --out sample",
};

pub(crate) const COMPLETIONS: &str = examples! {
    "Bash, for this session" => "source <(motifs completions bash)",
    "Zsh: put the file in a directory on $fpath" => "motifs completions zsh > _motifs",
};
