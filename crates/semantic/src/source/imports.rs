use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use syntax::{Kind, Name, Node};

/// A file's imports, as dotted names.
#[derive(Default)]
pub(crate) struct Imports {
    /// Single-type imports: the qualified name by simple name.
    pub types: FxHashMap<Name, Name>,
    /// Single-static imports: the declaring type names by member name.
    pub statics: FxHashMap<Name, SmallVec<Name, 1>>,
    pub on_demand: Vec<Name>,
    pub static_on_demand: Vec<Name>,
    pub modules: Vec<Name>,
}

impl Imports {
    pub(crate) fn add_import(&mut self, import: Node) {
        let Some(path) = import.first_child() else { return };
        let qualified_name = read_dotted_name(path);
        let (qualifier, last) = qualified_name.rsplit_once('.').unwrap_or(("", &qualified_name));
        match (import.word().as_str(), import.find_child_of_kind(Kind::Asterisk).is_some()) {
            ("module", _) => self.modules.push(qualified_name),
            ("static", true) => self.static_on_demand.push(qualified_name),
            ("static", false) => self.statics.entry(last.into()).or_default().push(qualifier.into()),
            (_, true) => self.on_demand.push(qualified_name),
            (_, false) => drop(self.types.insert(last.into(), qualified_name)),
        }
    }
}

/// Returns the identifiers of the simple or qualified `name`.
pub(crate) fn get_name_parts(name: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::once(name).chain(name.descendants()).filter(|node| node.kind().is_identifier())
}

pub(crate) fn read_dotted_name(name: Node) -> Name {
    get_name_parts(name).map(|part| part.word().as_str()).collect::<Vec<_>>().join(".").into()
}
