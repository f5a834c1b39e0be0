use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

use crate::Role;

/// Parameters of an obfuscation run.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub level: Level,
    pub naming: Naming,
    pub seed: u64,
    /// The decoy words that [`Level::Misleading`] inserts, in any spelling: `AbstractFactory`, `get
    /// instance`. The first is the label to suggest, and is inserted most often. If empty, the words are
    /// those of a design pattern whose name does not occur in the source.
    pub vocabulary: &'a [String],
}

impl Options<'_> {
    /// `level` with short names and seed 0.
    pub fn new(level: Level) -> Self {
        Self { level, naming: Naming::default(), seed: 0, vocabulary: &[] }
    }
}

/// Selects the transformations to apply.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Leaves the source unchanged.
    Original,
    /// Renames the program's declarations and removes comments. The output compiles and behaves as before.
    Runnable,
    /// Renames every name that the JDK does not declare, removes comments and replaces string contents.
    Paper,
    /// Only removes comments.
    Comments,
    /// Only replaces string contents.
    Strings,
    /// Only renames packages, types and type parameters.
    Types,
    /// Only renames fields and methods.
    Members,
    /// Only renames parameters, local variables and labels.
    Locals,
    /// `Paper`, with names, comments and strings that suggest another label.
    Misleading,
    /// `Paper`, plus shuffled members, dead code and equivalent statement forms.
    Restructured,
}

impl Level {
    pub const ALL: &'static [Self] = <Self as VariantArray>::VARIANTS;

    /// Whether this is `paper` or a level built on it.
    pub fn is_paper_based(self) -> bool {
        matches!(self, Level::Paper | Level::Misleading | Level::Restructured)
    }

    /// Whether packages and types are renamed, which changes file paths.
    pub fn renames_types(self) -> bool {
        self.renames_role(Role::Class)
    }

    pub(crate) fn renames_role(self, role: Role) -> bool {
        let single_level = match role {
            Role::Package | Role::Class | Role::TypeParameter => Level::Types,
            Role::Field | Role::Method => Level::Members,
            Role::Variable => Level::Locals,
        };
        self == single_level || self == Level::Runnable || self.is_paper_based()
    }

    pub(crate) fn renames_any_role(self) -> bool {
        !matches!(self, Level::Original | Level::Comments | Level::Strings)
    }

    pub(crate) fn removes_comments(self) -> bool {
        matches!(self, Level::Comments | Level::Runnable) || self.is_paper_based()
    }

    pub(crate) fn replaces_strings(self) -> bool {
        self == Level::Strings || self.is_paper_based()
    }
}

/// The style of generated names.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Naming {
    /// `a`, `b`, `aa`.
    #[default]
    Short,
    /// `Class1`, `method2`, `field3`.
    Indexed,
    /// `lIl1I`.
    Confusable,
    /// English words from an unrelated domain: `Saffron`, `fennelSorrel`.
    Unrelated,
}

impl Naming {
    pub const ALL: &'static [Self] = <Self as VariantArray>::VARIANTS;
}
