//! Builds one file's part of the flow graph from its resolution.

mod calls;
mod collector;
mod declarations;
mod expressions;
mod library_calls;

use semantic::{FileId, Resolution};

use self::collector::FlowCollector;
use super::layout::ValueLayout;
use super::library::Imports;
use super::uses::FileFlow;

pub(crate) fn collect_file_flow(
    layout: &ValueLayout,
    file: FileId,
    resolution: &Resolution,
    imports: &Imports,
) -> FileFlow {
    let mut collector = FlowCollector::new(layout, file, resolution, imports);
    collector.declare_members();
    // In reverse preorder every operand comes before the expression that uses it.
    for node in layout.program.get_tree(file).nodes().rev() {
        collector.visit_node(node);
    }
    collector.flow
}
