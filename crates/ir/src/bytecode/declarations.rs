//! Declares a class file's type and members as its source would declare them.

use std::mem;

use rustc_hash::FxHashMap;
use semantic::{ClassId, Flags, MethodId};

use super::interpret::{Exit, Values};
use super::synthetic::{FieldRole, MethodRole, ParameterRole};
use super::{Lowering, MethodLocation, descriptor};
use crate::flow::Flow;
use crate::{Body, FileId, Id, MethodKind, Modifiers, Nesting, Origin, Primitive, Ty, ValueKind};

impl<'a> Lowering<'a, '_> {
    pub(super) fn declare_class(&mut self, class_index: usize) {
        let (classes, program) = (self.classes, self.classes.program);
        let (id, roles) = (classes.ids[class_index], &classes.roles[class_index]);
        let (Some(file), Some(header)) = (classes.get_file(class_index), program.get_class(id).header())
        else {
            return;
        };
        // A synthetic class with only such methods holds switch maps or package annotations, or is the marker
        // parameter type of an access constructor.
        let is_support_method =
            |method: &semantic::Method| method.flags.has_any(Flags::STATIC) || method.is_constructor();
        if program.get_class(id).flags.has_any(Flags::SYNTHETIC)
            && program.get_methods(id).iter().all(is_support_method)
        {
            return;
        }

        let (mut ty, mut name) = self.unit.symbols.convert_class(id, Origin::Input);
        name.class_file = Some(FileId::from_index(class_index));
        if ty.nesting == Nesting::TopLevel {
            ty.nesting = self.infer_nesting(class_index).unwrap_or(Nesting::TopLevel);
        }
        self.unit.types.push((self.unit.symbols.intern_class(id), ty, name));

        for (id, ((role, member), header)) in
            program.get_field_ids(id).zip(roles.fields.iter().zip(&file.fields).zip(&header.fields))
        {
            if matches!(role, FieldRole::Outer | FieldRole::Hidden) {
                continue;
            }
            let (mut field, name) = self.unit.symbols.convert_field(id);
            field.ty = self.reconcile_type(field.ty, &header.descriptor);
            if *role == FieldRole::Captured {
                field.modifiers = Modifiers::PRIVATE | Modifiers::FINAL | Modifiers::CAPTURED;
            } else if field.modifiers.contains(Modifiers::STATIC) && file.get_constant_value(member).is_some()
            {
                field.modifiers |= Modifiers::CONSTANT;
            }
            self.unit.fields.push((self.unit.symbols.intern_field(id), field, name));
        }

        let mut bridges = FxHashMap::<MethodId, Vec<MethodId>>::default();
        for method in program.get_method_ids(id) {
            if let Some(target) = classes.resolve_alias(method).filter(|&target| target != method) {
                bridges.entry(target).or_default().push(method);
            }
        }
        for (method, role) in program.get_method_ids(id).zip(&roles.methods) {
            if !matches!(role, MethodRole::Alias(_) | MethodRole::Inlined) {
                self.declare_method(class_index, method, bridges.get(&method).map_or(&[], Vec::as_slice));
            }
        }
        self.unit.assign_jdk_names(id, 0, 0);
    }

    /// Infers the nesting from synthetic fields, for a class whose nesting attributes were stripped.
    fn infer_nesting(&mut self, class_index: usize) -> Option<Nesting> {
        const MAX_DEPTH: usize = 64;
        let (classes, program) = (self.classes, self.classes.program);
        let get_outer = |&class: &ClassId| {
            program.get_class(class).outer.or_else(|| classes.roles[classes.find_class_index(class)?].outer)
        };
        let outer = classes.roles[class_index].outer?;
        // Malformed class files can declare a cycle of enclosing classes.
        if std::iter::successors(Some(outer), get_outer).nth(MAX_DEPTH).is_some() {
            return None;
        }
        let outer = self.unit.symbols.intern_class(outer);
        // Local classes also capture variables, but are much rarer than anonymous classes.
        let captures = classes.roles[class_index].fields.contains(&FieldRole::Captured);
        Some(if captures { Nesting::Anonymous(outer) } else { Nesting::Member(outer) })
    }

    fn declare_method(&mut self, class_index: usize, id: MethodId, bridges: &[MethodId]) {
        let classes = self.classes;
        let (role, descriptor) =
            (classes.get_method_role(id), classes.get_descriptor(id).unwrap_or_default());
        let overridden = self.find_overridden_methods(id, bridges);
        let (mut method, mut name) = self.unit.symbols.convert_method(id, &overridden);
        let parameter_role = |index: usize| match role {
            MethodRole::Constructor(roles) => roles[index],
            _ => ParameterRole::Declared,
        };

        self.flow = Flow::new(0);
        let mut arguments =
            Values::from_iter((!method.modifiers.contains(Modifiers::STATIC)).then_some(Flow::THIS));
        let mut declared = Vec::new();
        for (index, ty) in descriptor::parse_parameters(descriptor).enumerate() {
            arguments.push(match parameter_role(index) {
                ParameterRole::Declared => {
                    declared.push(ty);
                    self.flow.add_value(ValueKind::Parameter((declared.len() - 1) as u16))
                }
                ParameterRole::Outer => self.lower_outer_instance(ty),
                ParameterRole::Captured { field: index } => {
                    let field = self.unit.symbols.intern_field(semantic::FieldId { class: id.class, index });
                    self.flow.add_field_read(Some(Flow::THIS), field)
                }
                ParameterRole::Hidden => Flow::UNKNOWN,
            });
        }
        let mut generic = mem::take(&mut method.parameters).into_iter();
        method.parameters = declared
            .into_iter()
            .map(|ty| self.reconcile_type(generic.next().unwrap_or(Ty::Unknown), ty))
            .collect();
        method.return_type =
            self.reconcile_type(method.return_type, descriptor::parse_return_type(descriptor));
        if classes.program.get_class(id.class).nesting == semantic::Nesting::Anonymous
            && method.kind == MethodKind::Constructor
        {
            method.modifiers = Modifiers::empty();
        }

        let location = MethodLocation { class: class_index, method: id.index as usize };
        if *role != MethodRole::WithoutBody {
            match self.lower_body(location, &arguments) {
                Ok(Some((body, line))) => (method.body, name.line) = (Some(body), line),
                Ok(None) => {}
                Err(error) => _ = self.error.get_or_insert(error),
            }
        }
        let is_empty = method.body.as_ref().is_none_or(|body| body.effects.is_empty());
        if method.kind != MethodKind::StaticInitializer || !is_empty {
            self.unit.methods.push((self.unit.symbols.intern_method(id), method, name));
        }
    }

    /// Returns the body of the method at `location` and its first line.
    fn lower_body(
        &mut self,
        location: MethodLocation,
        arguments: &Values,
    ) -> Result<Option<(Body, u32)>, classfile::Error> {
        let Some(code) = self.classes.read_code(location)? else { return Ok(None) };
        let line = code.collect_line_numbers().first().map_or(0, |&(_, line)| line);
        self.interpret_method(location, arguments, Exit::Return { has_result: true })?;
        Ok(Some((mem::take(&mut self.flow).build_body(), line)))
    }

    /// Returns the methods that `id` or one of its `bridges` overrides by the JVM's rules. The language's
    /// rules do not apply, since an obfuscator may give unrelated methods the same name, and a method and its
    /// bridge different names.
    fn find_overridden_methods(&self, id: MethodId, bridges: &[MethodId]) -> Vec<MethodId> {
        let (classes, program) = (self.classes, self.classes.program);
        let method = program.get_method(id);
        if method.flags.has_any(Flags::STATIC | Flags::PRIVATE) || method.is_constructor() {
            return Vec::new();
        }
        // Compilers before Java 8 generate no bridges in interfaces.
        let lacks_bridges = program.get_class(id.class).is_interface() && bridges.is_empty();
        let mut overridden = program.find_overridden_methods(id);
        overridden.retain(|other| lacks_bridges || classes.find_class_index(other.class).is_none());
        for &ancestor in &program.get_ancestors(id.class)[1..] {
            let is_same_package = program.get_class(ancestor).package == program.get_class(id.class).package;
            for &entry in bridges.iter().chain([&id]) {
                for other in program.find_declared_methods(ancestor, program.get_method(entry).name) {
                    let flags = program.get_method(other).flags;
                    if !flags.has_any(Flags::STATIC | Flags::PRIVATE)
                        && (is_same_package || flags.has_any(Flags::PUBLIC | Flags::PROTECTED))
                        && classes.get_descriptor(other) == classes.get_descriptor(entry)
                        && let Some(other) = classes.resolve_alias(other)
                        && other != id
                        && !overridden.contains(&other)
                    {
                        overridden.push(other);
                    }
                }
            }
        }
        overridden
    }

    /// Returns `generic` if it erases to the type of `descriptor`, otherwise the latter. The JVM verifies
    /// only the descriptor.
    fn reconcile_type(&mut self, generic: Ty, descriptor: &'a str) -> Ty {
        let element = descriptor.trim_start_matches('[');
        let dimensions = (descriptor.len() - element.len()).min(255);
        let erased = match descriptor::parse_class_name(element).and_then(|name| self.intern_class(name)) {
            Some(class) => Ty::Class(class, Box::default()),
            None if element == "V" => Ty::Void,
            None => {
                element.bytes().next().and_then(Primitive::from_descriptor).map_or(Ty::Unknown, Ty::Primitive)
            }
        };
        let generic_element = (0..dimensions).try_fold(&generic, |ty, _| match ty {
            Ty::Array(component) => Some(&**component),
            _ => None,
        });
        if erased.class().is_some() && generic_element.and_then(Ty::class) == erased.class() {
            return generic;
        }
        (0..dimensions).fold(erased, |component, _| Ty::Array(Box::new(component)))
    }
}
