use rustc_hash::FxHashMap;

use crate::{FieldMapping, Mapping, MethodMapping};

/// An index from obfuscated names to original names.
///
/// All arguments use the obfuscated names. Types are erased, in the form
/// `int`, `a.b$c` or `a.b[]`; they matter only where several members share one obfuscated name.
#[derive(Debug, Default)]
pub struct OriginalNames<'a> {
    classes: FxHashMap<&'a str, &'a str>,
    fields: FxHashMap<(&'a str, &'a str), Vec<&'a FieldMapping>>,
    methods: FxHashMap<(&'a str, &'a str), Vec<&'a MethodMapping>>,
}

impl<'a> OriginalNames<'a> {
    pub(crate) fn new(mapping: &'a Mapping) -> Self {
        let mut index = Self::default();
        for class in &mapping.classes {
            index.classes.insert(&class.obfuscated, &class.original);
            for field in &class.fields {
                index.fields.entry((&class.obfuscated, &field.obfuscated)).or_default().push(field);
            }
            for method in &class.methods {
                index.methods.entry((&class.obfuscated, &method.obfuscated)).or_default().push(method);
            }
        }
        index
    }

    /// The original binary name of a class.
    pub fn find_class_name(&self, class: &str) -> Option<&'a str> {
        self.classes.get(class).copied()
    }

    /// The original name of a field that `class` declares.
    pub fn find_field_name(&self, class: &str, name: &str, ty: Option<&str>) -> Option<&'a str> {
        let is_match = |field: &FieldMapping| ty.is_some_and(|ty| self.is_same_type(ty, &field.ty));
        find_unique_name(self.fields.get(&(class, name))?, is_match, |field| &field.original)
    }

    /// The original name of a method that `class` declares.
    pub fn find_method_name(
        &self,
        class: &str,
        name: &str,
        parameters: &[impl AsRef<str>],
        return_type: Option<&str>,
    ) -> Option<&'a str> {
        let is_match = |method: &MethodMapping| {
            method.parameters.len() == parameters.len()
                && parameters
                    .iter()
                    .zip(&method.parameters)
                    .all(|(obfuscated, original)| self.is_same_type(obfuscated.as_ref(), original))
                && return_type.is_none_or(|ty| self.is_same_type(ty, &method.return_type))
        };
        find_unique_name(self.methods.get(&(class, name))?, is_match, |method| &method.original)
    }

    fn is_same_type(&self, obfuscated: &str, original: &str) -> bool {
        let element = obfuscated.trim_end_matches("[]");
        original.strip_prefix(self.find_class_name(element).unwrap_or(element))
            == Some(&obfuscated[element.len()..])
    }
}

/// The name shared by all `members` that satisfy `is_match` or, if none does, by all `members`.
/// `None` if their names differ.
fn find_unique_name<'a, Member>(
    members: &[&'a Member],
    is_match: impl Fn(&Member) -> bool,
    get_name: impl Fn(&'a Member) -> &'a String,
) -> Option<&'a str> {
    let has_match = members.iter().any(|member| is_match(member));
    let mut names =
        members.iter().filter(|member| !has_match || is_match(member)).map(|member| get_name(member));
    let first = names.next()?;
    names.all(|other| other == first).then_some(first)
}
