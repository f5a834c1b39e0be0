//! Keeps what strings, other files and resource paths can name, reading them as words and globs.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use semantic::{ClassId, Flags, Nesting};
use syntax::Name;

use super::context::KeepRuleContext;
use super::exposure::ExposedClasses;
use super::kept_names::Justification;
use super::tokens::{
    find_descriptor_classes, is_identifier_part, normalize_word, split_tokens, split_words,
    strip_accessor_prefix,
};
use crate::Reason;
use crate::flow::{Exposure, StringPattern};
use crate::names::set_initial_case;
use crate::symbols::Entity;
use crate::syntax_queries::has_annotation;

/// How the reader of a text can interpret it. Each kind includes the ones before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TextKind {
    /// Qualified names, descriptors and resource paths.
    Data,
    /// Also globs and paths that select classes, and classes in the unnamed package.
    BuildFile,
    /// Also words that name the members of the classes that are passed to a library or named to it.
    Configuration,
    /// Also simple class names, and globs that select methods.
    Argument,
    /// Also words that name the members of the classes that a library finds by an annotation.
    Expression,
    /// As `Expression`, but properties are set through constructors and setters only.
    BeanDefinitions,
}

struct Word {
    justification: Justification,
    is_in_expression: bool,
    can_name_private_field: bool,
}

pub(super) type Justify<'j> = &'j dyn Fn() -> Justification;

pub(super) struct Mentions<'a> {
    context: &'a KeepRuleContext<'a>,
    /// The packages with which resources move.
    resource_packages: FxHashSet<Name>,
    /// Each resource's path as a bundle name: with dots, and without locale and extension.
    bundles: FxHashSet<String>,
    resource_words: FxHashSet<String>,
    /// In normalized form.
    words: FxHashMap<String, Word>,
    /// Whether an expression has a placeholder, as `#{@guard.${check}()}` has, which any word can fill.
    has_expression_placeholder: bool,
    globs: FxHashSet<(StringPattern, bool)>,
    named_classes: Vec<(ClassId, Exposure, Justification)>,
}

impl<'a> Mentions<'a> {
    pub(super) fn new(context: &'a KeepRuleContext<'a>, resources: &[String]) -> Self {
        let mut mentions = Self {
            context,
            resource_packages: FxHashSet::default(),
            bundles: FxHashSet::default(),
            resource_words: FxHashSet::default(),
            words: FxHashMap::default(),
            has_expression_placeholder: false,
            globs: FxHashSet::default(),
            named_classes: Vec::new(),
        };
        // A service file is renamed along with its service.
        resources
            .iter()
            .filter(|path| !path.starts_with("META-INF/services/"))
            .for_each(|path| mentions.read_resource_path(path));
        mentions
    }

    pub(super) fn has_word(&self, word: &str) -> bool {
        self.words.contains_key(&normalize_word(word))
    }

    fn add_word(&mut self, word: &str, kind: TextKind, justify: Justify) {
        let word = self.words.entry(normalize_word(word)).or_insert_with(|| Word {
            justification: justify(),
            is_in_expression: false,
            can_name_private_field: false,
        });
        word.is_in_expression |= kind >= TextKind::Expression;
        word.can_name_private_field |= kind != TextKind::BeanDefinitions;
    }

    /// A resource can be found through the name of a class or a method, as `Order_de.properties` is.
    fn read_resource_path(&mut self, path: &str) {
        let context = self.context;
        let (directory, file_name) = path.rsplit_once('/').unwrap_or(("", path));
        let justify = || Justification::new(Reason::Resource, path);
        for name in get_stems(file_name)
            .chain(split_words(path))
            .chain(split_words(path).flat_map(|word| word.split(['_', '$'])))
            .filter(|name| !name.is_empty())
        {
            context.find_classes_named(name).for_each(|class| context.keep_simple_name(class, justify()));
            if name.contains(char::is_uppercase) {
                self.add_word(name, TextKind::Expression, &justify);
                self.resource_words.insert(name.to_owned());
            }
        }
        if !directory.is_empty() {
            let directory = directory.replace('/', ".");
            self.resource_packages.extend(self.split_package(&directory).map(|(package, _)| package));
            self.bundles.extend(get_stems(file_name).map(|stem| format!("{directory}.{stem}")));
        }
    }

    pub(super) fn read_text(&mut self, text: &str, kind: TextKind, justify: Justify) {
        let exposure = if kind <= TextKind::BuildFile { Exposure::empty() } else { Exposure::ENTRY_POINTS };
        for name in find_descriptor_classes(text) {
            let class = self.context.program.find_class(&name.replace('.', "/"));
            class.into_iter().for_each(|class| self.context.keep_qualified_name(class, justify()));
        }
        self.has_expression_placeholder |= text
            .split("#{")
            .skip(1)
            .any(|rest| rest.split('}').next().is_some_and(|expression| expression.contains(".${")));
        let mut named_packages = Vec::new();
        for token in split_tokens(text).unique() {
            if let Some(class) = self.read_qualified_name(token, kind, justify, &mut named_packages) {
                self.named_classes.push((class, exposure, justify()));
            }
            if kind >= TextKind::BuildFile {
                self.read_simple_names(token, kind, justify);
            }
        }
        if kind >= TextKind::Configuration {
            let hyphenated = text
                .split(|letter: char| !is_identifier_part(letter) && letter != '-')
                .filter(|word| word.contains('-'));
            for word in split_words(text).chain(hyphenated).flat_map(|word| word.split('$')).unique() {
                self.add_word(word, kind, justify);
            }
        }
        // A class in a package that the text names can be referred to by an alias in lower case.
        if kind >= TextKind::Argument && !named_packages.is_empty() {
            let program = self.context.program;
            let classes = self
                .context
                .classes()
                .filter(|&class| named_packages.contains(&program.get_class(class).package));
            for class in
                classes.filter(|&class| self.has_word(&program.get_class(class).simple_name)).collect_vec()
            {
                self.context.keep_simple_name(class, justify());
                self.named_classes.push((class, exposure, justify()));
            }
        }
    }

    /// The longest of the program's packages that `dotted` starts with, and the rest of it.
    fn split_package<'t>(&self, dotted: &'t str) -> Option<(Name, &'t str)> {
        let ends = std::iter::once(dotted.len()).chain(dotted.rmatch_indices('.').map(|(end, _)| end));
        let mut splits = ends.map(|end| (&dotted[..end], dotted.get(end + 1..).unwrap_or_default()));
        splits.find_map(|(package, rest)| Some((self.context.symbols.find_declared_package(package)?, rest)))
    }

    /// The class in `package` that `rest` starts with, and the word after it.
    fn find_class_in<'t>(&self, package: &str, rest: &'t str) -> Option<(ClassId, Option<&'t str>)> {
        let program = self.context.program;
        let mut words = rest.split(['.', '#']).peekable();
        let name = format!("{package}.{}", words.next()?).replace('.', "/");
        let mut class = program.find_class(&name).filter(|&class| program.get_class(class).is_input())?;
        while let Some(inner) =
            words.peek().and_then(|word| program.find_member_class(class, Name::from_existing(word)?))
        {
            class = inner;
            words.next();
        }
        Some((class, words.next()))
    }

    /// Keeps the class, member or package that `token` names, and returns the class.
    fn read_qualified_name(
        &self,
        token: &str,
        kind: TextKind,
        justify: Justify,
        named_packages: &mut Vec<Name>,
    ) -> Option<ClassId> {
        let context = self.context;
        let is_path = token.contains('/');
        let dotted = token.replace('/', ".");
        let dotted = dotted.trim_matches('.');
        // A name can follow a configuration key, as in `logging.level.org.shop`, or a source root.
        let starts = std::iter::once(0).chain(dotted.match_indices('.').map(|(dot, _)| dot + 1));
        for start in starts.take(if kind == TextKind::Data && !is_path { 1 } else { 8 }) {
            let name = &dotted[start..];
            if let Some((package, rest)) = self.split_package(name) {
                if let Some((class, member)) = self.find_class_in(&package, rest) {
                    context.keep_qualified_name(class, justify());
                    member
                        .into_iter()
                        .for_each(|member| context.keep_members_named(class, member, justify()));
                    return Some(class);
                }
                // A configuration key can start with a package, as a logger's `org.shop.level` does.
                let is_key_prefix = kind == TextKind::Configuration
                    && !is_path
                    && package.contains('.')
                    && rest.starts_with(char::is_lowercase);
                if is_key_prefix
                    || self.bundles.contains(name)
                    || is_path && self.resource_packages.contains(&package)
                {
                    context.keep_package(package, justify());
                }
            }
            // The package need not have a source file of its own, and a glob can follow it.
            let literal_prefix = name.split('*').next().unwrap_or_default();
            let is_glob = literal_prefix.len() < name.len();
            let package = if is_glob {
                literal_prefix.rsplit_once('.').unwrap_or_default().0.trim_end_matches('.')
            } else {
                name
            };
            // Elsewhere than in an expression, a single word is most likely just that word.
            let is_qualified = package.contains('.')
                || start == 0 && (is_glob || token.ends_with('.') || kind >= TextKind::Argument);
            if let Some(package) =
                Name::from_existing(package).filter(|&package| context.symbols.get_package(package).is_some())
                && is_qualified
                && (!is_path || is_glob || kind > TextKind::Data)
            {
                context.keep_package(package, justify());
                named_packages.push(package);
            }
        }
        None
    }

    fn read_simple_names(&mut self, token: &str, kind: TextKind, justify: Justify) {
        let (context, program) = (self.context, self.context.program);
        let is_glob = token.contains('*') || token.contains("..") && !token.contains("../");
        // In a regular expression, `.*` is the wildcard.
        let regex_glob = token.starts_with(".*").then(|| token.replace(".*", "*"));
        let is_source_path = token.ends_with(".java") || token.ends_with(".class");
        let stem = token.trim_end_matches(".java").trim_end_matches(".class");
        for segment in
            [stem].into_iter().chain(regex_glob.as_deref()).flat_map(|token| token.split(['.', '/', '#']))
        {
            if segment.contains('*') {
                self.read_glob(StringPattern::from_glob(segment), kind >= TextKind::Argument, justify);
                continue;
            }
            for (symbol, entity) in context.find_named(segment) {
                match entity {
                    Entity::Package(_) if is_glob => context.keep(symbol, justify()),
                    Entity::Class(id) if !segment.is_empty() => {
                        let class = program.get_class(id);
                        // Android's manifest abbreviates a class in the application's package to `.Name`.
                        let is_abbreviated = token.strip_prefix('.') == Some(segment);
                        let is_full_name = class.nesting == Nesting::TopLevel
                            && (class.package.is_empty() || is_abbreviated);
                        if is_full_name {
                            context.keep_qualified_name(id, justify());
                        } else if is_glob || is_source_path || kind >= TextKind::Argument {
                            context.keep(symbol, justify());
                        } else {
                            continue;
                        }
                        if kind > TextKind::BuildFile {
                            let exposure =
                                if is_full_name { Exposure::ENTRY_POINTS } else { Exposure::empty() };
                            self.named_classes.push((id, exposure, justify()));
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    fn read_glob(&mut self, glob: StringPattern, selects_methods: bool, justify: Justify) {
        let context = self.context;
        if !glob.has_several_letters() || !self.globs.insert((glob.clone(), selects_methods)) {
            return;
        }
        for (symbol, entity) in context.find_matching(&glob) {
            match entity {
                Entity::Class(_) => context.keep_matching(symbol, &glob, justify()),
                Entity::Method(_) if selects_methods => context.keep_matching(symbol, &glob, justify()),
                Entity::Package(_) => context.keep(symbol, justify()),
                _ => {}
            }
        }
        // A bean is named after its class, with a lower-case initial.
        let capitalized = glob.map_text(|text| set_initial_case(text, true));
        for (symbol, entity) in context.find_matching(&capitalized) {
            if selects_methods && matches!(entity, Entity::Class(_)) {
                context.keep_matching(symbol, &capitalized, justify());
            }
        }
        context.kept_names_mut().reserved_patterns.push(glob);
    }

    /// A path that leads from the package `from` into another depends on the names of both.
    pub(super) fn read_relative_path(&self, from: Name, path: &str, justify: Justify) {
        if self.resource_packages.is_empty() || path.starts_with('/') {
            return;
        }
        let Some((directory, _)) = path.rsplit_once('/') else { return };
        let mut parts = from.split('.').filter(|part| !part.is_empty()).collect_vec();
        for step in directory.split('/').filter(|&step| step != ".") {
            if step == ".." { parts.truncate(parts.len().saturating_sub(1)) } else { parts.push(step) }
        }
        if let Some((package, _)) = self.split_package(&parts.join("."))
            && package != from
            && self.resource_packages.contains(&package)
        {
            [from, package].into_iter().for_each(|package| self.context.keep_package(package, justify()));
        }
    }

    /// Keeps each member that a word names in a class that a library can reach. The class of that
    /// member's value becomes reachable in turn, as in the expression `order.customer.name`.
    pub(super) fn keep_mentioned_members(self, exposed: &mut ExposedClasses) {
        for &(class, exposure, justification) in &self.named_classes {
            exposed.expose_class(class, exposure, justification);
        }
        for class in exposed.find_annotated_classes() {
            self.keep_members_of(class, true, exposed);
        }
        let mut index = 0;
        while let Some(&class) = exposed.visible_classes().get(index) {
            index += 1;
            self.keep_members_of(class, false, exposed);
        }
    }

    fn keep_members_of(&self, class: ClassId, requires_expression: bool, exposed: &mut ExposedClasses) {
        let (context, program) = (self.context, self.context.program);
        let find_mention = |name: &str| {
            self.words.get(&normalize_word(name)).filter(|word| {
                !requires_expression || word.is_in_expression || self.has_expression_placeholder
            })
        };
        for field in program.get_field_ids(class) {
            // A library reads a private field only of a class that is passed or named to it.
            let is_private = program.get_field(field).flags.has_any(Flags::PRIVATE);
            if let Some(&Word { justification, can_name_private_field, .. }) =
                find_mention(&program.get_field(field).name)
                && (!is_private || can_name_private_field && !requires_expression)
            {
                context.keep_field(field, justification);
                exposed.expose_field_value(field, Exposure::empty(), justification);
            }
        }
        for id in program.get_method_ids(class) {
            let method = program.get_method(id);
            let mention =
                find_mention(&method.name).or_else(|| find_mention(strip_accessor_prefix(&method.name)?));
            // JUnit finds a test method by its annotation alone, though the test can load a resource by its name.
            let is_junit_test = || {
                context.get_declaration(id).is_some_and(|(_, declaration)| {
                    has_annotation(declaration, "Test")
                        && !declaration.tree().words().contains(&"testng".into())
                })
            };
            if let Some(&Word { justification, .. }) = mention
                && (self.resource_words.contains(method.name.as_str()) || !is_junit_test())
            {
                context.keep_method(id, justification);
                exposed.expose_result(id, Exposure::empty(), justification);
            }
            if mention.is_some() || method.is_constructor() {
                context.keep_parameters(id, Reason::Mentioned, |name| find_mention(&name).is_some());
            }
        }
    }
}

/// `Order` and `Order_de`, for `Order_de.properties`.
fn get_stems(file_name: &str) -> impl Iterator<Item = &str> {
    let stem = file_name.split('.').next().unwrap_or(file_name);
    stem.match_indices(['_', '-']).map(move |(end, _)| &stem[..end]).chain([stem])
}
