//! The template of a self-contained HTML report: styles, data, and the scripts that render the data.
//!
//! No name is inserted as markup: the data is JSON, and the scripts create only text nodes from it.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
use sha2::{Digest, Sha256};
use support::FileExcerpt;

/// The text of a file in `assets/`.
macro_rules! asset {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name))
    };
}
pub(crate) use asset;

/// Renders a page that runs `scripts`, then calls their `entry_function` with `data`.
pub(crate) fn render_page(data: &Value, styles: &[&str], scripts: &[&str], entry_function: &str) -> String {
    let styles = [asset!("page.css"), &styles.concat()].concat();
    // Browsers normalize line endings to LF before hashing a script, and a checkout may have CRLF.
    let script =
        format!("{}{}start({entry_function});", asset!("page.js"), scripts.concat()).replace('\r', "");
    let script_hash = BASE64_STANDARD.encode(Sha256::digest(&script));
    let data = data.to_string().replace('<', "\\u003c");
    let version = env!("CARGO_PKG_VERSION");
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Motifs {version}">
<title>Motifs report</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
</head>
<body>
<noscript>This report draws itself with JavaScript. It needs no network.</noscript>
<script id="data" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"#
    )
}

/// Whether `file` is the output of [`render_page`] for `entry_function`.
pub(crate) fn is_page(file: &FileExcerpt, entry_function: &str) -> bool {
    file.head.contains(r#"<meta name="generator" content="Motifs "#)
        && file.tail.contains(&format!("start({entry_function});</script>"))
}

/// Returns `data` as gzipped, Base64-encoded JSON, which the page's `unpack` decodes on first use.
pub(crate) fn compress_json(data: &impl serde::Serialize) -> String {
    let compress = || {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(4));
        encoder.write_all(&serde_json::to_vec(data)?)?;
        encoder.finish()
    };
    BASE64_STANDARD.encode(compress().expect("serializing plain data to memory cannot fail"))
}
