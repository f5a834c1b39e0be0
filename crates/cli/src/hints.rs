//! Adapts the library's messages to the command line.

/// The text before an option name in a library message. A backtick follows the name.
const OPTION_PREFIX: &str = "the option `";

/// Replaces each ``the option `min_confidence` `` in `message` with the flag `--min-confidence`.
pub(crate) fn substitute_flags(message: &str) -> String {
    let (mut result, mut rest) = (String::new(), message);
    while let Some((before, after)) = rest.split_once(OPTION_PREFIX)
        && let Some((option, after)) = after.split_once('`')
    {
        result += &format!("{before}--{}", option.replace('_', "-"));
        rest = after;
    }
    result + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_each_option_name_with_its_flag() {
        assert_eq!(
            substitute_flags("set the option `test_set` or the option `encoding`, not the option `"),
            "set --test-set or --encoding, not the option `"
        );
    }
}
