//! Why a name is kept.

/// Where several reasons apply, the first in this order is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    #[strum(to_string = "matched by --keep")]
    Requested,
    #[strum(to_string = "part of the JDK")]
    Jdk,
    #[strum(to_string = "overriding a library method")]
    Overrides,
    #[strum(to_string = "fixed by the language")]
    Language,
    #[strum(to_string = "called by the JVM or a service loader")]
    EntryPoint,
    #[strum(to_string = "used by serialization")]
    Serialization,
    #[strum(to_string = "linked to native code")]
    Native,
    #[strum(to_string = "declared as an enum constant")]
    EnumConstant,
    #[strum(to_string = "found by a test runner")]
    Test,
    #[strum(to_string = "looked up by reflection")]
    Reflection,
    #[strum(to_string = "spelled out in a string")]
    Literal,
    #[strum(to_string = "mentioned in another file")]
    Mentioned,
    #[strum(to_string = "tied to a resource")]
    Resource,
    #[strum(to_string = "read by Lombok")]
    Lombok,
    #[strum(to_string = "exposed to a library or to data binding")]
    DataBinding,
    #[strum(to_string = "read by a framework")]
    Framework,
    #[strum(to_string = "shared with a library")]
    SharedPackage,
    #[strum(to_string = "sharing a call with a library method")]
    Ambiguous,
    #[strum(to_string = "possibly overriding a method of a missing type")]
    MissingSupertype,
    #[strum(to_string = "possibly meant by a name that does not resolve")]
    Unresolved,
}

impl Reason {
    /// Whether a more complete class path could allow the name to be renamed.
    pub fn is_caused_by_missing_types(self) -> bool {
        matches!(self, Reason::MissingSupertype | Reason::Unresolved)
    }
}
