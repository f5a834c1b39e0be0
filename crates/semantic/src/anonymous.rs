//! Infers the supertypes of anonymous classes that depend on their context: `new Base<>() {}` and
//! `outer.new Inner() {}`. Files that contain them are resolved once more, during linking.

use rayon::prelude::*;
use syntax::{Field, Kind, Node};

use crate::source::{find_outer_instance, is_diamond};
use crate::types::CORE_CLASSES;
use crate::{ClassId, FileId, Flags, Program, Type};

/// The inferred supertype of one anonymous class can determine that of a nested or later one, so
/// inference is iterated.
const MAX_ROUNDS: usize = 4;

impl Program {
    pub(crate) fn infer_anonymous_bases(&mut self) {
        let mut files: Vec<FileId> = self.file_ids().collect();
        for _ in 0..MAX_ROUNDS {
            let inferred: Vec<_> =
                files.par_iter().flat_map_iter(|&file| self.infer_bases_in_file(file)).collect();
            files = inferred.iter().map(|&(file, ..)| file).collect();
            files.dedup();
            self.is_linked = false;
            for (file, class, base) in inferred {
                self.replace_base(file, class, base);
            }
            self.is_linked = true;
        }
    }

    fn infer_bases_in_file(&self, file: FileId) -> Vec<(FileId, ClassId, Type)> {
        let pending: Vec<_> = self
            .get_file_classes(file)
            .iter()
            .filter_map(|&class| Some((class, self.find_pending_base_node(class)?)))
            .collect();
        if pending.is_empty() {
            return Vec::new();
        }
        let resolution = self.resolve_file(file);
        let infer = |(class, type_node): (ClassId, Node)| {
            let base = resolution.get_type(type_node.id());
            let is_changed = base.class().is_some() && base != self.get_anonymous_base(class);
            is_changed.then(|| (file, class, base.clone()))
        };
        pending.into_iter().filter_map(infer).collect()
    }

    /// Returns the type node after `new`, if the inherited members of `class` depend on a diamond or on
    /// an outer instance.
    fn find_pending_base_node(&self, class: ClassId) -> Option<Node<'_>> {
        let (file, node) = self.get_class(class).source()?;
        let creation = Some(self.get_tree(file).get_node(node))
            .filter(|node| node.kind() == Kind::ObjectCreationExpression)?;
        let (type_node, base) = (creation.find_child(Field::Type)?, self.get_anonymous_base(class));
        let lacks_arguments = is_diamond(type_node)
            && base.has_unknown_part()
            && base.class().is_some_and(|class| self.has_inheritable_implementation(class));
        (lacks_arguments || find_outer_instance(creation).is_some()).then_some(type_node)
    }

    /// Whether `base` has a concrete instance method that is not declared by `Object`.
    fn has_inheritable_implementation(&self, base: ClassId) -> bool {
        let ancestors = self.get_ancestors(base).iter().filter(|&&ancestor| ancestor != CORE_CLASSES.object);
        let mut methods = ancestors.flat_map(|&ancestor| self.get_methods(ancestor));
        methods.any(|method| !method.flags.has_any(Flags::ABSTRACT | Flags::STATIC))
    }

    /// Returns the class or interface that the anonymous `class` extends or implements.
    pub(crate) fn get_anonymous_base(&self, class: ClassId) -> &Type {
        self.get_supertypes(class).last().unwrap_or(&Type::Unknown)
    }

    /// Sets the supertype of `class` to `base`, and recomputes the derived data of its nested classes.
    fn replace_base(&mut self, file: FileId, class: ClassId, base: Type) {
        let mut supertypes = self.get_supertypes(class).to_vec();
        supertypes.pop();
        supertypes.push(base);
        let mut affected = self.get_file_classes(file).to_vec();
        affected.retain(|&inner| self.get_enclosing_classes(inner).any(|outer| outer == class));
        affected.iter().for_each(|&inner| self.input_class_mut(inner).derived = Default::default());
        let derived = &mut self.input_class_mut(class).derived;
        (derived.raw_supertypes.value, derived.supertypes.value) =
            (supertypes.clone().into(), supertypes.into());
        self.link_supertypes(&affected);
    }
}
