//! Parses the sentences of version 1 models into feature keys, by the grammar in `version-1.tsv`.

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The key of a parsed prefix of the input, and the input after that prefix.
type Match<'a> = (String, &'a str);

struct Production {
    key_template: &'static str,
    text_template: &'static str,
}

/// The productions of each nonterminal. None is recursive, so the parser's depth is bounded.
pub(super) struct Grammar(FxHashMap<&'static str, Vec<Production>>);

impl Grammar {
    pub(super) fn new() -> Self {
        let mut productions = FxHashMap::<_, Vec<_>>::default();
        for line in include_str!("version-1.tsv").lines().filter(|line| !line.starts_with('#')) {
            let Some((nonterminal, rest)) = line.split_once('\t') else { continue };
            let (key_template, text_template) = rest.split_once('\t').unwrap_or((rest, ""));
            productions.entry(nonterminal).or_default().push(Production { key_template, text_template });
        }
        Self(productions)
    }

    /// Returns the key of `sentence`, or `None` if it is not a version 1 feature.
    pub(super) fn parse_feature(&self, sentence: &str) -> Option<String> {
        let (key, rest) = self.match_nonterminal("feature", sentence)?;
        rest.is_empty().then_some(key)
    }

    /// Returns the longest match at the start of `input`. In a tie, the first production wins.
    fn match_nonterminal<'a>(&self, nonterminal: &str, input: &'a str) -> Option<Match<'a>> {
        if nonterminal == "name" {
            let rest = input.trim_start_matches(|c: char| c.is_alphanumeric() || "_$.<>".contains(c));
            let name = &input[..input.len() - rest.len()];
            return (!name.is_empty()).then(|| (format!("[{name}]"), rest));
        }
        let matches =
            self.0[nonterminal].iter().filter_map(|production| self.match_production(production, input));
        matches.min_by_key(|(_, rest)| rest.len())
    }

    fn match_production<'a>(&self, production: &Production, mut input: &'a str) -> Option<Match<'a>> {
        let mut arguments = Vec::new();
        // Literal text and placeholders alternate.
        for (index, part) in production.text_template.split(['{', '}']).enumerate() {
            if index.is_multiple_of(2) {
                input = input.strip_prefix(part)?;
            } else {
                let (key, rest) = self.match_placeholder(part, input)?;
                arguments.push(key);
                input = rest;
            }
        }
        let key = production.key_template.split("{}").interleave(arguments.iter().map(String::as_str));
        Some((key.collect(), input))
    }

    fn match_placeholder<'a>(&self, placeholder: &str, input: &'a str) -> Option<Match<'a>> {
        let nonterminal = placeholder.trim_end_matches(['&', ',', ' ']);
        let (first_key, mut rest) = self.match_nonterminal(nonterminal, input)?;
        let (separator, is_set) = match &placeholder[nonterminal.len()..] {
            "&" => (" and ", true),
            "," => (", ", false),
            " " => (" ", false),
            _ => return Some((first_key, rest)),
        };
        let mut keys = vec![first_key];
        while let Some(next) = rest.strip_prefix(separator)
            && let Some((key, after)) = self.match_nonterminal(nonterminal, next)
        {
            keys.push(key);
            rest = after;
        }
        if is_set && keys.len() > 1 {
            keys.sort_unstable();
            return Some((format!("all({})", keys.join(",")), rest));
        }
        Some((keys.join(","), rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_sentences_into_keys() {
        let grammar = Grammar::new();
        for (sentence, expected) in [
            ("a type forwards an operation to a field", "behavior(forwards_to_field)"),
            ("a type has no state and has one operation", "behavior(all(has_one_operation,is_stateless))"),
            ("the code calls the JDK's <init>()", "jdk_call([<init>])"),
            ("an enum has 10 or more fields", "type_size(declared(enum),count([10+],fields))"),
            ("the Proxy rule matches with confidence 0.3 or more", "rule_confidence([Proxy],[0.3])"),
            (
                "a signature is (int, JDK object) -> own kind",
                "any_signature(signature(parameter_list([int],JDK_object),own(or_supertype)))",
            ),
        ] {
            assert_eq!(grammar.parse_feature(sentence).as_deref(), Some(expected));
        }
    }

    #[test]
    fn rejects_incomplete_and_unknown_sentences() {
        let grammar = Grammar::new();
        for sentence in ["", "a type", "a type has no state and", "a type sings", "the file has 1 types"] {
            assert_eq!(grammar.parse_feature(sentence), None, "{sentence}");
        }
    }
}
