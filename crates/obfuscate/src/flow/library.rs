//! What library code can do with the names of what it is given.
//!
//! A library that is not listed here can bind every name that reflection offers. An entry only
//! restores precision for a library that is known to read fewer names, so a missing entry is safe.
//! The JDK is the exception: it reads no names except in the classes that are listed.

use std::sync::LazyLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use semantic::{ClassId, FileId, Origin, Program, Type};
use syntax::{Kind, Name, Node};

bitflags::bitflags! {
    /// The names of a class that a library can bind. Even with no flag set, it can reach the members
    /// that a string names.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub(crate) struct Exposure: u8 {
        /// Instance fields and record components.
        const FIELDS = 1;
        /// Getters, setters, builder methods and conversion hooks.
        const ACCESSORS = 2;
        const CLASS_NAME = 4;
        /// Public setters and public static members, which code that loads a class by name calls.
        const ENTRY_POINTS = 8;
        const PUBLIC_MEMBERS = 16;
        const PROPERTIES = Self::FIELDS.bits() | Self::ACCESSORS.bits() | Self::CLASS_NAME.bits();
    }
}

/// Ordered from the fewest names read to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Behavior {
    /// Only reports or checks what it is given: loggers, exceptions, assertions, static analysis.
    Diagnostic,
    /// Computes strings from strings.
    Text,
    /// Holds objects and returns them.
    Container,
    /// Uses strings as data, and objects through their static types.
    Data,
    /// Finds classes and members by type or annotation, and by the names in its strings.
    ByType,
    /// An annotation that also reads the name of the declaration that it is on.
    DeclarationName,
    /// An annotation that also binds the parameters and the result of the method that it is on.
    Endpoint,
    Binding(Exposure),
}

impl Behavior {
    pub(crate) const UNKNOWN_LIBRARY: Self = Self::Binding(Exposure::all());

    /// `None` if the library reads no names at all.
    pub(crate) fn to_exposure(self) -> Option<Exposure> {
        match self {
            Self::Diagnostic | Self::Text | Self::Container | Self::Data => None,
            Self::ByType | Self::DeclarationName | Self::Endpoint => Some(Exposure::empty()),
            Self::Binding(exposure) => Some(exposure),
        }
    }
}

/// Packages and classes. The longest entry that a name starts with applies.
#[rustfmt::skip]
const KNOWN_LIBRARIES: [(Behavior, &[&str]); 12] = [
    (Behavior::Diagnostic, &[
        // Loggers.
        "java.util.logging", "java.lang.System.Logger", "org.slf4j", "org.apache.commons.logging",
        "org.apache.log4j.Logger", "org.apache.log4j.Category", "org.apache.log4j.LogManager",
        "org.apache.logging.log4j.Logger", "org.apache.logging.log4j.LogManager", "org.jboss.logging.Logger",
        "com.google.common.flogger", "android.util.Log", "timber.log", "java.lang.Thread",
        // Assertions, mocks and test descriptions.
        "org.junit.Assert", "org.junit.Assume", "org.junit.Ignore", "org.junit.rules.ExpectedException",
        "junit.framework.Assert", "org.junit.jupiter.api.Assertions", "org.junit.jupiter.api.Assumptions",
        "org.junit.jupiter.api.DisplayName", "org.junit.jupiter.api.Disabled", "org.junit.jupiter.api.Tag",
        "org.testng.Assert", "org.testng.AssertJUnit", "org.hamcrest", "org.assertj", "com.google.common.truth",
        "org.mockito", "org.easymock", "org.jmock", "org.opentest4j", "org.awaitility", "org.springframework.util.Assert",
        // Annotations for compilers and static analysis. Lombok's have their own rule.
        "java.lang.annotation", "javax.annotation", "jakarta.annotation", "org.jetbrains.annotations",
        "org.intellij.lang.annotations", "org.checkerframework", "org.jspecify", "com.google.errorprone",
        "com.google.j2objc", "com.google.common.annotations", "edu.umd.cs.findbugs", "net.jcip",
        "org.eclipse.jdt.annotation", "org.apiguardian", "org.codehaus.mojo.animal_sniffer", "androidx.annotation",
        "android.annotation", "android.support.annotation", "org.springframework.lang", "lombok",
    ]),
    (Behavior::Text, &[
        "java.lang.String", "java.lang.CharSequence", "java.lang.StringBuilder", "java.lang.StringBuffer",
        "java.lang.AbstractStringBuilder", "java.util.StringJoiner", "java.util.StringTokenizer",
        "java.text.MessageFormat", "java.util.regex",
        "com.google.common.base.Strings", "com.google.common.base.Joiner",
        "com.google.common.base.Splitter", "com.google.common.base.CaseFormat", "com.google.common.base.Ascii",
        "org.apache.commons.lang.StringUtils", "org.apache.commons.lang3.StringUtils", "org.apache.commons.text",
        "org.springframework.util.StringUtils",
    ]),
    (Behavior::Container, &[
        "java.lang.Object", "java.util.Objects", "java.util.Arrays", "java.util.Collections", "java.util.stream",
        "java.util.concurrent", "com.google.common", "org.apache.commons.lang", "org.apache.commons.lang3",
        "org.apache.commons.collections", "org.apache.commons.collections4", "com.github.benmanes.caffeine",
        "it.unimi.dsi.fastutil", "org.eclipse.collections", "io.vavr", "reactor.core", "io.reactivex", "kotlin",
        "org.springframework.util", "org.springframework.core.AttributeAccessor",
        "org.springframework.core.AttributeAccessorSupport", "org.junit.jupiter.params.provider.Arguments",
    ]),
    (Behavior::Data, &[
        "java.lang.Class", "java.util.Hashtable", "jdk.internal", "sun", "com.google.common.io", "com.google.common.hash",
        "org.apache.commons.io", "org.apache.commons.codec", "org.apache.commons.cli", "org.joda.time",
        "org.junit.jupiter.params.provider.ValueSource",
        "org.junit.jupiter.params.provider.CsvSource",
    ]),
    (Behavior::ByType, &[
        "org.junit", "junit", "org.testng", "net.jqwik", "org.openjdk.jmh", "javax.inject", "jakarta.inject",
        "com.google.inject", "dagger", "com.google.common.eventbus", "org.aspectj", "org.aopalliance",
        "javax.transaction", "jakarta.transaction", "javax.persistence.PersistenceContext",
        "jakarta.persistence.PersistenceContext", "javax.persistence.PersistenceUnit",
        "jakarta.persistence.PersistenceUnit", "java.beans.ConstructorProperties", "javafx",
        "org.springframework.stereotype", "org.springframework.context", "org.springframework.beans.factory",
        "org.springframework.core", "org.springframework.beans.DirectFieldAccessor",
        "org.springframework.aop", "org.springframework.transaction",
        "org.springframework.scheduling", "org.springframework.cache.annotation", "org.springframework.retry",
        "org.springframework.security.access", "org.springframework.security.config",
        "org.springframework.test.context", "org.springframework.test.web", "org.springframework.mock",
        "org.springframework.test.annotation",
        "org.springframework.boot.SpringApplication", "org.springframework.boot.autoconfigure",
        "org.springframework.boot.test.context", "org.springframework.boot.test.autoconfigure",
        "org.springframework.boot.test.mock",
    ]),
    (Behavior::DeclarationName, &[
        "javax.annotation.Resource", "jakarta.annotation.Resource", "javafx.fxml.FXML",
        "javax.validation", "jakarta.validation", "org.hibernate.validator", "org.testng.annotations.DataProvider",
        "org.aspectj.lang.annotation.Pointcut",
        "org.springframework.context.annotation.Bean", "org.springframework.core.annotation.AliasFor",
    ]),
    (Behavior::Endpoint, &["org.springframework.web.bind.annotation", "javax.ws.rs.Path", "jakarta.ws.rs.Path"]),
    (Behavior::Binding(Exposure::FIELDS), &["com.google.gson"]),
    (Behavior::Binding(Exposure::ACCESSORS), &["java.beans.Introspector"]),
    (Behavior::Binding(Exposure::PUBLIC_MEMBERS), &["org.springframework.expression"]),
    (Behavior::Binding(Exposure::PROPERTIES), &[
        "com.fasterxml.jackson", "tools.jackson", "org.yaml.snakeyaml", "javax.persistence", "jakarta.persistence",
        "javax.xml.bind", "jakarta.xml.bind", "org.hibernate",
        "org.springframework", "org.springframework.core.ParameterizedTypeReference",
        "org.springframework.core.convert", "org.springframework.core.codec",
    ]),
    // The parts of the JDK and of the libraries above that do read names.
    (Behavior::UNKNOWN_LIBRARY, &[
        "java.beans.XMLEncoder", "java.beans.XMLDecoder", "java.beans.Encoder", "java.beans.EventHandler",
        "java.beans.Statement", "java.beans.Expression", "javax.management", "javax.script", "javax.naming",
        "java.rmi", "jdk.jfr", "javax.swing.UIManager", "javax.swing.UIDefaults", "javafx.fxml.FXMLLoader",
        "netscape.javascript", "org.apache.commons.lang.reflect", "org.apache.commons.lang3.reflect",
        "org.apache.commons.lang.builder.ReflectionToStringBuilder",
        "org.apache.commons.lang3.builder.ReflectionToStringBuilder", "org.apache.commons.collections.BeanMap",
        "org.springframework.util.ReflectionUtils", "org.springframework.util.MethodInvoker",
        "org.springframework.data", "org.springframework.jmx", "org.springframework.remoting",
        "org.springframework.scripting", "org.springframework.cloud", "org.springframework.integration",
        "org.springframework.web.service", "org.springframework.web.servlet.mvc.multiaction",
        "javax.xml.bind.annotation.XmlRegistry", "jakarta.xml.bind.annotation.XmlRegistry",
        "org.mockito.internal", "org.junit.platform.commons",
    ]),
];

/// Annotations with these simple names mean the same in every package.
const DIAGNOSTIC_ANNOTATIONS: [&str; 7] =
    ["Nullable", "NonNull", "Nonnull", "VisibleForTesting", "Generated", "SuppressFBWarnings", "ThreadSafe"];

fn find_known_behavior(dotted_name: &str) -> Option<Behavior> {
    static BEHAVIORS: LazyLock<FxHashMap<&str, Behavior>> = LazyLock::new(|| {
        KNOWN_LIBRARIES
            .iter()
            .flat_map(|&(behavior, names)| names.iter().map(move |&name| (name, behavior)))
            .collect()
    });
    let simple_name = crate::symbols::get_last_segment(dotted_name);
    if DIAGNOSTIC_ANNOTATIONS.contains(&simple_name) || simple_name.ends_with("Exception") {
        return Some(Behavior::Diagnostic);
    }
    let mut prefixes = std::iter::successors(Some(dotted_name), |name| Some(name.rsplit_once('.')?.0));
    prefixes.find_map(|prefix| BEHAVIORS.get(prefix).copied())
}

/// The behavior of a class of the JDK or of the class path.
pub(crate) fn get_class_behavior(program: &Program, id: ClassId) -> Behavior {
    let class = program.get_class(id);
    if program.find_class("java/lang/Throwable").is_some_and(|throwable| program.is_subclass(id, throwable)) {
        return Behavior::Diagnostic;
    }
    find_known_behavior(&class.binary_name.replace('$', ".")).unwrap_or(match class.origin {
        Origin::Jdk if class.type_parameters.is_empty() => Behavior::Data,
        Origin::Jdk => Behavior::Container,
        _ => Behavior::UNKNOWN_LIBRARY,
    })
}

/// A file's imports on demand, which say where a missing name can come from.
#[derive(Default)]
pub(crate) struct Imports {
    pub packages: Vec<Name>,
    /// The missing classes whose static members are imported.
    static_owners: Vec<Name>,
}

impl Imports {
    pub(crate) fn new(program: &Program, file: FileId) -> Self {
        let mut imports = Self::default();
        for import in
            program.get_tree(file).root().children().filter(|node| node.kind() == Kind::ImportDeclaration)
        {
            if import.find_child_of_kind(Kind::Asterisk).is_some() {
                let name =
                    import.descendants().filter(|part| part.kind().is_identifier()).map(Node::word).join(".");
                let names = if import.word() == "static" {
                    &mut imports.static_owners
                } else {
                    &mut imports.packages
                };
                // The members of a class that is present are not missing.
                if program.find_class_by_canonical_name(file, &name).is_none() {
                    names.push(name.into());
                }
            }
        }
        imports
    }

    /// The qualified names that the missing type `name` can have.
    pub(crate) fn qualify_missing_type(&self, program: &Program, name: Name) -> Vec<Name> {
        // The JDK index has only the exported classes of the JDK's internal packages.
        let is_internal = |package: &str| package.starts_with("sun.") || package.starts_with("jdk.internal.");
        let missing_packages =
            self.packages.iter().filter(|package| !program.has_package(package) || is_internal(package));
        let names = missing_packages.map(|package| Name::from(&format!("{package}.{name}"))).collect_vec();
        if name.starts_with(char::is_lowercase) || names.is_empty() { vec![name] } else { names }
    }

    /// The behavior of a library type. For a type of the program, that of its missing supertypes.
    pub(crate) fn get_type_behavior(&self, program: &Program, ty: &Type) -> Behavior {
        let behavior = match ty {
            Type::Missing(name, _) => (self.qualify_missing_type(program, *name).iter())
                .map(|name| find_known_behavior(name).unwrap_or(Behavior::UNKNOWN_LIBRARY))
                .max(),
            Type::Class(class, _) if program.get_class(*class).is_input() => program
                .get_missing_ancestors(*class)
                .iter()
                .map(|ty| self.get_type_behavior(program, ty))
                .max(),
            Type::Class(class, _) => Some(get_class_behavior(program, *class)),
            _ => None,
        };
        behavior.unwrap_or(Behavior::UNKNOWN_LIBRARY)
    }

    /// The behavior of an unresolved, unqualified call that the resolver attributes to `owner`.
    pub(super) fn get_imported_behavior(&self, program: &Program, owner: &Type) -> Behavior {
        let is_imported_by_name =
            matches!(owner, Type::Missing(name, _) if !self.static_owners.contains(name));
        let other_owners = self.static_owners.iter().filter(|_| !is_imported_by_name);
        other_owners
            .map(|name| find_known_behavior(name).unwrap_or(Behavior::UNKNOWN_LIBRARY))
            .fold(self.get_type_behavior(program, owner), Behavior::max)
    }
}
