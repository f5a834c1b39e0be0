use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use classfile::{ClassHeader, ClassPath, jdk};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use syntax::{Name, NodeId, Tree};

use crate::index::{Index, find_jdk_class, to_internal_name};
use crate::model::Members;
use crate::source::{self, FileScope};
use crate::{
    Class, ClassId, Field, FieldId, FileId, Method, MethodId, Origin, Resolution, Type, TypeVariable,
    compiled,
};

/// The inputs of a [`Program`].
#[derive(Default)]
pub struct Inputs {
    pub sources: Vec<SourceFile>,
    /// Compiled classes that are part of the program.
    pub compiled: Vec<ClassHeader>,
    pub class_path: Arc<ClassPath>,
    /// Whether classes have the members that Lombok's annotations generate.
    pub lombok: bool,
}

pub struct SourceFile {
    /// The file is not opened. If several files declare one class name, a reference resolves to the
    /// file with the longest common path prefix. The file stem also names the implicit class of a
    /// compact source file.
    pub path: PathBuf,
    pub tree: Tree,
}

/// All declarations of the input, the class path and the JDK. Ids depend only on the input order.
pub struct Program {
    files: Vec<SourceFile>,
    pub(crate) scopes: Vec<FileScope>,
    pub(crate) index: Index,
    /// Class ids are assigned to the JDK first, then to `library`, then to `inputs`.
    library: Vec<OnceLock<Box<Class>>>,
    class_path: Arc<ClassPath>,
    inputs: Vec<Class>,
    input_ids: Vec<ClassId>,
    /// Maps the id of a JDK class that the input redefines to its index in `inputs`.
    jdk_replacements: FxHashMap<ClassId, usize>,
    pub(crate) lombok: bool,
    /// Whether the supertypes of all source classes are resolved, so that derived data may be cached.
    pub(crate) is_linked: bool,
}

impl Program {
    pub fn new(inputs: Inputs) -> Self {
        let Inputs { sources, compiled, class_path, lombok } = inputs;
        let declarations: Vec<_> = (sources.par_iter().enumerate())
            .map(|(file, source)| source::declare_classes(FileId(file as u32), source, lombok))
            .collect();
        let mut program = Program {
            files: sources,
            scopes: Vec::with_capacity(declarations.len()),
            index: Index::default(),
            library: (0..class_path.len()).map(|_| OnceLock::new()).collect(),
            class_path,
            inputs: Vec::new(),
            input_ids: Vec::new(),
            jdk_replacements: FxHashMap::default(),
            lombok,
            is_linked: false,
        };
        for mut file in declarations {
            program.index.add_package(&to_internal_name(&file.scope.package));
            let ids = file
                .classes
                .iter()
                .map(|class| program.register_class(&to_internal_name(&class.binary_name)))
                .collect();
            file.assign_ids(ids);
            program.inputs.extend(file.classes);
            program.scopes.push(file.scope);
        }
        let source_class_count = program.inputs.len();
        for header in &compiled {
            program.register_class(&header.name);
        }
        for index in 0..program.class_path.len() {
            let name = program.class_path.get_name(index);
            if program.index.find_class(name).is_none() {
                program.index.add_class(name, ClassId((jdk::count_classes() + index) as u32));
            }
        }
        let index = &program.index;
        program.inputs.par_extend((compiled.into_par_iter().enumerate()).map(|(input_index, header)| {
            compiled::build_class(header, Origin::Compiled(input_index as u32), &|name| {
                index.find_class(name)
            })
        }));
        program.link_supertypes(&program.input_ids[..source_class_count]);
        program.is_linked = true;
        program.infer_anonymous_bases();
        program
    }

    /// Resolves the supertypes of `classes` on one thread, so that cycles are broken deterministically.
    pub(crate) fn link_supertypes(&self, classes: &[ClassId]) {
        classes.iter().for_each(|&class| _ = self.get_raw_supertypes(class));
        classes.iter().for_each(|&class| _ = self.get_supertypes(class));
    }

    fn register_class(&mut self, name: &str) -> ClassId {
        let input_index = self.input_ids.len();
        let id = match find_jdk_class(name).filter(|id| !self.jdk_replacements.contains_key(id)) {
            Some(id) => {
                self.jdk_replacements.insert(id, input_index);
                id
            }
            None => ClassId((jdk::count_classes() + self.library.len() + input_index) as u32),
        };
        self.input_ids.push(id);
        self.index.add_class(name, id);
        id
    }

    /// Resolves every name in `file`. The result is not cached, because it is larger than the source
    /// text.
    pub fn resolve_file(&self, file: FileId) -> Resolution {
        crate::resolve::resolve_file(self, file)
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn file_ids(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn get_tree(&self, file: FileId) -> &Tree {
        &self.files[file.index()].tree
    }

    /// Returns the package that `file` declares.
    pub fn get_package(&self, file: FileId) -> Name {
        self.scopes[file.index()].package
    }

    /// Returns all classes of `file`, including local and anonymous ones, outer before inner.
    pub fn get_file_classes(&self, file: FileId) -> &[ClassId] {
        &self.scopes[file.index()].classes
    }

    /// Returns the class that `node` declares: see [`Origin::Source`].
    pub fn find_declared_class(&self, file: FileId, node: NodeId) -> Option<ClassId> {
        self.scopes[file.index()].class_at(node)
    }

    /// The source classes followed by the compiled classes, each in input order.
    pub fn input_classes(&self) -> &[ClassId] {
        &self.input_ids
    }

    pub fn class_id_limit(&self) -> usize {
        jdk::count_classes() + self.library.len() + self.inputs.len()
    }

    /// Finds a class in the input, the JDK or the class path by `internal_name`, such as
    /// `a/b/Outer$Inner`.
    pub fn find_class(&self, internal_name: &str) -> Option<ClassId> {
        self.index.find_class(internal_name)
    }

    /// Whether the dotted `name` is a known package or a prefix of one.
    pub fn has_package(&self, name: &str) -> bool {
        self.index.is_package_prefix(&to_internal_name(name))
    }

    #[inline]
    pub fn get_class(&self, id: ClassId) -> &Class {
        let Some(index) = id.index().checked_sub(jdk::count_classes()) else {
            return self
                .jdk_replacements
                .get(&id)
                .map_or_else(|| compiled::load_jdk_class(id), |&index| &self.inputs[index]);
        };
        match self.library.get(index) {
            Some(slot) => slot
                .get_or_init(|| Box::new(compiled::load_library_class(&self.class_path, index, &self.index))),
            None => &self.inputs[index - self.library.len()],
        }
    }

    pub(crate) fn input_class_mut(&mut self, id: ClassId) -> &mut Class {
        let replaced = self.jdk_replacements.get(&id).copied();
        &mut self.inputs[replaced.unwrap_or_else(|| id.index() - jdk::count_classes() - self.library.len())]
    }

    /// Returns `class` followed by its enclosing classes, innermost first.
    pub fn get_enclosing_classes(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        // Malformed class files can form an enclosing-class cycle.
        std::iter::successors(Some(class), |&class| self.get_class(class).outer)
            .take(syntax::MAX_TYPE_NESTING + 2)
    }

    /// The superclass, then the interfaces, each a class or a missing type. The superclass of an
    /// interface is `Object`. In an illegal program the hierarchy may have cycles.
    pub fn get_supertypes(&self, id: ClassId) -> &[Type] {
        let class = self.get_class(id);
        let cell = &class.derived.supertypes;
        match class.header {
            Some(_) => {
                cell.value.get_or_init(|| compiled::read_supertypes(self.get_owning_program(class), id))
            }
            None => {
                cell.get_or_compute(|| source::read_supertypes(self, id, true)).map_or(&[], |types| types)
            }
        }
    }

    /// Returns the direct supertypes of `id`, possibly without their type arguments.
    pub(crate) fn get_raw_supertypes(&self, id: ClassId) -> &[Type] {
        let class = self.get_class(id);
        match class.header {
            Some(_) => self.get_supertypes(id),
            None => class
                .derived
                .raw_supertypes
                .get_or_compute(|| source::read_supertypes(self, id, false))
                .map_or(&[], |types| types),
        }
    }

    /// Returns the program in which to compute the derived data of `class`. JDK classes are shared
    /// between programs, so their data must not depend on any program's input.
    pub(crate) fn get_owning_program(&self, class: &Class) -> &Program {
        static JDK_ONLY_PROGRAM: OnceLock<Program> = OnceLock::new();
        if class.origin == Origin::Jdk {
            JDK_ONLY_PROGRAM.get_or_init(|| Program::new(Inputs::default()))
        } else {
            self
        }
    }

    #[inline]
    pub(crate) fn get_members(&self, id: ClassId) -> &Members {
        let class = self.get_class(id);
        class.derived.members.get_or_init(|| match class.header {
            Some(_) => compiled::read_members(self.get_owning_program(class), id),
            None => source::read_members(self, id),
        })
    }

    /// Returns the fields of `class` in declaration order.
    pub fn get_fields(&self, class: ClassId) -> &[Field] {
        &self.get_members(class).fields
    }

    /// Returns the methods and constructors of `class` in declaration order, then the generated ones.
    pub fn get_methods(&self, class: ClassId) -> &[Method] {
        &self.get_members(class).methods
    }

    pub fn get_field_ids(&self, class: ClassId) -> impl ExactSizeIterator<Item = FieldId> + use<> {
        (0..self.get_fields(class).len() as u32).map(move |index| FieldId { class, index })
    }

    pub fn get_method_ids(&self, class: ClassId) -> impl ExactSizeIterator<Item = MethodId> + use<> {
        (0..self.get_methods(class).len() as u32).map(move |index| MethodId { class, index })
    }

    /// Returns the fields named `name` that `class` declares, excluding inherited ones.
    pub fn find_declared_fields(&self, class: ClassId, name: Name) -> impl Iterator<Item = FieldId> {
        self.get_members(class).fields_by_name.get(name).iter().map(move |&index| FieldId { class, index })
    }

    /// Returns the methods named `name` that `class` declares, excluding inherited ones.
    pub fn find_declared_methods(&self, class: ClassId, name: Name) -> impl Iterator<Item = MethodId> {
        self.get_members(class).methods_by_name.get(name).iter().map(move |&index| MethodId { class, index })
    }

    pub fn get_field(&self, id: FieldId) -> &Field {
        &self.get_fields(id.class)[id.index as usize]
    }

    pub fn get_method(&self, id: MethodId) -> &Method {
        &self.get_methods(id.class)[id.index as usize]
    }

    /// Returns the declared bounds of `variable`, which may be empty.
    pub fn get_bounds(&self, variable: TypeVariable) -> &[Type] {
        let (members, index) = (self.get_members(variable.class), variable.index as usize);
        let bounds = match variable.method {
            Some(method) => (members.methods.get(method as usize))
                .and_then(|method| method.type_parameters.get(index))
                .map(|parameter| &parameter.bounds),
            None => members.bounds.get(index),
        };
        bounds.map_or(&[], |bounds| bounds)
    }

    /// Returns the field and the accessor of each component of the source record `class`.
    pub fn get_record_components(&self, class: ClassId) -> impl Iterator<Item = (FieldId, MethodId)> {
        let is_record = self.get_class(class).kind == crate::ClassKind::Record;
        let fields = self
            .get_field_ids(class)
            .filter(move |&field| is_record && !self.get_field(field).flags.has_any(crate::Flags::STATIC));
        fields.filter_map(move |field| {
            let mut accessors = self.find_declared_methods(class, self.get_field(field).name);
            Some((field, accessors.find(|&method| self.get_method(method).parameters.is_empty())?))
        })
    }
}
