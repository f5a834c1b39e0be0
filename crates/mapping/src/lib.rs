//! Mapping files in ProGuard's format, which R8 writes too.
//!
//! ```
//! let mapping: motifs_mapping::Mapping = "shop.Price -> a.b:\n    void set(int) -> c\n".parse()?;
//! let originals = mapping.index_original_names();
//! assert_eq!(originals.find_class_name("a.b"), Some("shop.Price"));
//! assert_eq!(originals.find_method_name("a.b", "c", &["int"], Some("void")), Some("set"));
//! # Ok::<(), motifs_mapping::ParseError>(())
//! ```

mod originals;
mod parse;

use std::fmt;

pub use originals::OriginalNames;
pub use parse::ParseError;

/// The original and obfuscated name of each class and member.
///
/// Parse one with [`str::parse`] and format one with [`ToString::to_string`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mapping {
    pub classes: Vec<ClassMapping>,
}

/// A class and its members. Names are binary names with dots, such as `a.b.Outer$Inner`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassMapping {
    pub original: String,
    pub obfuscated: String,
    pub fields: Vec<FieldMapping>,
    pub methods: Vec<MethodMapping>,
}

/// A field. Its type is erased and has its original name, such as `shop.Price[]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FieldMapping {
    pub ty: String,
    pub original: String,
    pub obfuscated: String,
}

/// A method. Its types are erased and have their original names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MethodMapping {
    pub return_type: String,
    pub original: String,
    pub parameters: Vec<String>,
    pub obfuscated: String,
}

impl Mapping {
    /// An index from obfuscated names back to the original ones.
    pub fn index_original_names(&self) -> OriginalNames<'_> {
        OriginalNames::new(self)
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.classes.iter().try_for_each(|class| class.fmt(formatter))
    }
}

impl fmt::Display for ClassMapping {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} -> {}:", self.original, self.obfuscated)?;
        for FieldMapping { ty, original, obfuscated } in &self.fields {
            writeln!(formatter, "    {ty} {original} -> {obfuscated}")?;
        }
        for MethodMapping { return_type, original, parameters, obfuscated } in &self.methods {
            writeln!(formatter, "    {return_type} {original}({}) -> {obfuscated}", parameters.join(","))?;
        }
        Ok(())
    }
}
