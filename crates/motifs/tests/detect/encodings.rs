//! Source files in encodings other than UTF-8.

use motifs::detect::{Options, detect_sources};
use motifs::{Encoding, Silent};

use crate::{Project, format_singleton, list_singletons};

#[test]
fn reports_misdecoded_file_and_searches_it_with_its_encoding() {
    let with_string =
        format_singleton("a", "One").replace("private int count;", r#"int count = "一覧表".length();"#);
    let with_identifier = format_singleton("a", "One").replace("count", "价格");
    for (text, name) in [(with_string, "Shift_JIS"), (with_identifier, "GBK")] {
        let encoding: Encoding = name.parse().unwrap();
        let project = Project::new();
        project
            .write_file("a/One.java", encoding.encode(text.clone()))
            .write_file("a/Two.java", format_singleton("a", "Two"));

        let findings = project.search_root();
        assert_eq!((list_singletons(&findings), findings.summary.bad_files), (vec!["a.Two"], 1), "{name}");
        let problem = findings.summary.problems[0].to_string();
        assert!(problem.starts_with("a/One.java: line 4 ") && problem.contains("`encoding`"), "{problem}");

        let options = Options { encoding, ..Options::default() };
        let findings = project.search_path("", &options).unwrap();
        assert_eq!(
            (list_singletons(&findings), findings.summary.bad_files),
            (vec!["a.One", "a.Two"], 0),
            "{name}"
        );
        assert_eq!(findings.files["a/One.java"].text.as_ref(), Some(&text));

        let findings =
            detect_sources(vec![("One.java".to_owned(), text.clone())], &options, &Silent).unwrap();
        assert_eq!(findings.files["One.java"].text, Some(text));
    }
}
