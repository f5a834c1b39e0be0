use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, Parser};

use crate::build::{self, TreeData};
use crate::rewrite::{self, RewrittenText};
use crate::skeleton::{Skeleton, build_skeleton};
use crate::{Problem, SyntaxError, Tree, comments, limits};

pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The maximum tree depth. Each term of `a + b + c` and each call of `a().b().c()` is one level.
pub const MAX_NESTING: usize = 20_000;

/// The maximum nesting depth of classes, and of type arguments.
pub const MAX_TYPE_NESTING: usize = 200;

/// Parses one file of any Java version from 1.1 to 25.
pub fn parse(text: impl Into<String>) -> Tree {
    let text = text.into();
    parse_tree_data(&text).unwrap_or_else(TreeData::from_fatal_problem).into_tree(text)
}

/// Runs only tree-sitter, as a baseline for benchmarks. Returns whether `text` has no syntax errors.
pub fn parse_and_discard(text: &str) -> bool {
    run_parser(text).is_ok_and(|tree| !tree.root_node().has_error())
}

fn parse_tree_data(text: &str) -> Result<TreeData, Problem> {
    if text.len() > MAX_FILE_BYTES {
        return Err(Problem::TooLarge);
    }
    let unescaped = RewrittenText::new(text, rewrite::find_escapes(text));
    let comments = comments::find_comments(&unescaped.text);
    let code = RewrittenText::new(&unescaped.text, comments.iter().map(|comment| (comment.clone(), ' ')));
    limits::check_limits(&code.text)?;
    if let Some(tree) = parse_without_errors(&code.text)? {
        return build::build_tree_data(&tree, &code, &unescaped, comments);
    }
    let Skeleton { rewritten, comments, repairs } = build_skeleton(&unescaped.text);
    let mut data = build::build_tree_data(&run_parser(&rewritten.text)?, &rewritten, &unescaped, comments)?;
    let error =
        |(offset, problem)| SyntaxError { offset: unescaped.to_original_offset(offset) as u32, problem };
    data.errors.extend(repairs.into_iter().map(error));
    Ok(data)
}

fn parse_without_errors(text: &str) -> Result<Option<tree_sitter::Tree>, Problem> {
    let legacy_parses = [&["enum"][..], &["assert"], &["enum", "assert"]]
        .into_iter()
        .filter_map(|keywords| run_parser(&rewrite::mask_keywords(text, keywords)?).ok());
    Ok([run_parser(text)?].into_iter().chain(legacy_parses).find(|tree| !tree.root_node().has_error()))
}

fn run_parser(text: &str) -> Result<tree_sitter::Tree, Problem> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new({
            let mut parser = Parser::new();
            parser.set_language(&build::load_language()).expect("the grammar's ABI version is supported by tree-sitter");
            parser
        });
    }
    // The budget counts steps rather than time, so the result is the same on every machine. The parser
    // reports progress every 100 steps. Valid Java takes about one step per byte, and each byte is read
    // about once.
    const CHUNK_BYTES: usize = 4 << 10;
    let remaining_budget = Cell::new(1_000 + text.len() / 8);
    let consume_budget = |cost| remaining_budget.replace(remaining_budget.get().saturating_sub(cost)) > cost;
    let mut on_progress = |_: &tree_sitter::ParseState| {
        if consume_budget(1) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut read = |offset: usize, _| {
        consume_budget(CHUNK_BYTES / 1_000);
        &text.as_bytes()[offset.min(text.len())..text.ceil_char_boundary(offset + CHUNK_BYTES)]
    };
    PARSER.with_borrow_mut(|parser| {
        parser.reset();
        let options = ParseOptions::new().progress_callback(&mut on_progress);

        parser.parse_with_options(&mut read, None, Some(options)).ok_or(Problem::TooManyErrors)
    })
}
