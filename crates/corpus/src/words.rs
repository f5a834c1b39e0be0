//! Splits Java names into sub-words.

/// Splits `name` into sub-words: `XMLHttpRequest2_id` yields `XML`, `Http`, `Request` and `id`.
pub fn split_sub_words(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|character: char| !character.is_alphabetic());
        let mut previous = rest.chars().next()?;
        let end = rest.char_indices().skip(1).find(|&(offset, character)| {
            let starts_word = character.is_uppercase()
                && (!previous.is_uppercase()
                    || rest[offset + character.len_utf8()..].starts_with(char::is_lowercase));
            previous = character;
            starts_word || !character.is_alphabetic()
        });
        let word;
        (word, rest) = rest.split_at(end.map_or(rest.len(), |(offset, _)| offset));
        Some(word)
    })
}

#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "abstract" | "assert" | "boolean" | "break" | "byte" | "case" | "catch" | "char" | "class" | "continue"
            | "default" | "do" | "double" | "else" | "enum" | "extends" | "false" | "final" | "finally" | "float"
            | "for" | "if" | "implements" | "import" | "instanceof" | "int" | "interface" | "long" | "native"
            | "new" | "null" | "package" | "private" | "protected" | "public" | "return" | "short" | "static"
            | "strictfp" | "super" | "switch" | "synchronized" | "this" | "throw" | "throws" | "transient"
            | "true" | "try" | "void" | "volatile" | "while"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_case_changes_digits_and_underscores() {
        let words: Vec<_> = split_sub_words("XMLHttpRequest2_id MAX_SIZE naïveÉlan").collect();
        assert_eq!(words, ["XML", "Http", "Request", "id", "MAX", "SIZE", "naïve", "Élan"]);
    }
}
