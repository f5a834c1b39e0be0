//! Each rule's doc comment is its page in `docs/patterns`. `UPDATE_DOCS=1` rewrites the pages.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use motifs_patterns::Pattern;

use crate::to_file_stem;

#[test]
fn keeps_pattern_pages_equal_to_doc_comments() {
    let crate_directory = Path::new(env!("CARGO_MANIFEST_DIR"));
    for &pattern in Pattern::ALL {
        let rule =
            fs::read_to_string(crate_directory.join(format!("src/rules/{}.rs", to_file_stem(pattern, "_"))))
                .unwrap();
        let comment = rule.lines().map_while(|line| line.strip_prefix("//!"));
        let comment = comment.map(|line| line.strip_prefix(' ').unwrap_or(line)).join("\n");
        let page = crate_directory.join(format!("../../docs/patterns/{}.md", to_file_stem(pattern, "-")));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&page, format!("{comment}\n")).unwrap();
        }
        let text = fs::read_to_string(&page).unwrap();
        assert_eq!(text.lines().join("\n"), comment, "run this test with UPDATE_DOCS=1");
        assert!(
            comment.replace('\n', " ").contains(pattern.intent()),
            "the doc comment of {pattern} omits Pattern::intent"
        );
    }
}
