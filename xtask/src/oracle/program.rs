//! Compiled classes, and the JVM's rules for member resolution and overriding.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use classfile::{ClassHeader, ClassPath, MemberHeader, MemberRef, flags, jdk};

use crate::tools::find_files;

/// The class path and JDK that a program is compiled against.
pub(crate) struct Libraries {
    class_path: ClassPath,
    by_name: HashMap<String, usize>,
    /// Lazily parsed headers: first the class path's, then the JDK index's.
    headers: Vec<OnceLock<Option<ClassHeader>>>,
}

impl Libraries {
    /// The JDK's jmods take precedence over the embedded index, so that the oracle can detect an error in it.
    pub(crate) fn open(jdk_home: &Path, class_path: Vec<PathBuf>) -> Result<Self> {
        let jmods = jdk_home.join("jmods");
        let jmods = if jmods.is_dir() { find_files(&jmods, "jmod")? } else { Vec::new() };
        let class_path = ClassPath::open(&[jmods, class_path].concat())?;
        let by_name =
            (0..class_path.len()).map(|index| (class_path.get_name(index).to_owned(), index)).collect();
        let headers = vec![OnceLock::new(); class_path.len() + jdk::count_classes()];
        Ok(Self { class_path, by_name, headers })
    }

    fn find_header(&self, name: &str) -> Option<&ClassHeader> {
        if let Some(&index) = self.by_name.get(name) {
            return self.headers[index].get_or_init(|| self.class_path.read_header(index).ok()).as_ref();
        }
        let index = jdk::find_class(name)?;
        self.headers[self.class_path.len() + index].get_or_init(|| Some(jdk::decode_header(index))).as_ref()
    }

    pub(crate) fn read_class_bytes(&self, name: &str) -> Option<Vec<u8>> {
        self.class_path.read_bytes(*self.by_name.get(name)?).ok()
    }
}

pub(crate) struct Program<'l> {
    pub(crate) classes: BTreeMap<String, Class>,
    pub(crate) libraries: &'l Libraries,
}

pub(crate) struct Class {
    pub(crate) bytes: Vec<u8>,
    pub(crate) header: ClassHeader,
}

/// A field or method, identified by its index in its class.
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'p> {
    pub(crate) class: &'p ClassHeader,
    pub(crate) is_method: bool,
    pub(crate) index: usize,
}

impl<'p> Declaration<'p> {
    pub(crate) fn iter_members(class: &'p ClassHeader) -> impl Iterator<Item = Self> {
        let fields = (0..class.fields.len()).map(move |index| Self { class, is_method: false, index });
        fields.chain((0..class.methods.len()).map(move |index| Self { class, is_method: true, index }))
    }

    pub(crate) fn get_member(self) -> &'p MemberHeader {
        &(if self.is_method { &self.class.methods } else { &self.class.fields })[self.index]
    }

    fn is_virtual(self) -> bool {
        let member = self.get_member();
        self.is_method && member.flags & (flags::STATIC | flags::PRIVATE) == 0 && member.name != "<init>"
    }

    fn is_visible_in(self, class: &'p ClassHeader) -> bool {
        let package = |class: &'p ClassHeader| class.name.rsplit_once('/').map(|(package, _)| package);
        self.get_member().flags & (flags::PUBLIC | flags::PROTECTED) != 0
            || package(self.class) == package(class)
    }
}

impl<'l> Program<'l> {
    pub(crate) fn from_directory(directory: &Path, libraries: &'l Libraries) -> Result<Self> {
        let mut classes = BTreeMap::new();
        for path in find_files(directory, "class")? {
            let bytes = fs::read(path)?;
            let header = classfile::read_header(&bytes)?;
            // `module-info` and `package-info` have no members.
            if !header.name.ends_with("-info") {
                classes.insert(header.name.clone(), Class { bytes, header });
            }
        }
        Ok(Self { classes, libraries })
    }

    fn find_header(&self, name: &str) -> Option<&ClassHeader> {
        self.classes.get(name).map(|class| &class.header).or_else(|| self.libraries.find_header(name))
    }

    /// The class, its superclasses from the nearest, then its interfaces.
    pub(crate) fn collect_ancestors(&self, name: &str) -> Vec<&ClassHeader> {
        let mut ancestors: Vec<_> = std::iter::successors(self.find_header(name), |class| {
            self.find_header(class.superclass.as_ref()?)
        })
        .collect();
        let mut index = 0;
        while let Some(class) = ancestors.get(index).copied() {
            for interface in class.interfaces.iter().filter_map(|name| self.find_header(name)) {
                if !ancestors.iter().any(|ancestor| ancestor.name == interface.name) {
                    ancestors.push(interface);
                }
            }
            index += 1;
        }
        ancestors
    }

    /// The declaration that an instruction's `reference` resolves to (JVMS 5.4.3).
    pub(crate) fn resolve_reference(&self, reference: MemberRef) -> Option<Declaration<'_>> {
        self.collect_ancestors(reference.owner).into_iter().flat_map(Declaration::iter_members).find(
            |declaration| {
                let member = declaration.get_member();
                member.name == reference.name && member.descriptor == reference.descriptor
            },
        )
    }

    /// Each pair of methods, declared or inherited, of which one overrides or implements the other in
    /// this class (JVMS 5.4.5). Comparing descriptors suffices, because javac generates bridge methods.
    pub(crate) fn find_overrides(&self, name: &str) -> Vec<(Declaration<'_>, Declaration<'_>)> {
        let (mut methods_by_signature, mut pairs) = (HashMap::<_, Vec<Declaration>>::new(), Vec::new());
        let members = self.collect_ancestors(name).into_iter().flat_map(Declaration::iter_members);
        for overridden in members.filter(|member| member.is_virtual()) {
            let overriding = methods_by_signature
                .entry((&overridden.get_member().name, &overridden.get_member().descriptor))
                .or_default();
            pairs.extend(
                overriding
                    .iter()
                    .filter(|overriding| overridden.is_visible_in(overriding.class))
                    .map(|&overriding| (overriding, overridden)),
            );
            overriding.push(overridden);
        }
        pairs
    }
}
