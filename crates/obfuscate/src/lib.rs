//! Generates new names and applies them as text edits. Bytes outside the edits are unchanged.
//!
//! [`Obfuscation::plan`] indexes the program's declarations (`symbols`), resolves each identifier
//! (`references`), traces values (`flow`), finds the names that must be kept (`keep`) and renames the others (`assign`). The crate
//! does no I/O.

mod assign;
mod flow;
mod keep;
mod names;
mod obfuscation;
mod options;
mod reason;
mod references;
mod restructure;
mod rewrite;
mod summary;
mod symbols;
mod syntax_queries;
mod text;

use anyhow::Result;
use semantic::{FileId, SourceFile};

pub use mapping::Mapping;
pub use names::Role;
pub use obfuscation::{Document, Obfuscation, ProjectContext, parse_source};
pub use options::{Level, Naming, Options};
pub use reason::Reason;
pub use summary::KeptDeclaration;

/// One file after obfuscation.
#[derive(Clone, Debug)]
pub struct Obfuscated {
    pub text: String,
    pub mapping: Mapping,
}

/// Obfuscates one file, resolved alone against the JDK, on the calling thread.
///
/// Fails if `text` has a syntax error at [`Level::Runnable`], or exceeds the parser's limits at any level.
pub fn obfuscate_source(text: &str, options: &Options) -> Result<Obfuscated> {
    let obfuscation = plan_single_file(text, options)?;
    Ok(Obfuscated { text: obfuscation.rewrite_file(FileId(0)), mapping: obfuscation.build_mapping() })
}

/// Like [`obfuscate_source`], but does not build the mapping.
pub fn obfuscate_text(text: &str, options: &Options) -> Result<String> {
    match options.level {
        Level::Original => Ok(text.to_owned()),
        _ => Ok(plan_single_file(text, options)?.rewrite_file(FileId(0))),
    }
}

fn plan_single_file(text: &str, options: &Options) -> Result<Obfuscation> {
    let source = SourceFile { path: "Main.java".into(), tree: parse_source(text.to_owned(), options) };
    // `Main.java` is a placeholder path, so the error message must not include it.
    if let Some(message) = obfuscation::format_blocking_error(&source.tree, options.level) {
        anyhow::bail!(message);
    }
    Obfuscation::plan(vec![source], options, &ProjectContext::default(), &support::Silent)
}
