//! A test encoder that the tests of `detectors` and `bench` share.

use std::sync::Arc;

use anyhow::Result;
use detectors::{Embedder, Embeddings, EncoderRecord};
use support::Monitor;

/// Creates an encoder without weights. Its vector is the count of each capital letter, scaled to unit length.
pub(crate) fn create_letter_embeddings(fingerprint: &'static str) -> Arc<Embeddings> {
    struct Letters(&'static str);
    impl Embedder for Letters {
        fn record(&self) -> EncoderRecord {
            EncoderRecord { name: "letters".to_owned(), fingerprint: Some(self.0.to_owned()) }
        }

        fn embed(&self, texts: &[(&str, &str)], _monitor: &dyn Monitor) -> Result<Vec<Vec<f32>>> {
            let embed_text = |text: &str| {
                let counts: Vec<_> = ('A'..='Z').map(|letter| text.matches(letter).count() as f32).collect();
                let length = counts.iter().map(|count| count * count).sum::<f32>().sqrt().max(1.0);
                counts.iter().map(|count| count / length).collect()
            };
            Ok(texts.iter().map(|(_, text)| embed_text(text)).collect())
        }
    }
    Embeddings::new(Letters(fingerprint))
}
