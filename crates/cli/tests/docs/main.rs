//! Runs every example in the README, the manual and the help.
//!
//! A page's blocks run in order in one temporary directory (see [`workspace`]). The fence gives each block's kind:
//!
//! | Fence | Meaning |
//! |---|---|
//! | `sh` | Run by bash. Needs nothing but `motifs` |
//! | `sh ci`, `python` | Run by the ignored test. May use a JDK, Maven, Python, a model and `data/` |
//! | `LANGUAGE file=NAME` | Saved as `NAME`, which a later example must use |
//! | `text output` | Lines that the example before it prints, in order; `...` matches any text |
//! | `LANGUAGE run-by=PATH` | Run by the test or script `PATH`, which contains its lines |
//! | `rust`, `rust,ignore` | A doc test of the `motifs` crate, which must include the page |
//! | `text`, `json`, `csv`, `java`, `xml`, `toml`, `mermaid` | An illustration |
//!
//! `MOTIFS_DOCS_PAGE=detect` limits a run to the pages whose name contains `detect`.
#![cfg(unix)]

mod page;
mod workspace;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use regex::Regex;

use crate::page::{Block, Kind, Page};
use crate::workspace::{Tools, Workspace};

/// The name of the synthetic page that contains the examples from the help text.
const HELP_PAGE_NAME: &str = "help";

#[test]
fn runs_examples_that_need_only_motifs() {
    check_pages(|page| run_page(page, Tools::MotifsOnly));
}

#[test]
#[ignore = "needs MOTIFS_DATA, a JDK, Maven, Python with the motifs package, and a model"]
fn runs_examples_that_need_external_tools() {
    check_pages(
        |page| if page.blocks.iter().any(Block::needs_tools) { run_page(page, Tools::All) } else { Ok(()) },
    );
}

#[test]
fn resolves_every_relative_link() {
    check_pages(|page| {
        let page_path = get_repository_root().join(&page.name);
        for link in page.links.iter().filter(|link| !link.contains(':')) {
            let file = link.split('#').next().unwrap_or_default();
            ensure!(
                file.is_empty() || page_path.with_file_name("").join(file).exists(),
                "{link} does not exist"
            );
        }
        Ok(())
    });
}

#[test]
fn finds_options_of_inline_commands_in_help() {
    let flag = Regex::new(r"--[a-z][a-z-]*").unwrap();
    check_pages(|page| {
        for code_span in &page.code_spans {
            let Some(command) = code_span.strip_prefix("motifs ").and_then(|rest| rest.split(' ').next())
            else {
                continue;
            };
            if !command.starts_with(|c: char| c.is_ascii_lowercase()) || command == "help" {
                continue;
            }
            let help = read_help(command).with_context(|| format!("`{code_span}`"))?;
            for used in flag.find_iter(code_span) {
                let is_known = flag.find_iter(&help).any(|known| known.as_str() == used.as_str());
                ensure!(is_known, "`{code_span}`: there is no {}", used.as_str());
            }
        }
        Ok(())
    });
}

#[test]
fn rejects_unchecked_and_failing_blocks() {
    for (markdown, expected_message) in [
        ("```\nmotifs --version\n```", "nothing runs"),
        ("    motifs --version", "nothing runs"),
        ("```rust\nfn main() {}\n```", "nothing runs"),
        ("```sh\nmotifs nonsense\ntrue\n```", "failed"),
        ("```sh\nmotifs nonsense | cat\n```", "failed"),
        ("```sh\njava -version\n```", "sh ci"),
        ("```sh\necho one\n```\n```text output\ntwo\n```", "does not print"),
        ("```sh\necho one; echo two\n```\n```text output\ntwo\none\n```", "does not print"),
        ("```python file=unused.py\npass\n```", "no later example"),
        ("```sh run-by=rustfmt.toml\ncargo build\n```", "does not contain"),
    ] {
        let result = Page::parse("test.md", markdown).and_then(|page| run_page(&page, Tools::MotifsOnly));
        let error = format!("{:#}", result.expect_err(markdown));
        assert!(error.contains(expected_message), "{markdown}: {error}");
    }
}

fn run_page(page: &Page, tools: Tools) -> Result<()> {
    let workspace = Workspace::new(tools)?;
    let mut output = None;
    for (index, block) in page.blocks.iter().enumerate() {
        let mut step = || -> Result<()> {
            match &block.kind {
                Kind::Run { .. } if block.needs_tools() && tools == Tools::MotifsOnly => output = None,
                Kind::Run { interpreter, .. } => {
                    output = Some(workspace.run_example(*interpreter, &block.text)?);
                }
                Kind::Output => {
                    output.as_deref().map_or(Ok(()), |output| ensure_output_matches(&block.text, output))?;
                }
                Kind::File(name) => {
                    ensure!(is_file_used(name, &page.blocks[index + 1..]), "no later example uses {name}");
                    workspace.write_file(name, &block.text)?;
                }
                Kind::RunBy(path) => ensure_run_by(path, &block.text)?,
                Kind::DocTest => ensure_doc_tested(&page.name)?,
            }
            Ok(())
        };
        step().with_context(|| format!("line {}", block.line))?;
    }
    Ok(())
}

/// Whether an example in `later_blocks` references the file `name` or its top-level directory.
fn is_file_used(name: &str, later_blocks: &[Block]) -> bool {
    let top_component = name.split('/').next().unwrap_or(name);
    later_blocks
        .iter()
        .any(|block| matches!(block.kind, Kind::Run { .. }) && block.text.contains(top_component))
}

fn ensure_output_matches(expected: &str, output: &str) -> Result<()> {
    let mut lines = output.lines();
    for expected_line in expected.lines().map(str::trim).filter(|line| !line.is_empty() && *line != "...") {
        let pieces: Vec<_> = expected_line.split("...").map(regex::escape).collect();
        let pattern = Regex::new(&format!("^{}$", pieces.join(".*")))?;
        let is_printed = lines.any(|line| pattern.is_match(line.trim()));
        ensure!(is_printed, "the example does not print\n{expected_line}\nat this position in\n{output}");
    }
    Ok(())
}

fn ensure_run_by(path: &str, example: &str) -> Result<()> {
    let runner = fs::read_to_string(get_repository_root().join(path))
        .with_context(|| format!("cannot read {path}"))?;
    for line in example.lines() {
        let code = line.split(" #").next().unwrap_or(line).trim();
        ensure!(code.starts_with('#') || runner.contains(code), "{path} does not contain `{code}`");
    }
    Ok(())
}

fn ensure_doc_tested(page_name: &str) -> Result<()> {
    const LIBRARY: &str = "crates/motifs/src/lib.rs";
    let library = fs::read_to_string(get_repository_root().join(LIBRARY))?;
    let includes_page = library.lines().any(|line| line.contains("include_str!") && line.contains(page_name));
    ensure!(includes_page, "nothing runs this block, as {LIBRARY} does not include the page");
    Ok(())
}

fn check_pages(check: impl Fn(&Page) -> Result<()> + Sync) {
    let page_filter = env::var("MOTIFS_DOCS_PAGE").unwrap_or_default();
    let names: Vec<_> = list_page_names().filter(|name| name.contains(&page_filter)).collect();
    assert!(!names.is_empty(), "no page's name contains {page_filter}");
    let check_page = |name: &str| {
        let markdown = if name == HELP_PAGE_NAME {
            format_help_as_page()
        } else {
            fs::read_to_string(get_repository_root().join(name))?
        };
        check(&Page::parse(name, &markdown)?)
    };
    let failures: Vec<_> =
        names.par_iter().filter_map(|name| Some(format!("{name}: {:#}", check_page(name).err()?))).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

fn list_page_names() -> impl Iterator<Item = String> {
    let manual = walkdir::WalkDir::new(get_repository_root().join("docs")).sort_by_file_name().into_iter();
    let files = manual.map(|entry| {
        entry.unwrap().path().strip_prefix(get_repository_root()).unwrap().display().to_string()
    });
    files.filter(|name| name.ends_with(".md")).chain(["README.md", HELP_PAGE_NAME].map(String::from))
}

/// Formats the examples of the help pages as Markdown, in the order in which the commands are listed.
fn format_help_as_page() -> String {
    let overview = read_help("").unwrap();
    let listed = overview.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let mut examples = Vec::new();
    // `fetch` needs the network, so the `fetch` tests run its example against a local server.
    for command in commands.filter(|command| !["", "help", "fetch"].contains(command)).chain([""]) {
        let help = read_help(command).unwrap();
        let (_, section) = help.split_once("Examples:\n").expect("every help page has examples");
        for example in section.lines().map(str::trim).filter(|line| line.contains("motifs ")) {
            let fence = if example.contains(" data") { "sh ci" } else { "sh" };
            let block = format!("```{fence}\n{example}\n```\n");
            if !example.starts_with('#') && !examples.contains(&block) {
                examples.push(block);
            }
        }
    }
    examples.concat()
}

fn read_help(command: &str) -> Result<String> {
    let arguments = ["help", command].into_iter().filter(|argument| !argument.is_empty());
    let output = Command::new(env!("CARGO_BIN_EXE_motifs")).args(arguments).env("NO_COLOR", "1").output()?;
    if !output.status.success() {
        bail!("there is no command {command}");
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn get_repository_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}
