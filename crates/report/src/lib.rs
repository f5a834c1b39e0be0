//! Renders results as text, tables, SARIF, Mermaid and HTML. This crate computes no metric.
//!
//! Names and source text are untrusted, so each format has one function that escapes them.

pub mod audit;
pub mod bench;
pub mod detect;
mod numbers;
mod output;
mod page;
pub mod predict;
pub mod reproduce;
mod table;
mod terminal;

pub use support::escape_control_characters;
pub use terminal::Colour;
