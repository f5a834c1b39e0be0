//! Decides how each file that is not Java can name the program's declarations.

use itertools::Itertools;

use super::context::KeepRuleContext;
use super::kept_names::Justification;
use super::mentions::{Mentions, TextKind};
use super::tokens::{spell_property, split_words};
use crate::symbols::Entity;
use crate::{Document, Reason};

const BUILD_EXTENSIONS: [&str; 13] =
    ["gradle", "kts", "sbt", "bzl", "bazel", "bnd", "mk", "mf", "pro", "sh", "bat", "cmd", "ps1"];
const BUILD_FILE_NAMES: [&str; 7] =
    ["pom.xml", "build.xml", "ivy.xml", "Makefile", "Dockerfile", "Procfile", "BUILD"];
/// Code that is not renamed with the program, and can use any declaration.
const CODE_EXTENSIONS: [&str; 12] =
    ["java", "kt", "groovy", "scala", "clj", "aj", "drl", "g4", "jj", "jjt", "flex", "cup"];
/// Formats that hold keys and values, in which a class is named in full.
const KEY_VALUE_EXTENSIONS: [&str; 9] =
    ["properties", "yml", "yaml", "json", "toml", "conf", "cfg", "ini", "config"];
/// Their rule and suppression files name classes, but have no effect on the program.
const STATIC_ANALYSIS_TOOLS: [&str; 4] = ["checkstyle", "spotbugs", "findbugs", "pmd"];
/// Formats that hold records, lists or schemas.
const DATA_EXTENSIONS: [&str; 5] = ["", "txt", "csv", "tsv", "xsd"];

pub(super) fn read_documents(context: &KeepRuleContext, documents: &[Document], mentions: &mut Mentions) {
    for document in documents {
        let justification = Justification::new(Reason::Mentioned, document.path.as_str());
        let mut read_text = |text: &str, kind| mentions.read_text(text, kind, &|| justification);
        let file_name = document.path.rsplit('/').next().unwrap_or_default();
        let extension = file_name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
        match extension.as_str() {
            // Version control and the build tool's wrapper never use the program.
            _ if file_name.starts_with(".git") || document.path.contains(".mvn/wrapper/") => {}
            _ if STATIC_ANALYSIS_TOOLS.iter().any(|tool| file_name.contains(tool)) && extension == "xml" => {}
            extension if BUILD_EXTENSIONS.contains(&extension) || BUILD_FILE_NAMES.contains(&file_name) => {
                read_text(&remove_coordinates(&unwrap_manifest(&document.text)), TextKind::BuildFile);
            }
            extension if Document::TEMPLATE_EXTENSIONS.contains(&extension) => {
                for expression in find_template_expressions(&document.text).unique() {
                    keep_all_named(context, expression, false, justification);
                    read_text(expression, TextKind::Configuration);
                }
            }
            extension if CODE_EXTENSIONS.contains(&extension) => {
                keep_all_named(context, &document.text, true, justification);
                read_text(&document.text, TextKind::BuildFile);
            }
            "jsp" | "jspf" | "jspx" | "tag" => {
                let scriptlets = document.text.split("<%").skip(1).filter_map(|rest| rest.split("%>").next());
                scriptlets.for_each(|code| keep_all_named(context, code, true, justification));
                find_template_expressions(&document.text)
                    .for_each(|expression| keep_all_named(context, expression, false, justification));
                read_text(&document.text, TextKind::Configuration);
            }
            "ser" => {
                find_serialized_classes(&document.text).for_each(|name| read_text(name, TextKind::BuildFile));
            }
            extension if KEY_VALUE_EXTENSIONS.contains(&extension) => {
                read_text(&document.text, TextKind::Configuration);
            }
            extension if DATA_EXTENSIONS.contains(&extension) => {
                read_text(&unwrap_manifest(&document.text), TextKind::Data);
            }
            _ if extension.ends_with("xml") || document.text.starts_with("<?xml") => {
                let is_spring = document.text.contains("springframework.org/schema/beans");
                read_text(
                    &remove_markup_comments(&document.text),
                    if is_spring { TextKind::BeanDefinitions } else { TextKind::Expression },
                );
            }
            _ => read_text(&document.text, TextKind::Argument),
        }
    }
}

/// Keeps every field and method that a word of `code` can name, and with `keeps_types` every class and package too.
fn keep_all_named(context: &KeepRuleContext, code: &str, keeps_types: bool, justification: Justification) {
    for spelling in split_words(code).unique().flat_map(spell_property) {
        for (symbol, entity) in context.find_named(&spelling) {
            match entity {
                Entity::Class(class) if keeps_types => context.keep_qualified_name(class, justification),
                Entity::Package(_) if keeps_types => context.keep(symbol, justification),
                Entity::Field(_) | Entity::Method(_) => context.keep(symbol, justification),
                _ => {}
            }
        }
    }
}

/// What Thymeleaf, FreeMarker, Velocity, Mustache and similar engines evaluate in a page.
fn find_template_expressions(page: &str) -> impl Iterator<Item = &str> {
    let delimiters =
        [("${", "}"), ("*{", "}"), ("#{", "}"), ("{{", "}"), ("{%", "%}"), ("<#", ">"), ("$", " ")];
    delimiters.into_iter().flat_map(move |(open, close)| {
        let pieces = page
            .split(open)
            .skip(1)
            .filter(move |piece| open != "$" || piece.starts_with(char::is_alphabetic));
        pieces.map(move |piece| piece.split(close).next().unwrap_or(piece))
    })
}

/// In a serialization stream, a class's name follows `TC_CLASSDESC` (`r`) and its length in two bytes.
fn find_serialized_classes(stream: &str) -> impl Iterator<Item = &str> {
    stream.split("r\0").skip(1).filter_map(|rest| rest.get(1..1 + usize::from(*rest.as_bytes().first()?)))
}

/// Joins the lines that a JAR manifest wraps.
fn unwrap_manifest(text: &str) -> String {
    if text.starts_with("Manifest-Version") || text.contains("Main-Class:") {
        text.replace("\r\n ", "").replace("\n ", "")
    } else {
        text.to_owned()
    }
}

fn remove_spans(text: &str, open: &str, close: &str) -> String {
    let mut pieces = text.split(open);
    let first = pieces.next();
    first
        .into_iter()
        .chain(pieces.map(|piece| piece.split_once(close).map_or(piece, |(_, rest)| rest)))
        .join(" ")
}

fn remove_markup_comments(text: &str) -> String {
    remove_spans(text, "<!--", "-->")
}

/// Removes Maven's and Gradle's group ids, which are often spelled like a package but name none.
fn remove_coordinates(text: &str) -> String {
    let is_group = |line: &&str| {
        line.trim_start().strip_prefix("group").is_some_and(|rest| rest.starts_with([' ', '=']))
    };
    remove_spans(&remove_markup_comments(text), "<groupId>", "</groupId>")
        .lines()
        .filter(|line| !is_group(line))
        .join("\n")
}
