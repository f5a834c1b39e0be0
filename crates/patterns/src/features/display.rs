//! Converts a feature key to its display text.

use super::phrases::Phrase;

/// Returns the display text of a `key` from [`extract_features`](super::extract_features).
pub fn format_feature(mut key: &str) -> String {
    format_next_term(&mut key)
}

/// Formats the term at the start of `remaining`, and advances `remaining` past it.
fn format_next_term(remaining: &mut &str) -> String {
    if let Some((literal, rest)) = remaining.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        *remaining = rest;
        return literal.to_owned();
    }
    let name;
    (name, *remaining) = remaining.split_at(remaining.find(['(', ',', ')']).unwrap_or(remaining.len()));
    let mut arguments = Vec::new();
    if let Some(rest) = remaining.strip_prefix('(') {
        *remaining = rest;
        while !remaining.is_empty() && !remaining.starts_with(')') {
            arguments.push(format_next_term(remaining));
            *remaining = remaining.trim_prefix(',');
        }
        *remaining = remaining.trim_prefix(')');
    }
    name.parse().map_or_else(|_| name.to_owned(), |phrase| format_phrase(phrase, arguments))
}

fn format_phrase(phrase: Phrase, mut arguments: Vec<String>) -> String {
    let template = phrase.get_template();
    match (phrase, arguments.as_mut_slice()) {
        (Phrase::All, items) => {
            items.sort_unstable();
            return items.join(template);
        }
        (Phrase::ParameterList | Phrase::ModifierList, items) => return items.join(template),
        (Phrase::Count, [bucket, noun]) => {
            *noun = support::pluralize_noun(noun, bucket != "1");
            match bucket.as_str() {
                "0" => "no".clone_into(bucket),
                "10+" => "10 or more".clone_into(bucket),
                _ => {}
            }
        }
        (Phrase::Declared, [kind]) => {
            let article = if kind.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
            arguments.insert(0, article.to_owned());
        }
        _ => {}
    }
    itertools::interleave(template.split("{}"), arguments.iter().map(String::as_str)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_lists_counts_articles_and_literals() {
        for (key, expected) in [
            ("behavior(all(has_setter,returns_this))", "a type has a setter and returns itself"),
            ("type_size(declared(interface),count([0],fields))", "an interface has no fields"),
            ("type_size(declared(class),count([1],fields))", "a class has 1 field"),
            ("file_size(count([10+],types))", "the file has 10 or more types"),
            ("any_signature(signature(parameter_list(),void))", "a signature is () -> void"),
            ("jdk_call([method])", "the code calls the JDK's method()"),
        ] {
            assert_eq!(format_feature(key), expected);
        }
    }
}
