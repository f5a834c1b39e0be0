//! Keeps the names that the user's globs match.

use anyhow::{Context, Result};
use globset::{Glob, GlobMatcher};
use semantic::{ClassId, FieldId, Flags, MethodId};
use support::Monitor;

use super::context::KeepRuleContext;
use super::kept_names::Justification;
use crate::Reason;
use crate::symbols::Entity;

pub(super) fn keep_requested_names(
    context: &KeepRuleContext,
    globs: &[String],
    monitor: &dyn Monitor,
) -> Result<()> {
    for glob in globs {
        let is_path = glob.contains('/') || glob.ends_with(".java");
        let pattern = if is_path {
            format!("**/{}", glob.trim_start_matches("./").trim_start_matches('/'))
        } else {
            to_dotted_name(glob)
        };
        let matcher =
            Glob::new(&pattern).with_context(|| format!("invalid keep glob `{glob}`"))?.compile_matcher();
        let justification = Justification::new(Reason::Requested, glob.as_str());
        let match_count = if is_path {
            keep_files(context, &matcher, justification)
        } else {
            keep_names(context, &matcher, justification)
        };
        if match_count == 0 {
            monitor.notice(&format!("the keep glob `{glob}` matches nothing"));
        }
    }
    Ok(())
}

fn to_dotted_name(name: &str) -> String {
    name.replace(['$', '#'], ".")
}

fn keep_files(context: &KeepRuleContext, matcher: &GlobMatcher, justification: Justification) -> usize {
    let program = context.program;
    let files = program
        .file_ids()
        .filter(|file| program.files()[file.index()].path.ancestors().any(|path| matcher.is_match(path)));
    files
        .flat_map(|file| program.get_file_classes(file))
        .map(|&class| keep_class(context, class, justification))
        .count()
}

/// A glob matches a declaration's simple name or its qualified one.
fn keep_names(context: &KeepRuleContext, matcher: &GlobMatcher, justification: Justification) -> usize {
    let program = context.program;
    let mut match_count = 0;
    for (symbol, entity) in context.symbols.iter().filter(|(_, entity)| entity.is_named(program)) {
        let qualified = to_dotted_name(&entity.format_qualified_name(program));
        let owner = match entity {
            Entity::Class(class)
            | Entity::Field(FieldId { class, .. })
            | Entity::Method(MethodId { class, .. }) => Some(class),
            _ => None,
        };
        let package = owner.map_or("", |class| program.get_class(class).package.as_str());
        let within_package = qualified[package.len()..].trim_start_matches('.');
        let is_qualified_match = matcher.is_match(&qualified);
        // `Order*` is not meant to match every member of `Order`, so only a dotted glob sees this form.
        let is_nested_match = matcher.glob().glob().contains('.') && matcher.is_match(within_package);
        if !(is_qualified_match || is_nested_match || matcher.is_match(entity.get_simple_name(program))) {
            continue;
        }
        match_count += 1;
        match (entity, owner) {
            (Entity::Package(package), _) => context.keep_package(package, justification),
            (Entity::Class(class), _) => keep_class(context, class, justification),
            (_, Some(class))
                if is_nested_match || is_qualified_match && matcher.glob().glob().contains('.') =>
            {
                context.keep(symbol, justification);
                context.keep_qualified_name(class, justification);
            }
            _ => context.keep(symbol, justification),
        }
    }
    match_count
}

/// Keeps what a client of `class` can use: its non-private members, inherited ones too, and its nested types.
fn keep_class(context: &KeepRuleContext, class: ClassId, justification: Justification) {
    let program = context.program;
    let is_accessible = |flags: Flags| !flags.has_any(Flags::PRIVATE);
    let file = program.get_class(class).source().map(|(file, _)| file);
    let is_inside = |&&inner: &&ClassId| {
        let mut between = program
            .get_enclosing_classes(inner)
            .take_while(|&outer| outer != class)
            .map(|outer| program.get_class(outer));
        between.all(|outer| outer.nesting == semantic::Nesting::Member && is_accessible(outer.flags))
    };
    for &kept in file.into_iter().flat_map(|file| program.get_file_classes(file)).filter(is_inside) {
        context.keep_qualified_name(kept, justification);
        for owner in context.get_input_ancestors(kept) {
            program
                .get_field_ids(owner)
                .filter(|&id| is_accessible(program.get_field(id).flags))
                .for_each(|id| context.keep_field(id, justification));
            program
                .get_method_ids(owner)
                .filter(|&id| is_accessible(program.get_method(id).flags))
                .for_each(|id| context.keep_method(id, justification));
        }
    }
}
