//! Builds feature keys.
//!
//! A key is a phrase such as `returns_this`, a phrase with arguments such as `behavior(returns_this)`, or a
//! literal such as `[java.util.List]`.

use std::fmt::Display;

use super::collect_sorted_unique;
use super::phrases::Phrase;

/// Builds the key of a [`Phrase`] with arguments, each of which is a phrase or a key.
macro_rules! key {
    ($phrase:expr, $($argument:expr),+ $(,)?) => {
        $crate::features::keys::build_key($phrase, [$(AsRef::<str>::as_ref(&$argument)),+])
    };
}

pub(super) use key;

impl From<Phrase> for String {
    fn from(phrase: Phrase) -> Self {
        phrase.as_ref().to_owned()
    }
}

pub(super) fn build_key(phrase: Phrase, arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut key = String::with_capacity(96);
    key.push_str(phrase.as_ref());
    key.push('(');
    for (index, argument) in arguments.into_iter().enumerate() {
        if index > 0 {
            key.push(',');
        }
        key.push_str(argument.as_ref());
    }
    key.push(')');
    key
}

/// Builds the key of a JDK name, a pattern name or a number, which is displayed unchanged.
pub(super) fn build_literal(value: impl Display) -> String {
    format!("[{value}]")
}

/// Builds the key of a nonempty, unordered set of `items`. The key of a single item is unchanged.
pub(super) fn build_set(items: &[impl AsRef<str>]) -> String {
    match items {
        [item] => item.as_ref().to_owned(),
        _ => build_key(Phrase::All, collect_sorted_unique(items.iter().map(AsRef::as_ref))),
    }
}

/// Builds the key of `count` instances of `noun`. Counts above 3 share buckets.
pub(super) fn build_count(count: usize, noun: Phrase) -> String {
    let bucket = match count {
        0 => "0",
        1 => "1",
        2 => "2",
        3 => "3",
        4..=5 => "4-5",
        6..=9 => "6-9",
        _ => "10+",
    };
    key!(Phrase::Count, build_literal(bucket), noun)
}
