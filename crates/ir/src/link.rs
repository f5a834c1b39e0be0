//! Links the per-file units into one program, and adds the external declarations that they reference.

use rayon::prelude::*;
use semantic::{ClassId, Flags};

use crate::declare::Unit;
use crate::renumber::Renumbering;
use crate::symbols::{FieldKey, MethodKey, Symbols, TypeKey};
use crate::{
    Field, Id, IdVec, MemberName, Method, MethodKind, Modifiers, Names, Origin, Program, Ty, Type, TypeKind,
    TypeName,
};

/// Ids are assigned in the order of `units`, so they do not depend on thread scheduling.
pub(crate) fn link_units<'p>(resolved: &'p semantic::Program, mut units: Vec<Unit<'p>>) -> (Program, Names) {
    let mut symbols = Symbols::new(resolved);
    // Declared items are interned first, so that their ids equal their indexes when they are appended.
    for Unit { symbols: local, types, fields, methods } in &units {
        types.iter().for_each(|(id, ..)| _ = symbols.types.intern(local.types.keys[*id]));
        fields.iter().for_each(|(id, ..)| _ = symbols.fields.intern(local.fields.keys[*id]));
        methods.iter().for_each(|(id, ..)| _ = symbols.methods.intern(local.methods.keys[*id]));
    }
    let renumberings: Vec<_> =
        units.iter().map(|unit| Renumbering::new(&unit.symbols, &mut symbols)).collect();
    units.par_iter_mut().zip(renumberings).for_each(|(unit, renumbering)| {
        renumbering.renumber_unit(unit);
        unit.symbols = Symbols::new(resolved);
    });

    let mut linker = Linker { symbols, program: Program::default(), names: Names::default() };
    for unit in units {
        linker.append_unit(unit);
    }
    linker.add_external_declarations();
    linker.link_missing_overrides();
    linker.classify_missing_types();
    linker.populate_member_lists();
    (linker.program, linker.names)
}

struct Linker<'p> {
    symbols: Symbols<'p>,
    program: Program,
    names: Names,
}

impl Linker<'_> {
    fn append_unit(&mut self, unit: Unit) {
        fn append_declarations<I: Id, T, N>(
            items: &mut IdVec<I, T>,
            names: &mut IdVec<I, N>,
            declared: Vec<(I, T, N)>,
        ) {
            for (id, item, name) in declared {
                debug_assert_eq!(
                    id.index(),
                    items.len(),
                    "declarations must be appended once each, in id order"
                );
                items.push(item);
                names.push(name);
            }
        }
        append_declarations(&mut self.program.types, &mut self.names.types, unit.types);
        append_declarations(&mut self.program.fields, &mut self.names.fields, unit.fields);
        append_declarations(&mut self.program.methods, &mut self.names.methods, unit.methods);
    }

    /// Adds the referenced external declarations. Each can reference further ones, so this iterates to a
    /// fixed point.
    fn add_external_declarations(&mut self) {
        self.intern_abstract_methods();
        let Self { symbols, program, names } = self;
        loop {
            if let Some(&key) = symbols.methods.keys.get(program.methods.len()) {
                let (method, name) = convert_external_method(symbols, key);
                program.methods.push(method);
                names.methods.push(name);
            } else if let Some(&key) = symbols.fields.keys.get(program.fields.len()) {
                let (field, name) = convert_external_field(symbols, key);
                program.fields.push(field);
                names.fields.push(name);
            } else if let Some(&key) = symbols.types.keys.get(program.types.len()) {
                let (ty, name) = convert_external_type(symbols, key);
                program.types.push(ty);
                names.types.push(name);
            } else {
                break;
            }
        }
    }

    fn intern_abstract_methods(&mut self) {
        let resolved = self.symbols.program;
        let mut is_visited = vec![false; resolved.class_id_limit()];
        for (id, key) in self.symbols.types.keys.clone().iter_enumerated() {
            let &TypeKey::Class(class) = key else { continue };
            let is_declared = id.index() < self.program.types.len();
            // Declared types have the lowest ids, so they are marked as visited before any is reached as an
            // ancestor.
            for &ancestor in
                if is_declared { std::slice::from_ref(&class) } else { resolved.get_ancestors(class) }
            {
                if std::mem::replace(&mut is_visited[ancestor.index()], true) || is_declared {
                    continue;
                }
                for method in resolved.get_method_ids(ancestor) {
                    let flags = resolved.get_method(method).flags;
                    if flags.has_any(Flags::ABSTRACT) && !flags.has_any(Flags::SYNTHETIC) {
                        self.symbols.intern_method(method);
                    }
                }
            }
        }
    }

    fn link_missing_overrides(&mut self) {
        let (symbols, resolved) = (&self.symbols, self.symbols.program);
        for (method, key) in self.program.methods.iter_mut().zip(symbols.methods.keys.iter()) {
            let &MethodKey::Declared(id) = key else { continue };
            if method.kind != MethodKind::Method
                || method.modifiers.intersects(Modifiers::STATIC | Modifiers::PRIVATE)
            {
                continue;
            }
            for owner in
                resolved.get_missing_ancestors(id.class).iter().filter_map(|ty| symbols.get_type_key(ty))
            {
                let key = MethodKey::Missing(owner, resolved.get_method(id).name, method.parameters.len());
                let overridden =
                    symbols.methods.find_id(key).filter(|other| !method.overrides.contains(other));
                method.overrides.extend(overridden);
            }
        }
    }

    fn classify_missing_types(&mut self) {
        let types = &mut self.program.types;
        let superclasses: Vec<_> = types.iter().filter_map(|ty| ty.superclass).collect();
        let interfaces: Vec<_> = types.iter().flat_map(|ty| ty.interfaces.iter().copied()).collect();
        for (ids, kind, modifiers) in [
            (superclasses, TypeKind::Class, Modifiers::empty()),
            (interfaces, TypeKind::Interface, Modifiers::ABSTRACT),
        ] {
            for id in ids {
                if types[id].kind == TypeKind::Unknown {
                    types[id].kind = kind;
                    types[id].modifiers |= modifiers;
                }
            }
        }
    }

    fn populate_member_lists(&mut self) {
        let Program { types, fields, methods } = &mut self.program;
        fields.iter_enumerated().for_each(|(id, field)| types[field.owner].fields.push(id));
        methods.iter_enumerated().for_each(|(id, method)| types[method.owner].methods.push(id));
    }
}

fn convert_external_type(symbols: &mut Symbols, key: TypeKey) -> (Type, TypeName) {
    match key {
        TypeKey::Class(class) => {
            symbols.convert_class(class, if class.is_jdk() { Origin::Jdk } else { Origin::Library })
        }
        TypeKey::Missing(name) => {
            (Type::new(Origin::Missing), TypeName { binary_name: name.as_str(), ..TypeName::default() })
        }
    }
}

fn convert_external_field(symbols: &mut Symbols, key: FieldKey) -> (Field, MemberName) {
    let (owner, name) = match key {
        FieldKey::Declared(id) => {
            let (field, name) = symbols.convert_field(id);
            return (Field { jdk_name: get_jdk_name(id.class, &name), ..field }, name);
        }
        FieldKey::Missing(owner, name) => (owner, name.as_str()),
        FieldKey::Captured(class, _) => (TypeKey::Class(class), ""),
    };
    let owner = symbols.types.intern(owner);
    (
        Field { owner, modifiers: Modifiers::PUBLIC, jdk_name: None, ty: Ty::Unknown },
        MemberName { name, line: 0 },
    )
}

fn convert_external_method(symbols: &mut Symbols, key: MethodKey) -> (Method, MemberName) {
    let (owner, name, arity) = match key {
        MethodKey::Declared(id) => {
            let (method, name) = symbols.convert_method(id, &symbols.program.find_overridden_methods(id));
            return (Method { jdk_name: get_jdk_name(id.class, &name), ..method }, name);
        }
        MethodKey::Missing(owner, name, arity) => (owner, name.as_str(), arity),
        MethodKey::StaticInitializer(class) => (TypeKey::Class(class), Method::STATIC_INITIALIZER, 0),
    };
    let method = Method {
        modifiers: Modifiers::PUBLIC,
        parameters: vec![Ty::Unknown; arity],
        ..Method::new(symbols.types.intern(owner), name)
    };
    (method, MemberName { name, line: 0 })
}

fn get_jdk_name(owner: ClassId, member: &MemberName) -> Option<Box<str>> {
    owner.is_jdk().then(|| member.name.into())
}
