//! The 23 patterns, with their names, anchor roles and intents.

use std::fmt;
use std::str::FromStr;

use strum::{IntoStaticStr, VariantArray};

/// A Gang of Four pattern. The variants are in the order of the book *Design Patterns*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[allow(missing_docs)]
pub enum Pattern {
    AbstractFactory,
    Builder,
    FactoryMethod,
    Prototype,
    Singleton,
    Adapter,
    Bridge,
    Composite,
    Decorator,
    Facade,
    Flyweight,
    Proxy,
    ChainOfResponsibility,
    Command,
    Interpreter,
    Iterator,
    Mediator,
    Memento,
    Observer,
    State,
    Strategy,
    TemplateMethod,
    Visitor,
}

impl Pattern {
    /// Every pattern, such that `ALL[pattern as usize] == pattern`.
    pub const ALL: &'static [Pattern] = Self::VARIANTS;

    /// The name in reports, such as `AbstractFactory`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The role of the type that identifies an instance.
    pub fn anchor_role(self) -> &'static str {
        self.get_role_and_intent().0
    }

    /// The purpose of the pattern, in one sentence.
    pub fn intent(self) -> &'static str {
        self.get_role_and_intent().1
    }

    fn get_role_and_intent(self) -> (&'static str, &'static str) {
        match self {
            Self::AbstractFactory => {
                ("abstract factory", "Each implementation creates its own family of related products.")
            }
            Self::Builder => ("builder", "Collects the parts of an object step by step, then hands it over."),
            Self::FactoryMethod => ("creator", "Subtypes decide which class a method creates."),
            Self::Prototype => ("prototype", "New objects are made by copying an existing one."),
            Self::Singleton => ("singleton", "A class has one instance, which it keeps and hands out."),
            Self::Adapter => ("adapter", "Implements one interface by calling an object that has another."),
            Self::Bridge => {
                ("abstraction", "One hierarchy does its work through another, so that both can vary.")
            }
            Self::Composite => {
                ("composite", "A group is used like one of its parts, and passes each call on to them.")
            }
            Self::Decorator => {
                ("decorator", "Wraps any object of its own interface and adds to what it does.")
            }
            Self::Facade => ("facade", "Offers simple operations that drive several objects of a subsystem."),
            Self::Flyweight => ("factory", "A factory shares one object among all who ask for the same key."),
            Self::Proxy => ("proxy", "Stands in for an object and controls when it is created or called."),
            Self::ChainOfResponsibility => {
                ("handler", "Each handler deals with a request or passes it to the next.")
            }
            Self::Command => ("command", "A request is an object, to be kept and run later."),
            Self::Interpreter => {
                ("abstract expression", "Each rule of a grammar is a class that evaluates its operands.")
            }
            Self::Iterator => {
                ("concrete iterator", "Keeps a position in an aggregate and yields one element at a time.")
            }
            Self::Mediator => ("mediator", "Colleagues talk to one object, which coordinates the others."),
            Self::Memento => ("memento", "Holds a snapshot of an object's state, from which it is restored."),
            Self::Observer => ("observer", "A subject tells whoever has registered when something happens."),
            Self::State => {
                ("state", "An object delegates to its current state, which is replaced as it runs.")
            }
            Self::Strategy => {
                ("strategy", "An object delegates an algorithm to one that its client chooses.")
            }
            Self::TemplateMethod => {
                ("abstract class", "A method fixes the steps of an algorithm, and subclasses fill them in.")
            }
            Self::Visitor => {
                ("visitor", "Each kind of element calls back its own method of an operation object.")
            }
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// The error for a string that is not the name of a pattern.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a pattern; the patterns are {names}", names = itertools::join(Pattern::ALL, ", "))]
pub struct UnknownPattern(pub String);

impl FromStr for Pattern {
    type Err = UnknownPattern;

    /// Ignores case and separators, so that `abstract-factory` is `AbstractFactory`.
    fn from_str(text: &str) -> Result<Self, UnknownPattern> {
        let normalized = text.replace([' ', '-', '_'], "");
        let matching = Self::ALL.iter().find(|pattern| pattern.name().eq_ignore_ascii_case(&normalized));
        matching.copied().ok_or_else(|| UnknownPattern(text.to_owned()))
    }
}
