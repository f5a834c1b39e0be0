//! Method bodies that the compiler or Lombok generates.

use semantic::{ClassId, FieldId, Flags, Generated, Method, Target, Type};
use syntax::Field as SyntaxField;

use super::Lowering;
use super::declarations::get_name_line;
use crate::flow::Flow;
use crate::symbols::TypeKey;
use crate::{Action, Call, Create, Dispatch, Ty, ValueId};

impl Lowering<'_, '_> {
    /// Returns the line of the field that the generated `method` accesses.
    pub(super) fn find_generated_method_line(&self, method: &Method) -> Option<u32> {
        use Generated::{Accessor, Getter, Setter, Wither};
        let &(Accessor(index) | Getter(index) | Setter(index) | Wither(index)) = method.generated.as_ref()?
        else {
            return None;
        };
        Some(get_name_line(self.get_node(self.program.get_fields(self.class).get(index as usize)?.node?)))
    }

    /// Emits the body of `method`, and returns whether it has one.
    pub(super) fn emit_generated_body(&mut self, method: &Method, generated: &Generated) -> bool {
        let parameters: Vec<_> =
            (0..method.parameters.len()).map(|index| self.add_parameter(index)).collect();
        let result = match *generated {
            Generated::EnumValues | Generated::EnumValueOf => return false,
            Generated::DefaultConstructor => {
                self.emit_implicit_super_call();
                None
            }
            Generated::Constructor(ref fields) => {
                self.emit_implicit_super_call();
                fields.iter().zip(parameters).for_each(|(&field, value)| self.write_field(field, value));
                None
            }
            Generated::Accessor(field) | Generated::Getter(field) => Some(self.read_field(field)),
            Generated::Setter(field) => {
                parameters.iter().for_each(|&value| self.write_field(field, value));
                (method.result != Type::Void).then_some(Flow::THIS)
            }
            Generated::Wither(changed) => {
                let value = |this: &mut Self, field| {
                    if field == changed { this.add_parameter(0) } else { this.read_field(field) }
                };
                let arguments =
                    self.collect_instance_fields().into_iter().map(|field| value(self, field)).collect();
                Some(self.emit_generated_creation(self.class, arguments))
            }
            Generated::Build => {
                let arguments =
                    self.collect_instance_fields().into_iter().map(|field| self.read_field(field)).collect();
                method.result.class().map(|built| self.emit_generated_creation(built, arguments))
            }
            Generated::NewBuilder | Generated::StaticConstructor => {
                method.result.class().map(|class| self.emit_generated_creation(class, parameters))
            }
        };
        self.flow.emit_return(result);
        true
    }

    fn collect_instance_fields(&self) -> Vec<u32> {
        let fields = (0..).zip(self.program.get_fields(self.class));
        fields.filter(|(_, field)| !field.flags.has_any(Flags::STATIC)).map(|(index, _)| index).collect()
    }

    fn resolve_declared_field(&mut self, index: u32) -> (Option<ValueId>, crate::FieldId) {
        let field = FieldId { class: self.class, index };
        (
            (!self.program.get_field(field).flags.has_any(Flags::STATIC)).then_some(Flow::THIS),
            self.unit.symbols.intern_field(field),
        )
    }

    fn read_field(&mut self, field: u32) -> ValueId {
        let (object, field) = self.resolve_declared_field(field);
        self.flow.add_field_read(object, field)
    }

    fn write_field(&mut self, field: u32, value: ValueId) {
        let (object, field) = self.resolve_declared_field(field);
        self.flow.emit_store(object, field, value);
    }

    fn emit_generated_creation(&mut self, class: ClassId, arguments: Vec<ValueId>) -> ValueId {
        let constructors = self.program.find_declared_methods(class, Method::CONSTRUCTOR.into());
        let mut matching =
            constructors.filter(|&id| self.program.get_method(id).parameters.len() == arguments.len());
        let constructor = matching
            .next()
            .filter(|_| matching.next().is_none())
            .map(|id| self.unit.symbols.intern_method(id));
        let ty = self.unit.symbols.intern_class(class);
        self.flow.emit_effect(Action::Create(Create {
            ty,
            constructor,
            arguments: arguments.into(),
            captures: Box::default(),
        }))
    }

    /// Emits `super()` and then the instance initializers.
    pub(super) fn emit_implicit_super_call(&mut self) {
        let superclass = self.program.get_supertypes(self.class).first();
        if let Some(superclass) = superclass.and_then(|superclass| self.unit.symbols.get_type_key(superclass))
            && self.program.get_class(self.class).kind != semantic::ClassKind::Enum
        {
            self.emit_default_super_call(superclass);
        }
        self.lower_initializers(false);
    }

    fn emit_default_super_call(&mut self, superclass: TypeKey) {
        let (program, name) = (self.program, Method::CONSTRUCTOR.into());
        let (mut arguments, mut idiom) = (Vec::new(), None);
        let method = match superclass {
            TypeKey::Missing(_) => self.unit.symbols.intern_missing_method(superclass, name, 0),
            TypeKey::Class(class) => {
                let count_required = |method: &Method| {
                    method.parameters.len().saturating_sub(method.flags.has_any(Flags::VARARGS).into())
                };
                let applicable = program
                    .find_declared_methods(class, name)
                    .filter(|&id| count_required(program.get_method(id)) == 0);
                applicable.min_by_key(|&id| program.get_method(id).parameters.len()).map(|id| {
                    arguments.extend(
                        program.get_method(id).parameters.last().map(|array| self.emit_array_creation(array)),
                    );
                    idiom = self.unit.symbols.find_idiom(id);
                    self.unit.symbols.intern_method(id)
                })
            }
        };
        let receiver_type = Some(self.unit.symbols.types.intern(superclass));
        let (dispatch, candidates) = (Dispatch::Constructor, Box::default());
        let call = Call {
            method,
            candidates,
            dispatch,
            receiver: Some(Flow::THIS),
            receiver_type,
            arguments: arguments.into(),
        };
        self.flow.emit_invocation(Action::Call(call), idiom);
    }

    /// Emits a constructor that forwards the arguments of `new` to the superclass. Returns the parameter
    /// types.
    pub(super) fn emit_anonymous_constructor(&mut self) -> Vec<Ty> {
        let Some(creation) = self.declaration else { return Vec::new() };
        let parameters = match self.get_target(creation) {
            &Target::Method(inherited) => {
                let erased: Vec<_> = self
                    .program
                    .get_method(inherited)
                    .parameters
                    .iter()
                    .map(|ty| self.program.erase_type(ty))
                    .collect();
                self.unit.symbols.convert_types(&erased)
            }
            _ => vec![
                Ty::Unknown;
                creation.find_child(SyntaxField::Arguments).map_or(0, |list| list.children().count())
            ],
        };
        let arguments = (0..parameters.len()).map(|index| self.add_parameter(index)).collect();
        self.emit_constructor_call(creation, self.program.get_supertypes(self.class).first(), arguments);
        self.lower_initializers(false);
        parameters
    }
}
