//! Tests that reports contain no string literal or absolute path from the input.

use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use motifs::detect::{Options, detect};
use motifs_report::detect::{InputPaths, render_html, render_mermaid, render_sarif};
use serde_json::Value;

const SOURCE: &str = r#"class Client {
    static final String TOKEN = "secret-token";
    static final String KEY = """
        secret-line-1
        secret-line-2
        secret-line-3
        secret-line-4""";
    private static final Client ONLY = new Client();
    private Client() { /* login("secret-password"); */ }
    static Client get() { return ONLY; }
    int count; void send() { count += "secret-host".length(); }
}"#;

/// Returns the data of an HTML report, followed by its decompressed bundles.
fn extract_data(page: &str) -> String {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
    let mut text = data.to_string();
    for bundle in data["details"]["bundles"].as_array().unwrap() {
        let compressed = BASE64_STANDARD.decode(bundle.as_str().unwrap()).unwrap();
        flate2::read::GzDecoder::new(&compressed[..]).read_to_string(&mut text).unwrap();
    }
    text
}

#[test]
fn omits_string_contents_and_absolute_paths() {
    let temp_directory = tempfile::Builder::new().prefix("secret-user").tempdir().unwrap();
    let inputs = ["src", "lib"].map(|name| temp_directory.path().join(name));
    support::write_atomically(&inputs[0].join("Client.java"), SOURCE).unwrap();
    support::write_atomically(&inputs[1].join("Broken.jar"), "").unwrap();
    let findings = detect(&inputs, &Options::default(), &motifs::Silent).unwrap();

    for working_directory in [temp_directory.path(), Path::new("/elsewhere")] {
        let paths = InputPaths::new(&inputs, working_directory);
        let (data, log) = (extract_data(&render_html(&findings, &paths)), render_sarif(&findings, &paths));
        assert!(
            data.contains("private Client() { /* login(") && data.contains(r#""title":"src, lib""#),
            "{data}"
        );
        for report in [&data, &log] {
            assert!(report.contains("\"src/Client.java") && report.contains("\"lib/Broken.jar"), "{report}");
        }
        for report in [data, log, render_mermaid(&findings)] {
            assert!(!report.contains("secret"), "{report}");
        }
    }
}
