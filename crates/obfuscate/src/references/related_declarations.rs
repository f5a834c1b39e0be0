//! Links the declarations that must share a name: overrides, overloads, record components and hidden fields.

use semantic::{ClassId, Flags, MethodId, Resolution};

use super::ReferenceCollector;
use crate::Reason;
use crate::Role;

impl ReferenceCollector<'_> {
    pub(super) fn link_related_declarations(&mut self, resolution: &Resolution) {
        let program = self.program;
        resolution
            .intersection_method_pairs()
            .iter()
            .for_each(|&(first, second)| self.link_override(first, second));
        for &class in program.get_file_classes(self.file) {
            for method in
                program.get_method_ids(class).filter(|&method| !program.get_method(method).is_constructor())
            {
                for overridden in program.find_overridden_methods(method) {
                    self.link_override(method, overridden);
                }
                self.link_overloads(method);
            }
            for (first, second) in program.find_inherited_overrides(class) {
                self.link_override(first, second);
            }
            for (field, accessor) in program.get_record_components(class) {
                self.references
                    .linked_symbols
                    .extend(self.symbols.get_field(field).zip(self.symbols.get_method(accessor)));
            }
            self.link_hidden_fields(class);
            if !self.is_runnable && !program.get_missing_ancestors(class).is_empty() {
                self.add_overridable_external_names(class);
            }
        }
    }

    fn link_override(&mut self, first: MethodId, second: MethodId) {
        let (first_binding, second_binding) = (self.bind_method(first), self.bind_method(second));
        self.link_bindings(
            first_binding,
            second_binding,
            self.program.get_method(first).name,
            Reason::Overrides,
        );
    }

    /// A field that subclasses do not inherit still hides the superclass's field from them. In an inner
    /// subclass the name then resolves to the enclosing instance's field, so both fields share a name to
    /// preserve that.
    fn link_hidden_fields(&mut self, class: ClassId) {
        let (program, symbols) = (self.program, self.symbols);
        let Some(superclass) = program.get_supertypes(class).first().and_then(|ty| ty.class()) else {
            return;
        };
        for id in program
            .get_field_ids(class)
            .filter(|&id| !program.get_field(id).flags.has_any(Flags::PUBLIC | Flags::PROTECTED))
        {
            let hidden = program.find_member_field(superclass, program.get_field(id).name);
            let hidden = hidden
                .filter(|&hidden| !program.get_field(hidden).flags.has_any(Flags::STATIC | Flags::PRIVATE));
            self.references
                .linked_symbols
                .extend(symbols.get_field(id).zip(hidden.and_then(|hidden| symbols.get_field(hidden))));
        }
    }

    /// Overloads share one new name, so that overload resolution selects the same method as before.
    fn link_overloads(&mut self, method: MethodId) {
        let (program, symbols) = (self.program, self.symbols);
        let name = program.get_method(method).name;
        let mut overloads = program
            .get_ancestors(method.class)
            .iter()
            .filter(|&&class| symbols.get_class(class).is_some())
            .filter_map(|&class| {
                let is_visible = |&other: &MethodId| {
                    class == method.class || !program.get_method(other).flags.has_any(Flags::PRIVATE)
                };
                program.find_declared_methods(class, name).find(is_visible).filter(|&other| other != method)
            });
        self.references.overloads.extend(
            overloads.next().and_then(|other| symbols.get_method(method).zip(symbols.get_method(other))),
        );
    }

    /// Records each overridable method of `class` as an external name, since a missing supertype could
    /// declare it.
    fn add_overridable_external_names(&mut self, class: ClassId) {
        for method in self.program.get_methods(class) {
            if !method.is_constructor() && !method.flags.has_any(Flags::STATIC | Flags::PRIVATE) {
                self.bind_external_name(method.name, Role::Method, Some(Role::Method));
            }
        }
    }
}
