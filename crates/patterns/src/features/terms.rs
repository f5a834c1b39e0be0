//! The terms that describe types, values and effects relative to one type. Each term is a partial key.

use design::{
    Condition, ConditionKind, Dispatch, Effect, Field, Method, Modifiers, Primitive, Projection, Root,
    Source, Ty, Type, TypeKind, Value,
};
use rustc_hash::FxHashSet;

use super::collect_sorted_unique;
use super::keys::{build_key, build_literal, key};
use super::phrases::Phrase;

/// The level of detail at which a term describes a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// Only whether the type is a value type, a container or a collaborator.
    Coarse,
    /// Also its relation to the context type. The term does not depend on whether the file declares the type.
    Relative,
    /// Also its kind, or its JDK name.
    Exact,
}

impl Detail {
    pub(super) const ALL: [Self; 3] = [Self::Coarse, Self::Relative, Self::Exact];
}

/// The type relative to which other types are described.
pub(super) struct TypeContext<'a> {
    pub ty: Type<'a>,
    /// The fields and members that are relevant to the design.
    pub fields: Vec<Field<'a>>,
    pub members: Vec<Method<'a>>,
    field_types: FxHashSet<Type<'a>>,
    element_types: FxHashSet<Type<'a>>,
}

impl<'a> TypeContext<'a> {
    pub(super) fn new(ty: Type<'a>) -> Self {
        let fields: Vec<_> = ty.fields().filter(|&field| is_used(field)).collect();
        let members = ty.members().filter(|&member| is_relevant_member(member)).collect();
        let field_types = fields.iter().filter_map(|field| field.class()).collect();
        let element_types = fields.iter().flat_map(|&field| iter_element_classes(field)).collect();
        Self { ty, fields, members, field_types, element_types }
    }

    pub(super) fn describe_class(&self, class: Type<'a>, detail: Detail) -> String {
        if let Some(name) = class.jdk_name().filter(|_| class != self.ty) {
            return match detail {
                Detail::Exact => build_literal(get_simple_name(name)),
                _ if class.is_value_type() => Phrase::Data.into(),
                _ if class.is_container() => Phrase::Container.into(),
                Detail::Relative if class.is_top_type() => build_literal("Object"),
                Detail::Relative if self.ty.is_subtype_of(class) => key!(Phrase::Parent, Phrase::AnyKind),
                Detail::Relative => Phrase::JdkObject.into(),
                Detail::Coarse => Phrase::Object.into(),
            };
        }
        match detail {
            Detail::Coarse if self.ty.is_subtype_of(class) => key!(Phrase::Own, Phrase::OrSupertype),
            Detail::Coarse => Phrase::Object.into(),
            Detail::Relative => key!(self.describe_relation(class), Phrase::AnyKind),
            Detail::Exact => key!(self.describe_relation(class), describe_type_kind(class)),
        }
    }

    fn describe_relation(&self, class: Type<'a>) -> Phrase {
        if class == self.ty {
            Phrase::Own
        } else if self.ty.is_subtype_of(class) {
            Phrase::Parent
        } else if class.is_subtype_of(self.ty) {
            Phrase::Child
        } else if iter_direct_supertypes(self.ty)
            .any(|parent| !parent.is_top_type() && class.is_subtype_of(parent))
        {
            Phrase::Sibling
        } else if self.element_types.contains(&class) {
            Phrase::Collected
        } else if self.field_types.contains(&class) {
            Phrase::Held
        } else if self.ty.outer() == Some(class) {
            Phrase::Outer
        } else {
            Phrase::Other
        }
    }

    /// Type arguments are omitted, because decompilers lose them.
    pub(super) fn describe_declared_type(&self, ty: &Ty, class: Option<Type<'a>>, detail: Detail) -> String {
        match (ty, class) {
            (Ty::Variable(_), _) if detail == Detail::Exact => Phrase::TypeVariable.into(),
            (_, Some(class)) => self.describe_class(class, detail),
            (Ty::Void, _) => Phrase::Void.into(),
            (Ty::Primitive(Primitive::Boolean), _) if detail != Detail::Coarse => build_literal("boolean"),
            (Ty::Primitive(primitive), _) if detail == Detail::Exact => {
                build_literal(format!("{primitive:?}").to_lowercase())
            }
            (Ty::Primitive(_), _) => Phrase::Data.into(),
            (Ty::Array(_), _) if detail == Detail::Exact => Phrase::Array.into(),
            (Ty::Array(_), _) => Phrase::Container.into(),
            _ => Phrase::Object.into(),
        }
    }

    pub(super) fn describe_field(&self, field: Field<'a>, detail: Detail) -> String {
        let scope = if field.is_static() { Phrase::StaticField } else { Phrase::Field };
        key!(scope, self.describe_declared_type(field.ty(), field.class(), detail))
    }

    pub(super) fn describe_parameter(&self, method: Method<'a>, index: usize, detail: Detail) -> String {
        let ty = method.parameters().get(index).unwrap_or(&Ty::Unknown);
        self.describe_declared_type(ty, method.get_parameter_class(index), detail)
    }

    pub(super) fn describe_signature(&self, method: Method<'a>, detail: Detail) -> String {
        let mut parameters: Vec<_> = (0..method.parameters().len())
            .map(|index| self.describe_parameter(method, index, detail))
            .collect();
        if detail != Detail::Exact {
            parameters = collect_sorted_unique(parameters);
        }
        let parameters = build_key(Phrase::ParameterList, parameters);
        if method.is_initializer() {
            key!(Phrase::InitializerSignature, parameters)
        } else {
            key!(
                Phrase::Signature,
                parameters,
                self.describe_declared_type(method.return_type(), method.return_class(), detail)
            )
        }
    }

    pub(super) fn describe_member(&self, member: Method<'a>, detail: Detail) -> String {
        let kind = if member.is_initializer() { Phrase::Constructor } else { Phrase::Method };
        key!(Phrase::Member, kind, self.describe_signature(member, detail))
    }

    /// Returns one term for each possible source of `value` in `method`.
    pub(super) fn describe_value(&self, method: Method<'a>, value: Value<'a>, detail: Detail) -> Vec<String> {
        collect_sorted_unique(
            value.sources().map(|source| self.describe_source(method, source, detail, true)),
        )
    }

    fn describe_source(
        &self,
        method: Method<'a>,
        source: Source<'a>,
        detail: Detail,
        traces_calls: bool,
    ) -> String {
        let root = match (source.root(), source.root_field(), source.producing_effect()) {
            (Root::This, ..) => Phrase::This.into(),
            (Root::Outer(_), ..) => Phrase::OuterThis.into(),
            (Root::Parameter(index), ..) => {
                key!(Phrase::Parameter, self.describe_parameter(method, index.into(), detail))
            }
            (_, Some(field), _) => self.describe_field(field, detail),
            (_, _, Some(producer)) => match producer.created_class() {
                Some(class) => key!(Phrase::New, self.describe_class(class, detail)),
                None if traces_calls => {
                    let receivers = producer.receiver().sources();
                    let receiver = select_source(
                        receivers.map(|source| self.describe_source(method, source, detail, false)),
                    );
                    let receiver = receiver.unwrap_or_else(|| Phrase::NoReceiver.into());
                    key!(Phrase::CallResult, describe_callee(producer), receiver)
                }
                None => Phrase::AnyResult.into(),
            },
            (Root::Lambda(_), ..) => Phrase::Lambda.into(),
            (Root::Class(_), ..) => Phrase::ClassLiteral.into(),
            (Root::Constant, ..) => Phrase::Constant.into(),
            (Root::Null, ..) => Phrase::Null.into(),
            _ => Phrase::UnknownSource.into(),
        };
        let value = if source.member().is_some() { key!(Phrase::FieldOf, root) } else { root };
        let projection = match source.projection() {
            Projection::Identity => return value,
            Projection::View => Phrase::ViewOf,
            Projection::Element => Phrase::ElementOf,
            Projection::Packed => Phrase::ListOf,
            Projection::Derived => Phrase::DerivedFrom,
        };
        key!(projection, value)
    }

    /// Describes `effect` without its arguments and conditions. Returns one term for each source.
    pub(super) fn describe_effect(&self, effect: Effect<'a>, detail: Detail) -> Vec<String> {
        let describe_sources = |value, build_term: &dyn Fn(&str) -> String| -> Vec<String> {
            self.describe_value(effect.method(), value, detail)
                .iter()
                .map(|source| build_term(source))
                .collect()
        };
        if let Some(dispatch) = effect.dispatch() {
            let operation = describe_callee(effect);
            match dispatch {
                Dispatch::Virtual => describe_sources(effect.receiver(), &|receiver| {
                    key!(Phrase::VirtualCall, operation, receiver)
                }),
                Dispatch::Super => vec![key!(Phrase::SuperCall, operation)],
                Dispatch::Constructor => vec![key!(Phrase::ConstructorCall, operation)],
                Dispatch::Static => {
                    let owner = effect.callee().map(|callee| self.describe_class(callee.owner(), detail));
                    vec![match owner {
                        Some(owner) => key!(Phrase::StaticCall, operation, owner),
                        None => key!(Phrase::UnresolvedStaticCall, operation),
                    }]
                }
            }
        } else if let Some(class) = effect.created_class() {
            vec![key!(Phrase::Create, self.describe_class(class, detail))]
        } else if let Some(field) = effect.stored_field() {
            let is_other_object = !field.is_static() && !effect.receiver().is_this();
            let verb = if is_other_object { Phrase::StoreInOtherObject } else { Phrase::Store };
            describe_sources(effect.value(), &|value| key!(verb, value, self.describe_field(field, detail)))
        } else if effect.is_insertion() {
            describe_sources(effect.receiver(), &|container| key!(Phrase::Insert, container))
        } else if effect.is_removal() {
            describe_sources(effect.receiver(), &|container| key!(Phrase::Remove, container))
        } else {
            let verb = if effect.is_throw() { Phrase::Throw } else { Phrase::Return };
            describe_sources(effect.value(), &|value| key!(verb, value))
        }
    }

    /// Omits the outcome of `condition`, so that swapping the branches does not change the term.
    pub(super) fn describe_condition(&self, method: Method<'a>, condition: Condition<'a>) -> String {
        let test = match condition.kind() {
            ConditionKind::IsNull => Phrase::NullCheck,
            ConditionKind::InstanceOf => Phrase::TypeCheck,
            ConditionKind::Catch => return Phrase::Catch.into(),
            ConditionKind::IsTrue | ConditionKind::Comparison | ConditionKind::Case => Phrase::Test,
        };
        let subjects = condition.operand().sources().filter(|source| source.root() != Root::Constant);
        let subject =
            select_source(subjects.map(|source| self.describe_source(method, source, Detail::Coarse, true)));
        key!(test, subject.unwrap_or_else(|| Phrase::UnknownSource.into()))
    }
}

/// Selects one of the `sources` of a value, independently of the declaration order.
///
/// The selection is part of the definition of a feature, so stored models depend on it.
fn select_source(sources: impl Iterator<Item = String>) -> Option<String> {
    /// These phrases take precedence in this order, before all other names in alphabetical order.
    const PRECEDENCE: [Phrase; 22] = [
        Phrase::NoReceiver,
        Phrase::ClassLiteral,
        Phrase::Constant,
        Phrase::Field,
        Phrase::FieldOf,
        Phrase::Lambda,
        Phrase::ListOf,
        Phrase::New,
        Phrase::Parameter,
        Phrase::AnyResult,
        Phrase::StaticField,
        Phrase::ElementOf,
        Phrase::OuterThis,
        Phrase::This,
        Phrase::Null,
        Phrase::UnknownSource,
        Phrase::DerivedFrom,
        Phrase::ViewOf,
        Phrase::CallResult,
        Phrase::JdkMethod,
        Phrase::Method,
        Phrase::OtherConstructor,
    ];
    fn rank_names(key: &str) -> impl Iterator<Item = (usize, &str)> {
        let names = key.split(['(', ')', ',', '[', ']']);
        names.filter(|&name| !name.is_empty() && name != Phrase::ObjectMethod.as_ref()).map(|name| {
            (PRECEDENCE.iter().position(|phrase| phrase.as_ref() == name).unwrap_or(PRECEDENCE.len()), name)
        })
    }
    sources.min_by(|a, b| rank_names(a).cmp(rank_names(b)))
}

fn describe_callee(call: Effect) -> String {
    let Some(callee) = call.callee() else { return Phrase::Method.into() };
    match callee.jdk_name() {
        _ if call.dispatch() == Some(Dispatch::Constructor) => Phrase::OtherConstructor.into(),
        _ if callee.is_same_operation(call.method()) => Phrase::SameOperation.into(),
        Some(name) if callee.is_top_type_method() => key!(Phrase::ObjectMethod, build_literal(name)),
        Some(_) => Phrase::JdkMethod.into(),
        None => Phrase::Method.into(),
    }
}

pub(super) fn describe_type_kind(ty: Type) -> Phrase {
    match ty.kind() {
        _ if !ty.is_input() => Phrase::AbsentType,
        _ if ty.is_anonymous() => Phrase::AnonymousClass,
        TypeKind::Interface => Phrase::Interface,
        TypeKind::Enum => Phrase::Enum,
        TypeKind::Annotation => Phrase::Annotation,
        _ if ty.is_abstract() => Phrase::AbstractClass,
        _ => Phrase::Class,
    }
}

pub(super) fn describe_modifiers(modifiers: Modifiers) -> String {
    const FLAGS: [(Modifiers, Phrase); 13] = [
        (Modifiers::PUBLIC, Phrase::Public),
        (Modifiers::PRIVATE, Phrase::Private),
        (Modifiers::PROTECTED, Phrase::Protected),
        (Modifiers::STATIC, Phrase::Static),
        (Modifiers::FINAL, Phrase::Final),
        (Modifiers::SYNCHRONIZED, Phrase::Synchronized),
        (Modifiers::VOLATILE, Phrase::Volatile),
        (Modifiers::TRANSIENT, Phrase::Transient),
        (Modifiers::NATIVE, Phrase::Native),
        (Modifiers::VARARGS, Phrase::Varargs),
        (Modifiers::ENUM_CONSTANT, Phrase::EnumConstant),
        (Modifiers::CONSTANT, Phrase::CompileTimeConstant),
        (Modifiers::CAPTURED, Phrase::Captured),
    ];
    let has_access_modifier =
        modifiers.intersects(Modifiers::PUBLIC | Modifiers::PROTECTED | Modifiers::PRIVATE);
    let flags = FLAGS.into_iter().filter(|&(flag, _)| modifiers.contains(flag)).map(|(_, phrase)| phrase);
    build_key(
        Phrase::ModifierList,
        (!has_access_modifier).then_some(Phrase::PackagePrivate).into_iter().chain(flags),
    )
}

pub(super) fn iter_direct_supertypes(ty: Type<'_>) -> impl Iterator<Item = Type<'_>> {
    ty.superclass().into_iter().chain(ty.interfaces())
}

/// Returns the declared element class of `field`, and the classes of the parameters that are inserted into
/// it.
pub(super) fn iter_element_classes(field: Field<'_>) -> impl Iterator<Item = Type<'_>> {
    let inserted = field.insertions().flat_map(|insertion| insertion.value().sources());
    let parameters = inserted.filter(|source| source.parameter_index().is_some()).filter_map(Source::class);
    field.element_class().into_iter().chain(parameters).filter(|class| !class.is_top_type())
}

fn get_simple_name(jdk_name: &str) -> &str {
    jdk_name.rsplit('.').next().unwrap_or(jdk_name)
}

fn is_used(field: Field) -> bool {
    !field.is_private()
        || field.is_static()
        || field.mutations().len() + field.returns().len() > 0
        || field.calls().next().is_some()
}

/// Returns `false` for an uncalled private method, and for a default constructor, which a decompiler may or
/// may not write out.
fn is_relevant_member(member: Method) -> bool {
    if member.is_constructor() {
        let is_nontrivial =
            |effect: Effect| effect.dispatch() != Some(Dispatch::Constructor) || effect.arguments().len() > 0;
        member.is_private() || !member.parameters().is_empty() || member.effects().any(is_nontrivial)
    } else {
        !member.is_private() || member.callers().len() > 0
    }
}
