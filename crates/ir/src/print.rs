//! Formats a program as text, for snapshot tests and for debugging rules.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::{
    Action, Body, Constant, FieldId, GuardId, Lowered, MethodId, Modifiers, Origin, Test, Ty, TypeId,
    ValueId, ValueKind,
};

/// Values nested deeper than this are elided, since a value in a loop can be cyclic.
const MAX_VALUE_DEPTH: u32 = 4;

/// Prints the input's types sorted by binary name, without line numbers.
impl Display for Lowered {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let declared = self.program.types.iter_enumerated().filter(|(_, ty)| ty.origin == Origin::Input);
        for (id, ty) in declared.sorted_by_key(|&(id, _)| self.names.types[id].binary_name) {
            let supertypes = ty.superclass.iter().chain(&ty.interfaces).map(|&id| self.format_class(id));
            let generic = ty.generic_supertypes.iter().map(|ty| self.format_type(ty));
            let enclosing =
                ty.nesting.outer().map_or_default(|outer| format!(" in {}", self.format_class(outer)));
            let header = format!(
                "{}{:?} {}{enclosing}",
                format_modifiers(ty.modifiers),
                ty.kind,
                self.format_class(id)
            );
            writeln!(formatter, "{header}: {}", supertypes.chain(generic).join(", "))?;
            let field = |&id: &FieldId| {
                let field = &self.program.fields[id];
                format!(
                    "  {}{} {}\n",
                    format_modifiers(field.modifiers),
                    self.format_type(&field.ty),
                    self.get_field_name(id)
                )
            };
            formatter.write_str(&ty.fields.iter().map(field).sorted().join(""))?;
            formatter
                .write_str(&ty.methods.iter().map(|&id| self.format_declaration(id)).sorted().join(""))?;
        }
        Ok(())
    }
}

fn format_modifiers(modifiers: Modifiers) -> String {
    modifiers.iter_names().map(|(name, _)| name.to_lowercase() + " ").collect()
}

impl Lowered {
    fn format_class(&self, id: TypeId) -> String {
        self.names.types[id].binary_name.rsplit('.').next().unwrap_or_default().to_owned()
    }

    fn format_optional_class(&self, id: Option<TypeId>) -> String {
        id.map_or_else(|| "?".to_owned(), |id| self.format_class(id))
    }

    fn get_field_name(&self, id: FieldId) -> &str {
        self.names.fields[id].name.trim_start_matches("val$")
    }

    fn format_method(&self, id: MethodId) -> String {
        format!("{}.{}", self.format_class(self.program.methods[id].owner), self.names.methods[id].name)
    }

    fn format_type(&self, ty: &Ty) -> String {
        match ty {
            Ty::Class(class, arguments) if !arguments.is_empty() => {
                format!(
                    "{}<{}>",
                    self.format_class(*class),
                    arguments.iter().map(|ty| self.format_type(ty)).join(", ")
                )
            }
            Ty::Class(class, _) | Ty::Variable(class) => self.format_class(*class),
            Ty::Array(component) => self.format_type(component) + "[]",
            Ty::Primitive(primitive) => format!("{primitive:?}").to_lowercase(),
            Ty::Void => "void".to_owned(),
            Ty::Unknown => "?".to_owned(),
        }
    }

    fn format_declaration(&self, id: MethodId) -> String {
        let method = &self.program.methods[id];
        let parameters = method.parameters.iter().map(|ty| self.format_type(ty)).join(", ");
        let overrides: String =
            method.overrides.iter().map(|&id| format!(" = {}", self.format_method(id))).sorted().collect();
        let body =
            method.body.as_ref().map_or_default(|body| BodyPrinter { lowered: self, body }.to_string());
        let (name, result) = (self.names.methods[id].name, self.format_type(&method.return_type));
        format!("  {name}({parameters}) {}{result}{overrides}\n{body}", format_modifiers(method.modifiers))
    }
}

struct BodyPrinter<'a> {
    lowered: &'a Lowered,
    body: &'a Body,
}

impl Display for BodyPrinter<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        for (id, effect) in self.body.effects.iter_enumerated() {
            write!(formatter, "    #{} {}", id.0, self.format_action(&effect.action))?;
            for guard in std::iter::successors(effect.guard, |&guard| self.body.guards[guard].parent) {
                write!(formatter, " [{}]", self.format_guard(guard))?;
            }
            if effect.in_loop {
                formatter.write_str(" loop")?;
            }
            effect.lambda.map_or(Ok(()), |lambda| write!(formatter, " in λ{}", lambda.0))?;
            writeln!(formatter)?;
        }
        Ok(())
    }
}

impl BodyPrinter<'_> {
    fn format_action(&self, action: &Action) -> String {
        let (names, value) = (self.lowered, |&id: &ValueId| self.format_value(id, 0));
        match action {
            Action::Call(call) => {
                let targets = call
                    .method
                    .iter()
                    .chain(&call.candidates)
                    .map(|&id| names.format_method(id))
                    .sorted()
                    .join("|");
                let format_receiver = |receiver| {
                    format!(" on {} {}", names.format_optional_class(call.receiver_type), value(&receiver))
                };
                let arguments = call.arguments.iter().map(value).join(", ");
                format!(
                    "{:?} {targets}({arguments}){}",
                    call.dispatch,
                    call.receiver.map_or_default(format_receiver)
                )
            }
            Action::Create(create) => {
                let captures = create
                    .captures
                    .iter()
                    .map(|(field, id)| format!("{} := {}", names.get_field_name(*field), value(id)));
                format!(
                    "new {}({})",
                    names.format_class(create.ty),
                    create.arguments.iter().map(value).chain(captures.sorted()).join(", ")
                )
            }
            Action::CreateArray { element } => format!("new {}[]", names.format_optional_class(*element)),
            Action::Store { object, field, value: stored } => {
                format!("{} = {}", self.format_field_access(*object, *field, 0), value(stored))
            }
            Action::StoreElement { array, value: stored } => {
                format!("{}[] = {}", value(array), value(stored))
            }
            Action::Iterate { iterable } => format!("iterate {}", value(iterable)),
            Action::Return(result) => format!("return {}", value(result)),
            Action::Throw(exception) => format!("throw {}", value(exception)),
        }
    }

    fn format_field_access(&self, object: Option<ValueId>, field: FieldId, depth: u32) -> String {
        let owner = || self.lowered.format_class(self.lowered.program.fields[field].owner);
        format!(
            "{}.{}",
            object.map_or_else(owner, |object| self.format_value(object, depth + 1)),
            self.lowered.get_field_name(field)
        )
    }

    fn format_value(&self, id: ValueId, depth: u32) -> String {
        let names = self.lowered;
        let format_operands = |operands: &[ValueId], separator| {
            operands.iter().map(|&operand| self.format_value(operand, depth + 1)).sorted().join(separator)
        };
        let text = match self.body.values[id].kind {
            _ if depth >= MAX_VALUE_DEPTH => return "…".to_owned(),
            ValueKind::Outer(class) => format!("{}.this", names.format_class(class)),
            ValueKind::Parameter(index) => format!("p{index}"),
            ValueKind::LambdaParameter(lambda, index) => format!("λ{}p{index}", lambda.0),
            ValueKind::Field { object, field } => self.format_field_access(object, field, depth),
            ValueKind::Result(effect) | ValueKind::New(effect) => format!("#{}", effect.0),
            ValueKind::Element(container) => format!("{}[]", self.format_value(container, depth + 1)),
            ValueKind::Lambda(id) => {
                let lambda = &self.body.lambdas[id];
                format!(
                    "λ{}:{}",
                    id.0,
                    lambda.method.map_or_else(
                        || names.format_optional_class(lambda.interface),
                        |id| names.format_method(id)
                    )
                )
            }
            ValueKind::Merge(ref operands) => format!("({})", format_operands(operands, " | ")),
            ValueKind::Computed(ref operands) => format!("f({})", format_operands(operands, ", ")),
            ValueKind::Constant(Constant::Int(value)) => value.to_string(),
            ValueKind::Constant(Constant::Class(class)) => {
                format!("{}.class", names.format_optional_class(class))
            }
            ValueKind::Constant(other) => format!("{other:?}").to_lowercase(),
            ref other => format!("{other:?}").to_lowercase(),
        };
        self.body.values[id]
            .cast
            .iter()
            .fold(text, |text, &class| format!("{text}«{}»", names.format_class(class)))
    }

    fn format_guard(&self, id: GuardId) -> String {
        let (guard, value) = (&self.body.guards[id], |id| self.format_value(id, 1));
        let test = match guard.test {
            Test::IsNull(operand) => format!("{} is null", value(operand)),
            Test::IsTrue(operand) => value(operand),
            Test::Equal(left, right) => format!("{} == {}", value(left), value(right)),
            Test::Less(left, right) => format!("{} < {}", value(left), value(right)),
            Test::InstanceOf(operand, class) => {
                format!("{} is {}", value(operand), self.lowered.format_optional_class(class))
            }
            Test::Case(operand) => format!("case of {}", value(operand)),
            Test::Catch => "catch".to_owned(),
        };
        let kind = if guard.is_loop_condition {
            "while"
        } else if guard.otherwise_throws {
            "require"
        } else {
            "if"
        };
        format!("{kind} {}{test}", if guard.is_true_branch { "" } else { "not " })
    }
}
