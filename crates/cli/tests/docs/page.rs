//! Parses the checkable parts of a Markdown page: code blocks, code spans and links.

use anyhow::{Context, Result, bail, ensure};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

pub(crate) struct Page {
    pub name: String,
    pub blocks: Vec<Block>,
    pub links: Vec<String>,
    pub code_spans: Vec<String>,
}

pub(crate) struct Block {
    pub line: usize,
    pub kind: Kind,
    pub text: String,
}

pub(crate) enum Kind {
    Run { interpreter: Interpreter, needs_tools: bool },
    Output,
    File(String),
    RunBy(String),
    DocTest,
}

#[derive(Clone, Copy)]
pub(crate) enum Interpreter {
    Bash,
    Python,
}

impl Page {
    pub(crate) fn parse(name: &str, markdown: &str) -> Result<Self> {
        let mut page = Self { name: name.to_owned(), blocks: vec![], links: vec![], code_spans: vec![] };
        let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter();
        while let Some((event, range)) = events.next() {
            match event {
                Event::Code(code) => page.code_spans.push(code.into_string()),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(block)) => {
                    let line = markdown[..range.start].matches('\n').count() + 1;
                    let fence = if let CodeBlockKind::Fenced(fence) = &block { fence.as_ref() } else { "" };
                    let pieces = events.by_ref().map_while(|(event, _)| match event {
                        Event::Text(text) => Some(text.into_string()),
                        _ => None,
                    });
                    page.add_block(line, fence, pieces.collect()).with_context(|| format!("line {line}"))?;
                }
                _ => {}
            }
        }
        Ok(page)
    }

    fn add_block(&mut self, line: usize, fence: &str, text: String) -> Result<()> {
        let (language, tag) = fence.split_once(' ').unwrap_or((fence, ""));
        let kind = match (language, tag.split_once('=').unwrap_or((tag, ""))) {
            ("sh", ("" | "ci", _)) => Kind::Run { interpreter: Interpreter::Bash, needs_tools: tag == "ci" },
            ("python", ("" | "ci", _)) => Kind::Run { interpreter: Interpreter::Python, needs_tools: true },
            // Rustdoc skips a fence with any other tag.
            ("rust" | "rust,ignore", ("", _)) => Kind::DocTest,
            ("rust", _) => bail!("fence Rust as `rust` or `rust,ignore`, or rustdoc skips it"),
            (_, ("file", name)) => Kind::File(name.to_owned()),
            (_, ("run-by", path)) => Kind::RunBy(path.to_owned()),
            (_, ("output", _)) => {
                let follows_example =
                    self.blocks.last().is_some_and(|last| matches!(last.kind, Kind::Run { .. }));
                ensure!(follows_example, "this output follows no example that is run here");
                Kind::Output
            }
            ("text" | "json" | "csv" | "java" | "xml" | "toml" | "mermaid", ("", _)) => return Ok(()),
            _ => bail!(
                "nothing runs this block, fenced `{fence}`; crates/cli/tests/docs/main.rs lists the fences"
            ),
        };
        self.blocks.push(Block { line, kind, text });
        Ok(())
    }
}

impl Block {
    pub(crate) fn needs_tools(&self) -> bool {
        matches!(self.kind, Kind::Run { needs_tools: true, .. })
    }
}
