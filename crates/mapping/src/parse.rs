use std::str::FromStr;

use rustc_hash::FxHashSet;

use crate::{ClassMapping, FieldMapping, Mapping, MethodMapping};

/// A line that is not in ProGuard's format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not part of a ProGuard mapping: {reason}")]
pub struct ParseError {
    /// The one-based line number.
    pub line: usize,
    pub reason: &'static str,
}

impl FromStr for Mapping {
    type Err = ParseError;

    /// Line numbers, comments and the frames of inlined methods are parsed and discarded.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser::default();
        let lines = text.trim_start_matches('\u{feff}').lines().enumerate();
        for (index, line) in lines.flat_map(|(index, line)| line.split('\r').map(move |part| (index, part))) {
            parser.parse_line(line.trim()).map_err(|reason| ParseError { line: index + 1, reason })?;
        }
        for class in &mut parser.classes {
            remove_duplicate_methods(class);
        }
        Ok(Self { classes: parser.classes })
    }
}

#[derive(Default)]
struct Parser<'a> {
    classes: Vec<ClassMapping>,
    /// The obfuscated line range of the previous method, if it may be an inlined frame.
    previous_range: Option<&'a str>,
}

impl<'a> Parser<'a> {
    fn parse_line(&mut self, line: &'a str) -> Result<(), &'static str> {
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        let previous_range = self.previous_range.take();
        let (original, obfuscated) =
            line.split_once("->").ok_or("expected `->` between the original and the obfuscated name")?;
        let (original, obfuscated) = (original.trim(), obfuscated.trim());
        if let Some(obfuscated) = obfuscated.strip_suffix(':') {
            let (original, obfuscated) = (parse_name(original)?, parse_name(obfuscated)?);
            self.classes.push(ClassMapping { original, obfuscated, ..ClassMapping::default() });
            return Ok(());
        }

        let class = self.classes.last_mut().ok_or("expected a class line before the first member")?;
        let (range, member) =
            original.split_at(original.len() - original.trim_start_matches(is_range_character).len());
        let (ty, member) =
            member.split_once(char::is_whitespace).ok_or("expected a type before the member name")?;
        let obfuscated = parse_name(obfuscated)?;
        let Some((method, rest)) = member.split_once('(') else {
            class.fields.push(FieldMapping {
                ty: parse_name(ty)?,
                original: parse_member_name(member)?,
                obfuscated,
            });
            return Ok(());
        };
        let (parameters, original_range) =
            rest.split_once(')').ok_or("expected `)` after the parameter types")?;

        // An inlined call is a sequence of lines with the same range. The last line is the declared method.
        if previous_range == Some(range) {
            class.methods.pop_if(|inlined| inlined.obfuscated == obfuscated);
        }
        self.previous_range = (!range.is_empty() && !original_range.is_empty()).then_some(range);
        let parameters = parameters.split(',').filter(|parameter| !parameter.trim().is_empty());
        class.methods.push(MethodMapping {
            return_type: parse_name(ty)?,
            original: parse_member_name(method)?,
            parameters: parameters.map(parse_name).collect::<Result<_, _>>()?,
            obfuscated,
        });
        Ok(())
    }
}

fn is_range_character(character: char) -> bool {
    character.is_ascii_digit() || character == ':'
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("expected a name, found an empty string"),
        name => Ok(name.to_owned()),
    }
}

/// R8 qualifies a member that it moved from another class with that class's name, which is discarded.
fn parse_member_name(text: &str) -> Result<String, &'static str> {
    parse_name(text.rsplit('.').next().unwrap_or(text))
}

/// R8 lists a method once for each of its line ranges.
fn remove_duplicate_methods(class: &mut ClassMapping) {
    let mut seen = FxHashSet::default();
    let is_first: Vec<bool> = class.methods.iter().map(|method| seen.insert(method)).collect();
    let mut is_first = is_first.into_iter();
    class.methods.retain(|_| is_first.next() == Some(true));
}
