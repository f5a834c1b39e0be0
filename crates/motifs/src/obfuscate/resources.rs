//! The files of a project that are not Java: which of them may name the code, and which follow its renaming.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use obfuscate::{Document, Obfuscation};
use support::slashed;

use super::inputs::InputFile;
use super::layout::Layout;
use super::output::Draft;

#[rustfmt::skip]
const DOCUMENT_EXTENSIONS: [&str; 28] = [
    "xml", "fxml", "tld", "jnlp", "gradle", "kts", "sbt", "bnd", "bzl", "bazel", "mf", "properties", "yml", "yaml",
    "json", "toml", "conf", "cfg", "ini", "policy", "sh", "bat", "cmd", "kt", "groovy", "scala", "aj", "jsp",
];
const DOCUMENT_NAMES: [&str; 6] = ["Makefile", "Dockerfile", "Procfile", "BUILD", "manifest", "manifest.txt"];

/// The file's text, if it is of a kind through which a build or a framework finds classes.
pub(super) fn document(file: &InputFile) -> Result<Option<Document>> {
    let path = slashed(&file.relative);
    let has = |part: Option<&std::ffi::OsStr>, list: &[&str]| {
        part.is_some_and(|part| list.iter().any(|it| part.eq_ignore_ascii_case(it)))
    };
    let is_descriptor = path.contains("META-INF/") && !is_service_file(&file.relative);
    let is_document = is_descriptor
        || has(file.relative.extension(), &DOCUMENT_EXTENSIONS)
        || has(file.relative.extension(), &Document::TEMPLATE_EXTENSIONS)
        || has(file.relative.file_name(), &DOCUMENT_NAMES);
    // Maven's site and change log are prose.
    let is_prose = path.contains("src/site/") || path.contains("src/changes/");
    if !is_document || is_prose || is_service_file(&file.relative) {
        return Ok(None);
    }
    let bytes = read(&file.path)?;
    Ok(Some(Document { path, text: encoding_rs::UTF_8.decode(&bytes).0.into_owned() }))
}

pub(super) fn write(
    file: &InputFile,
    layout: &Layout,
    obfuscation: &Obfuscation,
    draft: &Draft,
) -> Result<()> {
    if is_service_file(&file.relative) {
        let (path, text) = renamed_service(&file.relative, &read(&file.path)?, obfuscation);
        return draft.write(&path, text.as_bytes());
    }
    let moved = layout.resource(&file.relative).map(|resource| resource.moved(obfuscation));
    draft.copy(moved.as_deref().unwrap_or(&file.relative), &file.path)
}

fn is_service_file(path: &Path) -> bool {
    path.parent().is_some_and(|folder| folder.ends_with("META-INF/services"))
}

/// The file is named after a service and lists its providers. Its comments go, like those of the code.
fn renamed_service(path: &Path, bytes: &[u8], obfuscation: &Obfuscation) -> (PathBuf, String) {
    let service = path.file_name().and_then(|name| obfuscation.class_name(name.to_str()?));
    let rename = |line: &str| {
        let content = line.trim_end_matches(['\r', '\n']);
        let provider = content.split('#').next().unwrap_or_default().trim();
        obfuscation.class_name(provider).unwrap_or_else(|| provider.to_owned()) + &line[content.len()..]
    };
    let text = encoding_rs::UTF_8.decode(bytes).0.split_inclusive(['\r', '\n']).map(rename).collect();
    (service.map_or_else(|| path.to_owned(), |service| path.with_file_name(service)), text)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
