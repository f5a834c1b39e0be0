//! Maps the file-local ids of a unit to program-wide ids.

use crate::declare::Unit;
use crate::symbols::Symbols;
use crate::{Action, Body, Constant, FieldId, Id, IdVec, MethodId, Nesting, Test, Ty, TypeId, ValueKind};

pub(crate) struct Renumbering {
    types: IdMap<TypeId>,
    fields: IdMap<FieldId>,
    methods: IdMap<MethodId>,
}

struct IdMap<I>(IdVec<I, I>);

impl<I: Id> IdMap<I> {
    fn remap_ids<'a>(&self, ids: impl IntoIterator<Item = &'a mut I>)
    where
        I: 'a,
    {
        ids.into_iter().for_each(|id| *id = self.0[*id]);
    }
}

impl Renumbering {
    pub(crate) fn new(local: &Symbols, global: &mut Symbols) -> Self {
        Self {
            types: IdMap(local.types.keys.iter().map(|&key| global.types.intern(key)).collect()),
            fields: IdMap(local.fields.keys.iter().map(|&key| global.fields.intern(key)).collect()),
            methods: IdMap(local.methods.keys.iter().map(|&key| global.methods.intern(key)).collect()),
        }
    }

    pub(crate) fn renumber_unit(&self, unit: &mut Unit) {
        for (id, ty, _) in &mut unit.types {
            self.types.remap_ids(ty.interfaces.iter_mut().chain(&mut ty.superclass).chain([id]));
            ty.generic_supertypes.iter_mut().for_each(|supertype| self.renumber_type(supertype));
            if let Nesting::Member(outer) | Nesting::Local(outer) | Nesting::Anonymous(outer) =
                &mut ty.nesting
            {
                self.types.remap_ids([outer]);
            }
        }
        for (id, field, _) in &mut unit.fields {
            self.fields.remap_ids([id]);
            self.types.remap_ids([&mut field.owner]);
            self.renumber_type(&mut field.ty);
        }
        for (id, method, _) in &mut unit.methods {
            self.methods.remap_ids(method.overrides.iter_mut().chain([id]));
            self.types.remap_ids([&mut method.owner]);
            method
                .parameters
                .iter_mut()
                .chain([&mut method.return_type])
                .for_each(|ty| self.renumber_type(ty));
            method.body.iter_mut().for_each(|body| self.renumber_body(body));
        }
    }

    fn renumber_type(&self, ty: &mut Ty) {
        match ty {
            Ty::Class(class, arguments) => {
                self.types.remap_ids([class]);
                arguments.iter_mut().for_each(|argument| self.renumber_type(argument));
            }
            Ty::Variable(class) => self.types.remap_ids([class]),
            Ty::Array(component) => self.renumber_type(component),
            Ty::Void | Ty::Primitive(_) | Ty::Unknown => {}
        }
    }

    fn renumber_body(&self, body: &mut Body) {
        for value in body.values.iter_mut() {
            self.types.remap_ids(&mut value.cast);
            match &mut value.kind {
                ValueKind::Outer(class) => self.types.remap_ids([class]),
                ValueKind::Constant(Constant::Class(class)) => self.types.remap_ids(class),
                ValueKind::Field { field, .. } => self.fields.remap_ids([field]),
                _ => {}
            }
        }
        for effect in body.effects.iter_mut() {
            match &mut effect.action {
                Action::Call(call) => {
                    self.methods.remap_ids(call.candidates.iter_mut().chain(&mut call.method));
                    self.types.remap_ids(&mut call.receiver_type);
                }
                Action::Create(create) => {
                    self.types.remap_ids([&mut create.ty]);
                    self.methods.remap_ids(&mut create.constructor);
                    self.fields.remap_ids(create.captures.iter_mut().map(|(field, _)| field));
                }
                Action::CreateArray { element } => self.types.remap_ids(element),
                Action::Store { field, .. } => self.fields.remap_ids([field]),
                Action::StoreElement { .. }
                | Action::Iterate { .. }
                | Action::Return(_)
                | Action::Throw(_) => {}
            }
        }
        for guard in body.guards.iter_mut() {
            if let Test::InstanceOf(_, class) = &mut guard.test {
                self.types.remap_ids(class);
            }
        }
        for lambda in body.lambdas.iter_mut() {
            self.types.remap_ids(&mut lambda.interface);
            self.methods.remap_ids(&mut lambda.method);
        }
    }
}
