//! Value-flow analysis: which classes, string literals and reflected names can reach an expression.
//!
//! `collect` turns each resolved file into a [`FileFlow`], [`FlowGraph`] joins the files, and a
//! [`Tracer`] walks the graph backwards from a use to its origins. The analysis ignores the order of
//! statements and treats a container as its elements. A value whose static type names the program's
//! classes is described by that type, so only strings and untyped values have edges.

mod collect;
mod content;
mod graph;
mod layout;
mod library;
mod reflection_api;
mod string_evaluator;
mod string_pattern;
mod tracer;
mod uses;
mod value;

pub(crate) use collect::collect_file_flow;
pub(crate) use content::collect_type_classes;
pub(crate) use graph::FlowGraph;
pub(crate) use layout::ValueLayout;
pub(crate) use library::{Behavior, Exposure, Imports, get_class_behavior};
pub(crate) use reflection_api::{MethodFilter, NameKind};
pub(crate) use string_evaluator::StringEvaluator;
pub(crate) use string_pattern::StringPattern;
pub(crate) use tracer::{TraceMode, Tracer};
pub(crate) use uses::{Comparison, ComparisonOperator, FileFlow, NameRead, Sink, SinkKind};
pub(crate) use value::{Location, ValueId, ValueKind};
