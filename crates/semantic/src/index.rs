//! Index of classes and packages by JVM internal name, such as `a/b/Outer$Inner`.

use classfile::jdk;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ClassId;

pub(crate) fn find_jdk_class(name: &str) -> Option<ClassId> {
    jdk::find_class(name).map(|index| ClassId(index as u32))
}

pub(crate) fn to_internal_name(name: &str) -> String {
    name.replace('.', "/")
}

pub(crate) fn to_dotted_name(name: &str) -> String {
    name.replace('/', ".")
}

/// The classes of the input and of the class path.
#[derive(Default)]
pub(crate) struct Index {
    /// A name has several classes when several source roots declare it.
    classes: FxHashMap<Box<str>, SmallVec<ClassId, 2>>,
    /// `true` for a package that has classes, `false` for one that only has subpackages.
    packages: FxHashMap<Box<str>, bool>,
}

impl Index {
    pub(crate) fn add_class(&mut self, name: &str, class: ClassId) {
        self.classes.entry(name.into()).or_default().push(class);
        if let Some((package, _)) = name.rsplit_once('/') {
            self.add_package(package);
        }
    }

    pub(crate) fn add_package(&mut self, package: &str) {
        if self.packages.get(package) != Some(&true) {
            self.packages.insert(package.into(), true);
            for (end, _) in package.match_indices('/') {
                self.packages.entry(package[..end].into()).or_insert(false);
            }
        }
    }

    pub(crate) fn get_declared_classes(&self, name: &str) -> &[ClassId] {
        self.classes.get(name).map_or(&[], |classes| classes)
    }

    pub(crate) fn find_class(&self, name: &str) -> Option<ClassId> {
        self.get_declared_classes(name).first().copied().or_else(|| find_jdk_class(name))
    }

    /// Whether `name` is a package or a prefix of a package name.
    pub(crate) fn is_package_prefix(&self, name: &str) -> bool {
        self.packages.contains_key(name) || jdk::has_package(name)
    }

    pub(crate) fn has_classes(&self, package: &str) -> bool {
        // JDK prefixes other than `java/`, such as `javax`, are shared with other libraries.
        self.packages.get(package) == Some(&true)
            || (package.starts_with("java/") && jdk::has_package(package))
    }
}
