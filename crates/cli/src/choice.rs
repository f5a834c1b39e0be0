//! Parses options whose value is one of a list of names.

use std::ffi::OsStr;
use std::fmt::Display;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// Creates a parser that selects one of `values` by its display name, ignoring case and separators, so
/// `abstract-factory` matches `AbstractFactory`. Help, completions and suggestions list the names.
pub(crate) fn create_choice_parser<T: Display>(values: impl IntoIterator<Item = T>) -> ChoiceParser<T> {
    ChoiceParser(values.into_iter().map(|value| (value.to_string(), value)).collect())
}

#[derive(Clone)]
pub(crate) struct ChoiceParser<T>(Vec<(String, T)>);

impl<T> ChoiceParser<T> {
    fn list_possible_values(&self) -> impl Iterator<Item = PossibleValue> {
        self.0.iter().map(|(name, _)| PossibleValue::new(name))
    }
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for ChoiceParser<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        input: &OsStr,
    ) -> Result<T, clap::Error> {
        let normalized_input = normalize_name(&input.to_string_lossy());
        match self.0.iter().find(|(name, _)| normalize_name(name) == normalized_input) {
            Some((_, value)) => Ok(value.clone()),
            None => Err(PossibleValuesParser::new(self.list_possible_values())
                .parse_ref(command, argument, input)
                .expect_err("a name that matches exactly also matches after normalization")),
        }
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.list_possible_values()))
    }
}

fn normalize_name(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_lowercase()
}
