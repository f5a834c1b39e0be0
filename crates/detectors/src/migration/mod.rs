//! Converts the parameters of a version 1 model, which identifies features by their sentences, to version 2,
//! which identifies them by keys. The order of the columns does not change.

mod grammar;

use anyhow::{Context, Result};
use serde_json::Value;
use serde_json::value::RawValue;

use self::grammar::Grammar;
use crate::BuiltIn;
use crate::built_in::Mention;

pub(crate) fn migrate_version_1(detector: BuiltIn, parameters: Box<RawValue>) -> Result<Box<RawValue>> {
    // JSON pointers to the vocabularies of structural features, and to those of mentions.
    let (feature_pointers, mention_pointers): (&[&str], &[&str]) = match detector {
        BuiltIn::Structure => (&["/statements"], &[]),
        BuiltIn::Hybrid => (
            &["/named/vocabularies/0", "/nameless/vocabularies/0"],
            &["/named/vocabularies/2", "/nameless/vocabularies/2"],
        ),
        _ => return Ok(parameters),
    };
    let mut parameters: Value = serde_json::from_str(parameters.get())?;
    let grammar = Grammar::new();
    for pointer in feature_pointers {
        replace_terms(&mut parameters, pointer, |sentence| grammar.parse_feature(sentence))?;
    }
    for pointer in mention_pointers {
        replace_terms(&mut parameters, pointer, |sentence| parse_mention(sentence).map(Mention::to_key))?;
    }
    // Version 2 derives the pattern of each label from the label's name.
    if let Some(Value::Object(rules)) = parameters.get_mut("rules") {
        rules.remove("findings");
    }
    Ok(serde_json::value::to_raw_value(&parameters)?)
}

/// Replaces the sentence in each `[sentence, weight]` entry of the vocabulary at `pointer` with its key.
fn replace_terms(
    parameters: &mut Value,
    pointer: &str,
    parse_key: impl Fn(&str) -> Option<String>,
) -> Result<()> {
    let entries = parameters.pointer_mut(pointer).and_then(Value::as_array_mut);
    for entry in entries.with_context(|| format!("expected a vocabulary at {pointer}"))? {
        let key = entry[0].as_str().and_then(&parse_key);
        entry[0] = key
            .with_context(|| format!("unknown feature {:.200} at {pointer}", entry[0].to_string()))?
            .into();
    }
    Ok(())
}

fn parse_mention(sentence: &str) -> Option<Mention<'_>> {
    if sentence == "mentions no label" {
        return Some(Mention::Absent);
    }
    let (phrase, suffix) = sentence.strip_prefix("mentions \"")?.split_once('"')?;
    Some(match suffix {
        "" => Mention::InText { phrase, min_count: 1 },
        " in a type's name" => Mention::InTypeName { phrase },
        _ => Mention::InText {
            phrase,
            min_count: suffix.strip_circumfix(' ', " times or more")?.parse().ok()?,
        },
    })
}
