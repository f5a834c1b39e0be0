use motifs_syntax::{Kind, MAX_FILE_BYTES, MAX_NESTING, Problem, TokenKind, Tree, parse};

fn collect_identifiers(tree: &Tree) -> Vec<&'static str> {
    tree.nodes().filter(|node| node.kind().is_identifier()).map(|node| node.word().as_str()).collect()
}

fn parse_valid(text: &str) -> Tree {
    let tree = parse(text);
    assert_eq!(tree.errors(), [], "{text}");
    tree
}

#[test]
fn stores_significant_keywords_as_parent_word() {
    let tree = parse_valid(
        "import static a.B.*; class C<T> { public static int[][] x = -y++ >> 2; L<? extends T> l = A::new; }",
    );
    let words: Vec<_> = tree
        .nodes()
        .filter(|node| !node.kind().is_identifier())
        .map(|node| node.word().as_str())
        .filter(|word| !word.is_empty())
        .collect();
    assert_eq!(words, ["static", "public", "static", "int", "[[", ">>", "-", "++", "extends", "new"]);
}

#[test]
fn decodes_unicode_escapes_and_keeps_original_spans() {
    let tree = parse_valid(
        r#"cl\u0061ss \uuu0041b \u007b // \u000a int \ud835\udc65; String s = "\\u0041\u0000\ud800"; }"#,
    );
    assert_eq!(collect_identifiers(&tree), ["Ab", "𝑥", "String", "s"]);
    let source_texts: Vec<_> =
        tree.nodes().filter(|node| node.kind() == Kind::Identifier).map(|node| node.text()).collect();
    assert_eq!(source_texts, [r"\uuu0041b", r"\ud835\udc65", "s"]);
}

#[test]
fn accepts_later_keywords_as_identifiers() {
    let tree = parse_valid("class A { void assert(E enum, int _) { enum.next(); assert(enum, _); } }");
    assert_eq!(
        collect_identifiers(&tree),
        ["A", "assert", "E", "enum", "_", "enum", "next", "assert", "enum", "_"]
    );
}

#[test]
fn ignores_byte_order_mark_and_line_terminator_style() {
    for end in ["\n", "\r\n", "\r"] {
        let tree = parse_valid(&"\u{feff}class A { // one\nint b;\n}\u{1a}".replace('\n', end));
        let field = tree.nodes().find(|node| node.kind() == Kind::FieldDeclaration).unwrap();
        assert_eq!((field.line(), &tree.text()[tree.comments()[0].range()]), (2, "// one"));
    }
    assert_eq!(parse_valid("").nodes().len(), 1);
}

#[test]
fn finds_comments_only_outside_literals() {
    let tree = parse_valid(
        "class/*/ 1 */A { char q = '\"', s = '\\''; // 2 \"\n String u = \"http://x\\\\\", b = \"\"\"\n/* \" \\\"\"\" */\"\"\"; int d = 4 //**/\n/ 2/**/; }",
    );
    let comments: Vec<_> = tree.comments().iter().map(|span| &tree.text()[span.range()]).collect();
    assert_eq!(comments, ["/*/ 1 */", "// 2 \"", "//**/", "/**/"]);
    assert_eq!(collect_identifiers(&tree), ["A", "q", "s", "String", "u", "b", "d"]);
}

#[test]
fn reports_error_line_and_column() {
    let tree = parse("class A {\n  int é = 1\n}");
    assert_eq!(tree.format_error(&tree.errors()[0]), "2:12: syntax error: missing `;`");
}

#[test]
fn terminates_unclosed_string_at_line_end() {
    let tree = parse("class A { String s = \"see http:\n; int b; }");
    assert_eq!(tree.errors()[0].problem, Problem::UnclosedString);
    assert_eq!(collect_identifiers(&tree), ["A", "String", "s", "b"]);
}

#[test]
fn recovers_independently_of_names_strings_and_layout() {
    let get_structure = |text: &str, word: &str, separator: &str| {
        let tree = parse(text.replace('N', word).replace(' ', separator));
        assert_ne!(tree.errors(), []);
        tree.nodes().map(|node| (node.kind(), node.descendants().len())).collect::<Vec<_>>()
    };
    for text in ["<N> <N N=\"N\">N N N</N> N N.N </N>", "class N { N N = \"N\" N.N(N); N N N(N) { N } N N; }"]
    {
        assert_eq!(
            get_structure(text, "x", " "),
            get_structure(text, &"long".repeat(40), " // note\n\n\t"),
            "{text}"
        );
    }
}

#[test]
fn keeps_class_of_truncated_file() {
    let tree = parse("class A { void f() { g(); // and");
    assert_eq!(tree.format_error(&tree.errors()[0]), "1:33: syntax error: missing `}`");
    assert_eq!(tree.root().first_child().unwrap().kind(), Kind::ClassDeclaration);
}

#[test]
fn tokenizes_all_text_except_comments() {
    let tree = parse("class A { /* no */ char c='x'; # long d = \"s\" + 1L; }");
    let tokens = tree.collect_tokens();
    let texts: Vec<_> = tokens.iter().map(|token| &tree.text()[token.span.range()]).collect();
    assert_eq!(texts.join(" "), "class A { char c = 'x' ; # long d = \"s\" + 1L ; }");
    assert_eq!((tokens[0].kind, tokens[1].kind), (TokenKind::Keyword, TokenKind::Identifier));
}

#[test]
fn parses_long_expressions_and_rejects_input_over_limits() {
    let sum = |terms| format!("class A {{ String s = {}b; }}", "b + ".repeat(terms));
    parse_valid(&sum(5_000));
    assert_eq!(parse(sum(MAX_NESTING)).fatal_error().unwrap().problem, Problem::TooDeep);
    assert_eq!(parse("a<".repeat(100_000)).fatal_error().unwrap().problem, Problem::TypesTooDeep);
    let nested = format!("{}{}", "class A {".repeat(300), "}".repeat(300));
    assert_eq!(parse(nested).fatal_error().unwrap().problem, Problem::TypesTooDeep);
    assert_eq!(parse("/*a".repeat(30_000)).fatal_error().unwrap().problem, Problem::TooManyErrors);
    assert_eq!(parse(" ".repeat(MAX_FILE_BYTES + 1)).fatal_error().unwrap().problem, Problem::TooLarge);
}
