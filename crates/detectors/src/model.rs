//! Model files, which `train` writes and `predict` reads.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use corpus::{Corpus, CorpusFile, Digest, EmbeddingTable, LABEL, LabelEncoding, MAX_LABELS};
use itertools::Itertools;
use learn::{Classifier, ClassifierKind, Confusion, Metrics};
use obfuscate::Level;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use support::{Monitor, OutputKind, StagelessMonitor};

use crate::built_in::{classify_rows, load_classifier};
use crate::migration::migrate_version_1;
use crate::{Answer, BuiltIn, Dataset, Embeddings, LabelProbability, Prediction, Predictions, Text};

const FORMAT: &str = "motifs-model";
const VERSION: u32 = 2;
const PREDICTIONS_VERSION: u32 = 1;
const MAX_MODEL_BYTES: u64 = 2 << 30;

/// A trained built-in detector.
#[derive(Debug)]
pub struct ModelFile {
    /// The name of the model in error messages.
    name: String,
    detector: BuiltIn,
    contents: Contents,
}

/// The encoder that a model's vectors come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EncoderRecord {
    /// A Hugging Face name, or a directory.
    pub name: String,
    /// A digest of the encoder's weights. `None` for a model that was trained on a table.
    pub fingerprint: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: String,
    version: u32,
    /// The checksum of the text of `model`. It detects corruption that leaves the JSON valid.
    sha256: String,
    #[serde(borrow)]
    model: &'a RawValue,
}

#[derive(Debug, Serialize, Deserialize)]
struct Contents {
    detector: String,
    labels: Vec<String>,
    encoder: Option<EncoderRecord>,
    parameters: Box<RawValue>,
}

impl ModelFile {
    /// The files that [`Self::write`] may replace.
    pub const OUTPUT_KIND: OutputKind = OutputKind {
        description: "a Motifs model",
        matches: |file| file.to_compact_head().starts_with(&format!(r#"{{"format":"{FORMAT}""#)),
    };

    /// Trains on the whole corpus, apart from rows that its `Split` column holds out.
    pub fn train(
        corpus: &Corpus,
        detector: BuiltIn,
        embeddings: Option<&Arc<Embeddings>>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        corpus.report_blank_labels(monitor);
        let untrained = detector.create_detector(embeddings)?;
        let files = corpus.files.iter().positions(|file| file.is_held_out != Some(true)).collect_vec();
        ensure!(corpus.has_training_rows(), "{} marks every row as test", corpus.format_source());
        if files.len() < corpus.files.len() {
            monitor.notice(&format!("left out the {} rows marked test", corpus.files.len() - files.len()));
        }
        let mut dataset = Dataset::new(corpus, None, seed, monitor)?;
        let levels = [&[Level::Original], untrained.training_levels()].concat();
        dataset.add_levels(&levels, monitor)?;
        untrained.prepare(
            &dataset.get_texts(&dataset.iter_text_ids(&files, &levels).unique().collect_vec()),
            monitor,
        )?;
        monitor.stage("Training", 1);
        let training = dataset.build_training("train".to_owned(), &files, untrained.training_levels());
        let parameters = untrained.fit(&training, &StagelessMonitor(monitor))?.save()?;
        let encoder = embeddings.filter(|_| detector.needs_encoder()).map(|embeddings| embeddings.record());
        Self::new(detector, dataset.labels.names.clone(), encoder, parameters)
    }

    /// Trains one of the paper's classifiers on the embedding table at `path`. `encoder` names
    /// the encoder that produced the table, if known.
    pub fn train_on_table(
        path: &Path,
        kind: ClassifierKind,
        encoder: Option<String>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let table = EmbeddingTable::read_with_monitor(path, monitor)?;
        ensure!(
            table.has_labels(),
            "{} has no labels: training needs them in a column {LABEL}",
            path.display()
        );
        let labels = LabelEncoding::new(table.rows.iter().map(|row| &*row.label))?;
        labels.ensure_multiple_labels(path.display())?;
        monitor.stage("Training", 1);
        let classifier = Classifier::fit(
            kind,
            &table.to_matrix()?,
            &labels.indexes,
            labels.names.len(),
            seed,
            &StagelessMonitor(monitor),
        )?;
        let encoder = encoder.map(|name| EncoderRecord { name, fingerprint: None });
        Self::new(
            BuiltIn::from_classifier_kind(kind),
            labels.names,
            encoder,
            serde_json::to_string(&classifier)?,
        )
    }

    fn new(
        detector: BuiltIn,
        labels: Vec<String>,
        encoder: Option<EncoderRecord>,
        parameters: String,
    ) -> Result<Self> {
        let parameters = RawValue::from_string(parameters)?;
        let contents = Contents { detector: detector.to_string(), labels, encoder, parameters };
        Ok(Self { name: "the model".to_owned(), detector, contents })
    }

    pub fn detector(&self) -> BuiltIn {
        self.detector
    }

    pub fn labels(&self) -> &[String] {
        &self.contents.labels
    }

    pub fn encoder(&self) -> Option<&EncoderRecord> {
        self.contents.encoder.as_ref()
    }

    /// Replaces `path` atomically, unless it is a file of another kind.
    pub fn write(&self, path: &Path) -> Result<()> {
        Self::OUTPUT_KIND.ensure_replaceable(path)?;
        let model = serde_json::value::to_raw_value(&self.contents)?;
        let sha256 = Digest::from_bytes(model.get()).to_hex();
        let envelope = Envelope { format: FORMAT.to_owned(), version: VERSION, sha256, model: &model };
        support::write_atomically(path, serde_json::to_string(&envelope)? + "\n")
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bytes = support::read_file_with_limit(path, MAX_MODEL_BYTES)
            .with_context(|| format!("cannot read the model {}", path.display()))?;
        Self::parse(&bytes, &path.display().to_string())
    }

    /// Parses a model of any supported format version. `name` identifies it in error messages.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<String>,
            version: Option<u32>,
        }
        let describe_damage = || format!("{name} is damaged, or is not a Motifs model");
        let header: Header = serde_json::from_slice(bytes).with_context(describe_damage)?;
        ensure!(header.format.as_deref() == Some(FORMAT), "{name} is not a Motifs model");
        if let Some(version) = header.version.filter(|&version| !(1..=VERSION).contains(&version)) {
            bail!("{name} has format version {version}, and this Motifs reads versions 1 to {VERSION}");
        }
        let envelope: Envelope<'_> = serde_json::from_slice(bytes).with_context(describe_damage)?;
        ensure!(
            Digest::from_bytes(envelope.model.get()).to_hex() == envelope.sha256,
            "{name} is damaged: its checksum is wrong"
        );
        let mut contents: Contents =
            serde_json::from_str(envelope.model.get()).with_context(describe_damage)?;
        ensure!(
            (1..=MAX_LABELS).contains(&contents.labels.len()),
            "{name} lists {} labels, expected 1 to {MAX_LABELS}",
            contents.labels.len()
        );
        let detector = contents.detector.parse();
        let detector = detector
            .with_context(|| format!("{name} is for the unknown detector {:?}", contents.detector))?;
        if envelope.version == 1 {
            contents.parameters = migrate_version_1(detector, contents.parameters)
                .with_context(|| format!("cannot convert {name} from format version 1"))?;
        }
        Ok(Self { name: name.to_owned(), detector, contents })
    }

    /// Labels Java files. A model that needs an encoder requires `embeddings` from the encoder that it
    /// was trained with.
    pub fn predict(
        &self,
        files: &Corpus,
        embeddings: Option<&Arc<Embeddings>>,
        monitor: &dyn Monitor,
    ) -> Result<Predictions> {
        if let (Some(expected), Some(actual)) =
            (self.encoder(), embeddings.map(|embeddings| embeddings.record()))
        {
            ensure!(
                expected.fingerprint.is_none() || expected.fingerprint == actual.fingerprint,
                "{} was trained with the encoder {}, and {} has other weights",
                self.name,
                expected.name,
                actual.name
            );
        }
        files.report_blank_labels(monitor);
        let detector = self.detector.create_detector(embeddings)?;
        let model = detector
            .load(self.contents.parameters.get(), self.labels())
            .with_context(|| self.describe_load_failure())?;
        let build_text =
            |file: &CorpusFile| Text::from_origin(Arc::clone(&file.text), file.path.display().to_string());
        let texts = files.files.iter().map(build_text).collect_vec();
        let texts = texts.iter().collect_vec();
        detector.prepare(&texts, monitor)?;
        let answers = model.predict(&texts, monitor)?;
        let rows = itertools::izip!(&files.files, texts, answers).map(|(file, text, answer)| Prediction {
            reasons: model.explain_label(text, answer.label),
            ..self.build_prediction([&file.directory, &file.file, &file.label], &answer)
        });
        Ok(self.build_predictions(rows.collect()))
    }

    /// Labels the rows of the embedding table at `path`.
    pub fn predict_table(&self, path: &Path, monitor: &dyn Monitor) -> Result<Predictions> {
        ensure!(
            self.detector.needs_encoder(),
            "{} is a {} model, which reads Java files and not embedding tables",
            self.name,
            self.detector
        );
        let classifier = load_classifier(self.contents.parameters.get(), self.labels())
            .with_context(|| self.describe_load_failure())?;
        let table = EmbeddingTable::read_with_monitor(path, monitor)?;
        let answers = classify_rows(&classifier, &table.to_matrix()?, &path.display().to_string())?;
        let rows = table.rows.iter().zip(&answers);
        Ok(self.build_predictions(
            rows.map(|(row, answer)| self.build_prediction([&row.directory, &row.file, &row.label], answer))
                .collect(),
        ))
    }

    fn describe_load_failure(&self) -> String {
        format!("cannot use the model in {}", self.name)
    }

    fn build_prediction(&self, [directory, file, label]: [&String; 3], answer: &Answer) -> Prediction {
        let probabilities = self.labels().iter().zip(&answer.probabilities);
        let probabilities = probabilities.sorted_by(|a, b| b.1.total_cmp(a.1));
        Prediction {
            directory: directory.clone(),
            file: file.clone(),
            label: (!label.is_empty()).then(|| label.clone()),
            predicted: self.labels()[answer.label].clone(),
            probabilities: probabilities
                .map(|(label, &probability)| LabelProbability {
                    label: label.clone(),
                    probability: probability as f32,
                })
                .collect(),
            reasons: Vec::new(),
        }
    }

    fn build_predictions(&self, predictions: Vec<Prediction>) -> Predictions {
        let compute_metrics = || {
            let pairs: Option<Vec<_>> =
                predictions.iter().map(|row| Some([row.label.as_deref()?, &row.predicted])).collect();
            let labels = LabelEncoding::new(pairs?.into_iter().flatten()).ok()?;
            Some(Metrics::from_confusion(&Confusion::new(
                labels.names.len(),
                labels.indexes.iter().copied().tuples(),
            )))
        };
        Predictions {
            version: PREDICTIONS_VERSION,
            detector: self.detector.to_string(),
            metrics: compute_metrics(),
            predictions,
        }
    }
}
