//! Resolves type and package names in a file (JLS 6.5, 7.5).

use std::path::Path;

use syntax::{Field, Kind, Name, Node};

use super::read_dotted_name;
use super::scope::{FileScope, RegionKind};
use crate::index::{find_jdk_class, to_internal_name};
use crate::{ClassId, FileId, Flags, Nesting, Origin, Program, Target, TypeVariable};

/// The binding of a type or package name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameBinding {
    Package(Name),
    Class(ClassId),
    Variable(TypeVariable),
    Missing(Name),
}

impl From<NameBinding> for Target {
    fn from(binding: NameBinding) -> Target {
        match binding {
            NameBinding::Package(name) => Target::Package(name),
            NameBinding::Class(class) => Target::Class(class),
            NameBinding::Variable(variable) => Target::TypeParameter(variable),
            NameBinding::Missing(name) => Target::Missing(name),
        }
    }
}

/// The result of looking up a simple type name.
#[derive(Clone, Copy)]
pub(crate) struct TypeLookup {
    pub binding: NameBinding,
    /// The enclosing class of which the type is a member.
    pub enclosing_class: Option<ClassId>,
    /// Whether a missing supertype of an enclosing class could declare a member type of this name.
    pub is_uncertain: bool,
}

impl Program {
    pub(crate) fn find_type(&self, file: FileId, mut region: Option<u32>, name: Name) -> Option<TypeLookup> {
        let scope = &self.scopes[file.index()];
        let mut is_uncertain = false;
        while let Some(current) = region.map(|index| &scope.regions[index as usize]) {
            let id = scope.classes[current.class as usize];
            let class = self.get_class(id);
            let variable = |names: &[Name], method| {
                let index = names.iter().position(|&parameter| parameter == name)? as u32;
                Some(NameBinding::Variable(TypeVariable { class: id, method, index }))
            };
            let binding = match &current.kind {
                RegionKind::Declaration => variable(&class.type_parameters, None),
                RegionKind::Method { index, type_parameters } => variable(type_parameters, Some(*index)),
                RegionKind::Local => (class.simple_name == name).then_some(NameBinding::Class(id)),
                RegionKind::Body => (class.find_declared_member_class(name).map(NameBinding::Class))
                    .or_else(|| variable(&class.type_parameters, None))
                    .or_else(|| self.find_member_class(id, name).map(NameBinding::Class)),
            };
            if let Some(binding) = binding {
                return Some(TypeLookup { binding, enclosing_class: Some(id), is_uncertain });
            }
            if matches!(current.kind, RegionKind::Body) && self.is_linked {
                is_uncertain |= !self.get_missing_ancestors(id).is_empty();
            }
            region = current.parent;
        }
        let binding = self
            .find_explicit_type(file, scope, name)
            .or_else(|| self.find_implicit_type(file, scope, name).map(NameBinding::Class))?;
        let is_uncertain =
            is_uncertain && matches!(binding, NameBinding::Class(class) if self.get_class(class).is_input());
        Some(TypeLookup { binding, enclosing_class: None, is_uncertain })
    }

    fn find_explicit_type(&self, file: FileId, scope: &FileScope, name: Name) -> Option<NameBinding> {
        if let Some(&class) = scope.top_level.get(&name) {
            return Some(NameBinding::Class(scope.classes[class as usize]));
        }
        if let Some(&qualified_name) = scope.imports.types.get(&name) {
            return Some(
                self.find_class_by_canonical_name(file, &qualified_name)
                    .map_or(NameBinding::Missing(qualified_name), NameBinding::Class),
            );
        }
        let mut owners = scope.imports.statics.get(&name)?.iter();
        owners
            .find_map(|owner| self.find_member_class(self.find_class_by_canonical_name(file, owner)?, name))
            .map(NameBinding::Class)
    }

    /// Finds `name` in the file's package or in its on-demand imports.
    fn find_implicit_type(&self, file: FileId, scope: &FileScope, name: Name) -> Option<ClassId> {
        if let Some(class) = self.find_class_in_package(file, &scope.package, name) {
            return Some(class);
        }
        let imports = &scope.imports;
        let find_member_class =
            |owner: &Name| self.find_member_class(self.find_class_by_canonical_name(file, owner)?, name);
        let on_demand = (imports.on_demand.iter())
            .filter_map(|owner| match self.index.is_package_prefix(&to_internal_name(owner)) {
                true => self.find_class_in_package(file, owner, name),
                // Unlike a static import, a type import on demand excludes inherited member types.
                false => self
                    .get_class(self.find_class_by_canonical_name(file, owner)?)
                    .find_declared_member_class(name),
            })
            .chain(
                imports
                    .static_on_demand
                    .iter()
                    .filter_map(find_member_class)
                    .filter(|&member| self.get_class(member).flags.has_any(Flags::STATIC)),
            )
            .chain(self.find_class_in_package(file, "java.lang", name));
        let is_visible = |&class: &ClassId| {
            let class = self.get_class(class);
            class.flags.has_any(Flags::PUBLIC | Flags::PROTECTED)
                || (class.package == scope.package && !class.flags.has_any(Flags::PRIVATE))
                || matches!(class.origin, Origin::Source { file: declaring_file, .. } if declaring_file == file)
        };
        // Non-JDK classes take precedence: a clash implies that the code predates the JDK class.
        let nearest =
            on_demand.filter(is_visible).min_by_key(|&class| self.get_class(class).origin == Origin::Jdk);
        nearest.or_else(|| {
            let packages = imports.modules.iter().flat_map(|&module| self.collect_exported_packages(module));
            packages.filter_map(|package| self.find_class_in_package(file, &package, name)).find(is_visible)
        })
    }

    /// Returns the unqualified exports of `module` and of the modules that it requires transitively.
    fn collect_exported_packages(&self, module: Name) -> Vec<Name> {
        let (mut modules, mut packages, mut next) = (vec![module], Vec::new(), 0);
        while let Some(&module) = modules.get(next) {
            next += 1;
            packages.extend(classfile::jdk::list_module_packages(&module).into_iter().map(Name::from));
            let declarations = (self.files().iter())
                .filter(|file| file.path.ends_with("module-info.java"))
                .filter_map(|file| file.tree.root().find_child_of_kind(Kind::ModuleDeclaration))
                .filter(|declaration| {
                    declaration.find_child(Field::Name).map(read_dotted_name) == Some(module)
                });
            for directive in declarations
                .filter_map(|declaration| declaration.find_child(Field::Body))
                .flat_map(Node::children)
            {
                if directive.kind() == Kind::ExportsModuleDirective
                    && directive.find_child(Field::Modules).is_none()
                {
                    packages.extend(directive.find_child(Field::Package).map(read_dotted_name));
                } else if directive.children().any(|modifier| {
                    modifier.kind() == Kind::RequiresModifier && modifier.word() == "transitive"
                }) {
                    let required = directive.find_child(Field::Module).map(read_dotted_name);
                    modules.extend(required.filter(|required| !modules.contains(required)));
                }
            }
        }
        packages
    }

    /// Finds the class with the canonical `name`, such as `a.b.Outer.Inner`, as resolved from `file`.
    pub fn find_class_by_canonical_name(&self, file: FileId, name: &str) -> Option<ClassId> {
        name.rmatch_indices('.')
            .find_map(|(dot, _)| {
                let mut types = name[dot + 1..].split('.').map(Name::from);
                let top_level = self.find_class_in_package(file, &name[..dot], types.next()?)?;
                types.try_fold(top_level, |class, member| self.find_member_class(class, member))
            })
            .or_else(|| {
                // Code from before Java 1.4 imports from the unnamed package.
                let mut types = name.split('.').map(Name::from);
                let top_level = self.find_class_in_package(file, "", types.next()?)?;
                types.try_fold(top_level, |class, member| self.find_member_class(class, member))
            })
    }

    /// Finds the top-level class `name` in `package`. If several source roots declare it, returns the
    /// one whose path is nearest to `file`.
    pub(crate) fn find_class_in_package(&self, file: FileId, package: &str, name: Name) -> Option<ClassId> {
        let mut key = smallvec::SmallVec::<u8, 128>::from(package.as_bytes());
        key.iter_mut().filter(|byte| **byte == b'.').for_each(|byte| *byte = b'/');
        key.extend(if package.is_empty() { "" } else { "/" }.as_bytes());
        key.extend(name.as_bytes());
        let key = std::str::from_utf8(&key).ok()?;
        // The implicit class of a compact source file cannot be referenced by name.
        let is_nameable = |&class: &ClassId| {
            let class = self.get_class(class);
            class.source().is_none_or(|(_, node)| node.index() != 0 && class.nesting == Nesting::TopLevel)
        };
        let mut declared = self.index.get_declared_classes(key).iter().copied().filter(is_nameable);
        let Some(first) = declared.next() else { return find_jdk_class(key) };
        let count_common_components = |class: ClassId| {
            let path = |file: FileId| -> &Path { &self.files()[file.index()].path };
            let (declaring_file, _) = self.get_class(class).source()?;
            Some(
                path(declaring_file)
                    .components()
                    .zip(path(file).components())
                    .take_while(|(a, b)| a == b)
                    .count(),
            )
        };
        Some(declared.fold(first, |best, class| {
            if count_common_components(class) > count_common_components(best) { class } else { best }
        }))
    }

    /// Resolves `qualifier.name` as a type or a package.
    pub(crate) fn resolve_qualified_name(
        &self,
        file: FileId,
        qualifier: NameBinding,
        name: Name,
    ) -> NameBinding {
        let qualify = |qualifier: &str| Name::from(&format!("{qualifier}.{name}"));
        match qualifier {
            NameBinding::Package(package) => self.find_class_in_package(file, &package, name).map_or_else(
                || {
                    let qualified_name = qualify(&package);
                    if self.has_package(&qualified_name) {
                        NameBinding::Package(qualified_name)
                    } else {
                        NameBinding::Missing(qualified_name)
                    }
                },
                NameBinding::Class,
            ),
            NameBinding::Class(class) => self.find_member_class(class, name).map_or_else(
                || NameBinding::Missing(qualify(&self.get_class(class).binary_name)),
                NameBinding::Class,
            ),
            NameBinding::Variable(_) => NameBinding::Missing(name),
            // Every prefix is interned, so the length is capped to avoid quadratic memory use.
            NameBinding::Missing(qualifier) if qualifier.len() > 1_000 => NameBinding::Missing(qualifier),
            NameBinding::Missing(qualifier) => NameBinding::Missing(qualify(&qualifier)),
        }
    }

    /// Whether `name` occurs in `file` in a position where the grammar requires a type.
    pub(crate) fn is_used_as_type(&self, file: FileId, name: Name) -> bool {
        let names = self.scopes[file.index()].type_position_names.get_or_init(|| {
            let is_type_position = |node: &Node| {
                node.kind() == Kind::TypeIdentifier
                    && node.parent().is_some_and(|parent| {
                        !matches!(parent.kind(), Kind::MethodReference | Kind::ScopedTypeIdentifier)
                    })
            };
            self.get_tree(file).nodes().filter(is_type_position).map(Node::word).collect()
        });
        names.contains(&name)
    }
}
