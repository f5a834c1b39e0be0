//! One file's part of the flow graph, and the uses of values that can depend on a name.

use rustc_hash::FxHashMap;
use syntax::NodeId;

use super::library::Exposure;
use super::reflection_api::{MethodFilter, NameKind};
use super::value::{Location, Value, ValueId};

#[derive(Default)]
pub(crate) struct FileFlow {
    pub(super) local_values: Vec<Value>,
    /// The instances, fields, results and parameters that the file declares.
    pub(super) shared_values: Vec<(ValueId, Value)>,
    /// `(target, source)`: `target` can hold whatever `source` holds.
    pub(super) edges: Vec<(ValueId, ValueId)>,
    /// `(container, element)`.
    pub(super) stores: Vec<(ValueId, ValueId)>,
    pub(crate) uses: ValueUses,
}

#[derive(Default)]
pub(crate) struct ValueUses {
    pub sinks: Vec<Sink>,
    pub lookups: Vec<Lookup>,
    pub name_reads: Vec<NameRead>,
    pub comparisons: Vec<Comparison>,
    /// For each annotation node with a string or a class literal, the union of its arguments.
    pub annotation_arguments: FxHashMap<NodeId, ValueId>,
}

impl ValueUses {
    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut ValueId> {
        let sinks = self.sinks.iter_mut().map(|sink| &mut sink.value);
        let lookups =
            self.lookups.iter_mut().flat_map(|lookup| lookup.subject.iter_mut().chain([&mut lookup.name]));
        let name_reads = self.name_reads.iter_mut().flat_map(|read| &mut read.subject);
        let comparisons =
            self.comparisons.iter_mut().flat_map(|comparison| [&mut comparison.left, &mut comparison.right]);
        sinks
            .chain(lookups)
            .chain(name_reads)
            .chain(comparisons)
            .chain(self.annotation_arguments.values_mut())
    }
}

/// A value that leaves the program.
#[derive(Clone, Copy)]
pub(crate) struct Sink {
    pub value: ValueId,
    pub kind: SinkKind,
    pub location: Location,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SinkKind {
    /// The text is printed or sorted.
    Output,
    /// The text is used as data: written, parsed, or taken as a path or a key.
    Data,
    /// A library can interpret the text. The parameter's type rules out an untyped object.
    LibraryText(Exposure),
    /// A library can interpret the text, and bind the names of objects and classes.
    Library(Exposure),
}

/// A call that finds a declaration by name.
#[derive(Clone, Copy)]
pub(crate) struct Lookup {
    pub kind: NameKind,
    pub name: ValueId,
    /// The class whose members are searched. `None` if it is none of the program's.
    pub subject: Option<ValueId>,
    pub filter: MethodFilter,
    pub location: Location,
}

/// A call that returns the name of a declaration.
#[derive(Clone, Copy)]
pub(crate) struct NameRead {
    pub kind: NameKind,
    /// The class whose name, or whose member's name, is read. `None` if it is none of the program's.
    pub subject: Option<ValueId>,
    pub filter: MethodFilter,
    pub location: Location,
}

/// `left.operator(right)`, a `switch`, or a search for `right` in the container `left`.
#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub left: ValueId,
    pub operator: ComparisonOperator,
    pub right: ValueId,
    pub location: Location,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ComparisonOperator {
    Equals,
    StartsWith,
    EndsWith,
    Contains,
    Matches,
}
