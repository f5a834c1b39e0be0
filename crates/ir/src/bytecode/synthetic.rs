//! Distinguishes the compiler-generated members of a class from the members declared in its source.
//!
//! Obfuscators rename `this$0`, `val$x`, `access$000` and `lambda$run$0`, and may strip the nesting
//! attributes. Classification therefore uses only access flags and instruction patterns.

use classfile::ClassFile;
use classfile::code::{Instruction, Operation};
use semantic::{ClassId, ClassKind, Flags, MethodId, Nesting, Program};

use super::descriptor;
use super::listing::is_call_to;

/// The role of each member of a class, in class file order.
#[derive(Default)]
pub(super) struct Roles {
    pub fields: Vec<FieldRole>,
    pub methods: Vec<MethodRole>,
    /// The class of the enclosing instance, or else the class whose variables this one captures.
    pub outer: Option<ClassId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FieldRole {
    Declared,
    Outer,
    Captured,
    /// An enum's values array, a switch map, or the assertion status flag.
    Hidden,
}

#[derive(PartialEq)]
pub(super) enum MethodRole {
    Declared,
    Constructor(Vec<ParameterRole>),
    /// An enum's `values` and `valueOf`.
    WithoutBody,
    /// A bridge, an access constructor for a private one, or a record's generated `toString`. Calls of it
    /// resolve to the contained method.
    Alias(MethodId),
    /// An accessor or a lambda's body.
    Inlined,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ParameterRole {
    Declared,
    Outer,
    Captured {
        field: u32,
    },
    /// An enum constant's name or ordinal.
    Hidden,
}

/// The kinds of method that instantiate a class.
#[derive(Clone, Copy, Default)]
pub(super) struct Creators {
    pub static_method: bool,
    pub instance_method: bool,
    /// One of the other classes that instantiate the class.
    pub class: Option<ClassId>,
}

pub(super) fn classify_members(
    program: &Program,
    id: ClassId,
    file: &ClassFile,
    creators: Creators,
) -> Roles {
    let field_role = |field: &semantic::Field| match field.flags {
        flags if flags.has_any(Flags::SYNTHETIC) && flags.has_any(Flags::STATIC) => FieldRole::Hidden,
        _ => FieldRole::Declared,
    };
    let fields = program.get_fields(id).iter().map(field_role).collect();
    let mut class =
        MemberClassifier { program, id, file, creators, roles: Roles { fields, ..Roles::default() } };
    class.roles.methods = program.get_method_ids(id).map(|method| class.classify_method(method)).collect();
    class.propagate_constructor_roles();
    if class.roles.outer.is_none() && class.roles.fields.contains(&FieldRole::Captured) {
        class.roles.outer = creators.class;
    }
    class.roles
}

struct MemberClassifier<'a> {
    program: &'a Program,
    id: ClassId,
    file: &'a ClassFile<'a>,
    creators: Creators,
    roles: Roles,
}

impl<'a> MemberClassifier<'a> {
    fn get_descriptor(&self, method: MethodId) -> &'a str {
        self.file.pool.get_text(self.file.methods[method.index as usize].descriptor).unwrap_or_default()
    }

    /// Returns no instructions for malformed code; lowering reports the error.
    fn decode_instructions(&self, method: MethodId) -> Vec<Instruction<'a>> {
        let code = self.file.parse_code(&self.file.methods[method.index as usize]);
        code.ok().flatten().and_then(|code| code.decode_instructions().ok()).unwrap_or_default()
    }

    fn classify_method(&mut self, id: MethodId) -> MethodRole {
        let (method, class) = (self.program.get_method(id), self.program.get_class(self.id));
        let is_static = method.flags.has_any(Flags::STATIC);
        if method.flags.has_any(Flags::SYNTHETIC) && method.name != crate::Method::STATIC_INITIALIZER {
            if !method.is_constructor() && (is_static || method.flags.has_any(Flags::PRIVATE)) {
                return MethodRole::Inlined;
            }
            if let Some(target) = self.find_forwarding_target(id) {
                return MethodRole::Alias(target);
            }
        }
        match class.kind {
            _ if method.is_constructor() => MethodRole::Constructor(self.classify_parameters(id)),
            ClassKind::Enum if is_static && self.is_enum_lookup(id) => MethodRole::WithoutBody,
            ClassKind::Record if !is_static => {
                self.find_generated_record_method(id).map_or(MethodRole::Declared, MethodRole::Alias)
            }
            _ => MethodRole::Declared,
        }
    }

    /// Returns the method to which `id` forwards its parameters, if `id` does nothing else.
    fn find_forwarding_target(&self, id: MethodId) -> Option<MethodId> {
        use Operation::{Cast, Invoke, Load, Return};
        let code = self.decode_instructions(id);
        let mut rest = code
            .iter()
            .map(|instruction| &instruction.operation)
            .filter(|instruction| !matches!(instruction, Load { .. } | Cast(_)));
        let (Some(Invoke { method, .. }), Some(Return { .. })) = (rest.next(), rest.next()) else {
            return None;
        };
        let owner = self.program.find_class(method.owner)?;
        let target = self.program.find_method_by_descriptor(owner, method.name.into(), method.descriptor)?;
        let is_valid_target = if self.program.get_method(id).is_constructor() {
            target.class == self.id
        } else {
            self.program.is_subclass(self.id, owner)
                && descriptor::parse_parameters(method.descriptor).count()
                    == descriptor::parse_parameters(self.get_descriptor(id)).count()
        };
        (is_valid_target && target != id).then_some(target)
    }

    fn is_enum_lookup(&self, id: MethodId) -> bool {
        let is_hidden = |name: &str| {
            self.program
                .find_declared_fields(self.id, name.into())
                .any(|field| self.roles.fields[field.index as usize] == FieldRole::Hidden)
        };
        match self.decode_instructions(id).as_slice() {
            [_, _, lookup, _, _] if is_call_to(&lookup.operation, "java/lang/Enum", "valueOf") => true,
            [Instruction { operation: Operation::GetField { field, .. }, .. }, ..] => {
                field.descriptor.starts_with("[L") && is_hidden(field.name)
            }
            _ => false,
        }
    }

    /// Returns the overridden method of `Record`, if `id` is its compiler-generated implementation.
    fn find_generated_record_method(&self, id: MethodId) -> Option<MethodId> {
        let overridden =
            self.program.find_overridden_methods(id).into_iter().find(|other| other.class.is_jdk())?;
        let name = self.program.get_method(id).name;
        let is_generated = |instruction: &Instruction| matches!(instruction.operation, Operation::InvokeDynamic(site) if name == site.name);
        self.decode_instructions(id).iter().any(is_generated).then_some(overridden)
    }

    fn classify_parameters(&mut self, id: MethodId) -> Vec<ParameterRole> {
        let parameters: Vec<_> = descriptor::parse_parameters(self.get_descriptor(id)).collect();
        let mut roles = vec![ParameterRole::Declared; parameters.len()];
        if self.program.get_class(self.id).flags.has_any(Flags::ENUM)
            && parameters.starts_with(&["Ljava/lang/String;", "I"])
        {
            roles[..2].fill(ParameterRole::Hidden);
        }
        let slots: Vec<_> =
            descriptor::compute_parameter_slots(self.get_descriptor(id), false).skip(1).collect();
        let mut first_parameter_field = None;
        for (slot, field) in self.collect_synthetic_stores(id) {
            let Some(parameter) = slots.iter().position(|&candidate| candidate == slot) else { continue };
            roles[parameter] = ParameterRole::Captured { field };
            self.roles.fields[field as usize] = FieldRole::Captured;
            first_parameter_field = first_parameter_field.or((parameter == 0).then_some(field));
        }
        if let Some(first) = parameters.first().copied().and_then(descriptor::parse_class_name)
            && self.is_outer_instance(first, first_parameter_field.is_some())
        {
            roles[0] = ParameterRole::Outer;
            self.roles.outer = self.program.find_class(first);
            if let Some(field) = first_parameter_field {
                self.roles.fields[field as usize] = FieldRole::Outer;
            }
        }
        roles
    }

    /// Returns the local slot and the field index of each direct store to a synthetic field in the
    /// constructor `id`.
    fn collect_synthetic_stores(&self, id: MethodId) -> Vec<(u16, u32)> {
        let is_synthetic = |field: &semantic::Field| {
            field.flags.has_any(Flags::SYNTHETIC) && !field.flags.has_any(Flags::STATIC)
        };
        if !self.program.get_fields(self.id).iter().any(is_synthetic) {
            return Vec::new();
        }
        let (mut stores, mut loaded) = (Vec::new(), None);
        for instruction in self.decode_instructions(id) {
            match instruction.operation {
                Operation::Load { local, .. } => loaded = Some(local),
                Operation::PutField { field, is_static: false } => {
                    let field =
                        self.program.find_field_by_descriptor(self.id, field.name.into(), field.descriptor);
                    let field = field.filter(|&field| {
                        field.class == self.id && is_synthetic(self.program.get_field(field))
                    });
                    stores.extend(loaded.take().zip(field.map(|field| field.index)));
                }
                _ => {}
            }
        }
        stores
    }

    /// Whether a constructor's first parameter, of class `first`, is the enclosing instance.
    fn is_outer_instance(&self, first: &str, is_stored: bool) -> bool {
        let class = self.program.get_class(self.id);
        // The first synthetic parameter is a captured variable only if the class is instantiated in static
        // code.
        let may_have_outer = self.creators.instance_method || !self.creators.static_method;
        let is_enclosing = || class.outer.is_some() && self.program.find_class(first) == class.outer;
        match class.nesting {
            _ if class.flags.has_any(Flags::STATIC | Flags::ENUM) => false,
            Nesting::Member => true,
            Nesting::Local | Nesting::Anonymous if class.outer.is_some() => may_have_outer && is_enclosing(),
            _ => may_have_outer && is_stored,
        }
    }

    /// Copies the synthetic parameter roles to the constructors that call `this(…)`, which have the same
    /// synthetic parameters but store none of them.
    fn propagate_constructor_roles(&mut self) {
        let collect_synthetic_roles = |role: &MethodRole| match role {
            MethodRole::Constructor(roles) => {
                roles.iter().copied().filter(|&role| role != ParameterRole::Declared).collect()
            }
            _ => Vec::new(),
        };
        let longest =
            self.roles.methods.iter().map(collect_synthetic_roles).max_by_key(Vec::len).unwrap_or_default();
        let leading_count =
            longest.iter().take_while(|role| !matches!(role, ParameterRole::Captured { .. })).count();
        for role in &mut self.roles.methods {
            if collect_synthetic_roles(role).len() < longest.len()
                && let MethodRole::Constructor(roles) = role
                && let Some(declared) = roles.len().checked_sub(longest.len())
            {
                roles[..leading_count].copy_from_slice(&longest[..leading_count]);
                roles[leading_count + declared..].copy_from_slice(&longest[leading_count..]);
            }
        }
    }
}
